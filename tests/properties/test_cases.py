"""The acceptance cases are run with a listener. A game without one must get the same calls."""

import unittest

from probes import ROOT, check_listener_changes_no_call

SCENES = sorted(scene for folder in ["cases", "platforms"] for scene in (ROOT / "tests" / folder).rglob("*.scene.json"))


class Cases(unittest.TestCase):
    def test_a_listener_changes_no_call(self):
        # The cases about guards take long to reach the usual ones.
        check_listener_changes_no_call(SCENES, "roomy")
