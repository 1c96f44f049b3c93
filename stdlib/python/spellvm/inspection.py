"""Questions to a world. None of them changes it."""
import ctypes
from collections.abc import Iterable, Mapping
from ctypes import byref
from dataclasses import dataclass
from typing import NamedTuple

from . import _c
from ._core import WorldCore
from ._signals import held_signals
from .notices import FLICKS_PER_SECOND, Location, Refusal, arguments_from_c
from .packs import Spell
from .values import Entity, Handle, Refused, Value, from_c, name_id, to_id


class LatestOp(NamedTuple):
    """A call of a cosmetic op that was given a thing's handle."""

    op: str
    arguments: dict[str, Value]
    age: float  # In seconds.


@dataclass(frozen=True)
class Thing:
    """Something that a live cast owns."""

    thing: Entity | Handle
    cast: int
    op: str
    arguments: dict[str, Value]
    key: int
    age: float  # In seconds.
    latest_ops: tuple[LatestOp, ...] = ()  # With the option keep_latest_ops: one of each op, the oldest first.

    @classmethod
    def from_c(cls, info: _c.spell_thing_info) -> "Thing":
        thing: Entity | Handle = Entity(info.entity) if info.entity else Handle(info.handle.id)
        latest_ops = tuple(LatestOp(_c.text(each.op.text), arguments_from_c(each), each.age / FLICKS_PER_SECOND)
                           for each in info.latest_ops[:info.latest_op_count])
        return cls(thing, info.cast, _c.text(info.op.text), arguments_from_c(info), info.key,
                   info.age / FLICKS_PER_SECOND, latest_ops)


@dataclass(frozen=True)
class CastInfo:
    """A live cast. Its times are in seconds, and on the world's clock but for `elapsed`."""

    cast: int
    spell: str
    caster: Entity
    target: Entity
    owner: Entity
    host_value: int
    started: float
    tags: tuple[str, ...]  # With its spell's name.
    rate: float
    elapsed: float
    strands: tuple[Location, ...]  # Where each waits, the oldest first.
    wait_ends: tuple[float | None, ...]  # When each strand's wait ends at this rate, if that is known.
    is_stale: bool  # Whether its spell is not loaded, or is loaded in a version that does something else.

    @classmethod
    def from_c(cls, info: _c.spell_cast_info) -> "CastInfo":
        tags = tuple(_c.text(tag.text) for tag in info.tags[:info.tag_count])
        strands = tuple(map(Location.from_c, info.strands[:info.strand_count]))
        ends = tuple(None if end < 0 else end / FLICKS_PER_SECOND for end in info.wait_ends[:info.strand_count])
        return cls(info.cast, _c.text(info.spell.text), Entity(info.caster), Entity(info.target), Entity(info.owner),
                   info.host_value, info.started / FLICKS_PER_SECOND, tags, info.rate, info.elapsed, strands, ends,
                   bool(info.is_stale))


class Cooldown(NamedTuple):
    """What a cast would start."""

    seconds: float
    charges: int


class Recharge(NamedTuple):
    """A caster's cooldown for one spell. All of it is 0 if no charge is spent."""

    left: float  # The seconds until the next charge is back.
    length: float  # The seconds that this wait began with.
    charges_spent: int


