"""Short ways to write steps."""

from typing import Any

Step = dict[str, Any]

# The files of one case, by name. The game casts "main", and "game.host" is a host file.
Files = dict[str, Any]

FRAME: Step = {"op": "wait", "frames": 1}
FOREVER: Step = {"op": "wait", "forever": True}
FINISH: Step = {"op": "finish"}
READY: Step = {"op": "log", "text": "ready"}


def step(op: str, **fields: Any) -> Step:
    """A field whose name is a word of Python takes an underscore at its end."""
    return {"op": op, **{name.rstrip("_"): value for name, value in fields.items()}}


def let(name: str, value: Any) -> Step:
    return step("let", name=name, value=value)


def assign(name: str, value: Any, **fields: Any) -> Step:
    return step("set", name=name, value=value, **fields)


def when(cond: str, *then: Step) -> Step:
    return step("if", cond=cond, then=then)


def repeat(times: Any, *do: Step, **fields: Any) -> Step:
    return step("repeat", times=times, do=do, **fields)


def loop(*do: Step) -> Step:
    return step("loop", do=do)


def fork(*do: Step) -> Step:
    return step("fork", do=do)


def defer(*do: Step) -> Step:
    return step("defer", do=do)


def cast(spell: str, **fields: Any) -> Step:
    return step("cast", spell=spell, **fields)


def on(event: str, *do: Step, **fields: Any) -> Step:
    return step("on", event=event, do=do, **fields)


def new_entity(name: str) -> Step:
    return step("spawn", kind="mark", at="point", keep=True, as_=name)


def names(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{index}" for index in range(count)]


def typed(prefix: str, count: int, kind: str = "number") -> list[dict[str, str]]:
    """Parameters of a function or an op, or fields of an event."""
    return [{"name": name, "type": kind} for name in names(prefix, count)]
