"""`spellvm run`: what it casts, its flags and its timelines."""
import json
import subprocess
import threading

from program import BROKEN, FAILING, FIREBALL, SPELLVM, ProgramTest, log, logged, wait


class Choosing(ProgramTest):
    def test_the_first_spell_that_is_not_abstract(self):
        self.write("base.json", {"abstract": True, "steps": [log(1)]})
        self.write("heir.json", {"extends": "base"})
        self.assertEqual(self.timeline("base.json", "heir.json", "fireball.json")[0]["spell"], "heir")
        self.refused(1, "no spell", "run", "base.json")

    def test_a_named_spell_wins_over_the_scenes_in_a_folder(self):
        self.write("other.json", [])
        self.write("a.scene.json", {"spells": ["other.json"]})
        self.assertEqual(self.timeline(".")[0]["spell"], "other")
        self.write("b.scene.json", {"spells": ["other.json"]})
        self.refused(2, "more than one scene", "run", ".")
        self.assertEqual(self.timeline("fireball.json", ".")[0]["spell"], "fireball")

    def test_a_scene_takes_spells_from_beside_it_and_from_the_command_line(self):
        self.write("tests/s.scene.json", {"spells": ["../fireball.json"], "actions": [{"cast": "other"}]})
        self.write("other.json", [{"op": "cast", "spell": "fireball"}])
        lines = self.timeline("tests/s.scene.json", "other.json", "fireball.json")
        self.assertEqual([line["spell"] for line in lines if line["type"] == "start"], ["other", "fireball"])


class Flags(ProgramTest):
    def test_they_override_the_scene(self):
        self.write("s.scene.json", {"spells": [[log("random()"), wait(9)]], "fps": 10, "seconds": 2, "seed": 3})
        own = self.timeline("s.scene.json")
        self.assertEqual((own[-1]["tick"], own[-1]["outcome"]), (20, "cancelled"))
        self.assertEqual(self.timeline("s.scene.json", "--fps", 30, "--seconds", 0.5)[-1]["tick"], 15)
        self.assertEqual(self.timeline("s.scene.json", "--seed", 3), own)
        self.assertNotEqual(logged(self.timeline("s.scene.json", "--seed", 4)), logged(own))

    def test_params_of_every_type(self):
        types = {"n": "number", "b": "bool", "s": "string", "v": "vec3", "e": "entity", "xs": "list<number>"}
        self.write("p.json", {"params": {name: {"type": kind} for name, kind in types.items()},
                              "steps": [log(name) for name in types]})
        values = ["n=.5", "b=true", "s=a=b", "v=1,2,3", "e=dummy2", "xs=[4, 5]"]
        flags = [word for value in values for word in ("--param", value)]
        self.assertEqual(logged(self.timeline(*flags, "p.json")), [0.5, True, "a=b", [1, 2, 3], "dummy2", [4, 5]])
        for wrong, words in {"n=big": "a number", "b=1": "a bool", "v=1,2": "3 numbers", "e=heor": '"hero"?',
                             "xz=1": '"xs"?', "n": "NAME=VALUE", "xs=[1": "list<number>"}.items():
            self.refused(2, words, "run", "p.json", "--param", wrong)

    def test_a_param_replaces_what_the_scene_gives(self):
        actions = [{"cast": "fireball", "with": {"power": 1}}]
        self.write("s.scene.json", {"spells": ["fireball.json"], "actions": actions})
        self.assertEqual(self.timeline("s.scene.json", "--param", "power=2")[2]["args"]["amount"], 2)

    def test_max_instructions(self):
        count = {"op": "repeat", "times": 300000, "do": [{"op": "set", "name": "x", "value": "x + 1"}]}
        self.write("busy.json", [{"op": "let", "name": "x", "value": 0}, count])
        self.assertGreater(self.timeline("busy.json")[-1]["tick"], 0)
        self.assertEqual(self.timeline("busy.json", "--max-instructions", 0)[-1]["tick"], 0)
        self.assertEqual(self.timeline("busy.json", "--max-instructions", 100, status=1)[-1]["outcome"], "failed")
        self.write("big.json", [{"op": "let", "name": "xs", "value": "range(4000000)"}, log("len(xs)")])
        self.timeline("big.json", status=1)
        self.assertEqual(logged(self.timeline("big.json", "--max-instructions", 0)), [4000000])


class Timelines(ProgramTest):
    def test_plain(self):
        self.assertEqual(self.spellvm("run", "fireball.json").stdout.splitlines(), [
            "    time   tick  cast",
            "   0.000      0  1 fireball  start caster=hero target=dummy1",
            '   0.000      0  1 fireball  play_sfx path="sfx/cast.ogg" -> #1',
            "   0.400     24  1 fireball  deal_damage amount=50 target=dummy1 -> 50",
            "   0.400     24  1 fireball  release #1 (play_sfx): finished",
            "   0.400     24  1 fireball  end: finished"])

    def test_an_error_is_a_line_and_fails_the_run(self):
        done = self.spellvm("run", self.write("failing.json", FAILING), status=1)
        self.assertRegex(done.stdout, r"error: .*zero.*\n +at failing.json:\d+")

    def test_an_op_stays_before_all_that_it_causes(self):
        chatter = {"op": "repeat", "times": 2000, "do": [{"op": "log", "text": "x" * 100}]}
        self.write("s.json", [{"op": "on", "event": "incoming_damage", "from": "target", "do": [chatter]},
                              {"op": "deal_damage", "amount": 5}])
        lines = self.spellvm("run", "s.json").stdout.splitlines()
        self.assertTrue(lines[2].endswith("deal_damage amount=5 target=dummy1 -> 5"), lines[2])
        self.assertEqual(len(lines), 2004)

    def test_plain_numbers_are_short_but_not_lost(self):
        self.write("s.json", [{"op": "move", "entity": "caster", "to": "vec3(2 / 3, 0.000125, sin(pi))"}])
        self.assertIn("to=(0.667, 0.000125, 0)", self.spellvm("run", "s.json").stdout)

    def test_json_numbers_are_exact(self):
        numbers = [0.1 + 0.2, 1e300, -5e-324, 2.0 ** 53, 1e15, 123456789, -0.005, 10.01, 0.4, 1e12 + 0.125]
        self.assertEqual(logged(self.play([log(number) for number in numbers])), numbers)


class Watch(ProgramTest):
    def test_it_runs_again_after_each_change_and_survives_mistakes(self):
        self.write("s.scene.json", {"spells": ["fireball.json"]})
        with subprocess.Popen([SPELLVM, "run", "s.scene.json", "--json", "--watch", "--html", "out.html"], text=True,
                              cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
            deadline = threading.Timer(60, process.kill)
            deadline.start()

            def next_run():
                lines = []
                while not (line := process.stdout.readline()).startswith("Watching"):
                    self.assertNotEqual(line, "", "the program ended")
                    lines.append(line)
                return "".join(lines)

            try:
                self.assertIn('"amount": 50', next_run())
                self.write("fireball.json", BROKEN)
                self.assertIn("ammount", next_run())
                (self.folder / "fireball.json").unlink()
                self.assertIn("cannot read", next_run())
                self.write("fireball.json", json.dumps({**FIREBALL, "params": {"power": 60}}))
                self.assertIn('"amount": 60', next_run())
            finally:
                deadline.cancel()
                process.kill()
