"""Puts the native libraries into the wheel. The rest of the package's description is in pyproject.toml."""
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

GATHER = Path(__file__).resolve().parent.parent.parent / "packaging/native_libraries.py"


class BuildWithLibraries(build_py):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        if not GATHER.exists():
            self.warn("this folder was copied out of spellvm's source, so the package will use installed libraries")
            return
        folder = Path(self.build_lib, "spellvm/native")
        shutil.rmtree(folder, ignore_errors=True)  # An earlier build may have left other versions there.
        subprocess.run([sys.executable, GATHER, folder], check=True)


# The wheel suits one platform, but any Python 3 there, as ctypes needs no extension module.
setup(cmdclass={"build_py": BuildWithLibraries}, options={"bdist_wheel": {"plat_name": sysconfig.get_platform()}})
