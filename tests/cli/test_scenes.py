"""Scene files, and the rules of the arena."""
import json

from program import ProgramTest, log, logged, wait


def spawn(name, **fields):
    return {"op": "spawn", "kind": "bolt", "as": name, **fields}


def modify(name, **fields):
    return {"op": "modify_stat", "stat": "mana", "as": name, **fields}


LOG_HITS = {"op": "on", "event": "hit", "from": "any", "as": "e", "do": [log("[e.from, e.other]")]}


class Mistakes(ProgramTest):
    # The mistake is on the second line, at the "@".
    HOST = '"hosts": ' + json.dumps([{
        "ops": {"save": {"params": [], "returns": "bool"}, "mark": {"params": [], "returns": "handle", "owned": True}},
        "queries": {"weight": {"params": [{"name": "target", "type": "entity"}], "returns": "number"}}}]) + ", "
    CASES = [
        ('@"action": []', 'did you mean "actions"?'),
        ('"fps": @0', "from 0.001 to 100000"),
        ('"fps": @"60"', "must be a number, not a string"),
        ('"seconds": @1e300', "from 0 to 1000000000"),
        ('"seed": @1.5', "whole number"),
        ('"hosts": @"game.host.json"', "must be a list"),
        ('"units": [@"hero"]', "list of objects"),
        ('"units": [@{"team": "red"}]', 'needs "name"'),
        ('"units": [{"name": "a"}, {"name": @"a"}]', "already a unit"),
        ('"units": [{"name": @"#1"}]', "cannot be named"),
        ('"units": [{"name": "a", @"helth": 1}]', 'did you mean "health"?'),
        ('"units": [{"name": "a", "health": @-1}]', "0 or more"),
        ('"units": [{"name": "a", "position": @[1, 2]}]', "3 numbers"),
        ('"units": [{"name": "a", "stats": {"mana": @true}}]', '"mana" must be a number'),
        ('"actions": [@{"at": 1}]', "needs one of"),
        ('"actions": [{@"csat": "fireball"}]', 'did you mean "cast"?'),
        ('"actions": [{"cast": "fireball", @"remove": "hero"}]', "cannot both"),
        ('"actions": [{"at": @-1, "cast": "fireball"}]', '"at" must be'),
        ('"actions": [{"cast": @"firebal"}]', 'did you mean "fireball"?'),
        ('"actions": [{"cast": "fireball", "target": @"ogre"}]', 'the units are "dummy1"'),
        ('"actions": [{"cast": "fireball", "with": {@"pwoer": 1}}]', 'did you mean "power"?'),
        ('"actions": [{"cast": "fireball", "with": {"power": @"1"}}]', "must be a number"),
        ('"actions": [{"send": @"interupted"}]', 'did you mean "interrupted"?'),
        ('"actions": [{"send": "died", "with": {@"by": "hero"}}]', 'the fields are "killer"'),
        ('"actions": [@{"damage": 5}]', 'needs "target"'),
        ('"actions": [@{"move": "hero"}]', 'needs "to"'),
        ('"actions": [{"remove": @"#0"}]', 'numbered from "#1"'),
        ('"guards": {@"strand": 1}', 'did you mean "strands"?'),
        ('"guards": {"nesting": @129}', "from 1 to 128"),
        ('"guards": @[]', "must be an object"),
        ('"actions": [{"expect": @true}]', "must be a formula"),
        ('"actions": [{"expect": "@hero.health"}]', '"expect" must be'),
        ('"actions": [{"expect": "\\"\\u00e9\\" != \'\' and\\t@heor.alive"}]', 'did you mean "hero"?'),
        ('"actions": [{"expect": "owner.@helth > 1"}]', 'did you mean "health"?'),
        ('"queries": {@"health": "1"}', "the arena answers it"),
        ('"queries": {@"heal": "1"}', 'it is an op'),
        (HOST + '"queries": {@"wieght": "1"}', 'did you mean "weight"?'),
        (HOST + '"queries": {"weight": "@target == hero"}', "must be a number"),
        (HOST + '"returns": {"save": [@1]}', "must be a bool"),
        (HOST + '"returns": {"save": @[]}', "at least one"),
        (HOST + '"returns": {@"mark": [null]}', "is owned"),
        ('"actions": [{"time_rate": @-1}]', "cannot be negative"),
        ('"actions": [{"remove": "hero", @"on": "hero"}]', 'no key "on"'),
    ]

    def test_each_has_its_place_and_cause(self):
        for text, words in self.CASES:
            with self.subTest(text):
                self.write("s.scene.json", '{"spells": ["fireball.json"],\n' + text.replace("@", "") + "}")
                finding, = self.spellvm("lint", "s.scene.json", "--format", "json", status=1).stdout.splitlines()
                finding = json.loads(finding)
                self.assertEqual((finding["line"], finding["column"]), (2, text.index("@") + 1))
                self.assertIn(words, finding["message"])
                self.refused(1, "s.scene.json:2:", "run", "s.scene.json")

    def test_of_the_whole_file(self):
        self.refused(1, "must be an object", "run", self.write("s.scene.json", []))
        self.refused(1, "no spell to cast", "run", self.write("s.scene.json", {}))
        self.refused(2, "relative to the scene", "run", self.write("s.scene.json", {"spells": ["gone.json"]}))

    def test_a_scene_as_people_save_it(self):
        text = '\ufeff{\r\n\t// a duel\r\n\t"actions": [{"cast": "fireball", "comment": "",},],'
        text += '"spells": ["fireball.json"]}'
        self.assertEqual(self.timeline(self.write("s.scene.json", text)), self.timeline("fireball.json"))


