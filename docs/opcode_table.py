#!/usr/bin/env python3
"""Writes the table of opcodes at the end of formats.md, from vm/format/opcodes.def."""
import argparse
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGE = ROOT / "docs/formats.md"
MARKER = "<!-- opcode_table.py writes the rest of this page. -->\n"
OPCODE = re.compile(r'OPCODE\(([\w, ]+), "(.*)"\)')


def row(number: int, line: str) -> str:
    match = OPCODE.fullmatch(line)
    if match is None:
        sys.exit(f"opcodes.def: cannot read {line}")
    name, _group, types, *kinds = match[1].split(", ")
    operands = ", ".join(kind for kind in kinds if kind != "None")
    meaning = re.sub(r"[|*]", r"\\\g<0>", match[2])
    return f"| {number} | `{name}` | {'' if types == 'Untyped' else types} | {operands} | {meaning} |\n"


def table() -> str:
    source = (ROOT / "vm/format/opcodes.def").read_text(encoding="utf-8")
    lines = [line for line in source.splitlines() if line.startswith("OPCODE")]
    heading = "| number | name | T | operands | meaning |\n| --- | --- | --- | --- | --- |\n"
    return heading + "".join(row(number, line) for number, line in enumerate(lines))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if the page is stale")
    check = parser.parse_args().check
    page = PAGE.read_text(encoding="utf-8")
    fresh = page[:page.index(MARKER)] + MARKER + "\n" + table()
    if not check:
        PAGE.write_text(fresh, encoding="utf-8")
    elif fresh != page:
        sys.exit("docs/formats.md is stale: run python3 docs/opcode_table.py")


if __name__ == "__main__":
    main()
