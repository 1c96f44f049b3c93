"""`spellvm lsp`: the protocol, diagnostics, and help while typing."""
import json
import random

from editor import CURSOR, EditorTest, Refused, edited, marked, position_of
from program import ROOT, log

HOST = {"ops": {"shout": {"params": [{"name": "mood", "type": "string", "one_of": ["glad", "sad"]}]}},
        "queries": {"skill": {"params": [{"name": "who", "type": "entity"},
                                         {"name": "art", "type": "string", "one_of": ["cooking"]}],
                              "returns": "number"}}}
BASE = {"abstract": True, "tags": ["magic"],
        "params": {"power": {"type": "number", "default": 5, "description": "How <b>hard</b> it hits."}},
        "functions": {"twice": {"params": [{"name": "x", "type": "number"}, {"name": "é", "type": "bool"}],
                                "returns": "number", "steps": [{"op": "return", "value": "é ? x * 2 : x"}]}},
        "steps": [log("twice(power, true)")]}


class Protocol(EditorTest):
    def test_the_life_cycle(self):
        self.type("early.json", "{")
        self.assertRaisesRegex(Refused, "-32002", self.request, "shutdown")
        self.assertIn("renameProvider", self.start()["capabilities"])
        self.assertRaisesRegex(Refused, "-32600", self.start)
        self.assertIsNone(self.request("shutdown"))
        self.assertRaisesRegex(Refused, "-32600", self.request, "textDocument/hover")
        self.notify("exit")
        self.assertEqual((self.server.wait(60), self.published), (0, {}))

    def test_an_exit_without_a_shutdown_fails(self):
        self.notify("exit")
        self.assertEqual(self.server.wait(60), 1)

    def test_no_malformed_message_ends_it(self):
        self.start()
        for body, code in [(b"{", -32700), (b"", -32700), (b"\xff\0", -32700), (b"[" * 9999, -32700), (b"[]", -32600),
                           (b'{"id": 1, "method": 2}', -32600), (b" " * (17 << 20), -32700),
                           (b'{"id": "a", "method": "nope"}', -32601),
                           (b'{"id": 1, "method": "textDocument/hover", "params": []}', -32602)]:
            self.send_bytes(body)
            self.assertEqual(self.next_answer()["error"]["code"], code, body[:50])
        self.server.stdin.write(b"noise\r\nContent-Length: many\r\n\r\nContent-Type: x\r\n\r\nmore noise")
        self.notify("textDocument/didOpen", textDocument=7)
        self.notify("textDocument/didChange", textDocument={"uri": self.uri("never_opened.json")})
        where = self.at("fireball.json", '"power"', 2)
        self.assertRaisesRegex(Refused, "-32602", self.ask, "hover", {**where, "position": {"line": -1}})
        self.assertIsNone(self.ask("hover", {**where, "position": {"line": 1e12, "character": 1e12}}))
        self.assertIsNone(self.ask("hover", {**where, "textDocument": {"uri": self.uri("gone/gone.json")}}))
        self.assertIn("power: number", self.ask("hover", where)["contents"]["value"])

    def test_edits_and_ranges_count_utf_16_units(self):
        self.start()
        for start, line_break in [("", "\r\n"), ("\ufeff", "\n"), ("", "\r")]:
            text = f'{start}/* 🔥 */ [{json.dumps(log("one"))},{line_break}/* 🔥é\ud83d */ {json.dumps(log("two"))}]'
            where = self.type("a é#.json", text)
            self.assertEqual(self.problems(), {"a é#.json": ["one", "two"]})
            edits = [{"range": found["range"], "newText": "'🔥' == ''"} for found in self.published["a é#.json"]]
            changes = [{"range": edit["range"], "text": edit["newText"]} for edit in edits]
            self.notify("textDocument/didChange", textDocument=where["textDocument"], contentChanges=changes)
            self.assertEqual(self.problems(), {})

    def test_every_request_at_any_place_in_a_garbled_file(self):
        self.start()
        chance = random.Random(1)
        for path in sorted((ROOT / "stdlib/spells").rglob("*.json")):
            self.write(path.name, path.read_bytes())
        self.write("t.tuning.csv", "spell,param,value\nslow,model,fx/a.bam\nmend,amounts,1,2\n")
        self.write("g.host.json", HOST)
        self.write("i.scene.json", {"spells": [{"name": "i", "extends": "slow"}], "actions": [{"cast": "i"}]})
        for name in ["combo.json", "buff.json", "stun.scene.json", "i.scene.json", "t.tuning.csv", "g.host.json"]:
            whole = self.read(name).decode()
            for _ in range(8):
                cut = chance.randrange(len(whole))
                typed = chance.choice(['"', "{", "]", "'", "\\", ".", ""])
                text = whole[:cut] + typed + whole[cut + chance.choice([0, 9, 999]):]
                where = self.type(name, text)
                for index in [cut, cut + 1, chance.randrange(len(whole))]:
                    where["position"] = position_of(text, index)
                    for method in ["completion", "hover", "signatureHelp", "definition", "references"]:
                        self.ask(method, where)
                for method in ["documentSymbol", "formatting", "semanticTokens/full", "codeAction"]:
                    self.ask(method, where, range={"start": position_of(text, 0), "end": position_of(text, len(text))})
            self.type(name, whole)


