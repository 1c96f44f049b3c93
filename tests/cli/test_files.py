"""Finding input files, and writing output files."""
import os
import resource
import signal
import unittest

from program import BROKEN, ProgramTest, log, logged


class InputFiles(ProgramTest):
    def errors_in(self, *paths):
        lines = self.spellvm("lint", *paths, status=1).stdout.splitlines()
        return [line.split(":")[0] for line in lines if "error[unknown-" in line]

    def test_an_extension_may_be_in_any_letter_case(self):
        self.write("up/BAD.JSON", BROKEN)
        self.write("up/worse.Json", BROKEN)
        self.assertEqual(self.errors_in("up"), ["up/BAD.JSON", "up/worse.Json"])

    def test_so_may_those_of_hosts_scenes_and_expected_timelines(self):
        self.write("up/GAME.HOST.JSON", {"ops": {"shout": {"params": []}}})
        self.write("up/A.Scene.JSON", {"spells": [[{"op": "shout"}]]})
        self.write("up/A.EXPECTED.JSONL", '{"type": "start"}\n{"op": "shout"}\n{"type": "end"}\n')
        self.assertIn("1 passed, 0 failed", self.spellvm("test", "up").stdout)

    def test_a_linked_folder_is_searched_once(self):
        self.write("real/b.json", BROKEN)
        self.write("top/z/c.json", BROKEN)
        for link, target in [("top/mod", "../real"), ("top/same", "../real"), ("top/a", "z"), ("real/back", "../top"),
                             ("top/here", "."), ("top/circle", "circle"), ("top/broken", "nowhere")]:
            (self.folder / link).symlink_to(target)
        self.assertEqual(self.errors_in("top"), ["top/mod/b.json", "top/z/c.json"])

    def test_a_path_in_brackets_is_no_list(self):
        for name in ["[mods]", "[a,b]", "[]"]:
            self.write(f"{name}/bad.json", BROKEN)
            self.assertEqual(self.errors_in("fireball.json", name), [f"{name}/bad.json"])
        self.spellvm("build", self.write("[one]", [log(1)]), "-o", "[out]")
        self.assertEqual(logged(self.timeline("[out]")), [1])

    def test_a_scene_without_spells_is_told_to_add_the_folder(self):
        self.write("kit/zap.json", [log(1)])
        for scene in [{}, {"actions": [{"cast": "zap"}]}]:
            self.refused(1, "`spellvm run kit/s.scene.json kit`", "run", self.write("kit/s.scene.json", scene))
            self.assertEqual(logged(self.timeline("kit/s.scene.json", "kit")), [1])


class OutputFiles(ProgramTest):
    WRITERS = [["build", "-o"], ["run", "--record"], ["run", "--html"], ["balance", "--html"]]

    def test_bad_input_leaves_the_old_file(self):
        self.write("broken.json", BROKEN)
        self.write("out", "old")
        for command in self.WRITERS:
            self.spellvm(*command, "out", "broken.json", status=1)
            self.assertEqual(self.read("out"), b"old")

    def test_a_full_disk_leaves_the_old_file(self):
        def fill_disk():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (16, 16))

        self.write("out", "old")
        for command in self.WRITERS:
            done = self.spellvm(*command, "out", "fireball.json", status=2, preexec_fn=fill_disk)
            self.assertIn('cannot write "out"', done.stderr)
            self.assertEqual(self.read("out"), b"old")
            self.assertEqual(sorted(os.listdir(self.folder)), ["fireball.json", "out"])

    def test_a_wrong_place_is_refused_before_the_work(self):
        for command in self.WRITERS:
            self.refused(2, "folder does not exist", *command, "nowhere/out", "fireball.json")
            self.refused(2, "it is a folder", *command, ".", "fireball.json")
            self.refused(2, "one of the inputs", *command, "./fireball.json", "fireball.json")

    def test_a_spell_is_not_taken_for_the_output(self):
        for name in ["first.json", "KEEP.JSON"]:
            self.write(name, [])
            for command in self.WRITERS:
                self.refused(2, "would replace a JSON file", *command, name, "fireball.json")
            self.assertEqual(self.read(name), b"[]")
        for _ in range(2):
            self.spellvm("build", "fireball.json", "-o", "pack.json")

    def test_a_link_and_permissions_survive(self):
        (self.folder / self.write("real.pack", "old")).chmod(0o640)
        (self.folder / "link.pack").symlink_to("real.pack")
        self.spellvm("build", "fireball.json", "-o", "link.pack")
        self.assertTrue((self.folder / "link.pack").is_symlink())
        self.assertEqual((self.folder / "real.pack").stat().st_mode & 0o777, 0o640)
        self.spellvm("run", "real.pack")

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs /dev/full")
    def test_standard_output_that_fails(self):
        with open("/dev/full", "w") as full:
            for command in [["run", "fireball.json"], ["--version"], ["run", "--help"]]:
                self.assertIn("standard output", self.spellvm(*command, status=2, stdout=full).stderr)

    def test_a_link_to_a_file_that_is_not_there_yet(self):
        (self.folder / "packs").mkdir()
        (self.folder / "packs/latest").symlink_to("new.pack")
        (self.folder / "link.pack").symlink_to("packs/latest")
        self.spellvm("build", "fireball.json", "-o", "link.pack")
        self.assertTrue((self.folder / "link.pack").is_symlink() and (self.folder / "packs/latest").is_symlink())
        self.spellvm("run", "packs/new.pack")

        (self.folder / "circle").symlink_to("circle")
        self.refused(2, "in a circle", "build", "fireball.json", "-o", "circle")

    def test_a_read_only_file_is_refused(self):
        (self.folder / self.write("out", "old")).chmod(0o444)
        for command in self.WRITERS:
            self.refused(2, "it is read-only", *command, "out", "fireball.json")
        self.assertEqual(self.read("out"), b"old")

    @unittest.skipUnless(os.path.exists("/dev/stdout"), "needs /dev/stdout")
    def test_standard_output_is_written_to_and_not_replaced(self):
        self.spellvm("build", "fireball.json", "-o", "fire.pack")
        with open(self.folder / "both", "wb", buffering=0) as both:
            both.write(b"before")
            self.spellvm("build", "fireball.json", "-o", "/dev/stdout", stdout=both)
            both.write(b"after")
        self.assertEqual(self.read("both"), b"before" + self.read("fire.pack") + b"after")
        self.assertRegex(self.spellvm("run", "fireball.json", "--html", "/dev/stdout").stdout, "end: finished\n<!")
