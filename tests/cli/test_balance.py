"""`spellvm balance`."""
import csv
import statistics

from program import FAILING, ProgramTest, wait

GAMBLE = {
    "params": {"dice": 2, "label": "plain", "at": {"type": "vec3"}},
    "steps": [{"op": "deal_damage", "amount": "roll(dice, 6)", "kind": {"expr": "label"}}, wait("at.x + 0.25"),
              {"op": "heal", "amount": 1}],
}


class Balance(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("gamble.json", GAMBLE)

    def rows(self, *flags):
        return list(csv.DictReader(self.spellvm("balance", "gamble.json", "--csv", *flags).stdout.splitlines()))

    def test_the_figures_are_those_of_the_single_runs(self):
        samples = [self.timeline("gamble.json", "--seed", seed)[1]["args"]["amount"] for seed in range(5, 25)]
        cuts = statistics.quantiles(samples, n=100, method="inclusive")
        expected = {"mean": statistics.mean(samples), "sd": statistics.stdev(samples), "min": min(samples),
                    "max": max(samples), **{f"p{percent}": cuts[percent - 1] for percent in (5, 25, 50, 75, 95)}}
        damage, healing, duration = self.rows("--runs", 20, "--seed", 5)
        for name, value in expected.items():
            self.assertAlmostEqual(float(damage[name]), value, msg=name)
        self.assertEqual((healing["mean"], healing["sd"], duration["mean"]), ("1", "0", "0.25"))

    def test_every_combination(self):
        rows = self.rows("--runs", 1, "--param", "dice=1, 2", "--param", "at=[1,0,0],[2,0,0]")
        durations = [(row["dice"], row["mean"]) for row in rows if row["measure"] == "duration"]
        self.assertEqual(durations, [("1", "1.25"), ("1", "2.25"), ("2", "1.25"), ("2", "2.25")])

    def test_a_name_stays_text_in_a_spreadsheet(self):
        rows = self.rows("--runs", 1, "--param", "label==1+1,@x,-A1,3-4,007,a b", "--param", "dice=-1")
        self.assertEqual([row["label"] for row in rows[::3]], ["'=1+1", "'@x", "'-A1", "'3-4", "'007", "a b"])
        self.assertEqual(rows[0]["dice"], "-1")

    def test_a_number_stays_a_number_however_it_is_typed(self):
        rows = self.rows("--runs", 1, "--param", "dice=0.50,1e0,+2,03", "--param", "label=0.50")
        self.assertEqual([row["dice"] for row in rows[::3]], ["0.50", "1e0", "2", "03"])
        self.assertEqual(rows[0]["label"], "'0.50")

    def test_the_table(self):
        lines = self.spellvm("balance", "fireball.json", "--param", "power=5,500", "--runs", 3).stdout.splitlines()
        self.assertEqual(lines[:2], ["power  measure   mean  sd  min   p5  p25  p50  p75  p95  max",
                                     "5      damage       5   0    5    5    5    5    5    5    5"])

    def test_the_progress_bar_is_for_terminals(self):
        self.assertIn("of 100 runs", self.on_terminal("balance", "gamble.json"))
        self.assertEqual(self.spellvm("balance", "gamble.json").stderr, "")

    def test_errors_in_runs_are_told(self):
        done = self.spellvm("balance", self.write("failing.json", FAILING), "--runs", 3, status=1)
        self.assertIn("3 runs had errors; the first, with --seed 0: failing.json:", done.stderr)

    def duel(self, *flags, status=0):
        spells = [{"name": "torch", "params": {"cost": 10}, "requires": "stat(caster, 'mana') >= cost", "cooldown": 5,
                   "steps": [{"op": "deal_damage", "amount": "stat(caster, 'mana')"},
                             {"op": "cast", "spell": "fireball"}]},
                  "fireball.json"]
        actions = [{"cast": "torch", "with": {"cost": 1}}, {"at": 1, "cast": "torch"},
                   {"at": 2, "cast": "fireball", "caster": "ogre", "target": "hero", "with": {"power": 7}}]
        units = [{"name": "hero", "stats": {"mana": 20}}, {"name": "ogre"}]
        scene = self.write("duel.scene.json", {"spells": spells, "units": units, "actions": actions})
        return self.spellvm("balance", scene, "--runs", 2, *flags, status=status)

    def means(self, measure, *flags):
        rows = list(csv.reader(self.duel("--csv", *flags).stdout.splitlines()))
        column = rows[0].index("measure")
        return [(*row[:column], float(row[column + 1])) for row in rows if row[column] == measure]

    def test_a_param_of_a_spell_that_another_casts(self):
        self.assertEqual(self.means("damage", "--param", "fireball.power=1,100"), [("1", 22), ("100", 220)])
        self.assertEqual(self.means("damage", "--param", "torch.cost=20,21"), [("20", 77), ("21", 7)])

    def test_stats_and_health(self):
        self.assertEqual(self.means("damage", "--stat", "hero.mana=0,30", "--stat", "ogre.health=40,2000"),
                         [("0", "40", 7), ("0", "2000", 7), ("30", "40", 40), ("30", "2000", 87)])

    def test_by_spell_and_by_caster(self):
        self.assertEqual(self.means("damage", "--by", "spell"), [("fireball", 57), ("torch", 20)])
        self.assertEqual(self.means("damage", "--by", "caster"), [("hero", 70), ("ogre", 7)])
        self.assertEqual(self.means("duration", "--by", "caster"), [("hero", 0.4), ("ogre", 2.4)])

    def test_a_spell_counts_as_0_in_the_runs_without_it(self):
        self.write("luck.json", [{"op": "if", "cond": "chance(0.5)", "then": [{"op": "cast", "spell": "fireball"}]}])
        by_spell, whole = (self.spellvm("balance", "luck.json", "fireball.json", "--csv", *flags).stdout.splitlines()[1]
                           for flags in (["--by", "spell"], []))
        self.assertEqual(by_spell, "fireball," + whole)

    def test_refusals_are_counted_with_their_reasons(self):
        self.assertTrue(self.duel().stdout.endswith("refused: 2 casts of torch (cooldown) in 2 runs\n"))
        said = self.duel("--csv", "--stat", "hero.mana=0").stderr
        self.assertEqual(said, "refused: 4 casts of torch (requires) in 2 runs with --stat hero.mana=0\n")

    def test_run_takes_the_same_flags(self):
        self.duel()
        lines = self.timeline("duel.scene.json", "--param", "fireball.power=3", "--stat", "hero.mana=11")
        self.assertEqual([line["result"] for line in lines if line.get("op") == "deal_damage"], [11, 3, 3])

    def test_wrong_names(self):
        for flag, value, words in [("--param", "firebal.power=1", 'did you mean "fireball"?'),
                                   ("--param", "fireball.pwoer=1", 'did you mean "power"?'),
                                   ("--param", "fireball.power=1,x", "must be a number"),
                                   ("--stat", "orge.mana=1", 'did you mean "ogre"?'), ("--stat", "mana=1", "UNIT.NAME"),
                                   ("--stat", "ogre.health=-1", "0 or more"), ("--by", "team", "--by")]:
            self.assertIn(words, self.duel(flag, value, status=2).stderr)

    def test_wrong_flags(self):
        self.refused(2, "--runs must be", "balance", "gamble.json", "--runs", 0)
        self.refused(2, 'a number, not "x"', "balance", "gamble.json", "--param", "dice=1,x")
        self.refused(2, "the limit", "balance", "gamble.json", "--param", "dice=1,2", "--runs", 10 ** 7)
