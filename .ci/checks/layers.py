#!/usr/bin/env python3
"""Fails on an include that points upwards or sideways in the layout of docs/architecture.md: layers.py [ROOT]."""
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A file may include from its own folder and from the rows below. Folders that share a row may not use each other.
LAYERS = [
    ["tools/cli"],
    ["tools/lsp", "tools/dap"],
    ["tools/files"],
    ["tools/play"],
    ["compiler", "stdlib/arena"],
    ["compiler/inputs"],
    ["compiler/workspace"],
    ["compiler/emit"],
    ["compiler/lower"],
    ["compiler/lint"],
    ["compiler/check"],
    ["compiler/syntax"],
    ["compiler/source"],
    ["compiler/include"],
    ["vm/api"],
    ["vm/state"],
    ["vm/sim"],
    ["vm/link"],
    ["vm/interp"],
    ["vm/format"],
    ["vm/maths"],
    ["vm/support"],
    ["vm/include"],
]

# The arithmetic that the compiler and the interpreter share is chosen by opcode.
EXCEPTIONS = {("vm/maths/arithmetic.h", "vm/format")}

ROW_OF = {folder: row for row, folders in enumerate(LAYERS) for folder in folders}
SOURCE_SUFFIXES = {".c", ".cpp", ".def", ".h", ".hpp", ".in"}
INCLUDE = re.compile(r'\s*#\s*include\s*(?:"(?P<own>[^"]+)"|<(?P<public>spellvm/[^>]+)>)')


def folder_of(path: str) -> str:
    return "/".join(path.split("/")[:-1][:2])


def included_folder(include: re.Match[str]) -> str:
    if include["own"]:
        return folder_of(include["own"])
    return "compiler/include" if include["public"] == "spellvm/compiler.h" else "vm/include"


def may_include(path: str, used: str) -> bool:
    user = folder_of(path)
    if used == user or (path, used) in EXCEPTIONS:
        return True
    # The arena shows what a game can do, so it has only the public headers.
    if user == "stdlib/arena":
        return used == "vm/include"
    return used in ROW_OF and ROW_OF[used] > ROW_OF[user]


def faults_in(root: Path, file: Path) -> Iterator[str]:
    path = file.relative_to(root).as_posix()
    if folder_of(path) not in ROW_OF:
        yield f"{path}: its folder has no row in .ci/checks/layers.py"
        return
    for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
        include = INCLUDE.match(line)
        if include and not may_include(path, included_folder(include)):
            yield f"{path}:{number}: {folder_of(path)} may not include {include['own'] or include['public']}"


def main() -> int:
    root = Path(sys.argv[1] if len(sys.argv) > 1 else ".")
    tops = sorted({folder.split("/")[0] for folder in ROW_OF})
    files = [file for top in tops for file in sorted((root / top).rglob("*"))
             if file.suffix in SOURCE_SUFFIXES and "node_modules" not in file.parts]
    faults = [fault for file in files for fault in faults_in(root, file)]
    print("\n".join(faults) or f"The includes of {len(files)} files all point downwards.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
