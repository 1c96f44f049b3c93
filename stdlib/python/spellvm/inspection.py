"""Questions to a world. None of them changes it."""
import ctypes
from collections.abc import Iterable, Mapping
from ctypes import byref
from dataclasses import dataclass

from . import _c
from ._core import WorldCore
from .notices import FLICKS_PER_SECOND, Location, arguments_from_c
from .values import Entity, Handle, Refused, Value, from_c, name_id, to_id


@dataclass(frozen=True)
class Thing:
    """Something that a live cast owns."""

    thing: Entity | Handle
    cast: int
    op: str
    arguments: dict[str, Value]
    key: int
    age: float  # In seconds.

    @classmethod
    def from_c(cls, info: _c.spell_thing_info) -> "Thing":
        thing: Entity | Handle = Entity(info.entity) if info.entity else Handle(info.handle.id)
        return cls(thing, info.cast, _c.text(info.op.text), arguments_from_c(info), info.key,
                   info.age / FLICKS_PER_SECOND)


@dataclass(frozen=True)
class CastInfo:
    """A live cast. Its times are in seconds on the world's clock."""

    cast: int
    spell: str
    caster: Entity
    target: Entity
    owner: Entity
    host_value: int
    started: float
    strands: tuple[Location, ...]  # Where each waits, the oldest first.

    @classmethod
    def from_c(cls, info: _c.spell_cast_info) -> "CastInfo":
        return cls(info.cast, _c.text(info.spell.text), Entity(info.caster), Entity(info.target), Entity(info.owner),
                   info.host_value, info.started / FLICKS_PER_SECOND,
                   tuple(map(Location.from_c, info.strands[:info.strand_count])))


class WorldInspection(WorldCore):
    """The methods of World that only ask."""

    def has_spell(self, spell: str) -> bool:
        return self._read("spell_find", spell.encode(), byref(ctypes.c_uint64()), may_be_gone=True)

    def why_refused(self, spell: str, caster: int | None = None, target: int | None = None,
                    point: Iterable[float] = (0, 0, 0), params: Mapping[str, object] | None = None) -> str | None:
        """The reason why cast() would be refused now, or None."""
        try:
            self._call("spell_can_cast", byref(self._request(spell, caster, target, point, params)))
        except Refused as refusal:
            return refusal.status
        return None

    def get_cooldown(self, caster: int | None, spell: str) -> float:
        seconds = ctypes.c_double()
        self._read("spell_get_cooldown", to_id(caster), name_id(spell), byref(seconds))
        return seconds.value

    def is_live(self, cast: int) -> bool:
        return self._read("spell_cast_status", to_id(cast), may_be_gone=True)

    def get_var(self, cast: int, name: str) -> Value:
        value = _c.spell_value()
        self._read("spell_get_var", to_id(cast), name_id(name), byref(value))
        return from_c(value)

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
