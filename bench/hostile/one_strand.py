"""Hostile spells for the opcodes that work inside one strand."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from .steps import FRAME, READY, Files, Step, assign, defer, fork, let, loop, names, repeat, step, typed, when


@dataclass
class TimeCase:
    opcodes: str  # Those that it is aimed at. The compiled spells must have each.
    attack: str
    usual_size: int  # Of whatever the opcode's work might depend on.
    files: Callable[[int], Files]


VARS = {"x": 1.5, "y": 0.75, "out": 0, "flag": False, "u": {"type": "vec3"}, "v": {"type": "vec3"},
        "w": {"type": "vec3"}, "xs": {"type": "list<number>"}, "ys": {"type": "list<number>"},
        "us": {"type": "list<vec3>"}, "vs": {"type": "list<vec3>"}}
COUNT = assign("out", "out + 1")


def attack(*body: Step, set_up: Sequence[Step] = (), others: Files | None = None, **keys: Any) -> Files:
    """After the set-up, the body is repeated for as long as the budget lasts."""
    main = {"vars": VARS, "steps": [*set_up, FRAME, READY, loop(*body)], **keys}
    return {"main": main, **(others or {})}


# ---- Numbers and vectors. Ordinary, huge and subnormal operands each get a tick. The size is that of the code. ----

def computing(*body: Step, values: Sequence[float] = (1.5, 1e300, 1e-310)) -> Callable[[int], Files]:
    def files(size: int) -> Files:
        steps = [each for value in values
                 for each in [assign("x", value), assign("u", "vec3(x, y, x)"), assign("v", "vec3(y, x, y)"),
                              repeat(100_000 // size, *body * size), FRAME]]
        return {"main": {"vars": VARS, "steps": [*steps, READY]}}
    return files


# What a counted instruction costs in a spell that means no harm.
PLAIN_ARITHMETIC = TimeCase("Add Multiply", "plain arithmetic", 1,
                            lambda _size: attack(*[assign("x", "x * y + y"), assign("out", "out + x")] * 4))

NUMBERS = {
    "Add": "x + y", "Subtract": "x - y", "Multiply": "x * y", "Divide": "x / y", "Modulo": "x % y", "Power": "x ^ y",
    "Min": "min(x, y)", "Max": "max(x, y)", "Atan2": "atan2(x, y)", "Negate": "-x", "Abs": "abs(x)", "Sign": "sign(x)",
    "Floor": "floor(x)", "Ceil": "ceil(x)", "Round": "round(x)", "Sqrt": "sqrt(x)", "Exp": "exp(x)",
    "Logarithm": "log(x)", "Sin": "sin(x)", "Cos": "cos(x)", "Tan": "tan(x)", "Dot": "dot(u, v)", "Length": "length(u)",
    "Distance": "distance(u, v)", "Random": "random()", "RandomInt": "random_int(y, x)", "Elapsed": "elapsed",
    "TickLength": "dt",
}
VECTORS = {"MakeVec3": "vec3(x, y, x)", "AddVec3": "u + v", "SubtractVec3": "u - v", "MultiplyVec3": "u * y",
           "DivideVec3": "u / y", "Cross": "cross(u, v)", "Normalize": "normalize(u)", "Rotate": "rotate(u, x, v)"}
CONDITIONS = {"JumpIf": "not flag", "JumpIfNot": "flag", "JumpIfLess": "not (x < y)", "JumpIfNotLess": "x < y",
              "JumpIfAtMost": "not (x <= y)", "JumpIfNotAtMost": "x <= y"}
EXTREMES = "extreme operands"

CASES = [
    *(TimeCase(name, EXTREMES, 20, computing(assign("out", formula))) for name, formula in NUMBERS.items()),
    *(TimeCase(name, EXTREMES, 20, computing(assign("w", formula))) for name, formula in VECTORS.items()),
    *(TimeCase(name, EXTREMES, 20, computing(when(cond, COUNT))) for name, cond in CONDITIONS.items()),
    TimeCase("Asin", EXTREMES, 20, computing(assign("out", "asin(x)"), values=(0.3, 0.99, 1e-310))),
    TimeCase("Acos", EXTREMES, 20, computing(assign("out", "acos(x)"), values=(0.3, -0.99, 1e-310))),
    TimeCase("Jump", "branches at random", 20, computing(assign("out", "chance(0.5) ? x : y"))),
    TimeCase("Count LoopCount Loop", "empty loops", 20, lambda size: attack(*[repeat("x", COUNT)] * size)),
    TimeCase("Roll", "many dice", 5_000, lambda size: attack(assign("out", f"roll({size}, 6)"))),
]


# ---- Lists. The size is their length. ----

def on_lists(opcodes: str, title: str, *body: Step) -> TimeCase:
    def files(size: int) -> Files:
        set_up = [assign("xs", f"shuffle(range({size}))"), FRAME, assign("us", "[vec3(0, 0, n) for n in xs]"), FRAME,
                  assign("ys", "[1e-310 for n in xs]"), FRAME, assign("vs", "us + []"), assign("x", size)]
        return attack(*body, set_up=set_up)
    return TimeCase(opcodes, title, 5_000, files)


SHARE = assign("vs", "us")
CASES += [
    on_lists("Move", "sharing a long list", SHARE, assign("ys", "xs")),
    on_lists("MoveList Drop Reserve", "long temporaries", assign("vs", "[each for each in us + us if flag]")),
    on_lists("Size GetItem", "scattered reads", assign("out", "xs[xs[(out + 1) % len(xs)]]")),
    on_lists("SetItem", "changing a shared list", SHARE, assign("vs", "u", index=0)),
    on_lists("Push", "adding to a shared list", SHARE, step("push", list="vs", value="u")),
    on_lists("Remove", "taking the first item", step("remove", list="vs", index=0), step("push", list="vs", value="u")),
    on_lists("Remove", "taking from a shared list", SHARE, step("remove", list="vs", index="x - 1")),
    on_lists("Contains", "a miss", assign("flag", "vec3(0, 0, -x) in us")),
    on_lists("JumpIfNotEqual", "comparing long lists", when("us == vs", COUNT)),
    on_lists("JumpIfEqual", "comparing long lists", when("us != vs", COUNT)),
    on_lists("LoopEach", "leaving a long list early", step("for_each", in_="us", as_="each", do=[
        assign("us", "each", index=0), step("break")])),
    on_lists("Join", "long lists", assign("vs", "us + us")),
    on_lists("Take", "a long list", assign("vs", "take(us, x - 1)")),
    on_lists("SortBy", "shuffled keys", assign("vs", "sort_by(us, xs)")),
    on_lists("Shuffle", "a long list", assign("vs", "shuffle(us)")),
    on_lists("Range", "a long list", assign("ys", "range(x)")),
    on_lists("Sum", "subnormal items", assign("out", "sum(ys)")),
    on_lists("Smallest Largest", "a long list", assign("out", "min(xs) + max(xs)")),
    TimeCase("MakeList", "many items", 3, lambda size: attack(assign("us", f"[{', '.join(['u'] * size)}]"))),
]


# ---- Functions and blocks. ----

def big_frame(size: int, value: str) -> list[Step]:
    """Steps that are skipped, but give their function many variables."""
    lets = [let(name, value) for name in names("local", size)]
    return [when("flag", *lets, *(step("log", value=name) for name in names("local", size)))]


def calling(call: Step, steps: list[Step], params: int = 0) -> Files:
    function = {"params": typed("p", params, "vec3"), "returns": "number", "steps": [*steps, step("return", value="x")]}
    return attack(call, functions={"work": function})


def nested(depth: int, *innermost: Step) -> list[Step]:
    steps = list(innermost)
    for _ in range(depth):
        steps = [step("parallel", branches=[steps])]
    return steps


def far_variable(depth: int) -> Files:
    return {"main": [fork(let("far", "dt"), *nested(depth, READY, loop(*[assign("far", "far + far")] * 8)))]}


def many_arguments(size: int) -> Files:
    return calling(assign("out", f"work({', '.join(['u'] * size)})"),
                   [when("flag", step("return", value=f"work({', '.join(names('p', size))})"))], size)


CALL = step("call", function="work")
CASES += [
    TimeCase("Call", "a frame of many vectors", 400, lambda size: calling(CALL, big_frame(size, "u * x"))),
    TimeCase("Return", "a frame of many lists", 400, lambda size: calling(CALL, big_frame(size, "xs + ys"))),
    TimeCase("Evaluate", "many arguments", 400, many_arguments),
    TimeCase("InlinedCall", "many small calls", 20, lambda size: attack(
        *[CALL] * size, functions={"work": {"steps": [COUNT]}})),
    TimeCase("Parallel", "a variable many branches out", 3, far_variable),
    TimeCase("Defer Leave", "many in one list", 400, lambda size: attack(when("not flag", *[defer(COUNT)] * size))),
    TimeCase("Defer", "a frame of many vectors", 400, lambda size: attack(
        when("not flag", defer(*big_frame(size, "u * x"))))),
]


# ---- The game's ops. ----

def own_op(params: list[dict[str, str]], **keys: Any) -> Files:
    return {"game.host": {"ops": {"own": {"params": params, **keys}}}}


OWNED = {"returns": "handle", "owned": True}
MODIFIER = step("modify_stat", stat="speed", as_="made")


def long_list_argument(size: int, *after: Step, **keys: Any) -> Files:
    return attack(step("own", p0="us", **({"as": "made"} if after else {})), *after,
                  set_up=[assign("us", f"[u for n in range({size})]")],
                  others=own_op(typed("p", 1, "list<vec3>"), **keys))


def many_things(size: int) -> list[Step]:
    return [step("let", name="all", type="list<handle>", value=[]),
            repeat(size, MODIFIER, step("push", list="all", value="made"))]


def handles_as_argument(size: int) -> Files:
    return attack(step("own", p0="all"), set_up=many_things(size), others=own_op(typed("p", 1, "list<handle>")))


def stopping_the_oldest(size: int) -> Files:
    turn = [assign("out", f"(out + 1) % {size}"), step("stop", thing="all[out]"), step("stop", thing="caster"),
            MODIFIER, assign("all", "made", index="out")]
    return attack(*turn, set_up=many_things(size))


def deep_log(depth: int) -> Files:
    down = step("call", function="down", with_={"p0": "p0 - 1"})
    function = {"params": typed("p", 1), "steps": [when("p0 > 0", down), READY, loop(*[step("log")] * 8)]}
    return {"main": {"functions": {"down": function}, "steps": [step("call", function="down", with_={"p0": depth})]}}


STOP = step("stop", thing="made")
CASES += [
    TimeCase("Host", "many parameters", 400, lambda size: attack(
        step("own", **dict.fromkeys(names("p", size), "u")), others=own_op(typed("p", size, "vec3")))),
    TimeCase("Host", "many parameters of a thing", 400, lambda size: attack(
        step("own", as_="made", **dict.fromkeys(names("p", size), "u")), STOP,
        others=own_op(typed("p", size, "vec3"), **OWNED))),
    TimeCase("Host", "a long list as an argument", 5_000, long_list_argument),
    TimeCase("Host", "a long list kept with a thing", 25, lambda size: long_list_argument(size, STOP, **OWNED)),
    TimeCase("Host", "a list of handles as an argument", 400, handles_as_argument),
    TimeCase("Host", "a long list as the result", 5_000, lambda size: attack(
        assign("out", f"len(enemies_near(u, {size}))"))),
    TimeCase("Host", "a sound past the cosmetic limit", 400, lambda size: attack(
        step("play_sfx", path="new"), set_up=[repeat(size, step("loop_sfx", path="old"))])),
    TimeCase("Host", "kept handles", 400, lambda size: attack(
        step("modify_stat", stat="speed", keep=True, as_="kept"), step("log", value="kept"),
        set_up=[repeat(size, MODIFIER)])),
    TimeCase("Stop", "the oldest of many things", 400, stopping_the_oldest),
    TimeCase("Log", "a long list", 5_000, lambda size: attack(
        step("log", value="us"), set_up=[assign("us", f"[u for n in range({size})]")])),
    TimeCase("Log", "a deep stack", 19, deep_log),
]
