"""The same properties for generated spells. SEEDS=FIRST:END tries others than the usual ones."""

import json
import os
import tempfile
import unittest
from pathlib import Path

import generator
import interplay_spells
from probes import check_builds_agree, check_listener_changes_no_call, check_questions_change_nothing, probe

SEEDS = range(*map(int, os.environ.get("SEEDS", "0:60").split(":")))
GUARDS = ["roomy", "pausing", "holding_back", "few", "little_memory"]  # see guards.cpp
STEPS = """let set push remove if loop while repeat for_each break continue call return finish log wait wait_until every
           parallel race fork defer on wait_for emit stop cast cancel set_cooldown keep set_param
           time_rate""".split()


class Generated(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.scenes = [Path(folder.name) / f"seed{seed}.scene.json" for seed in SEEDS]
        for seed, path in zip(SEEDS, cls.scenes):
            path.write_text(json.dumps(generator.scene(seed)))

    def groups(self):
        for index, guards in enumerate(GUARDS):
            yield self.scenes[index::len(GUARDS)], guards

    def test_the_programs_have_every_step_and_every_fate(self):
        text = "".join(path.read_text() for path in self.scenes)
        for op in STEPS + list(interplay_spells.Spell.host_ops):
            self.assertTrue(f'"op": "{op}"' in text, op)
        lines = [json.loads(line) for group in self.groups() for trace in probe("trace", *group) for line in trace]
        self.assertEqual({line["outcome"] for line in lines if line["type"] == "end"},
                         {"finished", "cancelled", "failed"})
        self.assertEqual({line["reason"] for line in lines if line["type"] == "release"},
                         {"finished", "cancelled", "stopped"})
        self.assertGreater(sum(line.get("pauses", 0) for line in lines), len(SEEDS))

    def test_an_interruption_at_any_tick_leaves_nothing(self):
        for scenes, guards in self.groups():
            probe("interrupt", scenes, guards)

    def test_rollback_and_replay_change_nothing(self):
        for scenes, guards in self.groups():
            probe("rewind", scenes, guards)

    def test_builds_agree(self):
        for scenes, guards in self.groups():
            check_builds_agree(scenes, guards)

    def test_a_listener_changes_no_call(self):
        for scenes, guards in self.groups():
            check_listener_changes_no_call(scenes, guards)

    def test_questions_change_nothing(self):
        for scenes, guards in self.groups():
            check_questions_change_nothing(scenes, guards)

    def test_neither_a_listener_nor_cosmetic_ops_change_a_checksum(self):
        traces = probe("trace", self.scenes, "pausing")
        for scene, trace, silent in zip(self.scenes, traces, probe("checksums", self.scenes, "pausing_and_silent")):
            heard = [str(line["checksum"]) for line in map(json.loads, trace) if line["type"] == "state"]
            self.assertEqual(silent, heard[:-1], scene)  # the last is of the closed world
