"""What is apt to differ between platforms: paths, line breaks and writing files. program.sh runs this."""
import os
import subprocess
import unittest

from program import FIREBALL, ROOT, SPELLVM, ProgramTest, log


class Platform(ProgramTest):
    def raw_output(self, *arguments, program=SPELLVM):
        return subprocess.run([program, *arguments], cwd=self.folder, stdout=subprocess.PIPE, check=True).stdout

    def test_paths_with_accents(self):
        self.write("sortilèges/火/éclair.json", {"name": "bolt", "steps": [log(1)]})
        self.spellvm("build", "sortilèges", "-o", "sortilèges/été.pack")
        self.assertIn("sortilèges/火/éclair.json".encode(), self.read("sortilèges/été.pack"))
        self.assertEqual(self.timeline("sortilèges/été.pack"), self.timeline("sortilèges/火/éclair.json"))
        self.refused(2, 'cannot read "où.json"', "run", "où.json")

    def test_a_project_file_above_the_input(self):
        self.write("jeu é/spellvm.project.json", {"spells": ["bases", "mods"]})
        self.write("jeu é/bases/fireball.json", FIREBALL)
        self.write("jeu é/mods/big.json", {"extends": "fireball"})
        self.spellvm("build", "jeu é/mods/big.json", "-o", "big.pack")
        self.assertIn("jeu é/bases/fireball.json".encode(), self.read("big.pack"))

    def test_assets_and_expected_timelines_with_accents(self):
        self.write("é/sons/cœur.ogg", "")
        self.write("é/a.json", [{"op": "play_sfx", "path": "sons/cœur.ogg"}])
        self.write("é/à.scene.json", {"spells": ["a.json"]})
        self.spellvm("lint", "é", "--strict", "--assets", "é")
        self.spellvm("test", "é", "--update")
        self.spellvm("test", "é")

    def test_the_library_reads_a_folder_with_accents(self):
        self.write("sortilèges/火/jolt.json", (ROOT / "examples/c/spells/library/jolt.json").read_bytes())
        self.assertIn(b"greater_jolt deals 30", self.raw_output("sortilèges", program=os.environ["MODS"]))

    def test_crlf_reads_as_lf_does(self):
        self.spellvm("build", "fireball.json", "-o", "lf.pack")
        self.write("fireball.json", self.read("fireball.json").replace(b"\n", b"\r\n"))
        self.spellvm("build", "fireball.json", "-o", "crlf.pack")
        self.assertEqual(self.read("crlf.pack"), self.read("lf.pack"))

    def test_output_is_left_as_it_is(self):
        self.assertNotIn(b"\r", self.raw_output("run", "fireball.json", "--json", "--record", "run.rec"))
        self.assertEqual(self.raw_output("replay", "run.rec"), self.raw_output("run", "fireball.json"))

    def test_a_file_is_replaced_whole(self):
        self.write("out.pack", "old")
        self.spellvm("build", "fireball.json", "-o", "out.pack")
        self.assertEqual(self.timeline("out.pack"), self.timeline("fireball.json"))
        self.assertEqual(sorted(os.listdir(self.folder)), ["fireball.json", "out.pack"])
        self.refused(2, "it is one of the inputs", "build", "out.pack", "-o", "./out.pack")


if __name__ == "__main__":
    unittest.main()
