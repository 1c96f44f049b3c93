#!/usr/bin/env python3
"""Every spell of the library gives the game what its README promises."""
import json
import re
import unittest
from pathlib import Path

LIBRARY = Path(__file__).resolve().parents[2] / "stdlib" / "spells"
FILES = {path.stem: json.loads(path.read_text(encoding="utf-8"))
         for path in LIBRARY.rglob("*.json") if not path.name.endswith(".scene.json")}
CASTABLE = [name for name, file in FILES.items() if not file.get("abstract")]


def as_list(value):
    return value if isinstance(value, list) else [value]


def names_under(key, spell):
    """Gives the names that the spell and its ancestors declare under the key."""
    file = FILES[spell]
    return set(file.get(key, {})).union(*(names_under(key, base) for base in as_list(file.get("extends", []))))


class Conventions(unittest.TestCase):
    def test_a_game_can_draw_each_spell(self):
        self.assertGreater(len(CASTABLE), 40)
        for spell in CASTABLE:
            with self.subTest(spell):
                values = names_under("values", spell)
                meta = FILES[spell]["meta"]
                self.assertEqual(meta["icon"], f"icons/{spell}.png")
                self.assertLessEqual(set(re.findall(r"{(\w+)}", meta["text"])), values | names_under("params", spell))
                self.assertLessEqual({"cost", "range"}, values)
                self.assertEqual("remaining" in values, "stacks" in values)
                if {"buff", "debuff", "aura", "passive", "channel"} & names_under("tags", spell):
                    self.assertIn("remaining", values)

    def test_each_refusal_has_a_reason(self):
        for name, file in FILES.items():
            with self.subTest(name):
                for requirement in as_list(file.get("requires", [])):
                    self.assertTrue(requirement["reason"])
                self.assertEqual(json.dumps(file).count('"e.refuse"'), json.dumps(file).count('"e.reason"'))

    def test_every_param_can_be_stolen(self):
        everyones = set().union(*(file.get("params", {}) for file in FILES.values()))
        self.assertEqual(set(FILES["stolen_params"]["params"]), everyones)


if __name__ == "__main__":
    unittest.main()
