"""`spellvm lsp`: definitions, references and renaming."""
import json
import re
import shutil

from editor import EditorTest, Refused, marked
from program import ROOT, log

# Each "$" stands for one name, wherever it is used.
KIT = {
    "game.host.json": {"ops": {"$shout": {"params": [{"name": "$volume", "type": "number"}], "returns": "bool"}},
                       "queries": {"$weight": {"params": [{"name": "$who", "type": "entity"}], "returns": "number"}},
                       "events": {"$ping": {"fields": [{"name": "$size", "type": "number", "changeable": True}]}}},
    "base.json": {"name": "$base", "abstract": True, "params": {"$might": 1}, "vars": {"$hits": 0}, "recast": "signal",
                  "functions": {"$blow": {"params": [{"name": "$n", "type": "number"}]}},
                  "values": {"$half": "$might / 2"},
                  "handlers": {"h": {"event": "$ping", "as": "$p", "where": "$p.$size > $half", "do": []}},
                  "steps": [{"op": "on", "event": "recast", "as": "$again", "do": [log("$again.$might")]},
                            {"op": "on", "event": "$ping", "as": "$e",
                             "do": [{"op": "set", "name": "$e.$size", "value": "$hits"}]},
                            {"op": "call", "function": "$blow", "with": {"$n": "$might + target.$weight"}},
                            {"op": "wait", "seconds": 1}]},
    "heir.json": {"name": "$heir", "extends": "$base", "description": "🔥 might", "params": {"$might": 2},
                  "functions": {"$blow": {"params": [{"name": "$n", "type": "number"}],
                                          "steps": [{"op": "$shout", "$volume": "$n", "as": "$heard"}, log("$heard"),
                                                    {"op": "set", "name": "$hits", "value": "$hits + 1"}]}}},
    "short.json": {"extends": "$heir", "values": {"$half": "$might"},
                   "functions": {"$blow": {"steps": [{"op": "call", "function": "$blow", "super": True,
                                                      "when": "$n > $half", "with": {"$n": "$n"}}]}}},
    "caller.json": [{"op": "cast", "spell": "$heir", "with": {"$might": 3}}, log("running(caster, '$heir')")],
    "gem.json": [{"op": "on", "event": "cast_planned", "as": "plan",
                  "do": [{"op": "set_param", "name": "$might", "value": "peek(plan, '$might', 0)"}]},
                 {"op": "cast", "spell": {"expr": "this.spell"}, "with": {"$might": "peek(this, '$half', 0)"}}],
    "rival.json": {"params": {"$might": 1}, "steps": [log("$might + peek(this, '$hits', 0)")]},
    "a.scene.json": {"queries": {"$weight": "$who.health"}, "returns": {"$shout": [True]},
                     "actions": [{"cast": "$heir", "with": {"$might": 4}}, {"send": "$ping", "with": {"$size": 1}},
                                 {"expect": "hero.$weight > 0 and running(hero, '$heir') == 1"}, {"cancel": "$heir"},
                                 {"expect": "hero.alive or peek(casts(hero, '$heir')[0], '$hits', 0) == 0"}]},
    "b.scene.json": {"spells": [{"name": "$inner", "extends": "$heir", "params": {"$might": 5}}],
                     "actions": [{"cast": "$inner", "with": {"$might": 6}}, {"expect": "true"}]},
    "t.tuning.csv": 'spell,param,value\r\n$heir,"$might",7\r\n',
}
TEXTS = {name: text if isinstance(text, str) else json.dumps(text, ensure_ascii=False) for name, text in KIT.items()}


