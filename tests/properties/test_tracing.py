"""Tracing and debugging change nothing in generated spells, and survive damaged debugging data."""

import json
import os
import random
import subprocess
import tempfile
import unittest
from pathlib import Path

import generator
from assembler import word, xxh64
from probes import ROOT

SEEDS = range(*map(int, os.environ.get("SEEDS", "0:24").split(":")))
SPELLVM = Path(os.environ["SPELLVM"]).resolve()
BLOCK = slice(32, -8)  # A pack's sections lie between its header and their hash.


class Tracing(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def spellvm(self, *arguments, **options):
        done = subprocess.run([SPELLVM, *arguments], cwd=self.folder, capture_output=True, timeout=120, **options)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return done.stdout

    def debug(self, program):
        requests = [("initialize", {}), ("launch", {"program": program, "noDebug": True}),
                    ("configurationDone", {})]
        bodies = [json.dumps({"seq": 1, "command": name, "arguments": given}).encode() for name, given in requests]
        messages = b"".join(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) for body in bodies)
        self.assertIn(b'"terminated"', self.spellvm("dap", input=messages))

    def test_a_traced_run_makes_the_same_recording(self):
        for seed in SEEDS:
            with self.subTest(seed):
                (self.folder / "s.scene.json").write_text(json.dumps(generator.scene(seed)))
                flags = ["run", "s.scene.json", "--max-instructions", ["100000", "40"][seed % 2], "--record"]
                plain, traced = self.spellvm(*flags, "plain.rec"), self.spellvm(*flags, "traced.rec", "--trace")
                self.assertGreater(len(traced), len(plain))
                self.assertEqual((self.folder / "traced.rec").read_bytes(), (self.folder / "plain.rec").read_bytes())
                self.debug("plain.rec")

    def test_damaged_debugging_data_changes_only_the_trace(self):
        spell = ROOT / "bench/workloads/compute/targeting.json"
        (self.folder / "s.json").write_text(spell.read_text())
        self.spellvm("build", "s.json", "-o", "whole.pack")
        self.spellvm("build", "s.json", "-o", "stripped.pack", "--strip")
        whole, stripped = ((self.folder / name).read_bytes() for name in ["whole.pack", "stripped.pack"])
        events = len(os.path.commonprefix([whole[BLOCK][::-1], stripped[BLOCK][::-1]]))
        notes = range(len(stripped[BLOCK]) - events + 8, len(whole[BLOCK]) - events)
        flags = ["run", "damaged.pack", "--seconds", "0", "--max-instructions", "300", "--trace"]
        traces, timelines = set(), set()
        for seed in SEEDS:
            chance = random.Random(seed)
            block = bytearray(whole[BLOCK])
            block[chance.choice(notes)] = chance.choice([0, 1, 2, 9, 100, 255])
            damaged = whole[:BLOCK.start] + block + word(xxh64(bytes(block), len(block), 0))
            (self.folder / "damaged.pack").write_bytes(damaged)
            output = self.spellvm(*flags)
            traces.add(output)
            timelines.add(tuple(line for line in output.splitlines() if b"| " not in line))
        self.assertEqual(len(timelines), 1)
        self.assertGreater(len(traces), 2)
