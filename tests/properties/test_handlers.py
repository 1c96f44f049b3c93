"""Every handler of the dispatch loop runs, and does just what the general path does."""

import json
import os
import random
import re
import tempfile
import unittest
from pathlib import Path
from unittest.mock import patch

from assembler import pack
from handler_programs import TAME, WILD, Program, UnknownPiece
from probes import LIBRARY_SCENES, check_builds_agree, probe

# The numbers of each program that a handler gets.
VARIANTS = [TAME, TAME, WILD, WILD]
LOOKS_AT_THE_BUDGET = "Loop|Call|Evaluate|Host|Remove|Contains|Sum"


class Handlers(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def count_runs(self, scenes):
        path = self.folder / "counts"
        with patch.dict(os.environ, HANDLER_COUNTS=str(path)):
            probe("checksums", scenes, "few", "switch")
        return {name: int(count) for name, count in map(str.split, path.read_text().splitlines())}

    def scenes_for(self, handlers):
        """Each handler has a scene of its own, so that a difference names it."""
        for handler in handlers:
            rng = random.Random(handler)
            try:
                spells = [Program(handler, rng, numbers).spell(f"v{index}") for index, numbers in enumerate(VARIANTS)]
            except UnknownPiece:
                continue  # The library's scenes must run it.
            (self.folder / f"{handler}.pack").write_bytes(pack(spells))
            scene = self.folder / f"{handler}.scene.json"
            scene.write_text(json.dumps({"fps": 10, "seconds": 0.3, "spells": [f"{handler}.pack"],
                                         "actions": [{"cast": spell.name} for spell in spells]}))
            yield scene
        # No program can have a formula that only gives a constant, and the library has none.
        scene = self.folder / "AnswerK.scene.json"
        scene.write_text(json.dumps({"spells": [{"name": "s", "cooldown": 2, "steps": [{"op": "log", "text": "cast"}]}],
                                     "actions": [{"cast": "s"}, {"at": 1, "cast": "s"}, {"at": 2, "cast": "s"}]}))
        yield scene

    def test_every_handler_agrees_with_the_general_path(self):
        # test_library.py compares the builds on the library's scenes.
        by_library = self.count_runs(LIBRARY_SCENES)
        scenes = list(self.scenes_for(by_library))
        by_programs = self.count_runs(scenes)
        never_run = {name for name in by_library if by_library[name] + by_programs[name] == 0}
        self.assertEqual(never_run, set())
        check_builds_agree(scenes, "few")
        check_builds_agree([scene for scene in scenes if re.search(LOOKS_AT_THE_BUDGET, scene.name)], "pausing")
