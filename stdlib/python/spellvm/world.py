"""Packs and worlds. Each method does what the C function of a like name does: see world.h and state.h."""
import ctypes
import itertools
import weakref
from collections.abc import Callable, Iterable, Mapping
from ctypes import byref, sizeof
from dataclasses import dataclass
from typing import Any, Self

from . import _c
from ._host import Host
from .notices import FLICKS_PER_SECOND, KINDS, Notice, log_errors
from .values import Entity, Handle, Refused, SpellError, Value, from_c, name_id, status_name, to_c, to_id, type_of

OPTIONS = ("seed", "allow_unbound_cosmetics", "undo_depth", "family_instructions", "world_instructions", "cast_memory",
           "world_memory", "runaway_ticks", "call_depth", "nesting", "strands", "things", "family_casts")


class Pack:
    """Compiled spells, from the bytes that `spellvm build` or compile_files() gave."""

    def __init__(self, data: bytes) -> None:
        self._pack = ctypes.c_void_p()
        message = _c.spell_message()
        status = _c.runtime().spell_pack_open(data, len(data), None, byref(self._pack), byref(message))
        if status != _c.OK:
            raise SpellError(status_name(status), _c.text(message.text))
        weakref.finalize(self, _c.runtime().spell_pack_close, self._pack)


class Snapshot:
    """A copy of one world's state, from World.snapshot()."""

    def __init__(self, world: "World") -> None:
        self._snapshot = ctypes.c_void_p()
        world._call("spell_snapshot_create", byref(self._snapshot))
        world._snapshots[id(self._snapshot)] = self._snapshot
        # The collector can run on any thread and in any callback, so the world does the freeing.
        weakref.finalize(self, world._unused_snapshots.append, self._snapshot)


@dataclass(frozen=True)
class Thing:
    """Something that a live cast owns."""

    thing: Entity | Handle
    cast: int
    op: str
    arguments: dict[str, Value]
    key: int
    age: float  # In seconds.


