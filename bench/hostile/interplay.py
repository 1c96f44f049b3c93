"""Hostile spells for the opcodes by which spells read, change and slow one another."""

from typing import Any

from .many_strands import LATER, among_casts, casting, event, in_crowd, many_cooldowns
from .one_strand import COUNT, TimeCase, attack
from .steps import FOREVER, Files, Step, assign, cast, let, names, new_entity, on, repeat, step, typed, when

HOLD = cast("other", named="held")


def with_a_cast(other: dict[str, Any], *body: Step) -> Files:
    """The variable `held` has a live cast of the other spell."""
    return attack(*body, set_up=[HOLD], others={"other": {"steps": [FOREVER], **other}})


def among_spells(size: int, *body: Step) -> Files:
    """The caster first gets a cast of each of so many spells."""
    spells = names("spell", size)
    return attack(*body, set_up=[cast(name) for name in spells], others=dict.fromkeys(spells, [FOREVER]))


def numbers(prefix: str, count: int) -> dict[str, int]:
    return dict.fromkeys(names(prefix, count), 0)


# ---- Reading casts. ----

CASES = [
    TimeCase("This ReadCast", "its own members", 1, lambda _size: attack(
        assign("out", "this.elapsed + this.rate + this.point.x"), assign("flag", "this.outcome == this.spell"))),
    TimeCase("ReadCast", "many tags", 400, lambda size: with_a_cast(
        {"tags": names("tag", size)}, assign("out", "len(held.tags)"))),
    TimeCase("Casts", "many casts", 100, lambda size: among_casts(size, assign("out", "len(casts(target))"))),
    TimeCase("Casts", "many spells", 100, lambda size: among_spells(size, assign("out", "len(casts(caster))"))),
    TimeCase("Casts", "many spells without the tag", 100, lambda size: among_spells(
        size, assign("out", "len(casts(caster, 'main'))"))),
    TimeCase("Peek", "the last of many vars", 400, lambda size: with_a_cast(
        {"vars": numbers("v", size)}, assign("out", f"peek(held, 'v{size - 1}', 0)"))),
    TimeCase("Peek", "the last of many values", 400, lambda size: with_a_cast(
        {"values": dict.fromkeys(names("v", size), "elapsed")}, assign("out", f"peek(held, 'v{size - 1}', 0)"))),
    TimeCase("Peek", "a long list", 5_000, lambda size: with_a_cast(
        {"vars": {"items": [0] * size}}, assign("out", "len(peek(held, 'items', [0]))"))),
]


# ---- Attempts. ----

def planning(*do: Step) -> Step:
    return on("cast_planned", *do, as_="e")


def many_planners(size: int) -> Files:
    return in_crowd(size, [planning(let("unused", "dt"))], cast("other"), others={"other": []})


def like_many_params(size: int) -> Files:
    model = {"params": numbers("p", size), "steps": [FOREVER]}
    return attack(cast("copy", like="held"), set_up=[HOLD], others={"other": model, "copy": {**model, "steps": []}})


def chain_of_ties(*last: Step) -> Files:
    """Each link is tied to the one before, and the last one runs the steps."""
    steps = [step("wait", frames=1),
             step("if", cond="left > 0", then=[cast("link", tied=True, with_={"left": "left - 1"})], else_=list(last)),
             FOREVER]
    return {"link": {"params": {"left": 0}, "steps": steps}}


CASES += [
    TimeCase("PeekAttempt", "the last of many params", 400, lambda size: casting(
        {"params": numbers("p", size)}, planning(repeat(1000, assign("e.refuse", f"peek(e, 'p{size - 1}', 0) > 0"))))),
    TimeCase("PeekAttempt", "a long default", 5_000, lambda size: casting(
        {"params": {"items": [0] * size}}, planning(repeat(20, assign("e.refuse", "len(peek(e, 'items', [0])) < 1"))))),
    TimeCase("SetParam", "many params", 400, lambda size: casting(
        {"params": numbers("p", size)},
        planning(*(step("set_param", name=name, value="dt") for name in names("p", size))))),
    TimeCase("SetParam", "a long list", 5_000, lambda size: casting(
        {"params": {"items": [0]}}, assign("xs", f"range({size})"),
        planning(repeat(20, step("set_param", name="items", value="xs"))))),
    TimeCase("Cast", "many handlers of its plan", 400, many_planners),
    TimeCase("Cast", "many tags, for the handlers of its start and end", 400, lambda size: casting(
        {"tags": names("tag", size)},
        *(on(name, COUNT) for name in ["cast_gained", "cast_started", "cast_lost", "cast_ended"]))),
    TimeCase("Cast", "a refresh of many params", 400, lambda size: casting(
        {"params": numbers("p", size), "recast": "refresh", "steps": [on("recast", step("log")), FOREVER]})),
    TimeCase("StartCast", "like a cast with many params", 400, like_many_params),
    TimeCase("StartCast", "many params for a computed spell", 400, lambda size: attack(
        step("cast", spell={"expr": "flag ? 'main' : 'other'"}, with_=dict.fromkeys(names("p", size), "x"), named="it"),
        others={"other": {"params": numbers("p", size), "steps": []}})),
    TimeCase("StartCast CancelCast", "tied, among many that are tied", 100, lambda size: attack(
        cast("other", tied=True, named="it"), step("cancel", cast="it"),
        set_up=[repeat(size, cast("other", tied=True))], others={"other": [FOREVER]})),
    TimeCase("Keep", "among many things", 400, lambda size: attack(
        step("spawn", kind="mark", at="point", as_="it"), step("keep", thing="it"),
        set_up=[repeat(size, step("spawn", kind="mark", at="point"))])),
    TimeCase("Ask", "many changeable fields", 400, lambda size: attack(
        step("emit", event="message", with_=dict.fromkeys(names("f", size), "x"), as_="answer"),
        assign("out", "answer.f0"), set_up=[on("message", assign("e.f0", "e.f0 + 1"), as_="e")],
        others=event([{**field, "changeable": True} for field in typed("f", size)]))),
]


