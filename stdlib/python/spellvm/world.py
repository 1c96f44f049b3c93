"""The world. Each method does what the C function of a like name does: see world.h."""
import ctypes
from collections.abc import Callable, Iterable, Mapping
from ctypes import byref
from typing import Any

from . import _c
from ._core import OPTIONS
from ._host import Op
from .inspection import Thing, WorldInspection
from .notices import Notice, log_errors
from .packs import Pack, Signature
from .state import Snapshot, WorldState
from .values import TYPES, Entity, Handle, SpellError, Value, field_array, from_c, name_id, to_c, to_id, type_of

__all__ = ["OPTIONS", "Pack", "Snapshot", "Thing", "World"]


class World(WorldInspection, WorldState):
    """Runs spells against an engine: any object with a method for each op and query that they use.

    A method gets a Call, then the arguments by name: `def deal_damage(self, call, amount, target, kind)`. Returning
    None gives the empty value. An op that makes a handle finds it in `call.handle`, or returns False if it made
    nothing. `release(call, op, thing, reason)` and `alive(call, entity)` are optional. A pack can call any public
    method of the engine, so keep the rest of the game in other objects.

    An exception in an op or query fails that one cast; from a cosmetic op, `release`, `alive` or the listener it fails
    nothing. Either way the outermost call of the world raises it once its work is done, or an ExceptionGroup if there
    were several. Ctrl-C waits for that moment too; a second one, a second later, breaks into an op that is stuck.

    The options are the numbers of spell_config, such as `seed`. Call close(), or use `with`.
    """

    def __init__(self, engine: object, listener: Callable[[Notice], object] = log_errors, **options: int) -> None:
        super().__init__(engine, listener, **options)
        self._signatures: dict[str, Signature] = {}  # Of all that is bound.
        self._bound_by_hand: set[str] = set()

    def load_pack(self, pack: Pack | bytes) -> None:
        """Binds the ops that the pack uses to the engine's methods, then adds or replaces its spells."""
        pack = pack if isinstance(pack, Pack) else Pack(pack)
        for signature in pack.imports():
            if signature.name not in self._bound_by_hand and self._host.has_method(signature.name):
                self._bind(signature, None)
        self._call("spell_load_pack", pack._pack)

    def unload(self, spell: str, cancel_running: bool = False) -> bool:
        """New casts of it are refused as "unknown". False if there was nothing to take away or cancel."""
        return self._call("spell_unload", name_id(spell), bool(cancel_running), may_be_gone=True)

    def bind(self, signature: Signature, function: Callable[..., Any]) -> None:
        """Supplies an op or query in place of the engine's method, for the packs and saves that are loaded from now on.

        This is also how perform() gets an op that no pack uses.
        """
        self._bind(signature, function)
        self._bound_by_hand.add(signature.name)

    def tick(self, seconds: float) -> None:
        self._call("spell_tick", seconds)

    def cast(self, spell: str, caster: int | None = None, target: int | None = None, point: Iterable[float] = (0, 0, 0),
             params: Mapping[str, object] | None = None, host_value: int = 0, ignore_cooldown: bool = False) -> int:
        """Gives the cast's id, or raises Refused."""
        request = self._request(spell, caster, target, point, params, host_value, ignore_cooldown)
        cast = ctypes.c_uint64()
        self._call("spell_cast", byref(request), byref(cast))
        return cast.value

    def queue_cast(self, spell: str, caster: int | None = None, target: int | None = None,
                   point: Iterable[float] = (0, 0, 0), params: Mapping[str, object] | None = None,
                   host_value: int = 0, ignore_cooldown: bool = False) -> None:
        """Casts as the next tick starts. The listener hears if it is refused."""
        request = self._request(spell, caster, target, point, params, host_value, ignore_cooldown)
        self._call("spell_queue_cast", byref(request))

    def cancel(self, cast: int) -> bool:
        """False if the cast had ended."""
        return self._call("spell_cancel", to_id(cast), may_be_gone=True)

    def queue_cancel(self, cast: int) -> None:
        self._call("spell_queue_cancel", to_id(cast))

    def cancel_tagged(self, owner: int | None, tag: str) -> None:
        self._call("spell_cancel_tagged", to_id(owner), name_id(tag))

    def queue_cancel_tagged(self, owner: int | None, tag: str) -> None:
        self._call("spell_queue_cancel_tagged", to_id(owner), name_id(tag))

    def set_cooldown(self, caster: int | None, spell: str, seconds: float) -> None:
        self._call("spell_set_cooldown", to_id(caster), name_id(spell), seconds)

    def set_time_rate(self, entity: int | None, rate: float) -> None:
        """Sets the game's own rate for the clocks of the casts that an entity owns: 0 freezes them."""
        self._call("spell_set_time_rate", to_id(entity), rate)

    def queue_set_time_rate(self, entity: int | None, rate: float) -> None:
        self._call("spell_queue_set_time_rate", to_id(entity), rate)

    def send(self, event: str, subject: int | None, /, **fields: object) -> dict[str, Any]:
        """Gives the fields as the handlers left them. A plain int is a number here: use Entity() or Cast()."""
        array = _event_fields(fields)
        self._call("spell_send", name_id(event), to_id(subject), array, len(array))
        return {name: from_c(field.value) for name, field in zip(fields, array)}

    def queue_send(self, event: str, subject: int | None, /, **fields: object) -> None:
        self._call("spell_queue_send", name_id(event), to_id(subject), _event_fields(fields), len(fields))

    def entity_removed(self, entity: int) -> None:
        self._call("spell_entity_removed", to_id(entity))

    def queue_entity_removed(self, entity: int) -> None:
        self._call("spell_queue_entity_removed", to_id(entity))

    def handle_ended(self, handle: int) -> None:
        self._call("spell_handle_ended", to_id(handle))

    def define_native(self, spell: str) -> None:
        """Adds a spell that only waits. Cast it, and then act in its name with perform(), stop() and finish()."""
        self._call("spell_define_native", spell.encode())

    def perform(self, cast: int, op: str, /, **arguments: object) -> Value:
        """Calls a bound op or query as a step of the cast would, so the cast owns what an `owned` op makes."""
        if op not in self._signatures:
            raise SpellError("unbound", f"{op} is not bound: no loaded pack uses it, so give it to bind()")
        types = self._signatures[op].params
        if unknown := arguments.keys() - types.keys():
            raise TypeError(f"{op} has no parameter {min(unknown)!r}")
        array = field_array({name: to_c(value, TYPES[types[name]]) for name, value in arguments.items()})
        result = _c.spell_value()
        self._call("spell_perform", to_id(cast), name_id(op), array, len(array), byref(result))
        return from_c(result)

    def stop(self, cast: int, thing: Entity | Handle) -> None:
        """Releases one of the cast's things now."""
        self._call("spell_stop", to_id(cast), byref(to_c(thing, type_of(thing))))

    def finish(self, cast: int) -> bool:
        """False if the cast had ended."""
        return self._call("spell_finish", to_id(cast), may_be_gone=True)

    def _bind(self, signature: Signature, function: Callable[..., Any] | None) -> None:
        op = Op(signature.name, tuple(signature.params), TYPES[signature.returns], signature.query, function)
        self._call("spell_bind", byref(signature.to_c()), self._host.c_op, self._host.user_pointer(op))
        self._signatures[signature.name] = signature


def _event_fields(fields: Mapping[str, object]) -> "ctypes.Array[_c.spell_field]":
    return field_array({name: to_c(value, type_of(value)) for name, value in fields.items()})
