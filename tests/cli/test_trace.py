"""`run --trace` and `replay --trace`."""
import json
import random
import re

from program import ROOT, ProgramTest, log, wait

TRACE_LINE = re.compile(r" *[\d.]+ +\d+  \S+ \S* +\| +(?P<text>.*?)(  at (?P<place>\S+:\d+))?")


def told(output):
    return [match["text"] for match in map(TRACE_LINE.fullmatch, output.splitlines()) if match]


def untraced(output):
    return [line for line in output.splitlines() if not TRACE_LINE.fullmatch(line)]


def let(name, value):
    return {"op": "let", "name": name, "value": value}


def assign(name, value):
    return {"op": "set", "name": name, "value": value}


def when(cond, *then, otherwise=()):
    return {"op": "if", "cond": cond, "then": list(then), "else": list(otherwise)}


class Trace(ProgramTest):
    def traced(self, spell, *flags, status=0):
        return told(self.spellvm("run", self.write("s.json", spell), "--trace", *flags, status=status).stdout)

    def test_each_step_has_its_file_and_line(self):
        self.write("base.json", '{"abstract": true, "functions": {"hit": {"steps": [\n'
                                '{"op": "deal_damage", "amount": 5, "as": "dealt"}]}}}')
        self.write("s.json", '{"extends": "base", "steps": [\n{"op": "let", "name": "pause", "value": 0.25},\n'
                             '{"op": "wait", "seconds": "pause"},\n{"op": "call", "function": "hit"}]}')
        output = self.spellvm("run", "--trace", "s.json", "base.json").stdout
        matches = map(TRACE_LINE.fullmatch, output.splitlines())
        self.assertEqual([(match["text"], match["place"]) for match in matches if match and match["place"]],
                         [("let pause = 0.25", "s.json:2"), ("wait 0.25 s", "s.json:3"), ("call hit", "s.json:4"),
                          ("deal_damage", "base.json:2"), ("dealt = 5", "base.json:2")])

    def test_conditions_and_assignments_have_their_values(self):
        steps = [let("names", ["'a'"]), {"op": "push", "list": "names", "value": "'b'"},
                 when("target.health < limit * 2", log(1), otherwise=[assign("spot", "point + spot")]),
                 {"op": "for_each", "in": "names", "as": "name", "do": [{**log(2), "when": "name == 'b'"}]}]
        spell = {"params": {"limit": 30}, "vars": {"spot": {"type": "vec3"}}, "steps": steps}
        self.assertEqual(self.traced(spell)[1:], [
            'let names = ["a"]', 'push -> names = ["a", "b"]',
            "if target.health < limit * 2 -> false (target is dummy1, target.health is 1000, limit is 30, "
            "limit * 2 is 60)",
            "set spot = (5, 0, 0)", "for_each", 'name = "a"', """when name == 'b' -> false (name is "a")""",
            'name = "b"', """when name == 'b' -> true (name is "b")""", "log"])

    def test_steps_that_have_no_instruction_are_told_only_if_they_run(self):
        steps = [when("level > 1", let("high", 1), otherwise=[let("low", 2)]), when("level > 5"), let("last", 3)]
        for level, verdict, branch in [(1, "false", "let low = 2"), (2, "true", "let high = 1")]:
            self.assertEqual(self.traced({"params": {"level": level}, "steps": steps})[1:], [
                f"if level > 1 -> {verdict} (level is {level})", branch, f"if level > 5 -> false (level is {level})",
                "let last = 3"])

    def test_an_event_with_its_listeners_and_their_changes(self):
        ward = [{"op": "on", "event": "incoming_damage", "from": "target", "as": "e",
                 "do": [assign("e.amount", "e.amount / 2")]},
                {"op": "fork", "do": [{"op": "wait_for", "event": "damaged", "from": "target"}]},
                {"op": "deal_damage", "amount": 10}]
        self.assertEqual(self.traced(ward)[5:], [
            'event incoming_damage from=dummy1 amount=10 source=hero kind=""', "hears incoming_damage",
            "set e.amount = 5", "changed amount of incoming_damage: 10 -> 5",
            'event damaged from=dummy1 amount=5 source=hero kind=""', "is woken by damaged"])

    def test_the_scene_s_actions_signals_and_cooldowns(self):
        spells = [{"name": "s", "recast": "signal", "cooldown": 2, "steps": [{"op": "wait_for", "event": "recast"}]}]
        actions = [{"cast": "s"}, {"at": 0.5, "cast": "s"}, {"at": 1, "cast": "s", "target": "dummy2"},
                   {"at": 1, "send": "interrupted"}]
        self.assertEqual(self.scene_trace(spells, actions), [
            'scene: cast "s"', "cooldown 2", "cooldown: 2 s left", "wait_for recast", 'scene: cast "s"',
            "signal recast to cast 1 caster=hero target=dummy1 point=(5, 0, 0)", "is woken by recast",
            'scene: cast "s" target="dummy2"', "cooldown: 1 s left", 'scene: send "interrupted"',
            "event interrupted from=hero (nothing hears it)"])

    def test_a_refusal_has_the_parts_of_what_was_required(self):
        spell = {"params": {"cost": 2000}, "requires": "affords()", "steps": [log(1)],
                 "functions": {"affords": {"value": "stat(caster, 'mana') >= cost"}}}
        self.assertEqual(self.traced(spell)[1:], [
            "requires affords()",
            "return stat(caster, 'mana') >= cost -> false (stat(caster, 'mana') is 1000, cost is 2000)",
            "requires affords() -> false"])

    def scene_trace(self, spells, actions, *flags):
        self.write("s.scene.json", {"spells": spells, "actions": actions})
        return told(self.spellvm("run", "s.scene.json", "--trace", *flags).stdout)

    def test_a_refusal_names_its_entry_or_the_spell_that_blocked_it(self):
        silence = {"op": "on", "event": "cast_planned", "as": "e", "do": [
            {"op": "set_param", "name": "level", "value": 7}, assign("e.refuse", True)]}
        spells = [{"name": "silence", "steps": [silence, wait(1)]},
                  {"name": "s", "params": {"level": 1}, "steps": [],
                   "requires": ["level > 0", {"cond": "level > 2", "reason": "too low"}]}]
        actions = [{"cast": "s"}, {"cast": "silence"}, {"cast": "s"}]
        lines = self.scene_trace(spells, actions)
        self.assertEqual(lines[1:3],
                         ["requires level > 0 -> true (level is 1)", "requires level > 2 -> false (level is 1)"])
        self.assertEqual(lines[-6:], [
            "hears cast_planned", "set_param", 'param "level" of s = 7', "set e.refuse = true",
            "changed refuse of cast_planned: false -> true", "blocked by silence"])
        self.assertIn("blocked by silence", self.scene_trace(spells, actions, "--trace=s"))

    def test_charges_and_rates(self):
        spells = [{"name": "s", "charges": 2, "cooldown": 3, "steps": [wait(1)]},
                  {"name": "slow", "steps": [{"op": "time_rate", "rate": 0.5, "tag": "s"}, wait(0.5)]}]
        lines = self.scene_trace(spells, [{"cast": "s"}, {"cast": "slow"}, {"cast": "s"}, {"cast": "s"}])
        self.assertEqual([line for line in lines if line.startswith(("rate", "cooldown:"))], [
            "cooldown: 3 s left", "rate: 0.5", "cooldown: 3 s left, with 2 charges spent", "rate: 0.5",
            "cooldown: 3 s left, with 2 charges spent", "rate: 1", "rate: 1"])

    def test_a_wait_until_is_told_again_only_when_it_changes(self):
        steps = [{"op": "fork", "do": [wait(0.5), assign("n", 1), wait(0.5), assign("n", 2)]},
                 {"op": "wait_until", "cond": "n == 2"}]
        checks = [line for line in self.traced({"vars": {"n": 0}, "steps": steps}) if line.startswith("wait_until")]
        self.assertEqual(list(dict.fromkeys(checks)), [f"wait_until n == 2 -> {str(n == 2).lower()} (n is {n})"
                                                       for n in range(3)])
        self.assertLessEqual(len(checks), 4)

    def test_one_spell(self):
        self.write("s.json", [let("outer", 1), {"op": "cast", "spell": "fireball"}])
        both = ["s.json", "fireball.json"]
        lines = told(self.spellvm("run", *both, "--trace=fireball").stdout)
        self.assertIn("wait 0.4 s", lines)
        self.assertNotIn("let outer = 1", lines)
        self.refused(2, 'did you mean "fireball"', "run", *both, "--trace=firebal")
        self.assertIn('nothing cast "s"', self.spellvm("run", *reversed(both), "--trace=s").stderr)

    def test_a_long_trace_is_cut_and_the_timeline_goes_on(self):
        steps = [let("n", 0), {"op": "repeat", "times": 120000, "do": [assign("n", "n + 1")]}, log("n")]
        output = self.spellvm("run", self.write("s.json", steps), "--trace").stdout
        self.assertIn("cut here, at its limit of 100000 lines", told(output)[-1])
        self.assertEqual(untraced(output), self.spellvm("run", "s.json").stdout.splitlines())

    def test_text_stays_harmless(self):
        self.assertEqual(self.traced([let("text", "'\x1b[31m\u202e'")])[1:], ['let text = "\\u001b[31m\\u202e"'])

    def test_a_pack_of_the_first_release_has_only_its_lines(self):
        recording = ROOT / "tests/fixtures/1.0.0/siege.recording"
        output = self.spellvm("replay", recording, "--trace").stdout
        self.assertIn("step", told(output))
        self.assertIn("no debugging data", output)

    def test_a_stripped_pack_does_the_same_and_has_only_its_lines(self):
        self.spellvm("build", "fireball.json", "-o", "whole.pack")
        self.spellvm("build", "fireball.json", "-o", "stripped.pack", "--strip")
        self.assertLess(len(self.read("stripped.pack")), len(self.read("whole.pack")))
        whole, stripped = (self.spellvm("run", pack, "--trace").stdout for pack in ["whole.pack", "stripped.pack"])
        self.assertEqual(untraced(stripped), untraced(whole))
        self.assertEqual(("wait 0.4 s" in told(whole), "step 0.4 s" in told(stripped)), (True, True))

    def test_an_error_in_a_formula_of_an_attempt_has_its_place(self):
        for key, formula in [("requires", "1 / zero > 0"), ("cooldown", "1 / zero"), ("charges", "1 / zero")]:
            self.write("s.json", f'{{"params": {{"zero": 0}}, "steps": [],\n"{key}": "{formula}"}}')
            self.assertRegex(self.spellvm("run", "s.json").stdout, r"refused: error: division by zero\n +at s.json:2:")
            self.assertEqual([(line["file"], line["line"]) for line in self.timeline("s.json")], [("s.json", 2)])
            self.spellvm("run", "s.json", "--strict", status=1)
        self.spellvm("run", self.write("s.json", {"requires": "target == caster", "steps": []}), "--strict")

    def test_it_changes_nothing_in_the_library_s_scenes_and_a_replay_tells_the_same(self):
        for scene in sorted(ROOT.glob("stdlib/spells/**/*.scene.json")):
            with self.subTest(scene.name):
                plain = self.spellvm("run", scene, "--record", "plain.rec").stdout
                traced = self.spellvm("run", scene, "--record", "traced.rec", "--trace").stdout
                self.assertEqual(untraced(traced), plain.splitlines())
                self.assertEqual(self.read("traced.rec"), self.read("plain.rec"))
                replayed = self.spellvm("replay", "plain.rec", "--trace").stdout
                self.assertEqual(told(replayed), [line for line in told(traced) if not line.startswith("scene: ")])