class WorldInspection(WorldCore):
    """The methods of World that only ask."""

    def has_spell(self, spell: str) -> bool:
        return self._read("spell_find", spell.encode(), byref(ctypes.c_uint64()), may_be_gone=True)

    def spell(self, spell: str) -> Spell | None:
        """None if no spell of that name is loaded."""
        info = _c.runtime().spell_loaded_spell(self._open_world(), name_id(spell))
        return Spell.from_c(info.contents) if info else None

    def spells(self) -> list[Spell]:
        return self._visit("spell_visit_spells", visitor=_c.SpellVisitor, convert=Spell.from_c)

    def content_hash(self) -> int:
        """A hash of what the loaded spells do, for peers to compare."""
        content_hash = ctypes.c_uint64()
        self._read("spell_content_hash", byref(content_hash))
        return content_hash.value

    def why_refused(self, spell: str, caster: int | None = None, target: int | None = None,
                    point: Iterable[float] = (0, 0, 0), params: Mapping[str, object] | None = None) -> str | None:
        """The reason why cast() would be refused now, or None."""
        try:
            self._call("spell_can_cast", byref(self._request(spell, caster, target, point, params)))
        except Refused as refusal:
            return refusal.status
        return None

    def explain(self, spell: str, caster: int | None = None, target: int | None = None,
                point: Iterable[float] = (0, 0, 0), params: Mapping[str, object] | None = None,
                ignore_cooldown: bool = False, unmodified: bool = False) -> Refusal | None:
        """The same, with all that is known of the reason."""
        request = self._request(spell, caster, target, point, params, 0, ignore_cooldown, unmodified)
        refusal = ctypes.POINTER(_c.spell_refusal)()
        with held_signals:  # A signal's handler might call the world, and so overwrite the answer.
            status = _c.runtime().spell_explain(self._open_world(), byref(request), byref(refusal))
            self._host.raise_exceptions()
            if refusal:
                return Refusal.from_c(refusal.contents)
        self._check(status, may_be_gone=False)
        return None

    def preview_value(self, spell: str, name: str, caster: int | None = None, target: int | None = None,
                      point: Iterable[float] = (0, 0, 0), params: Mapping[str, object] | None = None,
                      unmodified: bool = False) -> Value:
        """One of the `values` or params that the cast would have, allowed or not. None if there is no such thing.

        With `unmodified`, here and in the other questions, other spells' handlers have no say.
        """
        request, value = self._request(spell, caster, target, point, params, unmodified=unmodified), _c.spell_value()
        is_found = self._call("spell_preview_value", byref(request), name_id(name), byref(value), may_be_gone=True)
        return from_c(value) if is_found else None

    def preview_cooldown(self, spell: str, caster: int | None = None, target: int | None = None,
                         point: Iterable[float] = (0, 0, 0), params: Mapping[str, object] | None = None,
                         unmodified: bool = False) -> Cooldown:
        request = self._request(spell, caster, target, point, params, unmodified=unmodified)
        seconds, charges = ctypes.c_double(), ctypes.c_uint32()
        self._call("spell_preview_cooldown", byref(request), byref(seconds), byref(charges))
        return Cooldown(seconds.value, charges.value)

    def get_recharge(self, caster: int | None, spell: str) -> Recharge:
        recharge = _c.spell_recharge()
        self._read("spell_get_recharge", to_id(caster), name_id(spell), byref(recharge))
        return Recharge(recharge.left, recharge.length, recharge.charges_spent)

    def get_cooldown(self, caster: int | None, spell: str) -> float:
        seconds = ctypes.c_double()
        self._read("spell_get_cooldown", to_id(caster), name_id(spell), byref(seconds))
        return seconds.value

    def is_live(self, cast: int) -> bool:
        return self._read("spell_cast_status", to_id(cast), may_be_gone=True)

    def get_var(self, cast: int, name: str) -> Value:
        """A var or param of a live cast, or of the one whose "end" notice is being heard."""
        value = _c.spell_value()
        self._read("spell_get_var", to_id(cast), name_id(name), byref(value))
        return from_c(value)

    def get_value(self, cast: int, name: str) -> Value:
        """One of a live cast's `values`, vars or params. None if it has none of that name, or has ended."""
        value = _c.spell_value()
        is_found = self._call("spell_get_value", to_id(cast), name_id(name), byref(value), may_be_gone=True)
        return from_c(value) if is_found else None

    def count_tagged(self, owner: int | None, tag: str) -> int:
        count = ctypes.c_uint32()
        self._read("spell_count_tagged", to_id(owner), name_id(tag), byref(count))
        return count.value

    def cast_info(self, cast: int) -> CastInfo | None:
        """None if the cast has ended."""
        found = self._visit("spell_visit_cast", to_id(cast), visitor=_c.CastVisitor, convert=CastInfo.from_c,
                            may_be_gone=True)
        return found[0] if found else None

    def casts(self) -> list[CastInfo]:
        """Every live cast, the oldest first."""
        return self._visit("spell_visit_casts", visitor=_c.CastVisitor, convert=CastInfo.from_c)

    def casts_of(self, owner: int | None, tag: str = "") -> list[CastInfo]:
        """The live casts that an entity owns, the oldest first: all, or those with the tag."""
        return self._visit("spell_visit_owned", to_id(owner), name_id(tag), visitor=_c.CastVisitor,
                           convert=CastInfo.from_c)

    def things(self) -> list[Thing]:
        return self._visit("spell_visit_things", visitor=_c.ThingVisitor, convert=Thing.from_c)

    def inspect(self) -> dict[str, int]:
        """The fields of spell_world_info, such as "casts" and "things"."""
        info = _c.runtime().spell_inspect(self._open_world()).contents
        return {field[0]: getattr(info, field[0]) for field in info._fields_}

    def instructions_spent(self, spell: str) -> int:
        instructions = ctypes.c_uint64()
        self._read("spell_instructions_spent", name_id(spell), byref(instructions))
        return instructions.value