class World:
    """Runs spells against an engine: any object with a method for each op and query that they use.

    A method gets a Call, then the arguments by name: `def deal_damage(self, call, amount, target, kind)`. Returning
    None gives the empty value. An op that makes a handle finds it in `call.handle`, or returns False if it made
    nothing. `release(call, op, thing, reason)` and `alive(call, entity)` are optional. A pack can call any public
    method of the engine, so keep the rest of the game in other objects.

    An exception in an op or query fails that one cast; from a cosmetic op, `release`, `alive` or the listener it fails
    nothing. Either way the outermost call of the world raises it once its work is done, or an ExceptionGroup if there
    were several.

    The options are the numbers of spell_config, such as `seed`. Call close(), or use `with`.
    """

    def __init__(self, engine: object, listener: Callable[[Notice], object] = log_errors, **options: int) -> None:
        self._host = Host(engine, listener)
        self._world = ctypes.c_void_p()
        self._snapshots: dict[int, ctypes.c_void_p] = {}
        self._unused_snapshots: list[ctypes.c_void_p] = []
        config = _c.spell_config()
        _c.runtime().spell_config_init(byref(config), sizeof(config))
        config.engine = ctypes.pointer(self._host.c_engine)
        for name, value in options.items():
            if name not in OPTIONS:
                raise TypeError(f"there is no option {name!r}; the options are {', '.join(OPTIONS)}")
            setattr(config, name, value)
            if getattr(config, name) != value:
                raise OverflowError(f"{name} cannot be {value}")
        message = _c.spell_message()
        status = _c.runtime().spell_world_create(byref(config), byref(self._world), byref(message))
        if status != _c.OK:
            raise SpellError(status_name(status), _c.text(message.text))
        self._call("spell_listen", 2**len(KINDS) - 1, self._host.c_listener, None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Cancels every cast, with its clean-up, and frees the world."""
        if not self._world:
            return
        if self._host.depth:
            raise SpellError("busy", "a world cannot be closed inside one of its callbacks")
        _c.runtime().spell_world_destroy(self._world)
        self._world = ctypes.c_void_p()
        for snapshot in list(self._snapshots.values()):
            self._free(snapshot)
        self._host.raise_exceptions()

    def load_pack(self, pack: Pack | bytes) -> None:
        """Binds the ops that the pack uses to the engine's methods, then adds or replaces its spells."""
        pack = pack if isinstance(pack, Pack) else Pack(pack)
        for index in itertools.count():
            signature = _c.runtime().spell_pack_import(pack._pack, index)
            if not signature:
                break
            user = self._host.user_pointer(signature.contents)
            if user is not None:
                self._call("spell_bind", signature, self._host.c_op, user)
        self._call("spell_load_pack", pack._pack)

    def tick(self, seconds: float) -> None:
        self._call("spell_tick", seconds)

    def cast(self, spell: str, caster: int | None = None, target: int | None = None, point: Iterable[float] = (0, 0, 0),
             params: Mapping[str, object] | None = None, host_value: int = 0) -> int:
        """Gives the cast's id, or raises Refused."""
        cast = ctypes.c_uint64()
        self._call("spell_cast", byref(self._request(spell, caster, target, point, params, host_value)), byref(cast))
        return cast.value

    def queue_cast(self, spell: str, caster: int | None = None, target: int | None = None,
                   point: Iterable[float] = (0, 0, 0), params: Mapping[str, object] | None = None,
                   host_value: int = 0) -> None:
        """Casts as the next tick starts. The listener hears if it is refused."""
        self._call("spell_queue_cast", byref(self._request(spell, caster, target, point, params, host_value)))

    def why_refused(self, spell: str, caster: int | None = None, target: int | None = None,
                    point: Iterable[float] = (0, 0, 0), params: Mapping[str, object] | None = None) -> str | None:
        """The reason why cast() would be refused now, or None. It changes nothing."""
        try:
            self._call("spell_can_cast", byref(self._request(spell, caster, target, point, params, 0)))
        except Refused as refusal:
            return refusal.status
        return None

    def cancel(self, cast: int) -> bool:
        """False if the cast had ended."""
        return self._call("spell_cancel", to_id(cast), may_be_gone=True)

    def cancel_tagged(self, owner: int | None, tag: str) -> None:
        self._call("spell_cancel_tagged", to_id(owner), name_id(tag))

    def is_live(self, cast: int) -> bool:
        return self._call("spell_cast_status", to_id(cast), may_be_gone=True)

    def get_var(self, cast: int, name: str) -> Value:
        value = _c.spell_value()
        self._call("spell_get_var", to_id(cast), name_id(name), byref(value))
        return from_c(value)

    def get_cooldown(self, caster: int | None, spell: str) -> float:
        seconds = ctypes.c_double()
        self._call("spell_get_cooldown", to_id(caster), name_id(spell), byref(seconds))
        return seconds.value

    def set_cooldown(self, caster: int | None, spell: str, seconds: float) -> None:
        self._call("spell_set_cooldown", to_id(caster), name_id(spell), seconds)

    def send(self, event: str, subject: int | None, /, **fields: object) -> dict[str, Any]:
        """Gives the fields as the handlers left them. A plain int is a number here: wrap an entity in Entity()."""
        array = _field_array({name: to_c(value, type_of(value)) for name, value in fields.items()})
        self._call("spell_send", name_id(event), to_id(subject), array, len(array))
        return {name: from_c(field.value) for name, field in zip(fields, array)}

    def entity_removed(self, entity: int) -> None:
        self._call("spell_entity_removed", to_id(entity))

    def handle_ended(self, handle: int) -> None:
        self._call("spell_handle_ended", to_id(handle))

    def inspect(self) -> dict[str, int]:
        """The fields of spell_world_info, such as "casts" and "things"."""
        info = _c.runtime().spell_inspect(self._open_world()).contents
        return {field[0]: getattr(info, field[0]) for field in info._fields_}

    def things(self) -> list[Thing]:
        found = []

        def visit(user: None, pointer: Any) -> None:
            info = pointer.contents
            arguments = {_c.text(each.name): from_c(each.value) for each in info.arguments[:info.argument_count]}
            thing: Entity | Handle = Entity(info.entity) if info.entity else Handle(info.handle.id)
            age = info.age / FLICKS_PER_SECOND
            found.append(Thing(thing, info.cast, _c.text(info.op.text), arguments, info.key, age))

        self._call("spell_visit_things", _c.ThingVisitor(visit), None)
        return found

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

    def save(self) -> bytes:
        data = bytearray()

        def write(user: None, address: int, size: int) -> bool:
            data.extend(ctypes.string_at(address, size))
            return True

        self._call("spell_save", _c.Writer(write), None)
        return bytes(data)

    def load(self, save: bytes) -> None:
        """Load the game's packs first, as that is what binds the ops."""
        self._call("spell_load", save, len(save))

    def mark(self) -> None:
        self._call("spell_mark")

    def undo(self) -> bool:
        """Restores the VM to the latest mark; the game turns its own state back. False if there is no mark."""
        return self._call("spell_undo", None, None, may_be_gone=True)

    def _open_world(self) -> ctypes.c_void_p:
        if not self._world:
            raise SpellError("invalid", "the world is closed")
        return self._world

    def _call(self, function: str, *args: object, may_be_gone: bool = False) -> bool:
        status: int = getattr(_c.runtime(), function)(self._open_world(), *args)
        self._host.raise_exceptions()
        if status == _c.OK or (may_be_gone and status == _c.NOT_FOUND):
            return status == _c.OK
        error = Refused if status >= _c.FIRST_REFUSAL else SpellError
        raise error(status_name(status), _c.text(_c.runtime().spell_last_error(self._world)))

    def _request(self, spell: str, caster: int | None, target: int | None, point: Iterable[float],
                 params: Mapping[str, object] | None, host_value: int) -> _c.spell_request:
        request = _c.spell_request()
        _c.runtime().spell_request_init(byref(request), sizeof(request))
        request.spell, request.caster, request.target = name_id(spell), to_id(caster), to_id(target)
        request.point, request.host_value = to_c(point, _c.VEC3).vector, to_id(host_value)
        values = {name: to_c(value, self._param_type(spell, name)) for name, value in (params or {}).items()}
        request.params, request.param_count = _field_array(values), len(values)
        return request

    def _param_type(self, spell: str, name: str) -> int:
        param, spell_type = ctypes.c_uint64(), ctypes.c_uint32()
        self._call("spell_find_param", name_id(spell), name.encode(), byref(param), byref(spell_type))
        return spell_type.value

    def _free(self, snapshot: ctypes.c_void_p) -> None:
        _c.runtime().spell_snapshot_destroy(snapshot)
        snapshot.value = None
        self._snapshots.pop(id(snapshot), None)


def _field_array(values: Mapping[str, _c.spell_value]) -> "ctypes.Array[_c.spell_field]":
    return (_c.spell_field * len(values))(*(_c.spell_field(name_id(name), value) for name, value in values.items()))
