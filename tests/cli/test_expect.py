"""Scenes that check outcomes, and that answer for the game."""
from program import FAILING, ProgramTest, log, logged, wait

GAME = {
    "ops": {"save": {"params": [], "returns": "bool"}, "pick": {"params": [], "returns": "entity"},
            "names": {"params": [], "returns": "list<string>"}, "shout": {"params": []}},
    "queries": {"weight": {"params": [{"name": "target", "type": "entity"}], "returns": "number"},
                "near": {"params": [{"name": "hero", "type": "vec3"}], "returns": "list<entity>"},
                "title": {"params": [], "returns": "string"}},
}


def expect(at, formula):
    return {"at": at, "expect": formula}


class Expect(ProgramTest):
    def scene(self, *actions, **keys):
        return self.write("s.scene.json", {"spells": ["fireball.json"], "actions": [{"cast": "fireball"}, *actions],
                                           **keys})

    def failure(self, *actions, **keys):
        """What `run` says, which `test` must say too."""
        scene = self.scene(*actions, **keys)
        said = self.spellvm("run", scene, "--json", status=1).stderr
        self.assertIn(said, self.spellvm("test", scene, status=1).stdout)
        return said

    def test_it_leaves_no_trace(self):
        self.spellvm("run", self.scene(), "--record", "without.rec")
        without = self.timeline("s.scene.json")
        scene = self.scene(expect(0, "running(hero, 'fireball') == 1"), expect(0.4, {"expr": "dummy1.health == 950"}))
        self.assertEqual(self.timeline(scene, "--record", "with.rec", "--check-rollback"), without)
        self.assertEqual(self.read("with.rec"), self.read("without.rec"))

    def test_a_false_one_gives_its_place_and_its_parts(self):
        said = self.failure(expect(0.5, "(dummy1.health - 50) * 2 == 1 and enemies_near(owner.position, 6) == [hero]"))
        self.assertRegex(said, r"^s.scene.json:\d+:14: error\[expect\]: this is false at 0.5 s \(tick 30\)\n")
        for part in ["(dummy1.health - 50) * 2 is 1800", "dummy1.health is 950", "owner.position is [0, 0, 0]",
                     'enemies_near(owner.position, 6) is ["dummy1"]']:
            self.assertIn(part, said)

    def test_every_kind_of_formula_has_parts(self):
        for formula, part in [("len([u for u in allies_near(point, 9) if u.health > 1]) < 0", "(point, 9) is ["),
                              ("-(hero.position).x > (hero.alive ? 1 : 2)", "hero.alive is true"),
                              ("not (((hero.health))) ^ 2 > 0", "hero.health is 1000"),
                              ('stat(hero, "mana")\n== 1', 'stat(hero, "mana") is 1000'), ("false", "is false")]:
            with self.subTest(formula):
                self.assertIn(part, self.failure(expect(0, formula)))

    def test_one_that_fails_or_is_never_reached(self):
        said = self.failure(expect(0, "1 / stat(hero, 'luck') > 0"), expect(1, "true"), expect(3, "true"), seconds=2)
        self.assertEqual(said.count("error[expect]"), 2)
        for words in ["this fails at 0 s (tick 0): ", "by zero", "stat(hero, 'luck') is 0", "never reached", "at 2 s"]:
            self.assertIn(words, said)

    def test_it_takes_its_turn_among_the_actions_of_a_tick(self):
        self.timeline(self.scene(expect(1, "hero.health == 1000"), {"at": 1, "damage": 5, "target": "hero"},
                                 expect(1, "hero.health == 995"), {"at": 1, "remove": "hero"},
                                 expect(1, "not caster.alive and owner == hero and target == dummy1")))

    def test_a_unit_may_have_any_name(self):
        names = ["target", "owner", "caster", "health", "pi", "é", "two words", "and"]
        units = [{"name": name, "health": 100 + index} for index, name in enumerate(names)]
        units += [{"name": f"u{index}"} for index in range(40)]
        formula = "[u.health - 100 for u in [target, owner, caster, health, pi, é, u9]] == [0, 1, 2, 3, 4, 5, 900]"
        self.timeline(self.scene(expect(0, formula), units=units))

    def test_neither_a_silence_nor_a_low_guard_stops_it(self):
        silence = [{"op": "on", "event": "casting", "from": "any", "as": "e",
                    "do": [{"op": "set", "name": "e.refuse", "value": True}]}, wait(1)]
        self.play(silence, guards={"family_instructions": 10},
                  actions=[{"cast": "s"}, expect(0.5, "sum(range(1000)) > 0 and running(hero, 's') == 1")])

    def test_cooldowns_of_spells_in_a_pack(self):
        self.spellvm("build", self.write("zap.json", {"cooldown": 2, "steps": []}), "-o", "zap.pack")
        actions = [{"cast": "zap"}, expect(0.5, "cooldown_left('zap') == 1.5")]
        scene = self.write("s.scene.json", {"spells": ["zap.pack"], "actions": actions})
        self.assertEqual(self.spellvm("run", scene).stderr, "")

    def test_a_misspelt_tag_is_a_warning(self):
        scene = self.scene(expect(1, "running(hero, 'firebal') == 0"))
        self.assertIn('did you mean "fireball"?', self.spellvm("lint", "--strict", scene, status=1).stdout)

    def test_it_needs_no_expected_file_but_one_still_counts(self):
        scene = self.scene(expect(1, "dummy1.health == 950"))
        self.assertIn("1 passed, 0 updated", self.spellvm("test", scene, "--update").stdout)
        self.write("s.expected.jsonl", "")
        self.spellvm("test", scene, status=1)
        self.spellvm("test", self.scene(expect(1, "false")), "--update", status=1)
        self.assertEqual(self.read("s.expected.jsonl"), b"")

    def test_without_an_expected_file_an_error_fails(self):
        scene = self.write("s.scene.json", {"spells": [FAILING], "actions": [{"cast": "s"}, expect(0, "true")]})
        self.assertIn("has 1 error", self.spellvm("test", scene, status=1).stdout)


