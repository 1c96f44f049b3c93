"""A game that calls the API at random finds every promise kept. SEEDS=FIRST:END tries others than the usual ones."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import generator
from probes import ROOT

SEEDS = range(*map(int, os.environ.get("SEEDS", "0:8").split(":")))
SESSIONS_FOR_A_SEED = 10


class RandomHost(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def run_program(self, *command):
        result = subprocess.run(command, capture_output=True, encoding="utf-8")
        self.assertEqual(result.returncode, 0, result.stderr)

    def build(self, name, source):
        pack = self.folder / f"{name}.pack"
        self.run_program(os.environ["SPELLVM"], "build", source, "-o", pack)
        return pack

    def generated_pack(self, seed):
        scene = self.folder / f"{seed}.scene.json"
        scene.write_text(json.dumps(generator.scene(seed)))
        return self.build(seed, scene)

    def play(self, seeds, *packs):
        first, end = (str(seed * SESSIONS_FOR_A_SEED) for seed in (seeds.start, seeds.stop))
        self.run_program(Path(os.environ["PROBES"]) / "random-host", first, end, *packs)

    def test_generated_spells(self):
        # All have the same names, so one pack is a new version of another.
        packs = [self.generated_pack(seed) for seed in range(SEEDS.start, SEEDS.stop + 1)]
        for seed, old, new in zip(SEEDS, packs, packs[1:]):
            with self.subTest(seed=seed):
                self.play(range(seed, seed + 1), old, new)

    def test_the_library(self):
        self.play(SEEDS, self.build("library", ROOT / "stdlib" / "spells"))
