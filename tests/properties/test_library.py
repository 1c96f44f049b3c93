"""No spell of the library can leak, or tell that time was turned back."""

import unittest
from pathlib import Path

from probes import check_builds_agree, probe

SCENES = sorted((Path(__file__).resolve().parents[2] / "stdlib" / "spells").rglob("*.scene.json"))


class Library(unittest.TestCase):
    def test_an_interruption_at_any_tick_leaves_nothing(self):
        attempts = [int(lines[0]) for lines in probe("interrupt", SCENES)]
        self.assertGreater(sum(attempts), 10_000)

    def test_rollback_and_replay_change_nothing(self):
        probe("rewind", SCENES)

    def test_builds_agree(self):
        check_builds_agree(SCENES)
