"""What callbacks and the listener are told. These are copies, so they may be kept."""
import ctypes
import logging
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from . import _c
from .values import Entity, Handle, Value, from_c, status_name

FLICKS_PER_SECOND = 705_600_000
KINDS = ("start", "end", "refused", "log", "error", "pause")
TRACE_KINDS = ("op", "op_done", "release", "name", "rewind")  # Listening for these slows every op.
ALL_KINDS = KINDS + TRACE_KINDS  # In the order of their bits.
REASONS = ("finished", "cancelled", "stopped")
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
    op: str = ""  # The op or query that is being called, or the op whose thing is being released.

    @classmethod
    def from_c(cls, context: _c.spell_context) -> "Call":
        return cls(context.cast, _c.text(context.spell.text), Entity(context.caster), Entity(context.target),
                   context.host_value, context.time / FLICKS_PER_SECOND, context.tick, context.key,
                   Handle(context.handle), _c.text(context.op.text))


@dataclass(frozen=True)
class Location:
    file: str
    function: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    @classmethod
    def from_c(cls, place: _c.spell_location) -> "Location":
        return cls(_c.text(place.file), _c.text(place.function), place.line, place.column)


@dataclass(frozen=True)
class Refusal:
    """Why a cast is refused."""

    status: str  # Such as "cooldown" or "requires".
    why: str  # The `reason` that `requires` or a handler gave. It may be empty.
    blocked_by: str  # The spell whose handler refused it, or "".
    place: Location | None  # That handler, the entry of `requires`, or the error.

    @classmethod
    def from_c(cls, refusal: _c.spell_refusal) -> "Refusal":
        return cls(status_name(refusal.status), _c.text(refusal.why.text), _c.text(refusal.blocked_by.text),
                   Location.from_c(refusal.place) if refusal.place.file else None)


@dataclass(frozen=True)
class Notice:
    kind: str  # One of ALL_KINDS.
    call: Call
    outcome: str  # For "end", one of OUTCOMES; for "refused", the reason; for "release", one of REASONS.
    text: str
    value: Value
    stack: tuple[Location, ...]  # The innermost first.
    arguments: dict[str, Value] = field(default_factory=dict, hash=False)  # For "op".
    made_thing: bool = False  # For "op_done".
    refusal: Refusal | None = None  # For "refused".

    @classmethod
    def from_c(cls, notice: _c.spell_notice) -> "Notice":
        kind = ALL_KINDS[notice.kind.bit_length() - 1]
        outcomes = {"end": OUTCOMES[notice.outcome], "refused": status_name(notice.refusal),
                    "release": REASONS[notice.reason]}
        text = _c.text(ctypes.string_at(notice.text, notice.text_length)) if notice.text else ""
        stack = tuple(map(Location.from_c, notice.stack[:notice.stack_count]))
        value = from_c(notice.value.contents) if notice.value else None
        refusal = Refusal.from_c(notice.reasons.contents) if notice.reasons else None
        return cls(kind, Call.from_c(notice.context.contents), outcomes.get(kind, ""), text, value, stack,
                   arguments_from_c(notice), bool(notice.made_thing), refusal)


def arguments_from_c(holder: Any) -> dict[str, Value]:
    """Reads the `arguments` and `argument_count` of a struct."""
    return {_c.text(each.name): from_c(each.value) for each in holder.arguments[:holder.argument_count]}


def kind_bits(kinds: Iterable[str]) -> int:
    wanted = set(kinds)
    if unknown := wanted.difference(ALL_KINDS):
        raise ValueError(f"there is no kind of notice {min(unknown)!r}; the kinds are {', '.join(ALL_KINDS)}")
    return sum(1 << ALL_KINDS.index(kind) for kind in wanted)


def log_errors(notice: Notice) -> None:
    """The default listener: gives spells' errors to the logger "spellvm"."""
    if notice.kind == "error":
        place = notice.stack[0] if notice.stack else notice.call.spell
        logging.getLogger("spellvm").error("%s: %r", place, notice.text)
