"""A small engine, and a test case with a world for it."""
import json
import unittest
from pathlib import Path

import spellvm

ROOT = Path(__file__).resolve().parents[2]
HERO, OGRE, TROLL = 1, 2, 3
SLOW_BLOW = [{"op": "loop_sfx", "path": "hum"}, {"op": "wait", "seconds": 1}, {"op": "deal_damage", "amount": 5}]


class Engine:
    def __init__(self):
        self.damage = []
        self.playing = {}
        self.released = []
        self.on_damage = lambda target: None

    def loop_sfx(self, call, path):
        self.playing[call.handle] = path

    def deal_damage(self, call, amount, target, kind):
        self.on_damage(target)
        self.damage.append((target, amount))
        return amount

    def release(self, call, op, thing, reason):
        self.released.append((op, self.playing.pop(thing, None), reason))


class GameTest(unittest.TestCase):
    def setUp(self):
        self.engine = Engine()
        self.notices = []
        self.world = spellvm.World(self.engine, self.notices.append)
        self.addCleanup(self.world.close)

    def load(self, host=None, **spells):
        files = {f"{name}.json": json.dumps(spell) for name, spell in spells.items()}
        self.world.load_pack(spellvm.compile_text(files | {"game.host.json": json.dumps(host or {})}))

    def outcomes(self):
        return {notice.call.cast: notice.outcome for notice in self.notices if notice.kind == "end"}
