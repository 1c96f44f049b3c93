"""Runs on Linux, with the package installed by pip."""
import re
import unittest
from pathlib import Path

import spellvm


class WheelTest(unittest.TestCase):
    def test_it_needs_no_library_but_its_own(self):
        with spellvm.World(object()) as world:
            world.load_pack(spellvm.compile_text({"idle.json": "[]"}))
            world.cast("idle")
        loaded = set(re.findall(r"/.*/lib(?:spellvm|simdjson|absl)\S*", Path("/proc/self/maps").read_text()))
        self.assertGreaterEqual(len(loaded), 2)
        folder = Path(spellvm.__file__).resolve().with_name("native")
        self.assertEqual({Path(file).parent for file in loaded}, {folder})
        self.assertIn("simdjson", (folder / "NOTICES.txt").read_text())


if __name__ == "__main__":
    unittest.main()