class Actions(ProgramTest):
    def test_those_of_one_tick_go_in_the_file_s_order(self):
        actions = [{"at": 2, "cast": "s", "target": "dummy3"}, {"at": 0.9, "cast": "s", "target": "dummy2"},
                   {"at": 0.1, "cast": "s"}]
        lines = self.play([log("target")], fps=1, actions=actions)
        self.assertEqual(logged(lines), ["dummy2", "dummy1", "dummy3"])

    def test_the_point_is_where_the_target_is_by_then(self):
        actions = [{"move": "dummy1", "to": [1, 2, 3]}, {"cast": "s"}, {"cast": "s", "target": None}]
        self.assertEqual(logged(self.play([log("point")], actions=actions)), [[1, 2, 3], [0, 0, 0]])

    def test_an_event_with_lists(self):
        fields = {"who": "list<entity>", "words": "list<string>"}
        host = {"events": {"shout": {"fields": [{"name": name, "type": kind} for name, kind in fields.items()]}}}
        steps = [{"op": "wait_for", "event": "shout", "as": "e", "then": [log("e.who"), log("e.words")]}]
        actions = [{"cast": "s"}, {"send": "shout", "with": {"who": ["dummy2", None], "words": ["a", ""]}}]
        self.assertEqual(logged(self.play(steps, hosts=[host], actions=actions)), [["dummy2", None], ["a", ""]])