# ---- Charges and time rates. ----

def for_a_moment(**fields: Any) -> Step:
    """Makes a time rate, and releases it."""
    return when("not flag", step("time_rate", rate=0.5, as_="slow", **fields), step("stop", thing="slow"))


def many_rates(size: int, *body: Step) -> Files:
    return attack(*body, set_up=[repeat(size, step("time_rate", rate=1.001, tag="any", on="target"))],
                  others={"other": {"owner": "target", "steps": [LATER]}})


def rate_after_many_ties(size: int) -> Files:
    """A rate spares the cast that made it, and all those above it by their ties."""
    busy = step("loop", do=[step("time_rate", rate=0.5, tag="any", as_="slow"), step("stop", thing="slow")])
    return {"main": [cast("link", tied=True, with_={"left": size}), FOREVER],
            **chain_of_ties(step("log", text="ready"), busy)}


CASES += [
    TimeCase("CooldownLeftOf ChargesSpent", "among many cooldowns", 200, lambda size: many_cooldowns(
        size, assign("out", "cooldown_left('spell0', caster) + cooldown_left('spell1', target)"),
        assign("x", f"charges_spent('spell{size - 1}')"))),
    TimeCase("Cooling", "many cooldowns", 200, lambda size: many_cooldowns(
        size, assign("out", "len(cooling(caster))"))),
    TimeCase("Cooling", "many cooldowns without the tag", 200, lambda size: many_cooldowns(
        size, assign("out", "len(cooling(caster, 'main'))"))),
    TimeCase("SetCooldownOf", "among many entities", 4_000, lambda size: attack(
        step("set_cooldown", seconds="random(1, 2000)", on="target"), step("set_cooldown", seconds=0, on="target"),
        set_up=[repeat(size, new_entity("someone"), step("set_cooldown", seconds="random(100, 200)", on="someone"))])),
    TimeCase("RateOnEntity", "many casts", 100, lambda size: among_casts(
        size, for_a_moment(tag="any", on="target"), steps=[LATER])),
    TimeCase("RateOnEntity", "many casts without the tag", 100, lambda size: among_casts(
        size, for_a_moment(tag="main", on="target"), steps=[LATER])),
    TimeCase("RateOnEntity", "many strands", 4_000, lambda size: in_crowd(size, [LATER], for_a_moment(tag="crowd"))),
    TimeCase("RateOnEntity", "beside many rates", 100, lambda size: many_rates(
        size, when("running(target, 'other') < 10", cast("other")), for_a_moment(tag="any", on="target"))),
    TimeCase("RateOnEntity", "at the end of a chain of ties", 100, rate_after_many_ties),
    TimeCase("Wait RateOnEntity", "tiny waits among many casts without the tag", 100, lambda size: among_casts(
        size, for_a_moment(tag="main", on="target"), step("wait", seconds=1e-8), steps=[LATER])),
    TimeCase("Wait RateOnEntity", "tiny waits among many casts that have rates", 25, lambda size: among_casts(
        size, for_a_moment(tag="main", on="target"), step("wait", seconds=1e-8),
        steps=[step("time_rate", rate=1, tag="bystander"), LATER])),
    TimeCase("Cast RateOnEntity", "under many rates", 100, lambda size: many_rates(
        size, cast("other"), step("cancel", tag="other", on="target"))),
    TimeCase("RateOnCast", "many strands", 400, lambda size: with_a_cast(
        {"steps": [repeat(size, step("fork", do=[LATER])), FOREVER]}, for_a_moment(cast="held"))),
    TimeCase("RateOnCast", "beside many rates", 100, lambda size: attack(
        for_a_moment(cast="this"), set_up=[repeat(size, step("time_rate", rate=1.001, cast="this"))])),
    TimeCase("Wait RateOnCast", "tiny waits of a slow cast with many strands", 400, lambda size: attack(
        step("wait", seconds=1e-8),
        set_up=[step("time_rate", rate=0.7, cast="this"), repeat(size, step("fork", do=[LATER]))])),
]
