"""Hostile spells for the opcodes that deal with time, events and other casts, each in a world that it has filled."""

from typing import Any

from .one_strand import COUNT, VARS, TimeCase, attack, big_frame
from .steps import (FINISH, FOREVER, FRAME, READY, Files, Step, assign, cast, defer, fork, let, loop, names,
                    new_entity, on, repeat, step, typed, when)

STRANDS_IN_A_CAST = 400


def in_crowd(size: int, member: list[Step], *body: Step, others: Files | None = None) -> Files:
    """The attack begins once `size` strands have started on the member's steps. They are in casts tagged "crowd"."""
    crowd = {"vars": VARS, "steps": [repeat(STRANDS_IN_A_CAST, fork(*member, FOREVER)), FOREVER]}
    set_up = [repeat(size // STRANDS_IN_A_CAST, cast("crowd"), FRAME)]
    return attack(*body, set_up=set_up, others={"crowd": crowd, **(others or {})})


def among_casts(size: int, *body: Step, tags: int = 20, others: Files | None = None, **keys: Any) -> Files:
    """The caster's target first gets `size` casts of "bystander", each from a caster of its own."""
    bystander = {"owner": "target", "tags": names("tag", tags), "steps": [FOREVER], **keys}
    set_up = [repeat(size, new_entity("someone"), cast("bystander", caster="someone"))]
    return attack(*body, set_up=set_up, others={"bystander": bystander, **(others or {})})


def event(fields: list[dict[str, Any]]) -> Files:
    return {"game.host": {"events": {"message": {"fields": fields}}}}


# ---- Time and strands. ----

def passing_through(*wait: Step) -> Step:
    """Starts a strand that waits, and cancels it."""
    return step("race", branches=[wait, [COUNT]])


LATER = step("wait", seconds="random(100, 200)")
MANY_FRAMES = step("wait", frames="random(1000, 100000)")


def all_due_together(size: int) -> Files:
    """They start to wait in a random order, so the scheduler must sort them by age."""
    member = [step("wait", seconds="random(0, 0.1)"), step("wait", seconds="3 - born - elapsed")]
    crowd = {"params": {"born": 0}, "steps": [repeat(STRANDS_IN_A_CAST, fork(*member)), FOREVER]}
    main = [repeat(size // STRANDS_IN_A_CAST, cast("crowd", with_={"born": "elapsed"}), FRAME),
            step("wait", seconds="2.99 - elapsed"), READY, FOREVER]
    return {"main": main, "crowd": crowd}


def copying_fork(size: int) -> Files:
    copies = names("copy", size)
    body = fork(when("flag", *(step("log", value=name) for name in copies)))
    return attack(body, set_up=[let(name, "u * x") for name in copies])


def ending_a_crowd(size: int, member: list[Step]) -> Files:
    return in_crowd(size, member, step("cancel", tag="crowd"), FRAME)


CASES = [
    TimeCase("Wait", "among many timers", 4_000, lambda size: in_crowd(size, [LATER], passing_through(LATER))),
    TimeCase("Wait", "many that are due together", 4_000, all_due_together),
    TimeCase("Wait", "tiny waits", 4_000, lambda size: in_crowd(size, [LATER], step("wait", seconds=1e-8))),
    TimeCase("WaitFrames", "among many counts of frames", 4_000, lambda size: in_crowd(
        size, [MANY_FRAMES], passing_through(MANY_FRAMES))),
    TimeCase("WaitFrames", "many in every frame", 4_000, lambda size: in_crowd(size, [loop(FRAME)], FRAME)),
    TimeCase("WaitForever", "among many strands", 400, lambda size: attack(
        passing_through(FOREVER), set_up=[repeat(size, fork(FOREVER))])),
    TimeCase("Schedule WaitScheduled", "among many timers", 4_000, lambda size: in_crowd(
        size, [LATER], passing_through(step("every", seconds="random(100, 200)", do=[COUNT])))),
    TimeCase("Fork", "many variables to copy", 400, copying_fork),
    TimeCase("Fork", "a frame of many vectors", 400, lambda size: attack(fork(*big_frame(size, "u * x")))),
    TimeCase("Fork", "among many strands", 400, lambda size: attack(
        fork(COUNT), set_up=[repeat(size, fork(FOREVER))])),
    TimeCase("Parallel", "many branches", 400, lambda size: attack(step("parallel", branches=[[COUNT]] * size))),
    TimeCase("Race", "many losers", 400, lambda size: attack(step("race", branches=[[FOREVER]] * size + [[COUNT]]))),
    TimeCase("Race", "many that never start", 400, lambda size: attack(step("race", branches=[[COUNT]] * size))),
    TimeCase("Finish", "many strands", 400, lambda size: attack(
        cast("short"), others={"short": [repeat(size, fork(FOREVER)), FINISH]})),
]


# ---- Events. ----

HANDLER = on("interrupted", COUNT)
EMIT = step("emit", event="interrupted")
WAITER = step("wait_for", event="interrupted")


def many_priorities(size: int) -> Files:
    handlers = [on("interrupted", COUNT, priority=priority) for priority in reversed(range(size))]
    return attack(when("not flag", on("interrupted", COUNT, priority=size / 2 + 0.5)),
                  when("not flag", on("interrupted", COUNT, priority=-1)), set_up=handlers)


def many_fields(size: int) -> Files:
    fields = names("f", size)
    handler = on("message", when("flag", *(step("log", value=f"e.{name}") for name in reversed(fields))), as_="e")
    return attack(step("emit", event="message", with_=dict.fromkeys(fields, "x")), set_up=[handler] * 4,
                  others=event(typed("f", size)))


def list_to_many(size: int, member: Step, **field: Any) -> Files:
    """A list of 50,000 items goes to every listener: as the sender gave it, or else as the field's default."""
    given = {} if field else {"f0": "xs"}
    emit = [when("len(xs) == 0", assign("xs", "range(50000)")), step("emit", event="message", with_=given)]
    return in_crowd(size, [member], *emit, others=event([{"name": "f0", "type": "list<number>", **field}]))


def handlers_that_have_ended(size: int) -> Files:
    """The newest strand is cleaned up first, while the handlers of the others are still in their lists."""
    steps = [repeat(size, fork(HANDLER, FOREVER)), fork(defer(repeat(5000, EMIT)), FOREVER), FINISH]
    return attack(cast("ended"), others={"ended": {"vars": VARS, "steps": steps}})


READS_LIST = on("message", assign("out", "len(e.f0)"), as_="e")
AWAITS_LIST = loop(step("wait_for", event="message", as_="e", where="len(e.f0) == 0"))
CASES += [
    TimeCase("On", "ahead of many handlers", 4_000, lambda size: in_crowd(
        size, [HANDLER], when("not flag", on("interrupted", COUNT, priority=1)))),
    TimeCase("On", "behind many handlers", 4_000, lambda size: in_crowd(
        size, [HANDLER], when("not flag", on("interrupted", COUNT, priority=-1)))),
    TimeCase("On", "among many priorities", 400, many_priorities),
    TimeCase("On", "among many subjects", 4_000, lambda size: in_crowd(
        size, [new_entity("subject"), on("interrupted", COUNT, from_="subject")], when("not flag", HANDLER))),
    TimeCase("On", "among many events of one subject", 400, lambda size: attack(
        when("not flag", HANDLER), EMIT, set_up=[on(name, COUNT) for name in names("event", size)],
        others={"game.host": {"events": dict.fromkeys(names("event", size), {"fields": []})}})),
    TimeCase("WaitFor", "among many waiters", 4_000, lambda size: in_crowd(
        size, [WAITER], passing_through({**WAITER, "timeout": "random(100, 200)"}))),
    TimeCase("Emit", "many handlers", 4_000, lambda size: in_crowd(size, [HANDLER], EMIT)),
    TimeCase("Emit", "many handlers of another subject", 4_000, lambda size: in_crowd(
        size, [{**HANDLER, "from": "target"}], EMIT)),
    TimeCase("Emit", "many waiters that wait again", 4_000, lambda size: in_crowd(size, [loop(WAITER)], EMIT, FRAME)),
    TimeCase("Emit", "many waiters that say no", 4_000, lambda size: in_crowd(
        size, [{**WAITER, "where": "flag"}], EMIT)),
    TimeCase("Emit", "many handlers of a cast that has ended", 400, handlers_that_have_ended),
    TimeCase("Emit", "many fields", 400, many_fields),
    TimeCase("Emit", "a long list to many handlers", 400, lambda size: list_to_many(size, READS_LIST)),
    TimeCase("Emit", "a long list to many waiters", 400, lambda size: list_to_many(size, AWAITS_LIST)),
    TimeCase("Emit", "a long default to many handlers", 400, lambda size: list_to_many(
        size, READS_LIST, default=[0] * 50_000)),
]


# ---- Other casts. ----

def casting(other: Files, *set_up: Step, **fields: Any) -> Files:
    return attack(cast("other", **fields), set_up=set_up, others={"other": {"steps": [], **other}})


def many_cooldowns(size: int, *body: Step) -> Files:
    spells = names("spell", size)
    return attack(*body, set_up=[step("set_cooldown", spell=name, seconds=1000) for name in spells],
                  others=dict.fromkeys(spells, [FRAME]))


def endless_clean_ups(size: int) -> Files:
    return among_casts(size, step("cancel", tag="bystander", on="target"), FRAME, vars=VARS,
                       steps=[defer(loop(assign("xs", "sort_by(range(2000), shuffle(range(2000)))"))), FOREVER])


CASES += [
    TimeCase("Cast", "an empty spell", 1, lambda _size: casting({})),
    TimeCase("Cast", "many params given", 400, lambda size: casting(
        {"params": dict.fromkeys(names("p", size), 0)}, with_=dict.fromkeys(names("p", size), "x"))),
    TimeCase("Cast", "many vars", 400, lambda size: casting({"vars": dict.fromkeys(names("v", size), 1)})),
    TimeCase("Cast", "many lists among its vars", 400, lambda size: casting(
        {"vars": dict.fromkeys(names("v", size), [1])})),
    TimeCase("Cast", "a long default", 5_000, lambda size: casting({"params": {"xs": [0] * size}})),
    TimeCase("Cast", "a long list given", 5_000, lambda size: casting(
        {"params": {"xs": [0]}}, assign("xs", f"range({size})"), with_={"xs": "xs"})),
    TimeCase("Cast", "a long default, to be refused", 5_000, lambda size: casting(
        {"params": {"xs": [0] * size}, "requires": "len(xs) == 0"})),
    TimeCase("Cast", "a long default, as a signal", 5_000, lambda size: casting(
        {"params": {"xs": [0] * size}, "recast": "signal", "steps": [FOREVER]})),
    TimeCase("Cast", "many params, as a signal", 400, lambda size: casting(
        {"params": dict.fromkeys(names("p", size), 0), "recast": "signal", "steps": [
            on("recast", when("e.p0 > 0", *(step("log", value=f"e.{name}") for name in names("p", size))), as_="e"),
            FOREVER]})),
    TimeCase("Cast", "many tags", 400, lambda size: casting({"tags": names("tag", size), "recast": "restart",
                                                             "steps": [FOREVER]})),
    TimeCase("Cast", "many tags, for a handler", 400, lambda size: casting(
        {"tags": names("tag", size)}, on("casting", assign("out", "len(e.tags)"), as_="e"))),
    TimeCase("Cast", "a restart among other spells", 100, lambda size: among_casts(
        size, cast("other"), others={"other": {"owner": "target", "recast": "restart", "steps": [FOREVER]}})),
    TimeCase("Cast", "a restart among other casters", 100, lambda size: among_casts(
        size, cast("bystander"), recast="restart", per_caster=True)),
    TimeCase("Running", "among many casts", 100, lambda size: among_casts(
        size, assign("out", "running(target, 'tag19')"))),
    TimeCase("Running", "among many tags", 400, lambda size: among_casts(
        100, assign("out", "running(target, 'main')"), tags=size)),
    TimeCase("Cancel", "among many casts", 100, lambda size: among_casts(
        size, step("cancel", tag="main", on="target"))),
    TimeCase("Cancel", "among many tags", 400, lambda size: among_casts(
        100, step("cancel", tag="main", on="target"), tags=size)),
    TimeCase("Cancel", "casts with many strands", 30_000, lambda size: ending_a_crowd(size, [])),
    TimeCase("Cancel", "casts with many things", 4_000, lambda size: ending_a_crowd(
        size, [step("loop_sfx", path="hum")] * 10)),
    TimeCase("Cancel", "many endless clean-ups", 100, endless_clean_ups),
    TimeCase("CooldownLeft", "among many cooldowns", 200, lambda size: many_cooldowns(
        size, assign("out", f"cooldown_left('spell0') + cooldown_left('spell{size - 1}') + cooldown_left('main')"))),
    TimeCase("SetCooldown", "among many cooldowns", 200, lambda size: many_cooldowns(
        size, step("set_cooldown", seconds="random(1, 2000)"), step("set_cooldown", seconds=0))),
]