class Answers(ProgramTest):
    def play(self, steps, **scene):
        """Also checks that the run rolls back and replays."""
        lines = super().play(steps, hosts=[GAME], **scene)
        printed = self.spellvm("run", "s.scene.json", "--check-rollback", "--record", "s.rec").stdout
        self.assertEqual(self.spellvm("replay", "s.rec").stdout, printed)
        return lines

    def test_queries(self):
        queries = {"weight": "target == hero ? 80 : target.health / 2 + running(caster, 's')",
                   "near": "enemies_near(hero, 3)", "title": "weight(dummy2) > 0 ? 'big' : 'small'"}
        lines = self.play([wait(0.1), *map(log, ["[caster.weight, target.weight]", "near(point)", "title()"])],
                          queries=queries, actions=[{"cast": "s"}, expect(1, "dummy3.weight == 500")])
        self.assertEqual(logged(lines), [[80, 501], ["dummy1", "dummy2"], "big"])

    def test_a_query_may_be_a_constant(self):
        lines = self.play([log("caster.weight"), log("near(point)")], queries={"weight": 7, "near": ["dummy3"]})
        self.assertEqual(logged(lines), [7, ["dummy3"]])

    def test_a_query_that_fails_fails_the_cast(self):
        for formula, cause in [("1 / stat(target, 'luck')", "by zero"), ("weight(target) + 1", "calls itself"),
                               ("target.health * 1e308", "its value is infinite")]:
            scene = {"hosts": [GAME], "spells": [[log("target.weight")]], "queries": {"weight": formula}}
            message = self.timeline(self.write("s.scene.json", scene), status=1)[1]["message"]
            self.assertIn('formula for "weight"', message)
            self.assertIn(cause, message)

    def test_results_come_in_turn_and_the_last_repeats(self):
        steps = [{"op": "every", "seconds": 0.1, "times": 3, "do": [{"op": op} for op in GAME["ops"]]}]
        lines = self.play(steps, returns={"save": [True, False], "pick": ["hero", None, "dummy2"], "names": [["a"]]})
        results = [line.get("result", "-") for line in lines if line["type"] == "op"]
        self.assertEqual(results, [True, "hero", ["a"], "-", False, None, ["a"], "-", False, "dummy2", ["a"], "-"])

    def test_an_owned_op_has_no_result(self):
        steps = [{"op": "spawn", "kind": "orb"}, {"op": "modify_stat", "stat": "mana", "target": None}]
        self.assertFalse(any("result" in line for line in self.play(steps)))

    def test_a_pack_s_own_queries_need_no_host_file(self):
        self.write("w.json", [log("caster.weight")])
        self.spellvm("build", self.write("game.host.json", GAME), "w.json", "-o", "p")
        scene = self.write("s.scene.json", {"spells": ["p"], "queries": {"weight": "target.health"}})
        self.assertEqual(logged(self.timeline(scene)), [1000])

    def test_an_action_names_an_object_by_its_number(self):
        steps = [log("target"), {"op": "loop_sfx", "path": "hum.ogg"}, {"op": "spawn", "kind": "orb", "as": "orb"},
                 wait(0.2), log("orb.position"), {"op": "deal_damage", "amount": "orb.position.y", "target": "caster"}]
        actions = [{"cast": "s", "target": "#2"}, {"at": 0.1, "move": "#2", "to": [0, 9, 0]},
                   {"at": 0.1, "cast": "s", "target": "#2"}, {"at": 0.1, "remove": "#1"}]
        self.assertEqual(logged(self.play(steps, actions=actions)), [None, "#2", [0, 9, 0], [0, 0, 0]])
        self.assertIn("damage,9,", self.spellvm("balance", "s.scene.json", "--csv", "--runs", 1).stdout)

    def test_guards(self):
        steps = [{"op": "repeat", "times": 3, "do": [{"op": "fork", "do": [wait(1)]}]}]
        scene = self.write("s.scene.json", {"spells": [steps], "guards": {"strands": 3}})
        self.assertEqual(self.timeline(scene, status=1)[-1]["outcome"], "failed")
        self.play(steps, guards={"strands": 4})
