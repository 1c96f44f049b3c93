"""Snapshots, checksums, saves, undo, recording and replay, as in state.h."""
import ctypes
from collections.abc import Callable, Iterable
from ctypes import byref, sizeof
from functools import partial
from typing import Any

from . import _c
from ._core import WorldCore
from ._host import Host
from ._signals import held_signals
from .notices import ALL_KINDS, Notice, kind_bits
from .values import SpellError, status_name, to_id


class Snapshot(_c.Finalized):
    """A copy of one world's state, from World.snapshot()."""

    def __init__(self, world: WorldCore) -> None:
        self._snapshot = ctypes.c_void_p()
        world._snapshots[id(self._snapshot)] = self._snapshot
        # The collector can run on any thread and in any callback, so the world does the freeing.
        self._finalize = partial(world._unused_snapshots.append, self._snapshot)
        world._read("spell_snapshot_create", byref(self._snapshot))


class WorldState(WorldCore):
    """The methods of World that keep and replace its state."""

    _recording_writer: Any = None  # C points to it while a recording goes on.

    def snapshot(self, reuse: Snapshot | None = None) -> Snapshot:
        while self._unused_snapshots:
            self._free(self._unused_snapshots.pop())
        snapshot = reuse or Snapshot(self)
        self._call("spell_snapshot_take", snapshot._snapshot)
        return snapshot

    def restore(self, snapshot: Snapshot) -> None:
        self._call("spell_snapshot_restore", snapshot._snapshot)

    def checksum(self) -> int:
        checksum = ctypes.c_uint64()
        self._call("spell_checksum", byref(checksum))
        return checksum.value

    def save(self, lean: bool = False) -> bytes:
        """A lean save only names the loaded spells, so it is for a peer that has the same ones."""
        data = bytearray()
        self._call("spell_save_lean" if lean else "spell_save", self._host.writer(data.extend), None)
        return bytes(data)

    def load(self, save: bytes) -> None:
        """Load the game's packs first, as that is what binds the ops."""
        self._call("spell_load", save, len(save))

    def mark(self) -> None:
        self._call("spell_mark")

    def remember(self, note: bytes) -> None:
        """Inside an op: keeps a few bytes, such as the position before a move, with the latest mark."""
        call = self._host.calls[-1] if self._host.calls else None
        if call is None:
            raise SpellError("invalid", "remember() can only be called inside an op")
        self._check(_c.runtime().spell_remember(call, note, len(note)), may_be_gone=False)

    def undo(self, take_back: Callable[[bytes], object] | None = None) -> bool:
        """Restores the VM to the latest mark; the game turns its own state back. False if there is no mark.

        First, `take_back` gets each note that was remembered since the mark, the newest first.
        """
        def c_take_back(user: None, address: int, size: int) -> None:
            with self._host.catching():
                if take_back is not None:
                    take_back(ctypes.string_at(address, size))

        return self._call("spell_undo", _c.UndoCallback(c_take_back), None, may_be_gone=True)

    def record_start(self, write: Callable[[bytes], object], checksum_ticks: int = 60) -> None:
        """`write` gets the recording piece by piece. If it raises an exception, the recording stops."""
        if not 0 <= checksum_ticks < 2**32:
            raise OverflowError(f"checksum_ticks cannot be {checksum_ticks}")
        writer = self._host.writer(write)
        with held_signals:
            status = _c.runtime().spell_record_start(self._open_world(), checksum_ticks, writer, None)
            if status == _c.OK:
                self._recording_writer = writer
            self._host.raise_exceptions()
            self._check(status, may_be_gone=False)

    def record_stop(self) -> None:
        self._call("spell_record_stop")

    def name_entity(self, entity: int, name: str) -> None:
        """Gives an entity a name for the timeline of a recording."""
        self._call("spell_name_entity", to_id(entity), name.encode())


def replay(recording: bytes, listener: Callable[[Notice], object] | None = None, kinds: Iterable[str] = ALL_KINDS,
           most_world_instructions: int = 0, most_world_memory: int = 0) -> int:
    """Runs a recording again, with no game, and gives the tick at which it ended. Raises SpellError if it differs.

    Set the two limits for a stranger's recording, which could otherwise lift its own guards.
    """
    host = Host(None, listener or (lambda notice: None))
    config = _c.spell_replay_config()
    _c.runtime().spell_replay_config_init(byref(config), sizeof(config))
    config.listener, config.kinds = host.c_listener, kind_bits(kinds if listener else ())
    config.most_world_instructions, config.most_world_memory = to_id(most_world_instructions), to_id(most_world_memory)
    tick, message = ctypes.c_uint64(), _c.spell_message()
    with held_signals:
        status = _c.runtime().spell_replay(recording, len(recording), byref(config), byref(tick), byref(message))
        host.raise_exceptions()
    if status != _c.OK:
        raise SpellError(status_name(status), _c.text(message.text))
    return tick.value