class Names(EditorTest):
    def setUp(self):
        super().setUp()
        self.write("spellvm.project.json", {"spells": ["."]})
        for name, text in TEXTS.items():
            self.write(name, text.replace("$", ""))
        self.start()

    def places_of(self, word):
        for name, text in TEXTS.items():
            for match in re.finditer(rf"\${word}\b", text):
                yield self.at(name, text[:match.start()].replace("$", ""), len(text[:match.start()].replace("$", "")))

    def test_a_rename_from_any_place_reaches_every_place(self):
        self.spellvm("test", ".")
        for word in sorted(set(re.findall(r"\$(\w+)", "".join(TEXTS.values())))):
            wanted = {name: re.sub(rf"\${word}\b", "new_é", text).replace("$", "")
                      for name, text in TEXTS.items() if re.search(rf"\${word}\b", text)}
            places = list(self.places_of(word))
            for where in places:
                with self.subTest(word=word, where=where):
                    self.assertEqual(self.texts_after(self.ask("rename", where, newName="new_é")), wanted)
                    self.assertEqual(len(self.ask("references", where)), len(places))
                    self.assertEqual(self.ask("prepareRename", where)["placeholder"], word)

    def test_definitions(self):
        for name, words, home in [("heir.json", "hits + 1", "base.json"), ("heir.json", "shout", "game.host.json"),
                                  ("a.scene.json", "heir", "heir.json"), ("t.tuning.csv", "heir", "heir.json"),
                                  ("base.json", "might +", "base.json"), ("b.scene.json", "heir", "heir.json")]:
            found = self.ask("definition", self.at(name, words))
            self.assertEqual((self.name_of(found["uri"]), marked(self.text_of(home), found["range"])),
                             (home, words.split()[0]))
        self.assertIsNone(self.ask("definition", self.at("base.json", "target")))

    def test_a_spell_that_is_named_by_its_file_gets_a_name(self):
        self.write("user.json", [{"op": "cast", "spell": name} for name in ["caller", "fireball"]])
        for name in ["caller", "fireball"]:
            texts = self.texts_after(self.ask("rename", self.at("user.json", name), newName="new-name"))
            before = json.loads(self.text_of(f"{name}.json"))
            self.assertEqual(json.loads(texts[f"{name}.json"]),
                             {"name": "new-name", **(before if isinstance(before, dict) else {"steps": before})})
            self.assertIn("new-name", texts["user.json"])

    def refusal(self, name, words, new_name):
        with self.assertRaises(Refused) as caught:
            self.ask("rename", self.at(name, words), newName=new_name)
        return str(caught.exception)

    def test_a_clash_is_refused_with_its_cause(self):
        twin = {"params": [{"name": "x", "type": "number"}], "returns": "number",
                "steps": [{"op": "return", "value": "x"}]}
        self.write("other.json", {"extends": "heir", "params": {"extra": 1}, "cooldown": "extra + abs(twin(1))",
                                  "functions": {"twin": twin}})
        for name, words, new_name, cause in [
            ("base.json", "might", "hits", "would clash at"), ("base.json", "might", "caster", "built-in name"),
            ("base.json", "might", "extra", "something else of that"), ("other.json", "twin", "abs", "would clash"),
            ("heir.json", "heir", "caller", "would clash at"), ("base.json", "might", "two words", "is not a name"),
            ("base.json", "might", "not", "word of the language"), ("base.json", "target", "x", "built in"),
            ("fireball.json", "deal_damage", "x", "built in"), ("heir.json", "🔥", "x", "no name here"),
        ]:
            self.assertIn(cause, self.refusal(name, words, new_name))
        self.assertEqual(self.problems(), {})

    def test_a_broken_file_that_may_use_the_name_stops_it(self):
        self.write("broken.json", {"extends": "hier", "cooldown": "might"})
        self.assertIn("broken.json may use", self.refusal("base.json", "might", "force"))
        self.ask("rename", self.at("base.json", "hits"), newName="blows")

    def test_a_reference_is_not_changed(self):
        self.write("spellvm.project.json", {"spells": ["."], "references": ["base.json"]})
        self.assertIn("project's references", self.refusal("heir.json", "hits", "blows"))

    def test_it_goes_by_the_disk_as_it_is_now(self):
        where = self.at("base.json", "hits")
        self.ask("references", where)
        self.write("heir.json", "\ufeff\n\n" + self.text_of("heir.json"))
        self.assertNotIn("hits", self.texts_after(self.ask("rename", where, newName="blows"))["heir.json"])


class Library(EditorTest):
    def test_with_every_name_changed_each_scene_keeps_its_timeline(self):
        (self.folder / "fireball.json").unlink()
        shutil.copytree(ROOT / "stdlib/spells", self.folder, dirs_exist_ok=True)
        self.start()
        names = sorted(str(path.relative_to(self.folder)) for path in self.folder.rglob("*.json"))
        declared = re.compile(r'^    "(?!new_|icon"|text")(\w+)": (?!{\s*"event")|'
                              r'(?<!"op": "set", )"(?:name|as)": "(?!new_)(\w+)"', re.MULTILINE)
        renamed = 0
        for name in (name for name in names if not name.endswith(".scene.json")):
            while match := declared.search(self.text_of(name)):
                where = self.at(name, self.text_of(name), match.start(match.lastindex))
                edit = self.ask("rename", where, newName="new_" + match[match.lastindex])
                for path, text in self.texts_after(edit).items():
                    self.write(path, text)
                renamed += 1
        self.assertGreater(renamed, 200)
        self.spellvm("fmt", ".")
        self.spellvm("test", ".")