class Arena(ProgramTest):
    def test_hits_go_by_object_and_then_along_the_path(self):
        steps = [LOG_HITS, spawn("a", at=[12, 0, 0], velocity=[-20, 0, 0]), spawn("b", at=[8, 2, 0], radius=2), wait(2)]
        self.assertEqual(logged(self.play(steps, fps=1)),
                         [["#1", "dummy3"], ["#1", "dummy2"], ["#1", "dummy1"], ["#2", "dummy2"]])

    def test_beyond_either_end_of_the_path_the_nearer_is_hit_first(self):
        for near, far in [(5.2, 5.4), (-0.2, -0.4)]:
            units = [{"name": name, "position": [x, 0, 0]} for name, x in [("hero", 0), ("far", far), ("near", near)]]
            lines = self.play([LOG_HITS, spawn("a", velocity=[5, 0, 0]), wait(2)], fps=1, units=units)
            self.assertEqual(logged(lines), [["#1", "near"], ["#1", "far"]])

    def test_a_unit_with_a_velocity_walks_into_an_object(self):
        walk = {"op": "set_velocity", "entity": "target", "velocity": [0, 1, 0]}
        lines = self.play([LOG_HITS, spawn("trap", at=[5, 3, 0]), walk, wait(5)], fps=1)
        self.assertEqual([line["tick"] for line in lines if line["type"] == "log"], [3])

    def test_modifiers_come_and_go_without_a_trace(self):
        mana = log("stat(caster, 'mana')")
        steps = [modify("a", add=0.1), modify("b", multiply=0), modify("c", add=500, multiply=2), mana]
        for name in "bac":
            steps += [{"op": "stop", "thing": name}, mana]
        self.assertEqual(logged(self.play(steps)), [0, 3000.2, 3000, 1000])

    def test_health_stays_within_its_bounds(self):
        steps = []
        for index, (op, amount) in enumerate([("heal", -5), ("deal_damage", -5), ("heal", 99), ("deal_damage", 999)]):
            steps += [{"op": op, "amount": amount, "as": f"r{index}"}, log(f"r{index}")]
        units = [{"name": "a"}, {"name": "b", "health": 40, "max_health": 100}]
        self.assertEqual(logged(self.play(steps, units=units)), [0, 0, 60, 100])

    def test_a_removed_unit_and_none(self):
        steps = [wait(2), modify("m", target="target"), {"op": "move", "entity": "target", "to": [9, 9, 9]},
                 *map(log, ["m", "target.position", "target.health", "target.is_enemy", "enemies_near(point, 3)"])]
        removed = self.play(steps, actions=[{"cast": "s"}, {"at": 1, "remove": "dummy1"}])
        self.assertEqual(logged(removed), [None, [5, 0, 0], 0, True, ["dummy2"]])
        self.assertFalse(any("thing" in line for line in removed))
        nobody = self.play(steps, actions=[{"cast": "s", "target": None}])
        self.assertEqual(logged(nobody), [None, [0, 0, 0], 0, False, []])


class GamesHosts(ProgramTest):
    def test_their_ops_do_nothing_but_make_what_is_owned(self):
        host = {"ops": {"summon": {"params": [], "returns": "entity", "owned": True},
                        "mark": {"params": [], "returns": "handle", "owned": True},
                        "pick": {"params": [], "returns": "entity"}, "peek": {"params": [], "returns": "handle"}},
                "queries": {"loot": {"params": [], "returns": "list<string>"}}}
        steps = [step for op in host["ops"] for step in ({"op": op, "as": "my_" + op}, log("my_" + op))]
        lines = self.play(steps + [log("loot()")], hosts=[host])
        self.assertEqual(logged(lines), ["#1", "#2", None, None, []])
        self.assertEqual([line["op"] for line in lines if line["type"] == "release"], ["mark", "summon"])

    def test_a_standard_op_with_an_added_parameter_still_works(self):
        params = [{"name": "crit", "type": "bool", "default": False}, {"name": "kind", "type": "string", "default": ""},
                  {"name": "target", "type": "entity", "default": "target"}, {"name": "amount", "type": "number"}]
        steps = [{"op": "deal_damage", "amount": 30, "as": "lost"}, log("[lost, target.health]")]
        lines = self.play(steps, hosts=[{"ops": {"deal_damage": {"params": params, "returns": "number"}}}])
        self.assertEqual(lines[1]["args"], {"crit": False, "kind": "", "target": "dummy1", "amount": 30})
        self.assertEqual(logged(lines), [[30, 970]])

        lines = self.play(steps, hosts=[{"ops": {"deal_damage": {"params": params[3:], "returns": "number"}}}])
        self.assertEqual(logged(lines), [[0, 1000]])
