#!/usr/bin/env python3
"""Fills a folder with the shared libraries that the Python and C# packages hold.

They come from the folders in SPELLVM_LIBRARY_PATH. If that is not set, Meson builds them in build-native/.
"""
import argparse
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# The libraries that every Linux has, which a package must not replace.
SYSTEM_LIBRARY = re.compile(r"lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so|ld-")


def file_name(library: str) -> str:
    return {"win32": f"lib{library}-1.dll", "darwin": f"lib{library}.1.dylib"}.get(sys.platform, f"lib{library}.so.1")


def dotnet_file_name(library: str) -> str:
    """.NET looks for a name without a version."""
    return {"win32": f"{library}.dll", "darwin": f"lib{library}.dylib"}.get(sys.platform, f"lib{library}.so")


def build() -> list[Path]:
    folder = ROOT / "build-native"
    if not (folder / "build.ninja").exists():
        subprocess.run(["meson", "setup", folder, ROOT], check=True)
    subprocess.run(["meson", "compile", "-C", folder, "vm/spellvm:shared_library", "spellvm-compiler:shared_library"],
                   check=True)
    return [folder / "vm", folder / "compiler"]


def find(library: str, folders: list[Path]) -> Path:
    for folder in folders:
        if (folder / file_name(library)).exists():
            return folder / file_name(library)
    sys.exit(f"{file_name(library)} is in none of these folders: {', '.join(map(str, folders))}")


def dependencies_of(library: Path) -> list[Path]:
    """Gives simdjson's and Abseil's libraries, unless they were linked in. Only Linux is covered."""
    if sys.platform != "linux":
        return []
    report = subprocess.run(["ldd", library], check=True, capture_output=True, text=True).stdout
    if "not found" in report:
        sys.exit(f"{library} needs a library that is not there:\n{report}")
    paths = map(Path, re.findall(r"=> (.*) \(0x", report))
    return [path for path in paths if not SYSTEM_LIBRARY.match(path.name)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--dotnet", action="store_true", help="give the libraries the names that .NET looks for")
    options = parser.parse_args()
    given = [Path(folder) for folder in os.environ.get("SPELLVM_LIBRARY_PATH", "").split(os.pathsep) if folder]
    folders = given or build()
    options.folder.mkdir(parents=True, exist_ok=True)
    for library in ("spellvm", "spellvm-compiler"):
        name = dotnet_file_name(library) if options.dotnet else file_name(library)
        shutil.copyfile(find(library, folders), options.folder / name)
    for file in [*dependencies_of(find("spellvm-compiler", folders)), ROOT / "LICENSE", ROOT / "NOTICES.txt"]:
        shutil.copyfile(file, options.folder / file.name)


if __name__ == "__main__":
    main()
