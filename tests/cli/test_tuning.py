"""Tuning tables, and `spellvm params`."""
import json
import random

from program import ROOT, ProgramTest, log, logged

PARAMS = {"n": 1, "m": 2, "flag": False, "word": "a", "at": {"type": "vec3"}, "xs": [1], "words": ["a"],
          "path": {"type": "list<vec3>"}, "who": {"type": "entity"}}


class Tuning(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("s.json", {"params": PARAMS, "steps": [log(name) for name in PARAMS]})

    def changes(self, table):
        before = logged(self.timeline("s.json"))
        after = logged(self.timeline("s.json", self.write("t.tuning.csv", table)))
        return {name: new for name, old, new in zip(PARAMS, before, after) if new != old}

    def test_a_row_is_as_if_the_spell_s_own_file_had_said_so(self):
        self.write("kit/base.json", {"abstract": True, "params": {"a": 1, "b": 1}, "steps": [log("[a, b]")]})
        self.write("kit/mid.json", {"extends": "base", "params": {"b": 2}})
        self.write("kit/heir.json", {"extends": "mid"})
        self.write("kit/1.tuning.csv", "spell,param,value\nbase,a,5\nbase,b,5\nmid,a,6\nheir,b,7\n")
        self.write("kit/2.TUNING.CSV", "spell,param,value\nheir,b,8\n")
        self.assertEqual(logged(self.timeline("kit/mid.json", "kit")), [[6, 2]])
        self.assertEqual(logged(self.timeline("kit/heir.json", "kit")), [[6, 8]])

    def test_a_table_beside_scenes_reaches_the_spells_that_they_list(self):
        for name in "ab":
            self.write(f"kit/{name}.json", {"params": {"n": 1}, "steps": [{"op": "deal_damage", "amount": "n"}]})
            self.write(f"kit/{name}.scene.json",
                       {"spells": [f"{name}.json"], "actions": [{"cast": name}, {"expect": "dummy1.health == 995"}]})
        self.write("kit/all.tuning.csv", "spell,param,value\na,n,5\nb,n,5\n")
        self.assertIn("2 passed", self.spellvm("test", "kit").stdout)

    def test_every_type(self):
        table = ('spell,param,value\ns,n,-2.5\ns,flag,TRUE\ns,word,"x, ""y""\nz"\ns,at,1,2,3\ns,xs,\n'
                 's,words,b,,\'007\ns,path,"[1, 2, 3]","[4,5,6]"\ns,who,none')
        self.assertEqual(self.changes(table), {"n": -2.5, "flag": True, "word": 'x, "y"\nz', "at": [1, 2, 3], "xs": [],
                                               "words": ["b", "", "007"], "path": [[1, 2, 3], [4, 5, 6]]})

    def test_as_spreadsheets_save_it(self):
        for table in ["\ufeffspell;param;value;;\r\ns;n;1234,5;;\r\n;;;;\r\ns;flag;WAHR;;\r\ns;xs;0,5;2;\r\n",
                      'Patch "2,,\n\nSpell,Param,Value\ns,n,"1,234.5"\nTotals,,\ns,flag,true\ns,xs,50%,2.000',
                      'sep=;\r"spell";"param";"value"\r"s";"n";"1.234,5"\rs;flag;VRAI\rs;xs;5,00E-01;2,000\r',
                      "\tspell\tparam\tvalue\n\ts\tn\t1\u202f234,5\n\ts\tflag\t1\n\ts\txs\t50\u00a0%\t+2\n",
                      'spell,param,value\ns,n,"1234,5"\ns,flag,ИСТИНА\nspell,param,value\ns,xs,"0,5",2\n',
                      "param, spell, value, value 2, notes\nn, s, 1'234.5,, big\nflag , s , True\nxs, s, .5, 2, two",
                      b"Caf\xe9\nspell,param,value\ns,n,1234.5\ns,flag,1\ns,xs,0.5,2\n"]:
            with self.subTest(table):
                self.assertEqual(self.changes(table), {"n": 1234.5, "flag": True, "xs": [0.5, 2]})

    def test_other_numbers_tell_what_a_mark_is(self):
        for rows, value in [(";s;n;1,250", 1.25), (",s,n,1.250", 1.25), (";s;n;1.250\ns;m;0.5", 1.25),
                            (',s,n,"1,250"\ns,m,"0,5"', 1.25), (',s,n,"1,250"\ns,m,0.5', 1250),
                            (";s;n;1.250.000", 1250000), (',s,n,"12,34,567"', 1234567), (",s,n,7%", 0.07)]:
            with self.subTest(rows):
                self.assertEqual(self.changes(rows[0].join(["spell", "param", "value\n"]) + rows[1:])["n"], value)

    def test_a_mistake_is_an_error_at_its_cell(self):
        for row, words in [("@fireblal,power,1", 'did you mean "fireball"?'), ("s,@wrod,x", 'did you mean "word"?'),
                           ("s,n,@many", 'number, not "many"'), ("s,n,@", "an empty cell"), ("s,n,@01.05.2026", "date"),
                           ("s,n,@1e999", "number"), ("s,n,0,@5", "in quotes"), ("s,xs,1,@,3", "an empty cell"),
                           ("s,flag,@maybe", "TRUE or FALSE"), ("s,at,@1", "vec3"), ("s,who,@hero", "none"),
                           ('s,n,@"1,250"', "could be 1.25 or 1250"), ("s;n;@1.250", "could be 1.25 or 1250"),
                           ("@,n,1", "no spell"), ("s,@,1", "no param"), ('s,word,@"open', "never closed"),
                           ("s,@m,3", "line 2 has set"), ("s,word,@caf\udce9", "UTF-8")]:
            with self.subTest(row):
                start = "spell,param,value\ns,m,3\n".replace(",", ";" if ";" in row else ",")
                self.write("t.tuning.csv", (start + row.replace("@", "")).encode(errors="surrogateescape"))
                finding = json.loads(self.spellvm("lint", ".", "--format", "json", status=1).stdout)
                self.assertEqual((finding["line"], finding["column"]), (3, row.index("@") + 1))
                self.assertIn(words, finding["message"])

    def test_a_column_of_notes_swallows_no_item(self):
        self.assertEqual(self.changes("spell,param,value,notes\ns,xs,1,new,2,3"), {"xs": [1, 2, 3]})
        self.write("t.tuning.csv", "spell,param,value,notes\ns,xs,1,2,3")
        self.refused(1, 't.tuning.csv:2:8: error[bad-table]: this may be an item of "xs"', "run", ".")

    def test_a_wrong_file_is_named_as_such(self):
        self.spellvm("build", "s.json", "-o", "s.pack")
        for name, table, words in [("t.tuning.csv", "spell,param,value\n".encode("utf-16"), "UTF-16"),
                                   ("t.tuning.csv", "s,n,1", "headings"),
                                   ("t.tuning.csv", "spell,param,value\ns,n,1", "in a pack"),
                                   ("t.csv", "", ".tuning.csv")]:
            self.refused(1, words, "run", "s.pack", self.write(name, table))

    def test_a_table_may_cover_spells_that_a_scene_lacks(self):
        self.write("kit/a.json", {"params": {"n": 1}, "steps": [{"op": "deal_damage", "amount": "n"}]})
        self.write("kit/b.json", {"params": {"n": 1}, "steps": [log("n")]})
        self.write("kit/a.scene.json",
                   {"spells": ["a.json"], "actions": [{"cast": "a"}, {"expect": "dummy1.health == 991"}]})
        self.write("t.tuning.csv", "spell,param,value\na,n,9\nb,n,9\n")
        self.spellvm("test", "kit", status=1)
        self.spellvm("test", "kit", "t.tuning.csv")


class Params(ProgramTest):
    def test_the_listing(self):
        self.write("s.json", {"params": {"xs": [1, 2.5], "word": "=1+1", "empty": ""}, "steps": []})
        self.assertEqual(self.spellvm("params", ".", "--csv").stdout,
                         "spell,param,value\nfireball,power,50\ns,empty,\ns,word,'=1+1\ns,xs,1,2.5\n")
        self.assertEqual(self.spellvm("params", "s.json").stdout,
                         's  empty  ""\ns  word   "=1+1"\ns  xs     [1, 2.5]\n')

    def test_an_abstract_spell_is_listed_as_its_heir_is(self):
        params = {"n": -1.5, "on": True, "word": "a,b", "words": ["x", "y"], "who": {"type": "entity"},
                  "at": {"type": "vec3", "default": [1, 2, 3]}, "zero": {"type": "vec3"}, "xs": {"type": "list<vec3>"}}
        base = self.write("base.json", {"abstract": True, "params": params})
        heir = self.write("heir.json", {"extends": "base", "steps": []})
        rows = self.spellvm("params", base, "--csv").stdout.splitlines()[1:]
        self.assertEqual(len(rows), len(params))
        self.assertEqual(self.spellvm("params", base, heir, "--csv").stdout.splitlines()[1:],
                         rows + [row.replace("base", "heir") for row in rows])

    def test_a_table_may_be_written_into_the_folder_that_it_lists(self):
        self.assertIn("the table is empty", self.spellvm("run", ".", self.write("t.tuning.csv", "")).stderr)
        with open(self.folder / "t.tuning.csv", "w") as table:
            self.assertEqual(self.spellvm("params", ".", "--csv", stdout=table).stderr, "")
        self.assertEqual(self.read("t.tuning.csv"), b"spell,param,value\nfireball,power,50\n")

    def test_the_library_s_own_table_changes_nothing(self):
        library = ROOT / "stdlib/spells"
        self.write("all.tuning.csv", self.spellvm("params", library, "--csv").stdout)
        self.spellvm("test", library, "all.tuning.csv")
        self.assertEqual(self.spellvm("params", library, "all.tuning.csv").stdout,
                         self.spellvm("params", library).stdout)

    def test_any_default_comes_back_as_it_was(self):
        chance = random.Random(1)

        def text():
            return "".join(chance.choices(["a", "é", " ", ",", ";", '"', "'", "\n", "\t", "\x1b", "=", "7", "\\u",
                                           "true"], k=chance.randrange(4)))

        def number():
            return round(chance.uniform(-2000, 2000), chance.randrange(5)) * chance.choice([1, 1, 1e-30, 1e30])

        kinds = {"string": text, "number": number, "bool": lambda: chance.random() < 0.5,
                 "vec3": lambda: [number(), number(), number()]}
        params = {}
        for index in range(400):
            kind, make = chance.choice(list(kinds.items()))
            items = [make() for _ in range(index % 4)]
            params[f"p{index}"] = chance.choice([{"type": kind, "default": make()},
                                                 {"type": f"list<{kind}>", "default": items}])
        spell = {"name": "=odd, name", "params": params, "steps": [log(name) for name in params]}
        expected = logged(self.timeline(self.write("s.json", spell)))
        table = self.spellvm("params", "s.json", "--csv").stdout
        self.assertNotIn("\x1b", table)
        self.write("s.json", {**spell, "params": {name: {"type": param["type"]} for name, param in params.items()}})
        self.assertEqual(logged(self.timeline("s.json", self.write("s.tuning.csv", table))), expected)
