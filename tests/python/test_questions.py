"""What an ability bar, a buff bar or an AI asks."""
import unittest

from game import HERO, OGRE, ROOT, TROLL, GameTest

import spellvm
from spellvm import Cast, Param

KIT = [ROOT / f"examples/c/spells/{name}.json" for name in ("bomb", "focus", "hush")]


class QuestionsTest(GameTest):
    def setUp(self):
        super().setUp()
        self.engine.stat = lambda call, entity, stat: 15
        self.pack = spellvm.Pack(spellvm.compile_files(*KIT))
        self.world.load_pack(self.pack)

    def test_a_spell_describes_itself(self):
        bomb = self.world.spell("bomb")
        self.assertEqual((bomb.description, bomb.owner, bomb.recast, bomb.per_caster, bomb.tags),
                         ("Sticks to its target, and bursts.", "target", "stack", False, ("bomb", "debuff")))
        self.assertEqual(bomb.params, {"level": Param("number", 1, "Its rank."), "fuse": Param("number", 4, "")})
        self.assertEqual((bomb.values, bomb.meta["icon"]), ({"hit": "number", "remaining": "number"}, "ui/bomb.png"))
        self.assertEqual(self.world.spells(), self.pack.spells())
        self.assertIsNone(self.world.spell("bmob"))

    def test_a_preview_hears_other_spells_and_changes_nothing(self):
        self.world.cast("focus", HERO)
        checksum = self.world.checksum()
        self.assertEqual([self.world.preview_value("bomb", "hit", caster) for caster in (HERO, OGRE)], [95, 75])
        self.assertEqual(self.world.preview_value("bomb", "level", HERO, params={"level": 4}), 5)
        self.assertEqual(self.world.preview_value("bomb", "hit", HERO, unmodified=True), 75)
        self.assertIsNone(self.world.preview_value("bomb", "hti", HERO))
        self.assertEqual(self.world.preview_cooldown("bomb", HERO), (10, 2))
        self.assertEqual(self.world.checksum(), checksum)

    def test_an_exception_in_a_query_is_the_answer(self):
        self.engine.stat = lambda call, entity, stat: 1 / 0
        self.assertRaises(ZeroDivisionError, self.world.preview_value, "bomb", "hit", HERO)

    def test_a_refusal_has_its_reason_and_place(self):
        self.assertIsNone(self.world.explain("bomb", HERO, OGRE))
        refusal = self.world.explain("bomb", HERO, HERO)
        self.assertEqual((refusal.status, refusal.why, refusal.place.line), ("requires", "Not on yourself", 11))
        self.world.cast("hush", OGRE, HERO)
        refusal = self.world.explain("bomb", HERO, OGRE)
        self.assertEqual((refusal.status, refusal.why, refusal.blocked_by), ("blocked", "Silenced", "hush"))
        self.assertRaises(spellvm.Refused, self.world.cast, "bomb", HERO, OGRE)
        self.assertEqual(self.notices[-1].refusal, refusal)
        self.assertEqual(self.world.explain("bmob"), spellvm.Refusal("unknown", "", "", None))

    def test_charges_come_back_one_at_a_time(self):
        self.world.cast("bomb", HERO, OGRE)
        self.world.cast("bomb", HERO, OGRE)
        self.world.tick(1)
        self.assertEqual(self.world.why_refused("bomb", HERO, OGRE), "cooldown")
        self.assertIsNone(self.world.explain("bomb", HERO, OGRE, ignore_cooldown=True))
        self.world.cast("bomb", HERO, OGRE, ignore_cooldown=True)
        self.assertEqual(self.world.get_recharge(HERO, "bomb"), (9, 10, 2))
        self.world.tick(11)
        self.assertEqual(self.world.get_recharge(HERO, "bomb"), (8, 10, 1))

    def test_an_entitys_casts_go_by_its_time_rate(self):
        bomb, hush = self.world.cast("bomb", HERO, OGRE), self.world.cast("hush", HERO, OGRE)
        self.world.cast("bomb", HERO, TROLL)
        self.world.set_time_rate(OGRE, 0.5)
        self.world.tick(2)
        self.assertEqual([info.cast for info in self.world.casts_of(OGRE)], [bomb, hush])
        [info] = self.world.casts_of(OGRE, "debuff")
        self.assertEqual((info.tags, info.rate, info.elapsed, info.wait_ends), (("bomb", "debuff"), 0.5, 1, (8,)))
        self.assertEqual([self.world.get_value(cast, "remaining") for cast in (bomb, hush)], [3, None])
        self.world.queue_set_time_rate(OGRE, 0)
        self.world.tick(10)
        self.assertEqual(self.world.cast_info(bomb).wait_ends, (None,))

    def test_an_ending_casts_vars_can_be_read(self):
        self.load(count={"vars": {"total": 0}, "steps": [{"op": "set", "name": "total", "value": 7}]})
        totals = []
        self.world.listen(lambda notice: totals.append(self.world.get_var(notice.call.cast, "total")), ["end"])
        self.world.cast("count", HERO)
        self.assertEqual(totals, [7])

    def test_a_cast_is_a_value(self):
        self.load({"events": {"named": {"fields": [{"name": "which", "type": "cast"}]}}},
                  dispel={"params": {"victim": {"type": "cast"}}, "steps": [
                      {"op": "cancel", "cast": "victim"},
                      {"op": "wait_for", "event": "named", "as": "e", "then": [{"op": "log", "value": "e.which"}]}]})
        bomb = self.world.cast("bomb", HERO, OGRE)
        dispel = self.world.cast("dispel", HERO, params={"victim": bomb})
        self.assertFalse(self.world.is_live(bomb))
        self.world.send("named", HERO, which=Cast(dispel))
        [logged] = [notice.value for notice in self.notices if notice.kind == "log"]
        self.assertEqual((logged, type(logged)), (dispel, Cast))


if __name__ == "__main__":
    unittest.main()
