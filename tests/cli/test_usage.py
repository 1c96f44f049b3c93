"""Help, exit statuses, colour, lint and packs."""
import json

from program import BROKEN, FAILING, ProgramTest, log, logged

TAKE_SPELLS = [["lint"], ["run"], ["build", "-o", "out.pack"], ["disasm"], ["balance"]]


class Usage(ProgramTest):
    def test_every_help_has_an_example(self):
        self.assertIn("spellvm run fireball.json", self.spellvm("--help").stdout)
        for command in ["lint", "run", "build", "disasm", "schema", "test", "balance", "replay",
                        "fmt", "params", "lsp", "bindings"]:
            self.assertRegex(self.spellvm(command, "--help").stdout, rf"Examples?:\n  spellvm {command} ")

    def test_version(self):
        self.assertRegex(self.spellvm("--version").stdout, r"^spellvm \d+\.\d+\.\d+\n$")

    def test_wrong_usage(self):
        self.refused(2, "Usage")
        self.refused(2, 'did you mean "balance"?', "balanse", "fireball.json")
        self.refused(2, 'did you mean "--json"?', "run", "fireball.json", "--jsno")
        self.refused(2, "PATH is required", "run")
        self.refused(2, "--output is required", "build", "fireball.json")
        self.refused(2, "--format", "lint", "fireball.json", "--format", "xml")
        self.refused(2, "--assets", "lint", "fireball.json", "--assets", "nowhere")

    def test_a_file_may_have_a_command_s_name(self):
        self.write("test/fireball.json", [])
        self.spellvm("lint", "fireball.json")
        self.spellvm("lint", "test")
        self.spellvm("lint", self.write("other.json", []), "test")

    def test_a_list_param_needs_no_quotes_or_brackets(self):
        params = {"t": {"type": "list<string>"}, "who": {"type": "list<entity>"}, "at": {"type": "list<vec3>"}}
        self.write("lists.json", {"params": params, "steps": [log(name) for name in params]})
        for flag, value in [("t=a,b", ["a", "b"]), ("t=[a, b c]", ["a", "b c"]), ('t=["a,b","]",]', ["a,b", "]"]),
                            ("t=a", ["a"]), ("t=", []), ("t=[]", []), ("t=1,true", ["1", "true"]),
                            ("who=hero,none", ["hero", None]), ("at=[[1,2,3]]", [[1, 2, 3]]),
                            ("at=[1,2,3],[4,5,6]", [[1, 2, 3], [4, 5, 6]])]:
            with self.subTest(flag):
                lines = self.timeline("lists.json", "--param", flag)
                self.assertEqual(logged(lines)[list(params).index(flag.split("=")[0])], value)

    def test_wrong_numbers(self):
        wrong = {"--fps": ["0", "-1", "nan", "1e300", "fast", ""], "--seconds": ["-1", "inf", "1,5"],
                 "--seed": ["-1", "1.5", str(2 ** 64)], "--max-instructions": ["-1", "many"]}
        for flag, values in wrong.items():
            for value in values:
                with self.subTest(flag=flag, value=value):
                    self.refused(2, f"{flag} must be", "run", "fireball.json", flag, value)

    def test_unreadable_input(self):
        (self.folder / "empty").mkdir()
        for command in TAKE_SPELLS + [["test"], ["replay"]]:
            with self.subTest(command=command):
                self.refused(2, '"missing.json": No such file', *command, "missing.json")
                self.refused(2, '"empty"', *command, "empty")

    def test_findings_are_lint_s_result_and_the_others_errors(self):
        self.write("broken.json", BROKEN)
        done = self.spellvm("lint", "broken.json", status=1)
        self.assertIn('did you mean "amount"?', done.stdout)
        self.assertEqual(done.stderr, "")
        for command in TAKE_SPELLS[1:]:
            self.refused(1, "broken.json:4:3: error[unknown-", *command, "broken.json")

    def test_a_slip_is_named(self):
        slips = [({"ops": {}, "events": {}}, "end its name in .host.json"),
                 ({"spells": [], "actions": []}, "end its name in .scene.json"),
                 ("```json\n[]\n```\n", "Markdown fence"),
                 ([log("3 \u2013 1")], "type a plain -"),
                 ([log("\u22121")], "type a plain -")]
        for contents, words in slips:
            with self.subTest(contents=contents):
                done = self.spellvm("lint", self.write("slip.json", contents), "--format", "json", status=1)
                self.assertIn(words, json.loads(done.stdout)["message"])

    def test_an_endless_file_is_refused(self):
        self.refused(1, "16 MiB", "run", "/dev/zero")


class Terminals(ProgramTest):
    def test_colour_only_on_a_terminal(self):
        self.write("broken.json", BROKEN)
        for status, *command in [(0, "run", "fireball.json"), (1, "lint", "broken.json"), (1, "run", "broken.json")]:
            piped = self.spellvm(*command, status=status)
            self.assertNotIn("\x1b", piped.stdout + piped.stderr)
            self.assertIn("\x1b[", self.on_terminal(*command))
            self.assertNotIn("\x1b", self.on_terminal(*command, NO_COLOR="1"))
        self.assertNotIn("\x1b", self.on_terminal("run", "fireball.json", "--json"))

    def test_users_text_stays_text(self):
        name = "a\x1b[2J\n\x9b\"\\é"
        steps = [{"op": "log", "text": name, "value": "caster"}, {"op": "spawn", "kind": name}]
        self.write("s.scene.json", {"spells": [steps], "units": [{"name": name}]})
        for command in ["run", "disasm"]:
            self.assertNotRegex(self.spellvm(command, "s.scene.json").stdout, "[\x1b\x9b]")
        self.assertEqual(len(self.spellvm("run", "s.scene.json").stdout.splitlines()), 6)
        self.assertNotIn("\x1b", self.spellvm("run", name, status=2).stderr)
        line = self.timeline("s.scene.json")[1]
        self.assertEqual((line["text"], line["value"]), (name, name))


