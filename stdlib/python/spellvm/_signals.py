"""Holds Ctrl-C back while the VM runs.

Python runs a signal's handler between two bytecodes. If the signal arrives while the VM is at work, the next bytecode
is the first of a callback, where no `try` is in force yet: ctypes would print the KeyboardInterrupt, drop it, and skip
the callback, which may be a `release`. So for the length of a call a stand-in notes the signal, and the real handler
runs once the VM has returned.
"""
import importlib
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType
from typing import Any

# The module `signal` wraps this one to turn handlers into enums, which would be most of the cost of a call.
signal = importlib.import_module("_signal")

# Those that ask a program to stop. SIGBREAK is Ctrl-Break, on Windows.
SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGBREAK", "SIGINT") if hasattr(signal, name)]

# A second signal, this long after the first, means that a callback is stuck.
PATIENCE_SECONDS = 1.0


def call_interruptibly(function: Callable[..., Any], /, *args: object, **kwargs: object) -> Any:
    """Calls the game's code, and marks it as a place where a second Ctrl-C may raise. The caller must catch that."""
    return function(*args, **kwargs)


def _is_interruptible(frame: FrameType | None) -> bool:
    while frame is not None and frame.f_globals.get("__package__") != __package__:
        frame = frame.f_back
    return frame is not None and frame.f_code is call_interruptibly.__code__


class _HeldSignals:
    """A context manager, which may be nested. Handlers run only on the main thread, so on others it does nothing."""

    def __init__(self) -> None:
        self._depth = 0
        self._handlers: dict[int, Callable[[int, FrameType | None], object]] = {}
        self._waiting: dict[int, float] = {}  # When each signal that is held back arrived.
        self._stand_in = self._receive

    def __enter__(self) -> None:
        if threading.current_thread() is not threading.main_thread():
            return
        if self._depth == 0:
            for number in SIGNALS:
                handler = signal.getsignal(number)
                if callable(handler) and handler is not self._stand_in:
                    self._handlers[number] = handler
                    signal.signal(number, self._stand_in)
        self._depth += 1

    def __exit__(self, *exception: object) -> None:
        if threading.current_thread() is not threading.main_thread():
            return
        self._depth -= 1
        if self._depth > 0:
            return
        waiting, self._waiting = list(self._waiting), {}
        try:
            for number, handler in self._handlers.items():
                if signal.getsignal(number) is self._stand_in:  # A callback may have set another.
                    signal.signal(number, handler)
        finally:
            self._deliver(waiting)

    def _deliver(self, numbers: list[int]) -> None:
        if numbers:
            try:
                self._handlers[numbers[0]](numbers[0], sys._getframe())
            finally:
                self._deliver(numbers[1:])

    def _receive(self, number: int, frame: FrameType | None) -> None:
        if self._depth > 0:
            now = time.monotonic()
            if now - self._waiting.setdefault(number, now) < PATIENCE_SECONDS or not _is_interruptible(frame):
                return
            del self._waiting[number]
        self._handlers[number](number, frame)


held_signals = _HeldSignals()
