"""--reference: spells that a mod is checked against, and that stay out of its pack."""
from program import ProgramTest, log, logged

BOLT = {"abstract": True, "params": {"power": 1}, "steps": [log("power"), {"op": "cast", "spell": "burn"}]}
BURN = {"params": {"heat": 7, "unused": 1}, "steps": [log("heat")]}


class References(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("library/bolt.json", BOLT)
        self.write("library/burn.json", BURN)
        self.write("mod/icebolt.json", {"extends": "bolt", "params": {"power": 5}})

    def spells_in(self, pack):
        return [line.split(",")[0] for line in self.spellvm("params", pack, "--csv").stdout.splitlines()[1:]]

    def test_a_mod_of_one_spell_is_a_pack_of_one_spell(self):
        self.assertIn("warning", self.spellvm("lint", "library").stdout)
        self.write("library/broken.json", "{")
        done = self.spellvm("build", "mod", "--reference", "library", "-o", "mod.pack")
        self.assertEqual(done.stderr, "")
        self.assertEqual(self.spells_in("mod.pack"), ["icebolt"])

    def test_every_command_takes_them(self):
        self.assertEqual(logged(self.timeline("mod/icebolt.json", "--reference", "library")), [5, 7])
        actions = [{"cast": "icebolt"}, {"expect": "true"}]
        self.write("mod/a.scene.json", {"spells": ["icebolt.json"], "actions": actions})
        for command in ["lint --strict", "test", "disasm", "params", "balance --runs 1"]:
            self.spellvm(*command.split(), "--reference", "library", "mod")
            self.spellvm(*command.split(), "mod", status=1)

    def test_a_pack_can_be_cast_with_its_params_checked(self):
        self.spellvm("build", "library", "-o", "library.pack")
        self.write("good.json", {"params": {"n": 2}, "steps": [{"op": "cast", "spell": "burn", "with": {"heat": "n"}}]})
        self.write("bad.json", [{"op": "cast", "spell": "burn", "with": {"hate": 2}}])
        self.spellvm("build", "good.json", "--reference", "library.pack", "-o", "mod.pack")
        self.assertEqual(self.spells_in("mod.pack"), ["good"])
        self.assertEqual(logged(self.timeline("mod.pack", "library.pack")), [2])
        self.refused(1, 'no param "hate"', "build", "bad.json", "--reference", "library.pack", "-o", "mod.pack")
        self.write("heir.json", {"extends": "burn"})
        self.refused(1, "cast but not extended", "build", "heir.json", "--reference", "library.pack", "-o", "mod.pack")

    def test_an_input_hides_a_reference_and_the_first_reference_a_later_one(self):
        self.write("patch/burn.json", [log(8)])
        self.assertEqual(logged(self.timeline("mod/icebolt.json", "patch", "--reference", "library")), [5, 8])
        self.assertEqual(logged(self.timeline("mod", "--reference", "patch", "--reference", "library")), [5, 8])
        self.assertEqual(logged(self.timeline("mod", "--reference", "library", "--reference", "patch")), [5, 7])

    def test_a_search_passes_over_them(self):
        self.spellvm("build", ".", "--reference", "library", "-o", "mod.pack")
        self.assertEqual(self.spells_in("mod.pack"), ["fireball", "icebolt"])

    def test_the_spells_of_the_inputs_project_come_first(self):
        self.write("mod/spellvm.project.json", {"spells": ["."]})
        self.write("mod/burn.json", [log(9)])
        self.assertEqual(logged(self.timeline("mod/icebolt.json", "--reference", "library")), [5, 9])

    def test_a_project_file_stands_for_all_that_it_lists(self):
        self.write("game/spellvm.project.json", {"references": ["../library"], "spells": ["game.tuning.csv"]})
        self.write("game/game.tuning.csv", "spell,param,value\nburn,heat,3\n")
        self.assertEqual(logged(self.timeline("mod", "--reference", "game/spellvm.project.json")), [5, 3])

    def test_one_that_is_missing_or_damaged_is_named(self):
        self.refused(2, 'cannot read "lbrary"', "build", "mod", "--reference", "lbrary", "-o", "mod.pack")
        self.spellvm("build", "library", "-o", "library.pack")
        self.write("library.pack", self.read("library.pack")[:-1])
        self.refused(1, "bad-pack", "build", "mod", "--reference", "library.pack", "-o", "mod.pack")
