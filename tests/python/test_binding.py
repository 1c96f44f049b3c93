import unittest

from game import HERO, OGRE, ROOT, SLOW_BLOW, TROLL, GameTest

import spellvm
from spellvm import Cast, Entity, Handle, Signature, Vec3


class WorldTest(GameTest):
    def test_a_cast_runs_and_releases_its_things(self):
        self.load(blow=SLOW_BLOW)
        done, cancelled = self.world.cast("blow", HERO, OGRE), self.world.cast("blow", HERO, TROLL)
        self.assertEqual([thing.arguments for thing in self.world.things()], [{"path": "hum"}] * 2)
        self.assertTrue(self.world.cancel(cancelled))
        self.assertFalse(self.world.cancel(cancelled))
        self.world.tick(1)
        self.assertEqual(self.engine.damage, [(OGRE, 5)])
        self.assertEqual(self.engine.released, [("loop_sfx", "hum", "cancelled"), ("loop_sfx", "hum", "finished")])
        self.assertEqual(self.outcomes(), {done: "finished", cancelled: "cancelled"})

    def test_every_type_crosses_both_ways(self):
        samples = {"number": 2.5, "bool": True, "string": "naïve", "vec3": Vec3(1, 2, 3), "entity": Entity(2**64 - 1),
                   "cast": Cast(5)}
        samples |= {f"list<{name}>": [value, value] for name, value in samples.items()}
        self.engine.echo = lambda call, value: value
        for name, value in samples.items():
            with self.subTest(name):
                self.load({"queries": {"echo": {"params": [{"name": "value", "type": name}], "returns": name}}},
                          probe={"params": {"given": {"type": name}}, "steps": [{"op": "log", "value": "echo(given)"}]})
                self.world.cast("probe", params={"given": value})
                logged = [notice.value for notice in self.notices if notice.kind == "log"][-1]
                self.assertEqual((logged, type(logged)), (value, type(value)))

    def test_an_exception_fails_one_cast_and_is_raised_after_the_tick(self):
        self.load(blow=SLOW_BLOW)
        self.engine.on_damage = lambda target: 1 / (target - OGRE)
        bad, good = self.world.cast("blow", HERO, OGRE), self.world.cast("blow", HERO, TROLL)
        with self.assertRaises(ZeroDivisionError):
            self.world.tick(1)
        self.assertEqual(self.outcomes(), {bad: "failed", good: "finished"})
        self.assertEqual((self.engine.damage, self.engine.playing), ([(TROLL, 5)], {}))
        [error] = [notice for notice in self.notices if notice.kind == "error"]
        self.assertIn("ZeroDivisionError", error.text)
        self.assertEqual(error.stack[0].file, "blow.json")
        self.world.tick(1)

    def test_several_exceptions_come_as_a_group(self):
        self.load(blow=SLOW_BLOW)
        self.engine.on_damage = lambda target: {}[target]
        self.world.cast("blow", HERO, OGRE)
        self.world.cast("blow", HERO, TROLL)
        with self.assertRaises(ExceptionGroup) as caught:
            self.world.tick(1)
        self.assertEqual([error.args for error in caught.exception.exceptions], [(OGRE,), (TROLL,)])

    def test_an_exception_in_a_nested_cast_spares_the_outer_one(self):
        self.load(jab=[{"op": "deal_damage", "amount": 1}])
        self.engine.on_damage = lambda target: self.world.cast("jab", HERO, TROLL) if target == OGRE else {}[target]
        with self.assertRaises(KeyError):
            self.world.cast("jab", HERO, OGRE)
        self.assertEqual(list(self.outcomes().values()), ["failed", "finished"])

    def test_exceptions_from_release_and_keyboard_interrupts_are_not_lost(self):
        def interrupt(*args):
            raise KeyboardInterrupt

        self.load(blow=SLOW_BLOW)
        self.engine.release = interrupt
        self.world.cast("blow", HERO, OGRE)
        self.assertRaises(KeyboardInterrupt, self.world.close)

    def test_a_result_of_the_wrong_type_fails_the_cast(self):
        self.engine.health = lambda call, entity: "plenty"
        self.load(probe=[{"op": "log", "value": "target.health"}])
        self.assertRaises(TypeError, self.world.cast, "probe", HERO, OGRE)
        self.assertEqual(list(self.outcomes().values()), ["failed"])

    def test_events_give_back_what_handlers_changed(self):
        self.load(shield=[
            {"op": "on", "event": "incoming_damage", "as": "e",
             "do": [{"op": "set", "name": "e.amount", "value": "e.source == target and e.kind == 'fire' ? 1 : 2"}]},
            {"op": "wait", "forever": True}])
        self.world.cast("shield", HERO, OGRE)
        fields = self.world.send("incoming_damage", HERO, amount=40, source=Entity(OGRE), kind="fire")
        self.assertEqual(fields, {"amount": 1, "source": OGRE, "kind": "fire"})

    def test_refusals_name_their_reason(self):
        self.load(once={"cooldown": 2, "steps": []})
        self.assertIsNone(self.world.why_refused("once", HERO))
        self.world.cast("once", HERO)
        self.assertEqual((self.world.why_refused("once", HERO), self.world.get_cooldown(HERO, "once")), ("cooldown", 2))
        with self.assertRaises(spellvm.Refused) as caught:
            self.world.cast("missing")
        self.assertEqual(caught.exception.status, "unknown")
        self.world.set_cooldown(HERO, "once", 0)
        self.assertIsNone(self.world.why_refused("once", HERO))
        self.world.queue_cast("once", HERO)
        self.world.queue_cast("once", HERO)
        self.world.tick(0)
        self.assertEqual((self.notices[-1].kind, self.notices[-1].outcome), ("refused", "cooldown"))

    def test_an_entity_that_is_not_alive_cannot_cast(self):
        self.engine.alive = lambda call, entity: entity != TROLL
        with spellvm.World(self.engine) as world:
            world.load_pack(spellvm.compile_text({"idle.json": "[]"}))
            self.assertEqual([world.why_refused("idle", caster) for caster in (HERO, TROLL)], [None, "owner"])

    def test_misuse_is_an_exception(self):
        with self.assertRaisesRegex(spellvm.SpellError, "heal"):
            self.load(mend=[{"op": "heal", "amount": 1}])
        with self.assertRaisesRegex(spellvm.SpellError, "__init__"):
            self.load({"ops": {"__init__": {"params": []}}}, mod=[{"op": "__init__"}])
        self.load(blow=SLOW_BLOW)
        self.assertRaises(spellvm.SpellError, self.world.load_pack, b"not a pack")
        self.assertRaises(spellvm.SpellError, self.world.tick, -1)
        self.assertRaisesRegex(spellvm.SpellError, "power", self.world.cast, "blow", params={"power": 1})
        self.assertRaises(OverflowError, self.world.cast, "blow", caster=-1)
        self.assertRaises(TypeError, spellvm.World, self.engine, sead=1)
        self.engine.on_damage = lambda target: self.world.close()
        self.world.cast("blow", HERO, OGRE)
        self.assertRaisesRegex(spellvm.SpellError, "callback", self.world.tick, 1)
        self.world.close()
        self.assertRaisesRegex(spellvm.SpellError, "closed", self.world.tick, 1)

    def test_snapshots_saves_and_undo_turn_time_back(self):
        self.load(blow=SLOW_BLOW)
        cast = self.world.cast("blow", HERO, OGRE)
        checksum, snapshot, save = self.world.checksum(), self.world.snapshot(), self.world.save()
        for turn_back in (lambda: self.world.restore(snapshot), lambda: self.world.load(save), self.world.undo):
            self.world.mark()
            self.world.tick(1)
            self.assertFalse(self.world.is_live(cast))
            turn_back()
            self.assertEqual((self.world.checksum(), self.world.is_live(cast)), (checksum, True))
        self.assertFalse(self.world.undo())
        self.assertIsInstance(self.world.things()[0].thing, Handle)

    def test_undo_gives_back_what_ops_remembered(self):
        self.load(jab=[{"op": "deal_damage", "amount": 1}])
        self.engine.on_damage = lambda target: self.world.remember(bytes([0, target]))
        self.world.mark()
        self.world.cast("jab", HERO, OGRE)
        self.world.cast("jab", HERO, TROLL)
        notes = []
        self.assertTrue(self.world.undo(notes.append))
        self.assertEqual(notes, [b"\0\3", b"\0\2"])
        self.assertRaisesRegex(spellvm.SpellError, "inside an op", self.world.remember, b"")

    def test_a_recording_replays_with_its_trace(self):
        self.load(blow=SLOW_BLOW)
        recording, heard = bytearray(), []
        self.world.record_start(recording.extend)
        self.assertRaises(spellvm.SpellError, self.world.record_start, print)
        self.world.name_entity(OGRE, "ogre")
        self.world.cast("blow", HERO, OGRE)
        self.world.tick(1)
        self.world.record_stop()
        self.assertEqual(spellvm.replay(bytes(recording), heard.append, ["name", "op", "release"]), 1)
        self.assertEqual([(notice.text, notice.call.op, notice.arguments, notice.outcome) for notice in heard], [
            ("ogre", "", {}, ""), ("", "loop_sfx", {"path": "hum"}, ""),
            ("", "deal_damage", {"amount": 5, "target": OGRE, "kind": ""}, ""), ("", "loop_sfx", {}, "finished")])
        self.assertRaises(spellvm.SpellError, spellvm.replay, bytes(recording[:-3]))

    def test_a_writer_that_fails_is_heard_of_and_the_game_goes_on(self):
        self.assertRaises(ZeroDivisionError, self.world.record_start, lambda piece: 1 / 0)
        self.world.tick(1)

    def test_queued_commands_wait_for_the_tick(self):
        self.load(wait=[{"op": "wait_for", "event": "interrupted"}])
        casts = [self.world.cast("wait", caster) for caster in (1, 2, 3, 4)]
        self.world.queue_cancel(casts[0])
        self.world.queue_cancel_tagged(2, "wait")
        self.world.queue_entity_removed(3)
        self.world.queue_send("interrupted", 4)
        self.assertEqual([info.cast for info in self.world.casts()], casts)
        self.world.tick(0)
        self.assertEqual([self.outcomes()[cast] for cast in casts], ["cancelled"] * 3 + ["finished"])

    def test_a_native_ability_owns_what_it_makes(self):
        hum = Signature("loop_sfx", {"path": "string"}, "handle", owned=True, cosmetic=True, defaults={"path": "hum"})
        self.world.bind(hum, self.engine.loop_sfx)
        self.world.define_native("ray")
        cast = self.world.cast("ray", HERO)
        self.world.perform(cast, "loop_sfx")
        self.world.stop(cast, self.world.perform(cast, "loop_sfx", path="buzz"))
        self.assertRaisesRegex(TypeError, "pth", self.world.perform, cast, "loop_sfx", pth="buzz")
        self.assertRaisesRegex(spellvm.SpellError, "heal", self.world.perform, cast, "heal")
        self.assertEqual((self.world.finish(cast), self.world.finish(cast)), (True, False))
        self.assertEqual(self.engine.released, [("loop_sfx", "buzz", "stopped"), ("loop_sfx", "hum", "finished")])

    def test_a_function_that_is_bound_wins_over_the_method(self):
        blows = []
        self.world.bind(Signature("deal_damage", {"amount": "number", "target": "entity", "kind": "string"}, "number"),
                        lambda call, amount, **others: blows.append(amount))
        self.load(jab=[{"op": "deal_damage", "amount": 1}])
        self.world.cast("jab", HERO, OGRE)
        self.assertEqual((blows, self.engine.damage), ([1], []))
        self.assertRaisesRegex(ValueError, "float", Signature, "a", {"x": "float"})

    def test_casts_can_be_looked_at(self):
        self.load(blow=SLOW_BLOW)
        self.world.tick(2)
        cast = self.world.cast("blow", HERO, OGRE, host_value=7)
        info = self.world.cast_info(cast)
        self.assertEqual((info.spell, info.owner, info.target, info.host_value, info.started, info.strands[0].file),
                         ("blow", HERO, OGRE, 7, 2, "blow.json"))
        self.assertEqual([self.world.count_tagged(owner, "blow") for owner in (HERO, OGRE)], [1, 0])
        self.assertEqual([self.world.has_spell(name) for name in ("blow", "glow")], [True, False])
        self.assertGreater(self.world.instructions_spent("blow"), 0)
        self.world.shut_down()
        self.assertEqual((self.world.cast_info(cast), self.world.why_refused("blow", HERO)), (None, "closing"))

    def test_the_listener_chooses_what_it_hears(self):
        self.load(blow=SLOW_BLOW)
        heard = []
        self.world.listen(heard.append, ["op_done"])
        self.world.cast("blow", HERO, OGRE)
        self.assertEqual([(notice.kind, notice.made_thing) for notice in heard], [("op_done", True)])
        self.assertRaisesRegex(ValueError, "strat", self.world.listen, print, ["strat"])

    def test_unloading_leaves_a_stale_cast_or_cancels_it(self):
        empty = self.world.content_hash()
        self.load(blow=SLOW_BLOW)
        cast = self.world.cast("blow", HERO, OGRE)
        self.assertNotEqual(self.world.content_hash(), empty)
        self.assertFalse(self.world.cast_info(cast).is_stale)
        self.assertTrue(self.world.unload("blow"))
        self.assertEqual((self.world.cast_info(cast).is_stale, self.world.content_hash()), (True, empty))
        self.assertEqual([self.world.unload("blow", cancel_running=True) for _ in range(2)], [True, False])
        self.assertEqual(self.outcomes(), {cast: "cancelled"})

    def test_a_lean_save_needs_the_spells(self):
        self.load(blow=SLOW_BLOW)
        self.world.cast("blow", HERO, OGRE)
        lean = self.world.save(lean=True)
        self.assertLess(len(lean), len(self.world.save()))
        self.world.load(lean)
        with spellvm.World(self.engine) as other:
            self.assertRaisesRegex(spellvm.SpellError, "blow", other.load, lean)

    def test_a_strict_world_that_keeps_the_latest_ops(self):
        self.engine.spawn_fx = self.engine.move_fx = lambda call, **arguments: None
        self.world = self.enterContext(spellvm.World(self.engine, strict=True, keep_latest_ops=True))
        self.load(orb=[{"op": "spawn_fx", "model": "orb", "at": [0, 0, 0], "as": "fx"},
                       {"op": "move_fx", "fx": "fx", "to": [1, 2, 3]}, {"op": "wait", "seconds": 9}])
        self.world.cast("orb", HERO)
        self.world.tick(2)
        [orb] = self.world.things()
        self.assertEqual(orb.latest_ops, (("move_fx", {"fx": orb.thing, "to": (1, 2, 3)}, 2),))
        with self.assertLogs("spellvm", "ERROR"):
            self.assertRaises(spellvm.SpellError, self.world.send, "dammaged", HERO)


