"""Plays the Panda3D demo without a display. With SCREENSHOT=FILE in the environment, it keeps its picture."""
import os
import shutil
import sys
import tempfile
import unittest
import wave
from pathlib import Path

from direct.showbase.Loader import Loader
from direct.showbase.ShowBase import ShowBase
from panda3d.core import AudioSound, ClockObject, GraphicsPipeSelection, PNMImage, load_prc_file_data

from spellvm.panda import DAMAGE_EVENT, AssetFolder

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "examples/panda3d"))
import demo  # noqa: E402

load_prc_file_data("", "audio-library-name null\nwin-size 1440 810")
base = ShowBase(windowType="none")
base.pipe = GraphicsPipeSelection.get_global_ptr().make_pipe("TinyOffscreenGraphicsPipe", "p3tinydisplay")
base.open_default_window(type="offscreen")
clock = ClockObject.get_global_clock()
clock.set_mode(ClockObject.M_non_real_time)
clock.set_frame_rate(60)


class Sound:
    """The null audio library's sounds never play. This one plays for as long as its file, by the frame clock."""

    def __init__(self, filename):
        with wave.open(filename.to_os_specific()) as file:
            self.seconds = file.getnframes() / file.getframerate()
        self.loop, self.started = False, None

    def set_loop(self, loop):
        self.loop = loop

    def get_loop(self):
        return self.loop

    def play(self):
        self.started = clock.get_frame_time()

    def stop(self):
        self.started = None

    def status(self):
        playing = self.started is not None and (self.loop or clock.get_frame_time() < self.started + self.seconds)
        return AudioSound.PLAYING if playing else AudioSound.READY


class DemoTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.fireball = Path(shutil.copy(demo.FILES[0], self.folder))
        self.sounds = []
        base.loader.load_sfx = self.load_sound
        base.win.set_active(False)  # Drawing in software is slow.
        self.demo = demo.Demo(base, self.folder, [self.fireball, *demo.FILES[1:]])
        self.frame = 0
        self.blows = []
        base.messenger.accept(DAMAGE_EVENT, self, lambda target, amount, *_: self.blows.append((self.frame, amount)))
        base.task_mgr.step()

    def tearDown(self):
        self.demo.spells.close()
        self.assertFalse(base.task_mgr.hasTaskNamed("spellvm"))
        self.assertEqual(self.playing(), 0)
        base.task_mgr.remove(["draw", "mana"])
        base.messenger.ignore_all(self)
        bars = (self.demo.ability_bar, self.demo.hero_buffs, self.demo.target_buffs)
        for node in [*base.render.children, self.demo.help, *(bar.root for bar in bars)]:
            if node != base.camera:
                node.remove_node()

    def load_sound(self, filename):
        self.assertIsInstance(Loader.load_sfx(base.loader, filename), AudioSound)
        self.sounds.append(Sound(filename))
        return self.sounds[-1]

    def press(self, key, then_frames=0):
        base.messenger.send(key)
        self.run_frames(then_frames)

    def run_frames(self, count):
        for _ in range(count):
            self.frame += 1
            base.task_mgr.step()

    def playing(self):
        return sum(sound.status() == AudioSound.PLAYING for sound in self.sounds)

    def census(self):
        info = self.demo.spells.world.inspect()
        return {"nodes": len(base.render.find_all_matches("**")), "sounds": self.playing(),
                "tasks": len(base.task_mgr.getAllTasks()), "events": sorted(base.messenger.get_events()),
                **{name: info[name] for name in ("casts", "things", "listeners")}}

    def health(self):
        return [body.health for body in self.demo.engine.bodies.values() if body.team == "red"]

    def test_the_fireball_lands_on_frame_24_and_then_plays_out(self):
        before = self.census()
        self.press("1", then_frames=24)
        self.assertEqual(self.blows, [(24, 50)])
        self.assertEqual(self.playing(), 1)
        self.assertGreater(self.census()["nodes"], before["nodes"])
        self.run_frames(20)
        self.assertEqual(self.census(), before)

    def test_a_cancel_leaves_no_node_sound_task_or_listener(self):
        before = self.census()
        for key, spell in demo.SPELLS.items():
            with self.subTest(spell), self.assertNoLogs("spellvm"):
                self.press(key, then_frames=3)
                self.assertNotEqual(self.census(), before)
                self.press("x")
                self.assertEqual(self.census(), before)

    def test_each_spell_does_its_damage(self):
        for key, lost in {"2": [120, 0, 0], "3": [60, 0, 0], "4": [192, 144, 108], "5": [300, 0, 0]}.items():
            with self.subTest(demo.SPELLS[key]), self.assertNoLogs("spellvm"):
                self.press(key, then_frames=130)
                self.assertEqual([600 - health for health in self.health()], lost)
                self.press("u")

    def test_undo_brings_back_a_dead_unit_and_a_running_beam(self):
        self.demo.engine.bodies[self.demo.target].health = 100
        self.press("2", then_frames=20)
        beaming = self.census()
        self.press("4", then_frames=150)
        self.assertEqual((len(self.health()), self.playing()), (2, 0))
        self.press("u")
        self.assertEqual((self.census(), self.health()), (beaming, [85, 600, 600]))
        self.run_frames(10)
        self.assertEqual(self.health(), [70, 600, 600])

    def kill_and_undo(self):
        body = self.demo.engine.bodies[self.demo.target]
        body.health = 20
        before, position = self.census(), body.node.get_pos()
        with self.assertNoLogs("spellvm"):
            self.press("2", then_frames=60)
            self.assertEqual(len(self.health()), 2)
            body.node.remove_node()
            self.press("6", then_frames=2)
            self.press("u")
            self.press("u", then_frames=2)
        self.assertEqual((self.census(), self.health(), body.node.get_pos()), (before, [20, 600, 600], position))

    def test_the_game_may_remove_a_dead_units_node(self):
        self.kill_and_undo()

    def test_the_game_may_remove_the_node_as_it_hears_of_the_last_blow(self):
        def bury(target, *others):
            if self.demo.engine.bodies[target].health == 0:
                self.demo.engine.bodies[target].node.remove_node()

        base.messenger.accept(DAMAGE_EVENT, self, bury)
        self.kill_and_undo()

    def test_a_living_unit_goes_with_its_node(self):
        with self.assertNoLogs("spellvm"):
            self.press("2", then_frames=5)
            self.demo.engine.bodies[self.demo.target].node.remove_node()
            self.run_frames(60)
        self.assertEqual((self.health(), self.playing()), ([600, 600], 0))
        self.press("u", then_frames=1)
        self.assertEqual(self.health(), [600, 600, 600])

    def test_a_missing_sound_is_reported_as_a_missing_model_is(self):
        find = self.demo.engine.stage.find_asset
        for missing in ("sfx/fireball_cast.ogg", "fx/fireball.bam"):
            self.demo.engine.stage.find_asset = lambda asset: self.folder / asset if asset == missing else find(asset)
            self.blows.clear()
            with self.subTest(missing), self.assertLogs("spellvm", "ERROR"), self.assertRaisesRegex(OSError, missing):
                self.demo.spells.world.cast("fireball", self.demo.hero, self.demo.target)
            self.run_frames(30)
            self.assertEqual([amount for _, amount in self.blows], [50])

    def test_saving_a_spell_reloads_it_unless_it_has_a_mistake(self):
        self.fireball.write_text('[{"op": "deal_damage", "amount": 7}]')
        self.run_frames(20)
        self.fireball.write_text('[{"op": "deal_damage", "ammount": 8}]')
        os.utime(self.fireball, (0, 0))
        with self.assertLogs("spellvm", "ERROR") as logs:
            self.run_frames(60)
        self.assertEqual(["ammount" in line for line in logs.output], [True])
        self.press("1")
        self.assertEqual(self.blows, [(80, 7)])

    def test_a_watched_folder_gains_a_spell(self):
        (self.folder / "spells").mkdir()
        shutil.copy(self.fireball, self.folder / "spells")
        self.demo.spells.watch(self.folder / "spells")
        (self.folder / "spells/idle.json").write_text("[]")
        self.run_frames(20)
        self.assertTrue(self.demo.spells.world.has_spell("idle"))

    def test_an_exception_in_a_tick_is_logged_and_the_game_goes_on(self):
        self.demo.engine.deal_damage = lambda call, **arguments: 1 / 0
        self.press("1")
        with self.assertLogs("spellvm", "ERROR") as logs:
            self.run_frames(30)
        self.assertIn("Traceback", logs.output[-1])
        self.assertTrue(base.task_mgr.hasTaskNamed("spellvm"))

    def button(self, spell):
        tile = self.demo.ability_bar.buttons[spell]
        return {"grey": tile.icon.get_color().x < 1, "swept": tile.sweep.node().get_num_geoms() > 0,
                "seconds": tile.middle.text, "charges": tile.corner.text, "why": tile.caption.text}

    def buffs(self, bar):
        return [(tile.caption.text, tile.corner.text) for tile in bar.tiles if not tile.root.is_hidden()]

    def test_a_button_shows_its_cooldown_and_undo_takes_that_back(self):
        ready = self.button("meteor")
        self.assertFalse(any(ready.values()))
        self.press("5", then_frames=30)
        self.assertEqual(self.button("meteor"),
                         {"grey": True, "swept": True, "seconds": "7.5", "charges": "", "why": ""})
        self.press("u", then_frames=1)
        self.assertEqual(self.button("meteor"), ready)

    def test_a_button_with_a_charge_left_is_not_grey(self):
        self.press("7", then_frames=30)
        self.assertEqual(self.button("dash"), {"grey": False, "swept": True, "seconds": "", "charges": "2", "why": ""})

    def test_a_grey_button_gives_the_spells_own_reason(self):
        self.demo.engine.bodies[self.demo.hero].stats["mana"] = 45
        self.demo.engine.bodies[self.demo.target].node.set_x(50)
        self.run_frames(1)
        self.assertEqual([self.button(spell)["why"] for spell in ("meteor", "chain_lightning", "empower")],
                         ["Not enough mana.", "Out of range.", ""])

    def test_the_tooltip_follows_a_buff_and_tells_the_truth(self):
        bar = self.demo.ability_bar
        place = bar.buttons["frostbolt"].root.get_pos(base.render2d)
        self.assertEqual([bar.spell_at(base.render2d, place.x, y) for y in (place.z, 0)], ["frostbolt", None])
        bar.draw("frostbolt")
        self.assertRegex(bar.tooltip.body.text, r"^20 mana.*2 s cooldown\nDeals 60 ")
        self.press("9")
        bar.draw("frostbolt")
        self.assertIn("Deals 90 ", bar.tooltip.body.text)
        self.press("3", then_frames=60)
        self.assertEqual([amount for _, amount in self.blows], [90])

    def test_the_buff_bars_show_time_left_and_stacks(self):
        self.press("9")
        self.press("8", then_frames=30)
        self.press("8", then_frames=30)
        self.assertEqual(self.buffs(self.demo.hero_buffs), [("7.0 s", "")])
        self.assertEqual(self.buffs(self.demo.target_buffs), [("5.5 s", "2")])
        self.press("tab", then_frames=1)
        self.assertEqual(self.buffs(self.demo.target_buffs), [])

    def test_asset_paths_stay_in_their_folder(self):
        find = AssetFolder(self.folder)
        self.assertEqual(find("fx/a.bam"), self.folder.resolve() / "fx/a.bam")
        self.assertRaises(ValueError, find, "../a.bam")
        self.assertRaises(ValueError, find, str(self.folder.parent / "a.bam"))

    def test_the_effects_and_the_bars_are_drawn(self):
        self.press("7", then_frames=60)
        for key in ("9", "8", "8", "8", "3", "6", "2", "tab", "5", "tab", "1", "4", "tab"):
            self.press(key, then_frames=6)
        self.demo.latest_spell = "frostbolt"
        base.win.set_active(True)
        self.run_frames(2)
        image, small = PNMImage(), PNMImage(960, 540)
        base.win.get_screenshot(image)
        small.quick_filter_from(image)
        if "SCREENSHOT" in os.environ:
            small.write(os.environ["SCREENSHOT"])
        scene, bar = ([small.get_xel(x, y) for x in range(960) for y in rows] for rows in (range(400), range(450, 500)))
        self.assertGreater(sum(blue > 0.7 and green > 0.6 and red < 0.6 for red, green, blue in scene), 300)  # Ice.
        self.assertGreater(sum(red > 0.5 and blue < 0.2 for red, green, blue in bar), 300)  # The fireball's icon.


if __name__ == "__main__":
    unittest.main()
