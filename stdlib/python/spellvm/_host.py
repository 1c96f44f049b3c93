"""Turns the VM's callbacks into calls of an engine's methods, and keeps the exceptions that cannot pass through C."""
import ctypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from . import _c
from .notices import Call, Notice
from .values import Entity, Handle, from_c, to_c

REASONS = ("finished", "cancelled", "stopped")


class Op(NamedTuple):
    name: str
    parameters: tuple[str, ...]
    returns: int


class Host:
    def __init__(self, engine: Any, listener: Callable[[Notice], object]) -> None:
        self.engine = engine
        self.listener = listener
        self.ops: list[Op] = []  # An op's user pointer is its index here.
        self.exceptions: list[BaseException] = []
        self.depth = 0  # How many callbacks are in progress.

        # C points to these, so they must live as long as the world.
        self.c_op = _c.Callback(self._op)
        self.c_listener = _c.Listener(self._notice)
        self.c_engine = _c.spell_engine(size=ctypes.sizeof(_c.spell_engine))
        if hasattr(engine, "release"):
            self.c_engine.release = _c.Release(self._release)
        if hasattr(engine, "alive"):
            self.c_engine.alive = _c.Alive(self._alive)

    def user_pointer(self, signature: _c.spell_signature) -> int | None:
        """What to bind this op with, or None if the engine has no such method. A pack cannot name a private one."""
        name = _c.text(signature.name)
        if name.startswith("_") or name in ("alive", "release") or not callable(getattr(self.engine, name, None)):
            return None
        parameters = tuple(_c.text(each.name) for each in signature.parameters[:signature.parameter_count])
        op = Op(name, parameters, signature.returns)
        if op not in self.ops:
            self.ops.append(op)
        return self.ops.index(op)

    def raise_exceptions(self) -> None:
        """Not inside a callback, where an exception from one cast would fail another."""
        if self.exceptions and not self.depth:
            exceptions, self.exceptions = self.exceptions, []
            if len(exceptions) == 1:
                raise exceptions[0]
            raise BaseExceptionGroup("several callbacks raised exceptions", exceptions)

    @contextmanager
    def _catching(self, call: int | None) -> Iterator[None]:
        self.depth += 1
        try:
            yield
        except BaseException as exception:  # ctypes would print it and go on.
            self.exceptions.append(exception)
            if call:
                _c.runtime().spell_fail(call, repr(exception).encode(errors="replace"))
        finally:
            self.depth -= 1

    @staticmethod
    def _context(call: int) -> Call:
        return Call.from_c(_c.runtime().spell_call_context(call).contents)

    def _op(self, user: int | None, call: int, args: Any, count: int) -> None:
        with self._catching(call):
            op = self.ops[user or 0]
            arguments = {name: from_c(args[index]) for index, name in enumerate(op.parameters)}
            result = getattr(self.engine, op.name)(self._context(call), **arguments)
            if op.returns == _c.HANDLE:
                if result is False:
                    _c.runtime().spell_decline(call)
            elif op.returns != _c.NOTHING and result is not None:
                if _c.runtime().spell_return(call, ctypes.byref(to_c(result, op.returns))) != _c.OK:
                    raise ValueError(f"{op.name} cannot return {result!r}")

    def _release(self, user: None, call: int, pointer: Any) -> None:
        with self._catching(call):
            args = pointer.contents
            thing = Entity(args.entity) if args.entity else Handle(args.handle.id)
            self.engine.release(self._context(call), _c.text(args.op.text), thing, REASONS[args.reason])

    def _alive(self, user: None, call: int, entity: Any) -> bool:
        alive = False
        with self._catching(call):
            alive = bool(self.engine.alive(self._context(call), Entity(entity[0])))
        return alive

    def _notice(self, user: None, notice: Any) -> None:
        with self._catching(None):
            self.listener(Notice.from_c(notice.contents))
