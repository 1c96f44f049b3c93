#!/usr/bin/env python3
"""Checks that the code in README.md and docs/ still matches the files that tests run.

A block whose fence names a file of the project, as in ```c examples/c/board.c, must be whole lines of that file, with
any indentation in common left out. A line `// ...` or `# ...` stands for lines that are skipped. On the pages in
ALWAYS_EXCERPTS, every block of code must name its file.
"""
import re
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FENCE = re.compile(r"^```(\w+) *(\S*)[^\n]*\n(.*?)^```$", re.MULTILINE | re.DOTALL)
GAP = re.compile(r"^ *(?://|#) \.\.\.\n", re.MULTILINE)
CODE = ("c", "cpp", "csharp", "python", "cmake", "meson", "ini")
ALWAYS_EXCERPTS = ("README.md", "building.md", "csharp.md", "embedding.md", "mods.md", "python.md", "rollback.md")


def mismatch(block, path):
    if not path.is_file():
        return "there is no such file"
    lines = path.read_text(encoding="utf-8").splitlines(keepends=True)
    start = 0
    for part in GAP.split(block):
        wanted, count = textwrap.dedent(part), part.count("\n")
        places = (at for at in range(start, len(lines)) if textwrap.dedent("".join(lines[at:at + count])) == wanted)
        found = next(places, None)
        if found is None:
            return f"the file does not have\n{part}"
        start = found + count
    return None


def main():
    checked, problems = 0, []
    for page in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]:
        for language, name, block in FENCE.findall(page.read_text(encoding="utf-8")):
            if name.startswith(("examples/", "tests/")) and language != "json":
                checked += 1
                if problem := mismatch(block, ROOT / name):
                    problems.append(f"{page.name}: {name}: {problem}")
            elif language in CODE and page.name in ALWAYS_EXCERPTS:
                problems.append(f"{page.name}: this block names no file:\n{block}")
    print(*problems, f"{checked} excerpts checked", sep="\n")
    return bool(problems or not checked)


if __name__ == "__main__":
    sys.exit(main())
