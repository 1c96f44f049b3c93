"""The check that includes point downwards."""
import subprocess
import sys

from program import ROOT, ProgramTest


class Layers(ProgramTest):
    def passes(self, path, header):
        self.write(path, f"#include {header}\n")
        done = subprocess.run([sys.executable, ROOT / ".ci/checks/layers.py", self.folder], capture_output=True)
        (self.folder / path).unlink()
        self.assertEqual(path.encode() in done.stdout, done.returncode == 1)
        return done.returncode == 0

    def test_only_downwards(self):
        for upper, lower in [("tools/cli", "tools/play"), ("tools/play", "compiler/check"), ("vm/api", "vm/interp"),
                             ("compiler/emit", "compiler/check"), ("compiler", "vm/format")]:
            self.assertTrue(self.passes(f"{upper}/a.cpp", f'"{lower}/b.h"'))
            self.assertFalse(self.passes(f"{lower}/deep/b.h", f'"{upper}/a.h"'))

    def test_neither_sideways_nor_round_the_table(self):
        self.assertFalse(self.passes("compiler/a.cpp", '"stdlib/arena/arena.h"'))
        self.assertFalse(self.passes("stdlib/arena/a.cpp", '"compiler/check/check.h"'))
        self.assertFalse(self.passes("vm/api/a.cpp", "<spellvm/compiler.h>"))
        self.assertFalse(self.passes("vm/format/a.cpp", '"../api/checks.h"'))
        self.assertFalse(self.passes("vm/new/a.cpp", "<vector>"))
