"""Recording, replay and --check-rollback, over every scene of the project."""
import functools
import subprocess

from program import FAILING, ROOT, SPELLVM, ProgramTest, log

SCENES = sorted(scene for folder in ["tests/cases", "stdlib/spells"] for scene in (ROOT / folder).rglob("*.scene.json"))


@functools.cache
def run_once(scene, *flags):
    return subprocess.run([SPELLVM, "run", scene, *flags], capture_output=True, encoding="utf-8")


class EveryScene(ProgramTest):
    def plain_run(self, scene, *flags):
        done = run_once(scene, *flags)
        self.assertIn(done.returncode, (0, 1))
        self.assertNotEqual(done.stdout, "")
        return done

    def test_rollback_changes_nothing(self):
        self.assertTrue(SCENES)
        for scene in SCENES:
            with self.subTest(scene.name):
                plain = self.plain_run(scene)
                checked = self.spellvm("run", scene, "--check-rollback", status=plain.returncode)
                self.assertEqual((checked.stdout, checked.stderr), (plain.stdout, plain.stderr))

    def test_a_replay_is_the_run_s_own_timeline(self):
        for scene in SCENES:
            for flags in [[], ["--json"]]:
                with self.subTest(scene.name, flags=flags):
                    plain = self.plain_run(scene, *flags)
                    recorded = self.spellvm("run", scene, "--record", "run.rec", *flags, status=plain.returncode)
                    replayed = self.spellvm("replay", "run.rec", *flags, status=plain.returncode)
                    self.assertEqual(recorded.stdout, plain.stdout)
                    self.assertEqual((replayed.stdout, replayed.stderr), (plain.stdout, ""))


class Recordings(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("pulse.json", [{"op": "every", "seconds": 0.1, "times": 200, "do": [log("target.health")]}])
        self.whole = self.spellvm("run", "pulse.json", "--record", "run.rec").stdout
        self.recording = self.read("run.rec")

    def test_one_that_is_cut_off_replays_up_to_the_cut(self):
        done = self.spellvm("replay", self.write("cut.rec", self.recording[:len(self.recording) // 2]), status=1)
        self.assertIn("cut off", done.stderr)
        self.assertIn("log", done.stdout)
        self.assertTrue(self.whole.startswith(done.stdout))

    def test_other_files_are_refused_with_the_cause(self):
        damaged = self.recording[:40] + bytes([self.recording[40] ^ 1]) + self.recording[41:]
        self.refused(1, "damaged", "replay", self.write("damaged.rec", damaged))
        self.refused(1, "newer", "replay", self.write("newer.rec", self.recording[:8] + b"\x63" + self.recording[9:]))
        self.refused(1, "not a", "replay", "pulse.json")
        self.refused(1, "spellvm replay", "run", "run.rec")
        self.refused(1, "is a save", "run", self.write("game.save", b"\x89SSAVE\r\n" + self.recording[8:]))

    def test_a_run_with_an_error_is_recorded_too(self):
        self.spellvm("run", self.write("failing.json", FAILING), "--record", "failing.rec", status=1)
        self.assertIn("error", self.spellvm("replay", "failing.rec", status=1).stdout)
