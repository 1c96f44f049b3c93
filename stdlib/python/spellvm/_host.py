"""Turns the VM's callbacks into calls of the game's code, and keeps the exceptions that cannot pass through C."""
import ctypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from . import _c
from ._signals import call_interruptibly
from .notices import REASONS, Call, Notice
from .values import Entity, Handle, from_c, to_c


class Op(NamedTuple):
    name: str
    parameters: tuple[str, ...]
    returns: int
    is_query: bool
    function: Callable[..., Any] | None  # None stands for the engine's method, which is looked up at each call.


class Host:
    def __init__(self, engine: Any, listener: Callable[[Notice], object]) -> None:
        self.engine = engine
        self.listener = listener
        self.ops: list[Op] = []  # An op's user pointer is its index here.
        self.exceptions: list[BaseException] = []
        self.calls: list[int | None] = []  # For each callback in progress, its spell_call if it has one.

        # C points to these, so they must live as long as the world.
        self.c_op = _c.Callback(self._op)
        self.c_listener = _c.Listener(self._notice)
        self.c_engine = _c.spell_engine(size=ctypes.sizeof(_c.spell_engine))
        if hasattr(engine, "release"):
            self.c_engine.release = _c.Release(self._release)
        if hasattr(engine, "alive"):
            self.c_engine.alive = _c.Alive(self._alive)

    def has_method(self, name: str) -> bool:
        """A pack cannot name a private method."""
        is_open = not name.startswith("_") and name not in ("alive", "release")
        return is_open and callable(getattr(self.engine, name, None))

    def user_pointer(self, op: Op) -> int:
        if op not in self.ops:
            self.ops.append(op)
        return self.ops.index(op)

    def writer(self, write: Callable[[bytes], object]) -> Any:
        """Gives a spell_writer, which the caller must keep for as long as C points to it."""
        def c_write(user: None, address: int, size: int) -> bool:
            with self.catching():
                write(ctypes.string_at(address, size))
                return True
            return False

        return _c.Writer(c_write)

    def raise_exceptions(self) -> None:
        """Not inside a callback, where an exception from one cast would fail another."""
        if not self.exceptions or self.calls:
            return
        exceptions, self.exceptions = self.exceptions, []
        # In a group, these two would escape `except KeyboardInterrupt`, and would not end the program as they should.
        first = next((each for each in exceptions if isinstance(each, KeyboardInterrupt | SystemExit)), None)
        others = [each for each in exceptions if each is not first]
        if first is None:
            raise _as_one(others)
        if others:
            raise first from _as_one(others)
        raise first

    @contextmanager
    def catching(self, call: int | None = None) -> Iterator[None]:
        """Goes around the body of every callback."""
        self.calls.append(call)
        try:
            yield
        except BaseException as exception:  # ctypes would print it and go on.
            self.exceptions.append(exception)
            if call:
                _c.runtime().spell_fail(call, repr(exception).encode(errors="replace"))
        finally:
            self.calls.pop()

    @staticmethod
    def _context(call: int) -> Call:
        return Call.from_c(_c.runtime().spell_call_context(call).contents)

    def _op(self, user: int | None, call: int, args: Any, count: int) -> None:
        with self.catching(call):
            op = self.ops[user or 0]
            arguments = {name: from_c(args[index]) for index, name in enumerate(op.parameters)}
            function = op.function or getattr(self.engine, op.name)
            result = call_interruptibly(function, self._context(call), **arguments)
            if op.returns == _c.HANDLE and not op.is_query:
                if result is False:
                    _c.runtime().spell_decline(call)
            elif op.returns != _c.NOTHING and result is not None:
                if _c.runtime().spell_return(call, ctypes.byref(to_c(result, op.returns))) != _c.OK:
                    raise ValueError(f"{op.name} cannot return {result!r}")

    def _release(self, user: None, call: int, pointer: Any) -> None:
        with self.catching(call):
            args = pointer.contents
            thing = Entity(args.entity) if args.entity else Handle(args.handle.id)
            self.engine.release(self._context(call), _c.text(args.op.text), thing, REASONS[args.reason])

    def _alive(self, user: None, call: int, entity: Any) -> bool:
        alive = False
        with self.catching(call):
            alive = bool(call_interruptibly(self.engine.alive, self._context(call), Entity(entity[0])))
        return alive

    def _notice(self, user: None, notice: Any) -> None:
        with self.catching():
            call_interruptibly(self.listener, Notice.from_c(notice.contents))


def _as_one(exceptions: list[BaseException]) -> BaseException:
    if len(exceptions) == 1:
        return exceptions[0]
    return BaseExceptionGroup("several callbacks raised exceptions", exceptions)
