"""The life of a world, and the one way in which its methods call C. The parts of World all derive from this."""
import ctypes
from collections.abc import Callable, Iterable, Mapping
from ctypes import byref, sizeof
from typing import Any, Self, TypeVar

from . import _c
from ._host import Host
from ._signals import held_signals
from .notices import KINDS, Notice, kind_bits, log_errors
from .values import Refused, SpellError, field_array, name_id, status_name, to_c, to_id

OPTIONS = ("seed", "allow_unbound_cosmetics", "undo_depth", "family_instructions", "world_instructions", "cast_memory",
           "world_memory", "runaway_ticks", "call_depth", "nesting", "strands", "things", "family_casts",
           "strict", "keep_latest_ops")

Item = TypeVar("Item")


class WorldCore:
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
        self._call("spell_listen", kind_bits(KINDS), self._host.c_listener, None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Cancels every cast, with its clean-up, and frees the world."""
        with held_signals:
            if not self._world:
                return
            if self._host.calls:
                raise SpellError("busy", "a world cannot be closed inside one of its callbacks")
            _c.runtime().spell_world_destroy(self._world)
            self._world = ctypes.c_void_p()
            for snapshot in list(self._snapshots.values()):
                self._free(snapshot)
            self._host.raise_exceptions()

    def shut_down(self) -> None:
        """Cancels every cast as close() does, and refuses new ones, but leaves the world there to be looked at."""
        self._call("spell_world_close")

    def listen(self, listener: Callable[[Notice], object], kinds: Iterable[str] = KINDS) -> None:
        """Replaces the listener, and chooses which of ALL_KINDS it hears."""
        self._call("spell_listen", kind_bits(kinds), self._host.c_listener, None)
        self._host.listener = listener

    def _open_world(self) -> ctypes.c_void_p:
        if not self._world:
            raise SpellError("invalid", "the world is closed")
        return self._world

    def _call(self, function: str, *args: object, may_be_gone: bool = False) -> bool:
        """Calls a function of the world. With `may_be_gone`, SPELL_NOT_FOUND gives False and not an exception."""
        with held_signals:
            status: int = getattr(_c.runtime(), function)(self._open_world(), *args)
            self._host.raise_exceptions()
            return self._check(status, may_be_gone)

    def _read(self, function: str, *args: object, may_be_gone: bool = False) -> bool:
        """The same, but quicker, for a function that runs no callback."""
        return self._check(getattr(_c.runtime(), function)(self._open_world(), *args), may_be_gone)

    def _check(self, status: int, may_be_gone: bool) -> bool:
        if status == _c.OK or (may_be_gone and status == _c.NOT_FOUND):
            return status == _c.OK
        error = Refused if status >= _c.FIRST_REFUSAL else SpellError
        raise error(status_name(status), _c.text(_c.runtime().spell_last_error(self._world)))

    def _visit(self, function: str, *args: object, visitor: Any, convert: Callable[[Any], Item],
               may_be_gone: bool = False) -> list[Item]:
        """Calls a function that ends with a visitor and a user pointer, and gives a copy of all that it visited."""
        found = []

        def visit(user: None, pointer: Any) -> None:
            with self._host.catching():
                found.append(convert(pointer.contents))

        self._call(function, *args, visitor(visit), None, may_be_gone=may_be_gone)
        return found

    def _request(self, spell: str, caster: int | None, target: int | None, point: Iterable[float],
                 params: Mapping[str, object] | None, host_value: int = 0,
                 ignore_cooldown: bool = False, unmodified: bool = False) -> _c.spell_request:
        request = _c.spell_request()
        _c.runtime().spell_request_init(byref(request), sizeof(request))
        request.spell, request.caster, request.target = name_id(spell), to_id(caster), to_id(target)
        request.point, request.host_value = to_c(point, _c.VEC3).vector, to_id(host_value)
        values = {name: to_c(value, self._param_type(spell, name)) for name, value in (params or {}).items()}
        request.params, request.param_count = field_array(values), len(values)
        request.ignore_cooldown, request.unmodified = bool(ignore_cooldown), bool(unmodified)
        return request

    def _param_type(self, spell: str, name: str) -> int:
        param, spell_type = ctypes.c_uint64(), ctypes.c_uint32()
        self._read("spell_find_param", name_id(spell), name.encode(), byref(param), byref(spell_type))
        return spell_type.value

    def _free(self, snapshot: ctypes.c_void_p) -> None:
        with held_signals:
            _c.runtime().spell_snapshot_destroy(snapshot)
            snapshot.value = None
            self._snapshots.pop(id(snapshot), None)
