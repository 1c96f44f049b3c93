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

    def test_wrong_flags(self):
        self.refused(2, "--runs must be", "balance", "gamble.json", "--runs", 0)
        self.refused(2, 'a number, not "x"', "balance", "gamble.json", "--param", "dice=1,x")
        self.refused(2, "the limit", "balance", "gamble.json", "--param", "dice=1,2", "--runs", 10 ** 7)
