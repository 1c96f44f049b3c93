"""Spells that multiply stay within the guards, and a spell beside them keeps its timing."""

import json
import tempfile
import unittest
from pathlib import Path

from probes import check_builds_agree, probe, timeline

FAMILY_INSTRUCTIONS = 100_000
FAMILY_CASTS = 1024
CHAIN = 1000
SOUND = {"op": "loop_sfx", "path": "hum.ogg"}
FRAME = {"op": "wait", "frames": 1}
FOREVER = {"op": "wait", "forever": True}
AGAIN = {"op": "cast", "spell": "flood"}
RATE_FOR_A_MOMENT = [{"op": "time_rate", "rate": 2, "tag": "flood", "as": "rate"}, {"op": "stop", "thing": "rate"}]
METRONOME = {"name": "metronome", "steps": [{"op": "every", "seconds": 0.125, "times": 10, "do": [{"op": "log"}]}]}


class Floods(unittest.TestCase):
    def play(self, spells, actions, **more):
        """Checks what holds for every flood, and returns its timeline."""
        scene = {"fps": 10, "seconds": 1.4, "spells": [METRONOME, *spells],
                 "actions": [*actions, {"cast": "metronome"}]}
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "flood.scene.json"
            path.write_text(json.dumps({**scene, **more}))
            lines = timeline(path)
            probe("rewind", [path])
            check_builds_agree([path])

        beats = [(line["tick"], line["time"]) for line in lines if line["type"] == "log"]
        self.assertEqual(beats, [(-(-beat * 5 // 4), beat / 8) for beat in range(1, 11)])
        for state in self.only("state", lines):
            self.assertLessEqual(state["casts"], FAMILY_CASTS + 1)
            self.assertLess(state["instructions"], 11 * FAMILY_INSTRUCTIONS)
        return [line for line in lines if line.get("spell") != "metronome"]

    def flood(self, steps):
        return self.play([{"name": "flood", "steps": steps}], [{"cast": "flood"}])

    def only(self, kind, lines):
        return [line for line in lines if line["type"] == kind]

    def test_a_spell_that_casts_itself_twice_at_once(self):
        lines = self.flood([AGAIN, AGAIN])
        self.assertIn("failed", {line["outcome"] for line in self.only("end", lines)})
        self.assertEqual({line["tick"] for line in self.only("end", lines)}, {0})

    def test_a_spell_that_casts_itself_twice_each_frame(self):
        lines = self.flood([SOUND, FRAME, AGAIN, AGAIN, FOREVER])
        self.assertEqual(len(self.only("start", lines)), FAMILY_CASTS)
        self.assertEqual({line["reason"] for line in self.only("refused", lines)}, {"limit"})

    def test_a_spell_that_casts_itself_from_defer_at_once(self):
        lines = self.flood([{"op": "defer", "do": [AGAIN]}])
        self.assertTrue(self.only("error", lines) or self.only("refused", lines))
        self.assertEqual({line["tick"] for line in self.only("end", lines)}, {0})

    def test_a_spell_that_casts_itself_from_defer_each_frame(self):
        lines = self.flood([SOUND, {"op": "defer", "do": [AGAIN]}, FRAME])
        self.assertEqual([line["tick"] for line in self.only("start", lines)], list(range(15)))
        self.assertEqual([line["reason"] for line in self.only("refused", lines)], ["closing"])

    def test_a_chain_of_clean_ups_that_cancel_one_another(self):
        cancel_next = {"op": "cancel", "tag": "link", "on": "target"}
        link = {"name": "link", "steps": [SOUND, {"op": "defer", "do": [cancel_next]}, FOREVER]}
        names = [f"unit{index}" for index in range(CHAIN + 1)]
        actions = [{"cast": "link", "caster": name, "target": after} for name, after in zip(names, names[1:])]
        lines = self.play([link], actions + [{"at": 0.5, "cancel": "link"}], units=[{"name": name} for name in names])
        self.assertEqual([(line["tick"], line["outcome"]) for line in self.only("end", lines)],
                         [(5, "cancelled")] * CHAIN)
        self.assertEqual(len(self.only("release", lines)), CHAIN)
        self.assertEqual(self.only("error", lines), [])

    def test_a_family_pays_for_working_out_the_rates_that_it_changes(self):
        part = {"name": "part", "steps": [{"op": "time_rate", "rate": 1, "tag": "part"}, FOREVER]}
        steps = [{"op": "repeat", "times": 200, "do": [{"op": "cast", "spell": "part"}]},
                 {"op": "every", "seconds": 0.001, "do": RATE_FOR_A_MOMENT}]
        self.play([part, {"name": "flood", "steps": steps}], [{"cast": "flood"}])

    def test_a_rate_on_an_entity_counts_the_strands_that_it_affects(self):
        lines = self.flood([{"op": "repeat", "times": 500, "do": [{"op": "fork", "do": [FOREVER]}]},
                            {"op": "repeat", "times": 250, "do": RATE_FOR_A_MOMENT}, SOUND])
        self.assertEqual([line["tick"] for line in self.only("op", lines)], [2])
