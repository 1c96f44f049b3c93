"""spellvm.project.json."""
import json

from program import BROKEN, ProgramTest, log, logged


def cast(spell, **params):
    return {"op": "cast", "spell": spell, "with": params}


class Projects(ProgramTest):
    def setUp(self):
        super().setUp()
        (self.folder / "fireball.json").unlink()
        self.project()
        self.write("game.host.json", {"ops": {"shout": {"params": []}}})
        self.write("library/base.json",
                   {"abstract": True, "params": {"unread": 1}, "steps": [{"op": "shout"}, cast("z")]})
        self.write("spells/deep/heir.json", {"extends": "base", "allow": ["unused-param"]})
        self.write("spells/renamed.json", {"name": "z", "params": {"n": 1, "idle": 0}, "steps": [log("n")]})

    def project(self, **keys):
        self.write("spellvm.project.json",
                   {"spells": ["spells"], "hosts": ["game.host.json"], "references": ["library"], **keys})

    def built(self, *paths):
        self.spellvm("build", *paths, "-o", "out.pack")
        listing = self.spellvm("disasm", "out.pack").stdout
        return [line.split()[1] for line in listing.splitlines() if line.startswith("spell ")]

    def test_a_spell_finds_what_it_needs_from_any_folder(self):
        lines = self.timeline("spells/deep/heir.json")
        self.assertEqual((lines[0]["spell"], lines[1]["op"], logged(lines)), ("heir", "shout", [1]))
        self.assertEqual(self.timeline(self.folder / "spells/deep/heir.json"), lines)
        self.folder /= "spells/deep"
        self.assertEqual(self.timeline("heir.json"), lines)
        self.assertIn('"shout"', self.spellvm("schema").stdout)

    def test_only_the_inputs_are_built(self):
        self.write("library/spare.json", [log(1)])
        self.assertEqual(self.built("spells/deep/heir.json"), ["heir"])
        self.assertEqual(self.built("spellvm.project.json"), ["heir", "z"])
        self.assertEqual(self.built("."), ["heir", "z"])
        self.assertEqual(self.built("library"), ["spare"])
        self.assertEqual(self.spellvm("params", "spells/deep").stdout, "heir  unread  1\n")

    def test_only_the_inputs_are_reported_on(self):
        self.write("spells/broken.json", BROKEN)
        self.write("spells/shout.json", "{")
        self.assertEqual(self.spellvm("lint", "--strict", "spells/deep/heir.json").stdout, "")
        self.assertIn("unused-param", self.spellvm("lint", "spells/renamed.json").stdout)
        self.assertIn("spells/broken.json", self.spellvm("lint", "spellvm.project.json", status=1).stdout)

    def test_an_error_in_what_is_needed_stops_the_command(self):
        self.write("library/base.json", BROKEN)
        self.refused(1, "library/base.json:", "run", "spells/deep/heir.json")

    def test_an_abstract_input_does_not_cast_what_it_needs(self):
        self.refused(1, "other than abstract", "run", "library/base.json")

    def test_tags_and_computed_names_are_found(self):
        self.write("spells/curse.json", {"tags": ["debuff"], "steps": [log(2)]})
        steps = [{"op": "cancel", "tag": "debuff"}, {"op": "cast", "spell": {"expr": "which"}}]
        self.write("spells/pick.json", {"params": {"which": "curse"}, "steps": steps})
        self.assertEqual(self.spellvm("lint", "--strict", "spells/pick.json").stdout, "")
        self.assertEqual(logged(self.timeline("spells/pick.json")), [2])
        self.assertEqual(logged(self.timeline("spells/pick.json", "--param", "which=z")), [1])

    def test_a_scene_needs_no_lists(self):
        self.write("scenes/a.scene.json", {"actions": [{"cast": "heir"}, {"expect": "cooldown_left('z') == 0"}]})
        self.assertIn("1 passed", self.spellvm("test", "scenes").stdout)

    def test_an_input_hides_the_project_s_spell_and_that_hides_a_reference(self):
        self.write("library/z.json", [log(2)])
        self.assertEqual(logged(self.timeline("spells/deep/heir.json")), [1])
        self.assertEqual(logged(self.timeline("spells/deep/heir.json", self.write("mod/z.json", [log(3)]))), [3])

    def test_its_tables_apply_and_the_command_s_win(self):
        self.write("spells/all.tuning.csv", "spell,param,value\nz,n,5\nother,n,5\n")
        self.write("spells/other.json", {"params": {"n": 1}, "steps": [log("n")]})
        self.assertEqual(logged(self.timeline("spells/deep/heir.json")), [5])
        mine = self.write("mine.tuning.csv", "spell,param,value\nz,n,6\nother,n,6\n")
        self.assertEqual(logged(self.timeline("spells/deep/heir.json", mine)), [6])

    def test_a_spell_that_only_a_table_names_is_found(self):
        steps = [{"op": "cast", "spell": {"expr": "which"}}]
        self.write("spells/pick.json", {"params": {"which": ""}, "steps": steps})
        self.write("spells/again.json", {"params": {"which": ""}, "steps": steps})
        self.write("spells/all.tuning.csv", "spell,param,value\npick,which,again\nagain,which,z\n")
        self.assertEqual(logged(self.timeline("spells/pick.json")), [1])

    def test_a_param_is_not_unused_if_a_spell_elsewhere_in_the_project_may_read_it(self):
        for user in [{"extends": "z", "steps": [log("idle")]}, [log("peek(this, 'idle', 0)")]]:
            self.write("spells/user.json", user)
            self.assertEqual(self.spellvm("lint", "--strict", "spells/renamed.json").stdout, "")
        self.write("spells/user.json", {"extends": "z"})
        self.assertIn("unused-param", self.spellvm("lint", "spells/renamed.json", "spells/user.json").stdout)

    def test_a_pack_as_a_reference(self):
        self.spellvm("build", self.write("x/old.json", {"params": {"n": 1}, "steps": [log("n")]}), "-o", "old.pack")
        self.project(references=["library", "old.pack"])
        self.assertEqual(logged(self.timeline(self.write("spells/mod.json", [cast("old", n=4)]))), [4])
        self.assertEqual(self.built("spells/mod.json"), ["mod"])
        self.refused(1, '"m"', "run", self.write("spells/mod.json", [cast("old", m=4)]))
        self.refused(1, "cast but not extended", "run", self.write("spells/mod.json", {"extends": "old"}))

    def test_lint_checks_its_assets(self):
        self.write("assets/zap.ogg", "")
        self.project(assets="assets")
        self.write("spells/noisy.json", [{"op": "play_sfx", "path": path} for path in ["zap.ogg", "gone.ogg"]])
        finding = json.loads(self.spellvm("lint", "spells/noisy.json", "--format", "json").stdout)
        self.assertIn("gone.ogg", finding["message"])

    def test_its_own_mistakes_have_their_place(self):
        for keys, words in [({"spell": []}, 'did you mean "spells"?'), ({"spells": ["gone"]}, "relative to the"),
                            ({"hosts": [1]}, "list of paths"), ({"assets": "gone"}, "no folder")]:
            self.project(**keys)
            said = self.spellvm("run", "spells/deep/heir.json", status=1).stderr
            self.assertRegex(said, r"^spellvm.project.json:\d+:\d+: error")
            self.assertIn(words, said)
            self.assertIn("stopped by 1 error", said)
