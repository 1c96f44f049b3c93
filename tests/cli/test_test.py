"""`spellvm test`."""
import json
import random

from program import FAILING, ROOT, ProgramTest


class Test(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("a.scene.json", {"spells": ["fireball.json"]})
        self.lines = self.timeline("a.scene.json")

    def expect(self, lines):
        self.write("a.expected.jsonl", "".join(json.dumps(line) + "\n" for line in lines))

    def difference(self):
        output = self.spellvm("test", ".", status=1).stdout
        self.assertTrue(output.endswith("0 passed, 1 failed\n"), output)
        return output

    def test_the_project_s_own_scenes_pass(self):
        self.assertRegex(self.spellvm("test", ROOT / "tests/cases/core").stdout, r"\n\d\d+ passed, 0 failed\n$")

    def test_update_writes_the_timeline(self):
        self.assertIn("--update", self.difference())
        self.spellvm("test", ".", "--update")
        self.assertEqual(self.read("a.expected.jsonl").decode(), self.spellvm("run", "a.scene.json", "--json").stdout)
        self.assertIn("1 passed, 0 failed", self.spellvm("test", ".").stdout)

    def test_missing_keys_and_tiny_differences_pass(self):
        self.expect([{"type": line["type"], "time": line["time"] + 5e-9} for line in self.lines])
        self.spellvm("test", ".")

    def test_arguments_may_be_left_out_too(self):
        self.expect(self.lines[:2] + [{"args": {"amount": 50}}] + self.lines[3:])
        self.spellvm("test", ".")

    def updated(self, text):
        self.write("a.expected.jsonl", text)
        self.assertIn("1 updated", self.spellvm("test", ".", "--update").stdout)
        self.assertIn("1 passed", self.spellvm("test", ".").stdout)
        return self.read("a.expected.jsonl").decode()

    def test_update_changes_only_the_values_that_differ(self):
        text = ('\ufeff// The cast.\r\n{"type":"start"}\r\n\r\n  {"op": "play_sfx", "comment": "}"}\r\n'
                '{"args": {"amount": AMOUNT}, "time": 0.40, "result": AMOUNT} // The blow.\r\n'
                '{"type": "release"GONE}\r\n{"type": "end"}\r\n// Done.')
        self.assertEqual(self.updated(text.replace("AMOUNT", "[6, 0]").replace("GONE", ', "value": 1')),
                         text.replace("AMOUNT", "50").replace("GONE", ""))

    def test_update_adds_and_drops_lines_and_trims_new_ones_alike(self):
        old = ['{"type": "start", "time": 0}', '{"type": "log"} // Was here.', "{oops", "// The blow.",
               '{"type": "op", "op": "deal_damage", "time": 9}', '{"type": "release", "op": "play_sfx"}']
        self.assertEqual(self.updated("\n".join(old)).splitlines(), [
            old[0], "// Was here.", '{"type": "op", "time": 0, "op": "play_sfx"}', "// The blow.",
            '{"type": "op", "op": "deal_damage", "time": 0.4}', old[5],
            '{"type": "end", "time": 0.4, "outcome": "finished"}'])

    def test_update_mends_any_mixture_of_lines(self):
        chance = random.Random(1)
        for _ in range(30):
            lines = [{key: chance.choice([value, value, 7]) for key, value in line.items() if chance.random() < 0.5}
                     for line in chance.choices(self.lines, k=chance.choice([0, 1, 3, 8]))]
            text = "".join(f"// {number}\n{json.dumps(line)}\n" for number, line in enumerate(lines))
            comments = [line for line in self.updated(text).splitlines() if line.startswith("//")]
            self.assertEqual(comments, [f"// {number}" for number in range(len(lines))])

    def test_an_expected_file_as_people_save_it(self):
        self.write("a.expected.jsonl", "\ufeff// note\r\n" + "\r\n\r\n".join(map(json.dumps, self.lines)))
        self.spellvm("test", ".")

    def test_a_difference_names_its_line_and_key(self):
        args = self.lines[2]["args"]
        for change, words in [({"args": {**args, "amount": 60}}, "args.amount should be 60, but is 50"),
                              ({"args": {"amount": 50, "crit": True}}, "args.crit is missing"),
                              ({"time": 0.4000001}, "time should be 0.4000001, but is 0.4"),
                              ({"cast": True}, "cast should be true, but is 1"),
                              ({"thing": "#2"}, "thing is missing")]:
            self.expect(self.lines[:2] + [{**self.lines[2], **change}] + self.lines[3:])
            self.assertIn("a.expected.jsonl:3: " + words, self.difference())

    def test_too_few_too_many_and_broken_lines(self):
        self.expect(self.lines[:-2])
        self.assertIn(":4: the timeline has 2 more lines", self.difference())
        self.expect(self.lines + self.lines[-1:])
        self.assertIn(":6: the timeline ends 1 line too soon", self.difference())
        self.write("a.expected.jsonl", "{oops\n")
        self.assertIn(":1: this line is not", self.difference())

    def test_an_expected_error_passes_from_any_folder(self):
        self.write("more/b.scene.json", {"spells": [FAILING]})
        self.spellvm("test", "more", "--update")
        self.spellvm("test", self.folder / "more")

    def test_a_broken_scene_keeps_its_file_and_stops_no_other(self):
        self.write("0.scene.json", "{")
        self.write("0.expected.jsonl", "old")
        self.assertIn("0 passed, 1 updated, 1 failed", self.spellvm("test", ".", "--update", status=1).stdout)
        self.assertEqual(self.read("0.expected.jsonl"), b"old")

    def test_no_scene_is_no_success(self):
        self.refused(2, "nothing to test", "test", "fireball.json")