class InAFolder(EditorTest):
    def setUp(self):
        super().setUp()
        self.write("game.host.json", HOST)
        self.write("base.json", BASE)
        self.write("heir.json", {"extends": "base", "params": {"power": 9}, "steps": [log("power")]})
        self.write("package.json", {"version": 1})
        self.start()


class Diagnostics(InAFolder):
    def test_they_follow_typing_here_and_in_dependents(self):
        self.type("base.json", BASE)
        self.assertEqual(self.problems(), {})
        self.type("base.json", {**BASE, "params": {"power": "text"}})
        self.assertEqual(self.problems(), {"base.json": ["power"], "heir.json": ["9"]})
        self.notify("textDocument/didClose", textDocument={"uri": self.uri("base.json")})
        self.assertEqual(self.problems(), {})

    def test_they_are_lint_s(self):
        text = '[{"op": "wait", "seconds": 0}, {"op": "shout", "mood": "glda"} {"op": "log", "value": "1 +"}]'
        self.type(self.write("a.json", text), text)
        self.problems()
        said = self.spellvm("lint", "a.json", "game.host.json", "--format", "json", status=1).stdout
        self.assertEqual([(one["code"], one["message"]) for one in self.published["a.json"]],
                         [(one["code"], one["message"]) for one in map(json.loads, said.splitlines())])

    def test_unsaved_and_deleted_files(self):
        self.type("untitled:Untitled-1", [log("oops")])
        self.type("unsaved.json", {"extends": "base"})
        self.assertEqual(self.problems(), {"untitled:Untitled-1": ["oops"]})
        (self.folder / "base.json").unlink()
        self.notify("workspace/didChangeWatchedFiles", changes=[])
        self.assertEqual(self.problems()["unsaved.json"], ['"base"'])
        self.type("base.json", BASE)
        self.assertEqual(self.problems(), {"untitled:Untitled-1": ["oops"]})

    def test_in_scenes_and_tables(self):
        self.type("a.scene.json", {"actions": [{"cast": "heir", "with": {"power": 1}}, {"expect": "heor.alive"}]})
        self.type("t.tuning.csv", "spell,param,value\nheir,power,lots\n")
        self.assertEqual(self.problems()["t.tuning.csv"], ["lots"])
        self.type("t.tuning.csv", "spell,param,value\nheir,power,1\n")
        self.assertEqual(self.problems(), {"a.scene.json": ["heor"]})

    def test_a_scene_that_is_not_open_follows_its_spells(self):
        cast = {"cast": "fireball", "with": {"power": 1}}
        self.write("a.scene.json", {"spells": ["fireball.json"], "actions": [cast]})
        self.type("fireball.json", self.text_of("fireball.json"))
        self.assertEqual(self.problems(), {})
        self.type("fireball.json", self.text_of("fireball.json").replace("power", "might"))
        self.assertEqual(self.problems(), {"a.scene.json": ['"power"']})
        self.notify("textDocument/didClose", textDocument={"uri": self.uri("fireball.json")})
        self.assertEqual(self.problems(), {})

    def test_a_project_file_says_what_belongs(self):
        self.type("heir.json", self.text_of("heir.json"))
        self.write("spellvm.project.json", {"spells": ["heir.json", "gone"]})
        self.notify("workspace/didChangeWatchedFiles", changes=[])
        self.assertEqual(self.problems(), {"heir.json": ['"base"'], "spellvm.project.json": ['"gone"']})

        self.write("assets/other.ogg", "")
        (self.folder / "spellvm.project.json").unlink()
        self.spellvm("build", self.write("x/old.json", []), "-o", "old.pack")
        self.write("spellvm.project.json", {"references": ["base.json", "old.pack"], "assets": "assets"})
        steps = [{"op": "cast", "spell": "old"}, {"op": "play_sfx", "path": "gone.ogg"}]
        self.notify("workspace/didChangeWatchedFiles", changes=[])
        self.type("new.json", steps)
        self.assertEqual(self.problems(), {"new.json": ['"gone.ogg"']})