class Program:
    """Makes random steps, and plays them in Python to know what their trace must be."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.functions = {}
        self.steps = self.block(3, in_loop=False)
        self.values = {"a": 0, "b": 0}
        self.lines = []
        self.play(self.steps)

    def block(self, depth, in_loop):
        return [self.step(depth, in_loop) for _ in range(self.random.randrange(4 if depth == 3 else 0, 6))]

    def step(self, depth, in_loop):
        name, number = self.random.choice("ab"), self.random.randrange(2, 5)
        kind = self.random.choice(["set", "let", "wait", *(["if", "if", "repeat", "call"] if depth else [])])
        if kind == "if":
            last = [{"op": self.random.choice(["break", "continue"])}] if in_loop and number == 2 else []
            return when(f"{name} % {number} == 1 or b > 9", *self.block(depth - 1, in_loop), *last,
                        otherwise=self.block(depth - 1, in_loop)[:number - 2])
        if kind == "repeat":
            return {"op": "repeat", "times": number, "do": self.block(depth - 1, True)}
        if kind == "call":
            steps = self.block(0, False)
            self.functions[function := f"f{len(self.functions)}"] = {"steps": steps}
            return {"op": "call", "function": function}
        return {"set": assign(name, f"({name} + {number}) % 13"), "wait": wait(0.01),
                "let": let(f"v{self.random.getrandbits(40)}", number)}[kind]

    def play(self, steps):
        for step in steps:
            op = step["op"]
            if op == "if":
                verdict = eval(step["cond"], {}, self.values)
                self.lines.append(f"if {step['cond']} -> {json.dumps(verdict)}")
                if jump := self.play(step["then" if verdict else "else"]):
                    return jump
            elif op in ("set", "let"):
                self.values[step["name"]] = eval(str(step["value"]), {}, self.values)
                self.lines.append(f"{op} {step['name']} = {self.values[step['name']]}")
            elif op == "call":
                self.lines.append(f"call {step['function']}")
                self.play(self.functions[step["function"]]["steps"])
            else:
                self.lines.append("wait 0.01 s" if op == "wait" else op)
                if op in ("break", "continue"):
                    return op
                for _ in range(step.get("times", 0)):
                    if self.play(step["do"]) == "break":
                        break
        return None


class RandomPrograms(ProgramTest):
    def test_the_trace_is_the_source_s_own_story_wherever_the_budget_pauses(self):
        pauses = 0
        for seed in range(60):
            program = Program(seed)
            self.write("s.json", {"vars": {"a": 0, "b": 0}, "functions": program.functions, "steps": program.steps})
            flags = ["s.json", "--max-instructions", [100000, 5, 12][seed % 3]]
            traced = self.spellvm("run", *flags, "--trace").stdout
            with self.subTest(seed):
                self.assertEqual([re.sub(r" \(. .*\)$", "", line) for line in told(traced)[1:]], program.lines)
                self.assertEqual(untraced(traced), self.spellvm("run", *flags).stdout.splitlines())
            pauses += traced.count("paused by")
        self.assertGreater(pauses, 20)