class Lint(ProgramTest):
    def findings(self, *arguments, status):
        lines = self.spellvm("lint", "--format", "json", *arguments, status=status).stdout.splitlines()
        return [json.loads(line) for line in lines]

    def test_json_has_the_documented_keys(self):
        finding = self.findings(self.write("broken.json", BROKEN), status=1)[-1]
        self.assertEqual(list(finding), ["file", "line", "column", "severity", "code", "message"])

    def test_a_spell_that_scenes_share_is_reported_once(self):
        alone = self.findings(self.write("all/broken.json", BROKEN), status=1)
        for name in "ab":
            self.write(f"all/{name}.scene.json", {"spells": ["./broken.json"]})
        self.assertEqual(self.findings("all", "all/broken.json", status=1), alone)

    def test_scenes_in_one_folder_may_name_their_spells_alike(self):
        for name in "ab":
            self.write(f"{name}.scene.json", {"spells": [{"name": "fireball", "steps": [log(1)]}]})
        self.assertEqual(self.findings(".", status=0), [])

    def test_a_scene_s_few_spells_add_no_warning_to_the_others(self):
        self.write("dispel.json", [{"op": "cancel", "tag": "fireball"}])
        self.write("dispel.scene.json", {"spells": ["dispel.json"]})
        self.assertEqual(self.findings(".", "--strict", status=0), [])

    def test_an_heir_is_not_blamed_for_a_scene_that_lacks_its_base(self):
        self.write("kit/base.json", {"abstract": True, "steps": []})
        self.write("kit/other.scene.json", {"spells": [[log(1)]]})
        self.assertEqual(self.findings(self.write("heir.json", {"extends": "base"}), "kit", status=0), [])

    def test_hidden_files_are_skipped(self):
        self.write(".vscode/settings.json", {"editor.tabSize": 2})
        self.write("._fireball.json", b"\0\5\x16\7")
        self.assertEqual(self.findings(".", status=0), [])

    def test_strict_fails_on_warnings(self):
        self.write("s.scene.json", {"spells": ["fireball.json"], "actions": [{"cancel": "firebal"}]})
        self.assertEqual([finding["severity"] for finding in self.findings("s.scene.json", status=0)], ["warning"])
        self.findings("s.scene.json", "--strict", status=1)


class Packs(ProgramTest):
    def setUp(self):
        super().setUp()
        self.spellvm("build", "fireball.json", "-o", "fire.pack")

    def test_a_pack_runs_as_its_source_does_whatever_its_name(self):
        expected = self.timeline("fireball.json", "--param", "power=7")
        for name in ["fire.pack", self.write("pack.json", self.read("fire.pack"))]:
            self.assertEqual(self.timeline(name, "--param", "power=7"), expected)

    def test_packs_and_spells_mix_in_the_order_given(self):
        self.write("other.json", [log(1)])
        self.assertEqual(self.timeline("fire.pack", "other.json")[0]["spell"], "fireball")
        self.assertEqual(self.timeline("other.json", "fire.pack")[0]["spell"], "other")
        self.refused(1, '"fireball" is also in', "run", "fireball.json", "fire.pack")

    def test_bad_packs_are_refused_with_the_cause(self):
        pack = self.read("fire.pack")
        faults = {"cut off": pack[:-5], "damaged": pack[:40] + bytes([pack[40] ^ 1]) + pack[41:],
                  "newer": pack[:8] + b"\x63" + pack[9:]}
        for cause, contents in faults.items():
            for command in TAKE_SPELLS[1:]:
                self.refused(1, cause, *command, self.write("bad.pack", contents))
            self.assertIn(cause, self.spellvm("lint", "bad.pack", status=1).stdout)

    def test_disasm_shows_source_lines_while_they_exist(self):
        self.write("one.json", '[\n  {"op": "deal_damage", "amount": 5}\n]')
        self.spellvm("build", "one.json", "-o", "one.pack")
        listing = self.spellvm("disasm", "one.json").stdout
        self.assertIn('one.json:2  {"op": "deal_damage", "amount": 5}', listing)
        self.assertEqual(self.spellvm("disasm", "one.pack").stdout, listing)
        self.write("one.json", "")
        self.assertIn("one.json:2\n", self.spellvm("disasm", "one.pack").stdout)

    def test_disasm_prints_no_control_or_direction_character(self):
        hidden = "\x1b\x7f\x85\x9b\u061c\u200e\u200f\u2028\u202e\u2066"
        spell = json.dumps({"name": "n" + hidden, "steps": [{"op": "log", "text": "é" + hidden}]}, ensure_ascii=False)
        listing = self.spellvm("disasm", self.write(f"f{hidden}.json", spell)).stdout
        self.assertIn('"é', listing)
        self.assertNotRegex(listing, f"[{hidden}]")

    def test_an_error_in_a_pack_names_the_source(self):
        self.spellvm("build", self.write("failing.json", FAILING), "-o", "failing.pack")
        self.assertEqual(self.timeline("failing.pack", status=1)[1]["file"], "failing.json")
