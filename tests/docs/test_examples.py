#!/usr/bin/env python3
"""Checks the examples in the READMEs and docs/ with the program: test_examples.py SPELLVM [PAGE...]

A block's opening fence may give it a file name. As for the program, the name's ending is the block's role.

    ```json                        a whole spell; lint must find nothing, not even a warning
    ```json burn.json              the same, and the page's other blocks can refer to it
    ```json game.host.json         a host file; it is linted, and holds for every block of the page
    ```json duel.scene.json        a scene; it must run without an error
    ```jsonl duel.expected.jsonl   what `run --json` prints for duel.scene.json or, if there is none, for duel.json;
                                   compared as in tests/cases, so keys may be left out, and an error may be expected
    ```text duel.expected.txt      what plain `run` prints for it, exactly
    ```text duel.expected.txt --trace   what it prints with that flag
    ```json bad=unknown-key        must give the error or warning with this code; it may have a name too, but other
                                   blocks never see it
    ```json asset=sfx/zap.ogg      is linted with --assets, on a folder that holds only this file

Other fences are not checked, so use ```jsonc for a fragment, or for another tool's JSON.

A block is checked together with the spells that it mentions in quotes ("burn", 'burn', "burn.json"), and those that
they mention in turn. They are looked for among the page's named blocks, then in stdlib/spells. A page may give a name
to several blocks, as a tutorial does: it then means the nearest one above, or failing that the first.
"""
import re
import sys
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from check_cases import Mismatch, compare_timeline, parse_lines, run_cases, run_program  # noqa: E402

ROOT = Path(__file__).resolve().parents[2]
FENCE = re.compile(r"^ *(`{3,})([^`\n]*)\n(.*?)^ *\1 *$", re.MULTILINE | re.DOTALL)
LIBRARY = {path.name: path.read_text(encoding="utf-8") for path in sorted(ROOT.glob("stdlib/spells/**/*.json"))}


@dataclass
class Block:
    line: int
    name: str
    text: str
    bad_code: str | None = None
    asset: str | None = None
    flags: tuple[str, ...] = ()


def role(name):
    return next((kind for kind in ("host", "scene", "expected") if f".{kind}." in name), "spell")


def read_blocks(page):
    markdown = page.read_text(encoding="utf-8")
    for match in FENCE.finditer(markdown):
        language, *words = match[2].split() or [""]
        is_timeline = any(role(word) == "expected" and not word.startswith("examples/") for word in words)
        if language != "json" and not is_timeline:
            continue
        line = markdown.count("\n", 0, match.start()) + 1
        indent = match[0][:match.start(1) - match.start()]
        block = Block(line, f"example_{line}.json", re.sub(f"(?m)^{indent}", "", match[3]))
        for word in words:
            if word.startswith("bad="):
                block.bad_code = word.removeprefix("bad=")
            elif word.startswith("asset="):
                block.asset = word.removeprefix("asset=")
            elif word.startswith("--"):
                block.flags += (word,)
            elif word.endswith((".json", ".expected.jsonl", ".expected.txt")):
                block.name = word
            else:
                sys.exit(f"{page}:{line}: '{word}' is not a file name, a flag, bad=CODE or asset=PATH")
        yield block


def visible_files(block, blocks):
    """File name -> text, for all that the block can refer to."""
    good = [other for other in blocks if not other.bad_code]
    below = [other for other in reversed(good) if other.line > block.line]
    above = [other for other in good if other.line < block.line]
    library = {name: text for name, text in LIBRARY.items() if role(name) == "spell"}
    return library | {other.name: other.text for other in [*below, *above, block]}


def mentions(text, spell_file):
    without_declarations = re.sub(r'"name"\s*:\s*"[^"]*"', "", text)
    return re.search(rf"""["'/]{re.escape(Path(spell_file).stem)}(\.json)?["']""", without_declarations)


def files_needed(subject, files):
    needed = [subject] + [name for name in files if role(name) == "host" and name != subject]
    for user in needed:  # The list grows as it is walked.
        needed += [name for name in files if role(name) == "spell" and name not in needed
                   and mentions(files[user], name)]
    return needed


def subject_of(block, files):
    """The file that is run or linted to check the block."""
    if role(block.name) != "expected":
        return block.name
    stem = block.name.split(".expected.")[0]
    for name in (f"{stem}.scene.json", f"{stem}.json"):
        if name in files:
            return name
    raise Mismatch(f"the page has no {stem}.scene.json or {stem}.json")


def invoke(program, command, subject, files, *flags, asset=None):
    needed = files_needed(subject, files)
    with tempfile.TemporaryDirectory() as folder:
        contents = {name: files[name] for name in needed}
        if asset:
            contents[f"assets/{asset}"] = ""
            flags += ("--assets", "assets")
        for name, text in contents.items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        paths = [subject] if role(subject) == "scene" else needed  # A scene lists its own files.
        return run_program(program, command, *paths, *flags, folder=Path(folder))


def check_findings(block, result):
    codes = [finding["code"] for finding in parse_lines(result.stdout) if Path(finding["file"]) == Path(block.name)]
    if block.bad_code:
        if block.bad_code not in codes:
            raise Mismatch(f"expected {block.bad_code}\n{result.stdout}{result.stderr}")
    elif result.stdout or result.returncode:
        raise Mismatch(f"expected no findings\n{result.stdout}{result.stderr}")


def check_scene(block, files, result):
    if block.bad_code:
        if f"[{block.bad_code}]" not in result.stderr:
            raise Mismatch(f"expected {block.bad_code}\n{result.stderr}")
        return
    stem = block.name.removesuffix(".scene.json")
    has_expected_output = any(name.startswith(f"{stem}.expected.") for name in files)
    if result.returncode and not has_expected_output:
        raise Mismatch(f"the scene fails\n{result.stdout}{result.stderr}")


def check_block(program, block, blocks):
    files = visible_files(block, blocks)
    subject = subject_of(block, files)
    if block.name.endswith(".expected.jsonl"):
        compare_timeline(parse_lines(block.text), invoke(program, "run", subject, files, "--json"))
    elif block.name.endswith(".expected.txt"):
        result = invoke(program, "run", subject, files, *block.flags)
        if result.stdout != block.text:
            raise Mismatch(f"the program prints\n{result.stdout}{result.stderr}")
    elif role(block.name) == "scene":
        check_scene(block, files, invoke(program, "run", subject, files))
    else:
        check_findings(block, invoke(program, "lint", subject, files, "--format", "json", asset=block.asset))


def main():
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    program = Path(sys.argv[1]).resolve()
    all_pages = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/**/*.md")), ROOT / "stdlib/spells/README.md"]
    pages = [Path(page) for page in sys.argv[2:]] or all_pages
    cases = []
    for page in pages:
        blocks = list(read_blocks(page))
        cases += [(f"{page}:{block.line}", partial(check_block, program, block, blocks)) for block in blocks]
    return run_cases(cases)


if __name__ == "__main__":
    sys.exit(main())
