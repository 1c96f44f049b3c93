#!/usr/bin/env python3
"""Writes the runtime as one C++ file, with its public headers and licences beside it."""
import argparse
import os
import re
import shutil
import subprocess
from pathlib import Path

INCLUDE = re.compile(r'#include (?:"(?P<own>vm/[^"]+)"|<(?P<public>spellvm/[^>]+)>|<xxhash\.h>)')
DISPATCH_LOOP = "vm/interp/interpreter.cpp"
ONLY_FOR_THE_PROGRAM = "vm/format/disassembler.cpp"


def listed_sources(root: Path) -> list[Path]:
    """The files that the meson.build of each folder in vm/ lists."""
    return [build_file.parent / name
            for build_file in sorted(root.glob("vm/*/meson.build"))
            for name in re.findall(r"'([\w/]+\.cpp)'", build_file.read_text(encoding="utf-8"))]


class Joiner:
    """Puts each header of ours in the place of its first #include."""

    def __init__(self, root: Path, xxhash: Path) -> None:
        self.root = root
        self.xxhash = xxhash
        self.joined: set[Path] = set()

    def text_of(self, file: Path) -> str:
        if file in self.joined:
            return ""
        if file.suffix != ".def":  # A table is included anew for each use.
            self.joined.add(file)
        lines = file.read_text(encoding="utf-8").splitlines(keepends=True)
        return f"// ---- {file.relative_to(self.root).as_posix()} ----\n" + "".join(map(self.expanded, lines))

    def expanded(self, line: str) -> str:
        include = INCLUDE.match(line)
        if not include:
            return "" if line.startswith("#pragma once") else line
        if include["own"]:
            return self.text_of(self.root / include["own"])
        if include["public"]:
            return self.text_of(self.root / "vm/include" / include["public"])
        return self.xxhash.read_text(encoding="utf-8")


def write_folder(root: Path, xxhash: Path, folder: Path) -> None:
    joiner = Joiner(root, xxhash)
    apart = (root / DISPATCH_LOOP, root / ONLY_FOR_THE_PROGRAM)
    runtime = "".join(joiner.text_of(source) for source in listed_sources(root) if source not in apart)
    template = (root / "packaging/spellvm.cpp.in").read_text(encoding="utf-8")
    text = template.replace("@DISPATCH@", joiner.text_of(root / DISPATCH_LOOP)).replace("@RUNTIME@", runtime)

    shutil.copytree(root / "vm/include", folder, dirs_exist_ok=True)
    for licence in ("LICENSE", "NOTICES.txt"):
        shutil.copy(root / licence, folder)
    (folder / "spellvm.cpp").write_text(text, encoding="utf-8")


def installed_xxhash() -> Path:
    folder = subprocess.check_output(["pkg-config", "--variable=includedir", "libxxhash"], text=True)
    return Path(folder.strip()) / "xxhash.h"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--xxhash", type=Path, help="the path of xxhash.h, if pkg-config does not know it")
    place = parser.add_mutually_exclusive_group(required=True)
    place.add_argument("folder", type=Path, nargs="?", help="where to write")
    place.add_argument("--dist", action="store_true", help="add to the release archive that `meson dist` is making")
    arguments = parser.parse_args()
    xxhash = arguments.xxhash or installed_xxhash()
    if arguments.dist:
        root = Path(os.environ["MESON_PROJECT_DIST_ROOT"])
        write_folder(root, xxhash, root / "one-file")
        shutil.copy(xxhash, root / "packaging")  # With this, CMakeLists.txt needs nothing from outside the archive.
    else:
        write_folder(Path(__file__).resolve().parents[1], xxhash, arguments.folder)


if __name__ == "__main__":
    main()
