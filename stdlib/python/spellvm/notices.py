"""What callbacks and the listener are told. These are copies, so they may be kept."""
import ctypes
import logging
from dataclasses import dataclass

from . import _c
from .values import Entity, Handle, Value, from_c, status_name

FLICKS_PER_SECOND = 705_600_000
KINDS = ("start", "end", "refused", "log", "error", "pause")  # In the order of their bits.
OUTCOMES = ("finished", "cancelled", "failed")


@dataclass(frozen=True)
class Call:
    """On whose behalf a callback runs."""

    cast: int
    spell: str
    caster: Entity
    target: Entity
    host_value: int
    time: float  # In seconds.
    tick: int
    key: int  # Names this call of an op, and is the same when a rollback simulates it again.
    handle: Handle  # For an op that returns a handle: the new one.

    @classmethod
    def from_c(cls, context: _c.spell_context) -> "Call":
        return cls(context.cast, _c.text(context.spell.text), Entity(context.caster), Entity(context.target),
                   context.host_value, context.time / FLICKS_PER_SECOND, context.tick, context.key,
                   Handle(context.handle))


@dataclass(frozen=True)
class Location:
    file: str
    function: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


@dataclass(frozen=True)
class Notice:
    kind: str  # One of KINDS.
    call: Call
    outcome: str  # For "end", one of OUTCOMES; for "refused", the reason.
    text: str
    value: Value
    stack: tuple[Location, ...]  # The innermost first.

    @classmethod
    def from_c(cls, notice: _c.spell_notice) -> "Notice":
        kind = KINDS[notice.kind.bit_length() - 1]
        outcome = {"end": OUTCOMES[notice.outcome], "refused": status_name(notice.refusal)}.get(kind, "")
        text = _c.text(ctypes.string_at(notice.text, notice.text_length)) if notice.text else ""
        stack = tuple(Location(_c.text(place.file), _c.text(place.function), place.line, place.column)
                      for place in notice.stack[:notice.stack_count])
        value = from_c(notice.value.contents) if notice.value else None
        return cls(kind, Call.from_c(notice.context.contents), outcome, text, value, stack)


def log_errors(notice: Notice) -> None:
    """The default listener: gives spells' errors to the logger "spellvm"."""
    if notice.kind == "error":
        place = notice.stack[0] if notice.stack else notice.call.spell
        logging.getLogger("spellvm").error("%s: %r", place, notice.text)