class Help(InAFolder):
    def labels(self, text, name="a.json"):
        return [item["label"] for item in self.ask("completion", self.type(name, text))]

    def test_completion(self):
        heir = '{"extends": "base", "steps": [{"op": "let", "name": "spot", "value": "point"}, '
        for text, wanted, unwanted in [
            ('[{"op": "‸"}]', "wait shout deal_damage", "health"), ('[{"op": "wa‸', "wait", ""),
            ('[{‸}]', "op", "steps"), ('{"steps": [], "‸"}', "cooldown", "steps"),
            ('[{"‸", "op": "deal_damage", "kind": ""}]', "amount as", "kind op keep"),
            ('[{"op": "if", "cond": true, "then": [{"op": "wait", ‸}]}]', "seconds", "cond else"),
            ('[{"op": "shout", "mood": "‸"}]', "glad sad", "caster"), ('{"extends": ["‸"]}', "base heir", "magic"),
            ('[{"op": "cast", "spell": "‸"}]', "heir", "base"), ('[{"op": "cancel", "tag": "‸"}]', "magic heir", ""),
            ('[{"op": "on", "event": "‸"}]', "damaged casting", ""),
            ('[{"op": "emit", "event": "‸"}]', "died", "casting"),
            ('[{"op": "cast", "with": {"‸"}, "spell": "heir"}]', "power", "spell"),
            ('{"extends": "base", "params": {"‸"}}', "power", ""), ('{"recast": ‸}', "signal", ""),
            ('{"vars": {"v": {"type": "‸"}}}', "list<vec3>", ""), ('{"allow": ["‸"]}', "piles-up", ""),
            ('{"handlers": {"h": {"‸"}}}', "event where", "op when"),
            ('{"handlers": {"h": {"event": "‸', "casting", ""),
            ('{"values": {"hit": 1, "crit": "2 * h‸', "caster", ""), ('[{"op": "shout", "when": "ca‸', "caster", ""),
            ('{"values": {"hit": 1}, "cooldown": "h‸"}', "hit", ""),
            ('{"requires": "‸"}', "caster min", "deal_damage"), ('[] // ‸', "", "op"),
            (heir + '{"op": "log", "value": "1 + po‸"}]}', "power spot twice skill", "x"),
            (heir + '{"op": "deal_damage", "amount": "1 + po‸', "power spot", ""),
            (heir + '{"op": "log", "text": "po‸"}]}', "", "power"),
            (heir + '{"op": "set", "name": "‸"}]}', "spot", "power"),
            (heir + '{"op": "call", "function": "‸"}]}', "twice", "min"),
            (heir + '{"op": "call", "function": "twice", "with": {‸}}]}', "x é", ""),
            (heir + '{"op": "log", "value": "target.‸"}]}', "health position", "x skill power"),
            (heir + '{"op": "log", "value": "2 * (spot - point).‸"}]}', "x y z", "health"),
            (heir + '{"op": "log", "value": "[u.he‸ for u in enemies_near(spot, 1)]"}]}', "health", "x"),
            (heir + '{"op": "log", "value": "skill(caster, \'‸"}]}', "cooking", "heir"),
            (heir + '{"op": "log", "value": "running(caster, \'m‸\')"}]}', "magic heir", "power"),
            ('[{"op": "on", "event": "died", "as": "e", "do": [{"op": "log", "value": "e.‸"}]}]',
             "killer from cause", "health"),
            ('[{"op": "log", "value": "this.‸"}]', "live outcome", "health"),
            ('[{"op": "log", "value": "casts(caster)[0].‸"}]', "spell rate", "health"),
            ('[{"op": "log", "value": "peek(this, \'‸"}]', "power", "magic"),
            ('[{"op": "set_param", "name": "‸"}]', "power", ""), ('[{"op": "time_rate", ‸}]', "rate cast", "keep"),
            ('[{"op": "wait_for", "event": "‸"}]', "cast_ended", ""), ('{"requires": [{"‸"}]}', "cond reason", "type"),
            ('{"requires": [{"cond": "th‸', "this", ""), ('{"charges": "mi‸', "min", ""),
        ]:
            with self.subTest(text):
                labels = set(self.labels(text))
                self.assertEqual((set(wanted.split()) - labels, set(unwanted.split()) & labels), (set(), set()))

    def test_completion_in_a_scene(self):
        for action, wanted in [('"cast": "‸"', "heir"), ('"cast": "heir", "with": {"‸"}', "power"), ('"‸"', "expect"),
                               ('"remove": "‸"', "ogre"), ('"expect": "og‸"', "ogre"),
                               ('"expect": "ogre.‸"', "health")]:
            scene = '{"units": [{"name": "ogre"}], "actions": [{%s}]}' % action
            self.assertIn(wanted, self.labels(scene, "a.scene.json"))
        self.assertIn("power", self.labels({"spells": [{"extends": "base", "steps": [log("‸")]}]}, "a.scene.json"))

    def test_an_item_replaces_the_word_and_has_its_type(self):
        for text, label, result in [('{"extends": "base", "requires": "🔥 + po‸r > 1"}', "power", '"🔥 + power > 1"}'),
                                    ('[{"op": wa‸}]', "wait", '"wait"}]'), ('[{"op": "w‸t"}]', "wait", '"wait"}]')]:
            item, = [item for item in self.ask("completion", self.type("a.json", text)) if item["label"] == label]
            self.assertTrue(edited(text.replace(CURSOR, ""), [item["textEdit"]]).endswith(": " + result))
            self.assertEqual(item["detail"], "number" if label == "power" else "")

    def test_signature_help(self):
        for formula, label, parameter in [("twice(min(1, 2), ‸", "twice(x: number, é: bool): number", "é: bool"),
                                          ("1 + clamp(1, len([1, 2]), (‸", "clamp(x, lo, hi)", "hi"),
                                          ("random(1, ‸)", "random(lo, hi)", "hi"),
                                          ("skill(‸", "skill(who: entity, art: string): number", "who: entity")]:
            help = self.ask("signatureHelp", self.type("a.json", {"extends": "base", "cooldown": formula}))
            signature = help["signatures"][help["activeSignature"]]
            start, end = signature["parameters"][help["activeParameter"]]["label"]
            self.assertEqual((signature["label"], label[start:end]), (label, parameter))
        self.assertIsNone(self.ask("signatureHelp", self.type("a.json", {"cooldown": "min(1, 2) + ‸"})))

    def hover(self, text):
        contents = self.ask("hover", self.type("a.json", text))["contents"]
        self.assertEqual(contents["kind"], "plaintext")
        return contents["value"]

    def test_hover(self):
        spell = {"extends": "heir", "cooldown": "po‸wer"}
        self.assertEqual(self.hover(spell), "power: number\n\nHow <b>hard</b> it hits.\n\nDefault: 9, set in heir.json")
        self.type("t.tuning.csv", "spell,param,value\nheir,power,11\n")
        self.assertIn("Default: 11, set in t.tuning.csv", self.hover(spell))
        self.assertIn("Default: 11", self.hover([{"op": "cast", "spell": "heir", "with": {"po‸wer": 1}}]))
        self.assertIn("Restores health", self.hover([{"op": "he‸al", "amount": 1}]))
        self.assertRegex(self.hover([{"op": "wa‸it", "seconds": 1}]), r"^wait\n\n\w")
        self.assertRegex(self.hover([{"op": "wait", "sec‸onds": 1}]), r"^seconds: number\n\n\w")
        self.assertEqual(self.hover([log("point  ‸*  2")]), "vec3")

    def fixed(self, text, title):
        where = self.type("a.json", text)
        actions = self.ask("codeAction", where, range={"start": where["position"], "end": where["position"]})
        action, = [action for action in actions if action["title"] == title]
        self.type("a.json", self.texts_after(action["edit"])["a.json"])
        self.assertEqual(self.problems(), {})
        return json.loads(self.buffers["a.json"])

    def test_quick_fixes(self):
        self.assertEqual(self.fixed([log("1 + target.he‸lth")], 'Change to "health"'), [log("1 + target.health")])
        self.assertEqual(self.fixed([{"op": "heal", "am‸out": 1}], 'Change to "amount"'), [{"op": "heal", "amount": 1}])
        for allowed in [{}, {"allow": ["piles-up"]}]:
            step, = self.fixed([{"op": "cancel", "tag": "no‸thing", **allowed}], 'Allow "unknown-tag" in this step')
            self.assertEqual(step["allow"], allowed.get("allow", []) + ["unknown-tag"])
        spell = self.fixed({"params": {"id‸le": 1}, "steps": []}, 'Allow "unused-param" in this spell')
        self.assertEqual(spell["allow"], ["unused-param"])

    def test_formatting_is_fmt_s(self):
        text = self.text_of("base.json").replace("\n", "\r\n")
        edits = self.ask("formatting", self.type("base.json", text))
        self.spellvm("fmt", self.write("base.json", text))
        self.assertEqual(edited(text, edits), self.read("base.json").decode())
        self.assertEqual(self.ask("formatting", self.type("base.json", "[1 2]")), [])

    def test_the_outline(self):
        for name, symbols in [("base.json", ["power", "twice"]), ("game.host.json", ["shout", "skill"])]:
            found = self.ask("documentSymbol", self.at(name, "{"))
            self.assertEqual([marked(self.text_of(name), one["selectionRange"]) for one in found], symbols)

    def test_colour_inside_formulas(self):
        text = '{"extends": "base",\n"steps": [{"op": "log", "text": "1 + 1", '
        text += '"value": "\\"🔥\\" == \'\' or\\tabs(power) > 1"}]}'
        data = self.ask("semanticTokens/full", self.type("a.json", text))["data"]
        names = "parameter variable property function method class event keyword number string operator".split()
        line = column = 0
        tokens = []
        for down, across, length, kind, _ in zip(*[iter(data)] * 5):
            line, column = line + down, across + (0 if down else column)
            ends = {"start": {"line": line, "character": column}, "end": {"line": line, "character": column + length}}
            tokens.append((marked(text, ends), names[kind]))
        self.assertEqual([token for token in tokens if token[1] != "operator"], [
            ("base", "class"), ('\\"🔥\\"', "string"), ("''", "string"), ("or", "keyword"), ("abs", "function"),
            ("power", "parameter"), ("1", "number")])
