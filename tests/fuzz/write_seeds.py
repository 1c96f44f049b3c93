"""write_seeds.py FOLDER MOST: makes up to MOST inputs each for the json and formula targets from our own spells."""
import json
import math
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LIBRARY = {path.stem: path.read_text() for path in sorted(ROOT.glob("stdlib/spells/*/*.json")) if "." not in path.stem}


def scene_files(path):
    scene = json.loads(path.read_text())
    hosts = [("game.host.json", json.dumps(host)) for host in scene.get("hosts", [])]
    return hosts + [("spell.json", json.dumps(spell)) for spell in scene["spells"]]


def library_files(first):
    """A spell of the library, and those that it names."""
    names = [first]
    for name in names:
        names += [other for other in LIBRARY if f'"{other}"' in LIBRARY[name] and other not in names]
    return [(f"{name}.json", LIBRARY[name]) for name in names]


def main(folder, most):
    scenes = sorted([*ROOT.glob("tests/cases/*/*.scene.json"), *ROOT.glob("tests/platforms/*.scene.json")])
    projects = [scene_files(path) for path in scenes] + [library_files(name) for name in LIBRARY]
    texts = ["\f".join(f"{name}\n{text}" for name, text in files) for files in projects]
    formulas = sorted(set(re.findall(r'"([^"\n]*[(\[][^"\n]*[)\]])"', "".join(texts))))
    # However few seeds there are, the fixtures' kit is one, since it has every kind of state in a little text.
    kit = "\f".join(f"{path.name}\n{path.read_text()}" for path in sorted(ROOT.glob("tests/fixtures/kit/*.json")))
    for target, seeds, always in ("json", texts, [kit]), ("formula", formulas, []):
        for number, seed in enumerate(always + seeds[::math.ceil(len(seeds) / most)]):
            (folder / target / f"seed{number}").write_text(seed)


main(Path(sys.argv[1]), int(sys.argv[2]))
