"""Packs, and what they say of their spells and of the ops that those use."""
import ctypes
import itertools
from collections.abc import Callable, Iterator, Mapping
from ctypes import byref, sizeof
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from . import _c
from .values import TYPE_NAMES, TYPES, SpellError, Value, from_c, status_name, to_c

QUERY, OWNED, COSMETIC = 1, 2, 4
OWNERS = ("caster", "target", "none")
RECASTS = ("stack", "ignore", "restart", "signal", "refresh")


@dataclass(frozen=True)
class Signature:
    """An op or query, as its host file declares it. A type is written as it is there, such as "list<entity>"."""

    name: str
    params: Mapping[str, str] = field(default_factory=dict)
    returns: str = "nothing"
    query: bool = False
    owned: bool = False
    cosmetic: bool = False
    defaults: Mapping[str, object] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name in (*self.params.values(), self.returns):
            if name not in TYPES:
                raise ValueError(f"there is no type {name!r}; the types are {', '.join(TYPES)}")
        for name in self.defaults:
            if name not in self.params:
                raise ValueError(f"{self.name} has no parameter {name!r} to give a default")

    @classmethod
    def from_c(cls, signature: _c.spell_signature) -> "Signature":
        parameters = signature.parameters[:signature.parameter_count]
        return cls(_c.text(signature.name), {_c.text(each.name): TYPE_NAMES[each.type] for each in parameters},
                   TYPE_NAMES[signature.returns], query=bool(signature.flags & QUERY),
                   owned=bool(signature.flags & OWNED), cosmetic=bool(signature.flags & COSMETIC))

    def to_c(self) -> _c.spell_signature:
        parameters = (_c.spell_parameter * len(self.params))()
        for parameter, (name, type_name) in zip(parameters, self.params.items()):
            parameter.name, parameter.type = name.encode(), TYPES[type_name]
            if name in self.defaults:
                parameter.default_value = ctypes.pointer(to_c(self.defaults[name], parameter.type))
        flags = QUERY * self.query | OWNED * self.owned | COSMETIC * self.cosmetic
        return _c.spell_signature(sizeof(_c.spell_signature), self.name.encode(), parameters, len(parameters),
                                  TYPES[self.returns], flags)


class Param(NamedTuple):
    type: str
    default: Value
    description: str


@dataclass(frozen=True)
class Spell:
    """What a compiled spell says of itself."""

    name: str
    description: str
    tags: tuple[str, ...]  # With its name.
    owner: str  # One of OWNERS.
    recast: str  # One of RECASTS.
    per_caster: bool
    params: dict[str, Param]
    values: dict[str, str]  # The type of each.
    meta: dict[str, Value]

    @classmethod
    def from_c(cls, info: _c.spell_spell_info) -> "Spell":
        params = {}
        for index, param in enumerate(info.params[:info.param_count]):
            default = from_c(param.default_value.contents) if param.default_value else None
            description = _c.text(info.param_descriptions[index].text)
            params[_c.text(param.name)] = Param(TYPE_NAMES[param.type], default, description)
        tags = tuple(_c.text(tag.text) for tag in info.tags[:info.tag_count])
        values = {_c.text(each.name): TYPE_NAMES[each.type] for each in info.values[:info.value_count]}
        meta = {_c.text(each.name): from_c(each.value) for each in info.meta[:info.meta_count]}
        return cls(_c.text(info.name.text), _c.text(info.description.text), tags, OWNERS[info.owner],
                   RECASTS[info.recast], bool(info.per_caster), params, values, meta)


class Pack(_c.Finalized):
    """Compiled spells, from the bytes that `spellvm build` or compile_files() gave."""

    def __init__(self, data: bytes) -> None:
        self._pack = ctypes.c_void_p()
        self._finalize = partial(_c.runtime().spell_pack_close, self._pack)
        message = _c.spell_message()
        status = _c.runtime().spell_pack_open(data, len(data), None, byref(self._pack), byref(message))
        if status != _c.OK:
            raise SpellError(status_name(status), _c.text(message.text))

    def spells(self) -> list[Spell]:
        return [Spell.from_c(info) for info in until_null(_c.runtime().spell_pack_spell, self._pack)]

    def imports(self) -> list[Signature]:
        """The ops and queries that its spells use."""
        return [Signature.from_c(each) for each in until_null(_c.runtime().spell_pack_import, self._pack)]


def until_null(get: Callable[[Any, int], Any], holder: ctypes.c_void_p) -> Iterator[Any]:
    """Gives the structs that a C function hands out by their index."""
    for index in itertools.count():
        pointer = get(holder, index)
        if not pointer:
            return
        yield pointer.contents
