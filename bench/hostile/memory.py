"""Spells that fill a world with whatever costs the most beside what the memory guard counts for it."""

from dataclasses import dataclass

from .steps import FOREVER, Files, Step, assign, cast, defer, fork, let, names, new_entity, on, repeat, step


@dataclass
class MemoryCase:
    """The game casts the spell anew in every tick, until the world refuses or 400 ticks have passed."""

    filling: str
    casts_per_tick: int  # For the default guard. A smaller guard gets fewer.
    files: Files


def holding(*steps: Step, host: Files | None = None, **keys: object) -> Files:
    return {"main": {"steps": [*steps, FOREVER], **keys}, "game.host": host or {}}


def keeping(name: str) -> Step:
    """Reads the variable at the end, so that it lives until then."""
    return defer(step("log", value=f"len({name})"))


def pushed(count: int, item: str) -> list[Step]:
    return [let("items", f"[{item}]"), repeat(count - 1, step("push", list="items", value=item)), keeping("items")]


BEAM = {"ops": {"beam": {"params": [{"name": "points", "type": "list<vec3>"}], "returns": "handle", "owned": True,
                         "cosmetic": True}}}
NAMER = {"queries": {"new_name": {"returns": "string"}}}
DOWN = step("call", function="down", with_={"depth": "depth - 1"})
RECURSION = {"down": {"params": [{"name": "depth", "type": "number", "default": 190}],
                      "steps": [step("if", cond="depth > 0", then=[DOWN]), FOREVER]}}

# Lists fill most of the world, and each lasts for 40 ticks. Every 50 ticks, new ones become half as long, so memory
# that serves blocks of one size only is left behind. A cooldown of the caster `none` is the casts' common clock.
EVER_SHORTER = {
    "main": [cast("clock", caster=None), cast("lists", caster=None)],
    "clock": {"owner": "none", "cooldown": 1000, "steps": []},
    "lists": {"owner": "none", "steps": [
        let("length", "32768 / 2 ^ floor((1000 - cooldown_left('clock')) * 60 / 50)"),
        repeat("32768 / length", fork(let("items", "range(length)"), keeping("items"), step("wait", frames=40)))]},
}

CASES = [
    MemoryCase("casts that only wait", 20_000, holding()),
    MemoryCase("casts with a timer and a cooldown", 20_000, holding(
        step("wait", seconds="random(100, 200)"), cooldown=1000)),
    MemoryCase("strands", 10, holding(repeat(4000, fork(step("wait", seconds="random(100, 200)"))))),
    MemoryCase("frames", 500, holding(step("call", function="down"), functions=RECURSION)),
    MemoryCase("handlers of many subjects", 10, holding(repeat(2000, new_entity("subject"), fork(
        *[on(name, step("finish"), from_="subject") for name in ("died", "hit", "damaged")], FOREVER)))),
    MemoryCase("defers", 200, holding(*[defer(step("log"))] * 1000)),
    MemoryCase("things", 10, holding(repeat(4000, step("spawn", kind="mark", at="point")))),
    MemoryCase("kept handles", 10, holding(repeat(4000, step("modify_stat", stat="speed", keep=True, as_="boost"),
                                                  step("stop", thing="boost")))),
    MemoryCase("sounds", 10, holding(repeat(4000, step("loop_sfx", path="hum")))),
    MemoryCase("effects with long lists", 10, holding(
        let("points", "[point for n in range(256)]"), repeat(300, step("beam", points="points")), host=BEAM)),
    MemoryCase("lists of one bool", 200, holding(*(assign(name, "[dt > 0]") for name in names("list", 1000)),
                                                 vars=dict.fromkeys(names("list", 1000), {"type": "list<bool>"}))),
    MemoryCase("lists that have just grown", 100, holding(*pushed(4097, "dt"))),
    MemoryCase("lists that have shrunk", 20, holding(
        let("items", "range(20000)"), repeat(19999, step("remove", list="items", index="len(items) - 1")),
        keeping("items"))),
    MemoryCase("lists that get ever shorter", 20, EVER_SHORTER),
    MemoryCase("cooldowns", 10, {"main": [repeat(2000, new_entity("someone"), cast("rest", caster="someone"))],
                                 "rest": {"cooldown": 1e6, "steps": []}}),
    MemoryCase("time rates on many entities", 10, holding(repeat(2000, new_entity("someone"), step(
        "time_rate", rate=0.5, tag="any", on="someone")))),
    MemoryCase("tied casts with clocks of their own", 20, {
        "main": [repeat(500, cast("slow", tied=True)), FOREVER],
        "slow": [step("time_rate", rate=0.5, cast="this"), step("wait", seconds="random(100, 200)")]}),
    MemoryCase("strings from the game", 10, holding(repeat(4000, step("log", value="new_name() == ''")), host=NAMER)),
]
