"""Ctrl-C, as real signals."""
import os
import random
import signal
import sys
import threading
import time
import unittest
from unittest import mock

from game import HERO, OGRE, SLOW_BLOW, TROLL, GameTest

from spellvm import _signals

# It computes between its callbacks, so that many signals arrive while no Python code runs.
BUSY = [{"op": "loop_sfx", "path": "hum"},
        {"op": "repeat", "times": 1000, "do": [{"op": "let", "name": "x", "value": "random()"}]},
        {"op": "wait", "seconds": 0.5}]


def press_ctrl_c(is_ready, delay):
    is_ready.acquire()
    time.sleep(delay)
    os.kill(os.getpid(), signal.SIGINT)


class SignalTest(GameTest):
    def setUp(self):
        super().setUp()
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))

    def test_a_signal_at_any_moment_is_raised_and_skips_no_release(self):
        self.load(busy=BUSY)
        dropped = self.enterContext(mock.patch.object(sys, "unraisablehook"))
        delays = random.Random(1)
        for _ in range(100):
            is_ready = threading.Semaphore(0)
            thread = threading.Thread(target=press_ctrl_c, args=[is_ready, delays.random() / 500])
            thread.start()
            deadline = time.monotonic() + 20
            with self.assertRaises(KeyboardInterrupt):
                is_ready.release()
                while time.monotonic() < deadline and not dropped.called:
                    self.world.cast("busy", HERO)
                    self.world.tick(1)
                    self.world.snapshot()
            thread.join()
            self.world.tick(1)
            self.assertEqual(self.engine.playing, {})
        self.assertEqual(set(self.outcomes().values()), {"finished"})

    def test_the_tick_is_finished_first(self):
        self.load(blow=SLOW_BLOW)
        self.engine.on_damage = lambda target: signal.raise_signal(signal.SIGINT)
        self.world.cast("blow", HERO, OGRE)
        self.world.cast("blow", HERO, TROLL)
        self.assertRaises(KeyboardInterrupt, self.world.tick, 1)
        self.assertEqual((self.engine.damage, self.engine.playing), ([(OGRE, 5), (TROLL, 5)], {}))
        self.assertIs(signal.getsignal(signal.SIGINT), signal.default_int_handler)

    def test_other_exceptions_do_not_hide_it(self):
        def fail(target):
            raise KeyboardInterrupt if target == TROLL else ValueError

        self.load(blow=SLOW_BLOW)
        self.engine.on_damage = fail
        self.world.cast("blow", HERO, OGRE)
        self.world.cast("blow", HERO, TROLL)
        with self.assertRaises(KeyboardInterrupt) as caught:
            self.world.tick(1)
        self.assertIsInstance(caught.exception.__cause__, ValueError)

    def test_the_games_own_handler_runs_once_the_world_is_closed(self):
        self.addCleanup(signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, lambda *args: sys.exit(3)))
        self.load(blow=SLOW_BLOW)
        release = self.engine.release
        self.engine.release = lambda *args: (signal.raise_signal(signal.SIGTERM), release(*args))
        self.world.cast("blow", HERO, OGRE)
        self.world.cast("blow", HERO, TROLL)
        self.assertRaises(SystemExit, self.world.close)
        self.assertEqual(self.engine.playing, {})

    @mock.patch.object(_signals, "PATIENCE_SECONDS", 0.01)
    def test_a_second_one_breaks_into_a_stuck_op_but_never_a_release(self):
        def press_twice():
            signal.raise_signal(signal.SIGINT)
            time.sleep(0.02)
            signal.raise_signal(signal.SIGINT)

        self.load(blow=SLOW_BLOW)
        release = self.engine.release
        self.engine.on_damage = lambda target: press_twice()
        self.engine.release = lambda *args: (press_twice(), release(*args))
        self.world.cast("blow", HERO, OGRE)
        self.assertRaises(KeyboardInterrupt, self.world.tick, 1)
        self.assertEqual((self.engine.damage, self.engine.playing), ([], {}))

    def test_a_world_works_on_another_thread(self):
        self.load(blow=SLOW_BLOW)
        self.world.cast("blow", HERO, OGRE)
        thread = threading.Thread(target=self.world.tick, args=[1])
        thread.start()
        thread.join()
        self.assertEqual(self.engine.damage, [(OGRE, 5)])


if __name__ == "__main__":
    unittest.main()