class CompilerTest(unittest.TestCase):
    def test_errors_have_their_place(self):
        with self.assertRaises(spellvm.CompileError) as caught:
            spellvm.compile_text({"typo.json": '[\n{"op": "heal", "amount": 1, "targt": null}]'})
        [found] = caught.exception.diagnostics
        self.assertEqual((found.file, found.line, found.severity, found.code), ("typo.json", 2, "error", "unknown-key"))
        self.assertIn("^", str(caught.exception))

    def test_a_pack_tells_what_it_needs(self):
        pack = spellvm.Pack(spellvm.compile_text({"hum.json": '[{"op": "play_sfx", "path": "hum"}]'}))
        self.assertEqual([spell.name for spell in pack.spells()], ["hum"])
        self.assertEqual(pack.imports(), [Signature("play_sfx", {"path": "string"}, "handle", False, True, True)])

    def test_a_mod_is_compiled_against_references(self):
        library = ROOT / "stdlib/spells"
        mod = b'[{"op": "cast", "spell": "stun"}]'
        archive = {str(path.relative_to(library)): path.read_bytes() for path in library.rglob("*.*")}
        for reference in (library, spellvm.compile_files(library), archive):
            pack = spellvm.compile_archive({"mod/daze.json": mod, "mod/icon.png": b"\x89"}, references=[reference])
            self.assertEqual([spell.name for spell in spellvm.Pack(pack).spells()], ["daze"])
        self.assertRaisesRegex(spellvm.CompileError, "stun", spellvm.compile_archive, {"daze.json": mod})
        self.assertRaises(TypeError, spellvm.compile_text, {}, references="spells")

    def test_a_missing_file_is_named(self):
        self.assertRaisesRegex(spellvm.CompileError, "absent.json", spellvm.compile_files, ROOT / "absent.json")


if __name__ == "__main__":
    unittest.main()
