"""No spell of the library can leak, or tell that time was turned back."""

import unittest

from probes import (LIBRARY_SCENES as SCENES, ROOT, check_builds_agree, check_listener_changes_no_call,
                    check_questions_change_nothing, probe)


class Library(unittest.TestCase):
    def test_an_interruption_at_any_tick_leaves_nothing(self):
        attempts = [int(lines[0]) for lines in probe("interrupt", SCENES)]
        self.assertGreater(sum(attempts), 10_000)

    def test_rollback_and_replay_change_nothing(self):
        probe("rewind", SCENES)

    def test_a_listener_changes_no_call(self):
        check_listener_changes_no_call(SCENES)

    def test_asking_for_every_value_and_refusal_at_every_tick_changes_nothing(self):
        asked_about = check_questions_change_nothing(SCENES)
        spells = {path.stem for path in (ROOT / "stdlib" / "spells").glob("*/*.json")
                  if "." not in path.stem and '"abstract": true' not in path.read_text(encoding="utf-8")}
        self.assertEqual(spells - asked_about, set())

    def test_builds_agree(self):
        check_builds_agree(SCENES)
