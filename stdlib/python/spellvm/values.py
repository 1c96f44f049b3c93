"""Values and errors, and how values cross into C and back."""
import ctypes
import operator
from collections.abc import Mapping
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

from . import _c


class Entity(int):
    """The game's id of a unit or object; 0 is `none`. Where a type is declared, a plain int or None does as well."""


class Handle(int):
    """The VM's id of a sound, effect or modifier; 0 is `none`."""


class Cast(int):
    """A cast's id as a value of a spell; 0 is `none`. Where a type is declared, a plain int or None does as well."""


class Vec3(NamedTuple):
    x: float = 0.0
    y: float = 0.0
    z: float = 0.0


Value: TypeAlias = float | bool | str | Vec3 | Entity | Handle | Cast | list["Value"] | None

_ITEM_TYPES = {"number": _c.NUMBER, "bool": _c.BOOL, "string": _c.STRING, "vec3": _c.VEC3, "entity": _c.ENTITY,
               "handle": _c.HANDLE, "cast": _c.CAST}
# Each type as spell files write it, and as the C API numbers it.
TYPES = {"nothing": _c.NOTHING, **_ITEM_TYPES,
         **{f"list<{name}>": _c.LIST | item for name, item in _ITEM_TYPES.items()}}
TYPE_NAMES = {number: name for name, number in TYPES.items()}


class SpellError(Exception):
    """A call failed. `status` is the C API's short word for why, such as "busy"."""

    def __init__(self, status: str, message: str) -> None:
        super().__init__(message or status)
        self.status = status


class Refused(SpellError):
    """A cast did not start. `status` is the reason, such as "cooldown"."""


def version() -> str:
    """The release of the native library."""
    return _c.text(_c.runtime().spell_version())


def simulation_version() -> int:
    """Peers with the same one, and the same packs, have the same checksums."""
    return int(_c.runtime().spell_simulation_version())


def status_name(status: int) -> str:
    return _c.text(_c.runtime().spell_status_name(status))


def name_id(name: str) -> int:
    return int(_c.runtime().spell_name_of(name.encode()))


def to_id(value: int | None) -> int:
    """ctypes would silently wrap a number that does not fit."""
    number = 0 if value is None else operator.index(value)
    if not 0 <= number < 2**64:
        raise OverflowError(f"an id must be from 0 to 2**64 - 1, not {number}")
    return number


def type_of(value: object) -> int:
    """For event fields, whose declarations the runtime does not tell."""
    if isinstance(value, list):
        return _c.LIST | (type_of(value[0]) if value else _c.NUMBER)
    if value is None:
        return _c.ENTITY
    kinds = {bool: _c.BOOL, Entity: _c.ENTITY, Handle: _c.HANDLE, Cast: _c.CAST, str: _c.STRING, Real: _c.NUMBER}
    for kind, spell_type in kinds.items():
        if isinstance(value, kind):
            return spell_type
    return _c.VEC3


def to_c(value: Any, spell_type: int) -> _c.spell_value:
    """The result keeps alive the text and items that it points to."""
    result = _c.spell_value(type=spell_type)
    if spell_type & _c.LIST:
        if isinstance(value, str):
            raise TypeError("expected a list, not str")
        items = [to_c(item, spell_type & ~_c.LIST) for item in value]
        result.items, result.count = (_c.spell_value * len(items))(*items), len(items)
    elif spell_type == _c.NUMBER:
        result.number = value
    elif spell_type == _c.BOOL:
        result.id = bool(value)
    elif spell_type == _c.STRING:
        utf8 = str.encode(value)
        result.text, result.count = ctypes.create_string_buffer(utf8), len(utf8)
    elif spell_type == _c.VEC3:
        x, y, z = value
        result.vector = _c.spell_vec3(x, y, z)
    else:
        result.id = to_id(value)
    return result


def field_array(values: Mapping[str, _c.spell_value]) -> "ctypes.Array[_c.spell_field]":
    return (_c.spell_field * len(values))(*(_c.spell_field(name_id(name), value) for name, value in values.items()))


def from_c(value: _c.spell_value) -> Value:
    if value.type & _c.LIST:
        return [from_c(value.items[index]) for index in range(value.count)]
    match value.type:
        case _c.NUMBER:
            return float(value.number)
        case _c.BOOL:
            return bool(value.id)
        case _c.STRING:
            return _c.text(ctypes.string_at(value.text, value.count))
        case _c.VEC3:
            return Vec3(value.vector.x, value.vector.y, value.vector.z)
        case _c.ENTITY:
            return Entity(value.id)
        case _c.HANDLE:
            return Handle(value.id)
        case _c.CAST:
            return Cast(value.id)
    return None
