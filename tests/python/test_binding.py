import ctypes
import json
import re
import subprocess
import unittest
from pathlib import Path

import spellvm
from spellvm import Entity, Handle, Vec3, _c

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


class WorldTest(unittest.TestCase):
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
        samples = {"number": 2.5, "bool": True, "string": "naïve", "vec3": Vec3(1, 2, 3), "entity": Entity(2**64 - 1)}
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


class CompilerTest(unittest.TestCase):
    def test_errors_have_their_place(self):
        with self.assertRaises(spellvm.CompileError) as caught:
            spellvm.compile_text({"typo.json": '[\n{"op": "heal", "amount": 1, "targt": null}]'})
        [found] = caught.exception.diagnostics
        self.assertEqual((found.file, found.line, found.severity, found.code), ("typo.json", 2, "error", "unknown-key"))
        self.assertIn("^", str(caught.exception))

    def test_a_missing_file_is_named(self):
        self.assertRaisesRegex(spellvm.CompileError, "absent.json", spellvm.compile_files, ROOT / "absent.json")


class HeadersTest(unittest.TestCase):
    def test_the_structs_match(self):
        lines = ["#include <spellvm/spellvm.h>", "#include <spellvm/compiler.h>"]
        for name, struct in vars(_c).items():
            if name.startswith("spell_"):
                lines.append(f'_Static_assert(sizeof({name}) == {ctypes.sizeof(struct)}, "{name}");')
                lines += [f'_Static_assert(offsetof({name}, {field}) == {getattr(struct, field).offset}, "{field}");'
                          for field, _ in struct._fields_ if not field.startswith("_")]
        subprocess.run(["cc", "-fsyntax-only", "-Ivm/include", "-Icompiler/include", "-xc", "-"], cwd=ROOT, check=True,
                       input="\n".join(lines), text=True)

    def test_the_package_has_the_projects_version(self):
        version = re.search(r"\bversion: '(.*)'", (ROOT / "meson.build").read_text())[1]
        self.assertIn(f'version = "{version}"', (ROOT / "stdlib/python/pyproject.toml").read_text())


if __name__ == "__main__":
    unittest.main()
