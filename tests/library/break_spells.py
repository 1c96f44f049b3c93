#!/usr/bin/env python3
"""Shows that the library's scenes notice a broken spell: break_spells.py SPELLVM [SPELL...]

Each spell is broken in every small way below, one at a time, and the scenes that list it are tested. A break that does
not compile is not counted. The script fails unless at least 19 in 20 are noticed.

    a number        is doubled, or goes from 0 to 1, in the JSON or in a formula
    a sign          in a formula becomes its opposite, as + becomes -, < becomes >=, and `and` becomes `or`
    a step          is dropped
"""
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

LIBRARY = Path(__file__).resolve().parents[2] / "stdlib" / "spells"
FORMULA_KEYS = {"add", "amount", "at", "cast", "charges", "cond", "cooldown", "in", "index", "multiply", "point",
                "rate", "requires", "seconds", "timeout", "times", "to", "value", "velocity", "when", "where"}
OPPOSITES = {"+": "-", "-": "+", "*": "/", "/": "*", "<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "==",
             "and": "or", "or": "and", "not ": ""}
TOKEN = re.compile(r"'[^']*'|\b\d+(?:\.\d+)?|[<>=!]=|[-+*/<>]|\b(?:and|or)\b|\bnot ")


def changed(number):
    return number * 2 or 1


def broken_formulas(formula):
    for token in TOKEN.finditer(formula):
        if token[0].startswith("'"):
            continue
        is_minus_sign = token[0] == "-" and formula[token.end()] != " "
        other = "" if is_minus_sign else OPPOSITES[token[0]] if token[0] in OPPOSITES else changed(float(token[0]))
        yield f"{formula[:token.start()]}{other}{formula[token.end():]}"


def breaks(value, key="", is_formula=False):
    """Yields what was changed, in words, and a copy of the JSON value with that change."""
    if isinstance(value, dict):
        for name, member in value.items():
            label = key if name == "default" else name
            for words, broken in breaks(member, label, name in FORMULA_KEYS or key in ("values", "with")):
                yield words, {**value, name: broken}
    elif isinstance(value, list):
        for index, item in enumerate(value):
            if isinstance(item, dict) and "op" in item:
                yield f"without {json.dumps(item)[:80]}", value[:index] + value[index + 1:]
            for words, broken in breaks(item, key, is_formula):
                yield words, value[:index] + [broken] + value[index + 1:]
    elif isinstance(value, str) and is_formula:
        yield from ((f'"{key}": "{broken}"', broken) for broken in broken_formulas(value))
    elif type(value) in (int, float):
        yield f'"{key}": {changed(value)}', changed(value)


def scenes_that_list(spell, library):
    """The spell's own scene comes first, as it is the likeliest to notice."""
    scenes = [scene for scene in sorted(library.rglob("*.scene.json"))
              if re.search(rf'["/]{spell.name}"', scene.read_text(encoding="utf-8"))]
    return sorted(scenes, key=lambda scene: scene.name != f"{spell.stem}.scene.json")


def verdict(program, scenes):
    noticed = "nothing"
    for scene in scenes:
        done = subprocess.run([program, "test", scene], capture_output=True, encoding="utf-8", timeout=120)
        if "error[expect]" in done.stdout:
            return "an expect"
        if "stopped by" in done.stderr:
            return "the compiler"
        if done.returncode not in (0, 1):
            sys.exit(f"{scene}: exit status {done.returncode}\n{done.stderr}")
        if done.returncode == 1:
            noticed = "a timeline"
    return noticed


def main(program, *names):
    noticed_by = Counter()
    with tempfile.TemporaryDirectory() as folder:
        library = Path(shutil.copytree(LIBRARY, Path(folder, "spells")))
        for spell in sorted(library.rglob("*.json")):
            if spell.name.endswith(".scene.json") or (names and spell.stem not in names):
                continue
            scenes = scenes_that_list(spell, library)
            if verdict(program, scenes) != "nothing":
                sys.exit(f"{spell.stem} fails before it is broken")
            whole = spell.read_text(encoding="utf-8")
            for words, broken in breaks(json.loads(whole)):
                spell.write_text(json.dumps(broken), encoding="utf-8")
                noticed = verdict(program, scenes)
                noticed_by[noticed] += 1
                if noticed == "nothing":
                    print(f"not noticed: {spell.stem}, {words}")
            spell.write_text(whole, encoding="utf-8")

    total = noticed_by.total() - noticed_by["the compiler"]
    print(f"Of {total} breaks, an expect noticed {noticed_by['an expect']}, a timeline {noticed_by['a timeline']} "
          f"more, and nothing noticed {noticed_by['nothing']}.")
    return 0 if total > 0 and noticed_by["nothing"] * 20 <= total else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
