"""Turns measurements into Markdown tables. A row appears only if its workloads were run."""

import re
from dataclasses import dataclass
from statistics import geometric_mean
from typing import Optional

from measure import Results, Series

OURS = "spellvm"
JIT = "luajit-jit"

# The title of each peer's column.
PEERS = {"lua5.4": "Lua 5.4", "luajit": "LuaJIT `-joff`", JIT: "LuaJIT, JIT on"}

# The workloads that the peers run too, by table. Each has the item that its time is for.
COMPARED = {
    "basics": {
        "fireball": "a whole cast, with two things",
        "buff": "a whole cast: a modifier, a sound, three pulses",
        "swarm": "a wake-up in every frame, among 100,000",
        "pulses": "a pass of `every`, among 100,000",
        "shield": "an event whose handler changes a field",
        "own_ops": "an op or query that is bound by name",
    },
    "spells": {
        "strike": "params, `requires` and a cooldown",
        "bolt": "`spawn` and `wait_for`",
        "drain": "`race` and `fork`",
        "passives": "two events, and four handlers that call ops",
        "ignite": "`emit`, and a `cast` that restarts",
        "stance": "`defer`, and a cancel by tag",
        "nova": "a query that gives 24 units",
        "familiar": "own ops with strings, vectors and owned results",
    },
    "churn": {"scattered": "a wake-up of `swarm`, after many casts have come and gone"},
    "small programs": {
        "arith_loop": "a turn", "mandelbrot": "an iteration", "fib": "a call", "sieve": "an element",
        "homing": "a step", "native_call": "a standard op",
    },
    "larger programs": {
        "targeting": "a volley", "damage_formula": "a blow", "flock": "a missile's move", "overheat": "a pulse",
        "boss_ai": "a decision", "grid_search": "a search", "poison_stacks": "a turn", "cone_sweep": "a sweep",
    },
}

HEADLINES = {"basics": "Starting and ending casts, events and ops", "spells": "Whole spells like the library's",
             "small programs": "Small computing loops", "larger programs": "Larger programs, such as a boss's AI"}

# Caches would blur the times of these, so their machine instructions are counted instead.
COUNTED = {"event": "an event", "cancel_by_tag": "a cancel by tag", "removal": "a removal",
           "visit_owned": "a visit of an entity's casts", "dispel": "a spell that reads and cancels them"}

Row = list[str]


def table(header: Row, rows: list[Row]) -> str:
    if not rows:
        return ""
    lines = [header, ["---"] * len(header), *rows]
    return "".join("| " + " | ".join(line) + " |\n" for line in lines)


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.5 else f"{value:#.3g}"


def times(ratio: float) -> str:
    return f"{ratio:.2f}x"


def with_ratio(label: str, first: float, second: float) -> Row:
    return [label, figure(first), figure(second), times(second / first)]


@dataclass
class Tables:
    results: Results
    instructions: dict[str, float]
    peers: list[str]

    def by_name(self) -> dict[str, str]:
        return {**{name: self.comparison(items) for name, items in COMPARED.items()},
                "memory": self.memory(), "growth": self.growth(), "counts": self.counts(), "threads": self.threads(),
                "long game": self.long_game(), "state": self.state(), "battle": self.battle(),
                "compiler": self.compiling(), "peer wins": self.peer_wins(), "headline": self.headline()}

    def ours(self, workload: str) -> Optional[Series]:
        return self.results.get(workload, {}).get(OURS)

    def speed_ups(self, workload: str) -> list[float]:
        """Against the fastest interpreter, and then against the JIT if it was measured."""
        seconds = {name: series.seconds() for name, series in self.results[workload].items()}
        rivals = [min(seconds[peer] for peer in self.peers if peer != JIT)]
        if JIT in self.peers:
            rivals.append(seconds[JIT])
        return [rival / seconds[OURS] for rival in rivals]

    def comparison(self, items: dict[str, str]) -> str:
        names = [name for name in items if name in self.results]
        rows = []
        for name in names:
            nanoseconds = [figure(self.results[name][program].seconds() * 1e9) for program in [*self.peers, OURS]]
            rows.append([f"`{name}`: {items[name]}", *nanoseconds, *map(times, self.speed_ups(name))])
        if len(names) == len(items) > 1:
            rows.append(["geometric mean", *[""] * (len(self.peers) + 1), *self.means(names)])
        return table(["ns for", *(PEERS[peer] for peer in self.peers), OURS, *self.rivals()], rows)

    def rivals(self) -> Row:
        return ["against the interpreters"] + ["against the JIT"] * (JIT in self.peers)

    def means(self, workloads: list[str]) -> Row:
        return [times(geometric_mean(column)) for column in zip(*map(self.speed_ups, workloads))]

    def headline(self) -> str:
        rows = [[label, *self.means(list(COMPARED[name]))] for name, label in HEADLINES.items()
                if all(workload in self.results for workload in COMPARED[name])]
        return table(["work", *self.rivals()], rows)

    def peer_wins(self) -> str:
        rows = []
        for peer in self.peers:
            wins = [f"`{name}`" for items in COMPARED.values() for name in items
                    if (series := self.results.get(name)) and series[peer].seconds() < series[OURS].seconds()]
            if wins:
                rows.append([PEERS[peer], ", ".join(wins)])
        return table(["peer", "is faster at"], rows)

    def memory(self) -> str:
        interpreters = [peer for peer in self.peers if peer != JIT]
        rows = []
        for workload, label in [("bytes/swarm", "a cast of `swarm`, each with a caster of its own"),
                                ("bytes/fireball", "a waiting `fireball`, with 1,024 casters")]:
            if by_program := self.results.get(workload):
                rows.append([label, *(figure(by_program[name].latest("bytes")) for name in [*interpreters, OURS])])
        return table(["bytes for", *(PEERS[peer] for peer in interpreters), OURS], rows)

    def growth(self) -> str:
        cases = [("a tick, with no cast and with 100,000 that are not due", "idle_tick/0", "idle_tick/100000"),
                 ("a tick with 5,000 spells, before and after `spell_load`", "idle_tick/5000_spells",
                  "idle_tick/5000_spells_after_load"),
                 ("compiling a step, of 1,000 and of 10,000", "compile_steps/1000", "compile_steps/10000"),
                 ("compiling a file, of 100 and of 1,000", "compile_files/100", "compile_files/1000")]
        rows = [with_ratio(label, first.seconds() * 1e9, second.seconds() * 1e9) for label, few, many in cases
                if (first := self.ours(few)) and (second := self.ours(many))]
        return table(["ns for", "first", "second", "ratio"], rows)

    def counts(self) -> str:
        counts = self.instructions
        rows = [with_ratio(label, counts[f"{name}/1000"], counts[f"{name}/100000"]) for name, label in COUNTED.items()
                if f"{name}/1000" in counts and f"{name}/100000" in counts]
        return table(["machine instructions for", "among 1,000 casts", "among 100,000", "ratio"], rows)

    def long_game(self) -> str:
        calls = [name.split("/")[1] for name in self.results if re.fullmatch("long_game/.*/1000", name)]
        rows = [with_ratio(" and ".join(f"`spell_{name}`" for name in call.split("+")), small.seconds() * 1e9,
                           large.seconds() * 1e9)
                for call in calls
                if (small := self.ours(f"long_game/{call}/1000")) and (large := self.ours(f"long_game/{call}/10000"))]
        return table(["ns for", "1,000 casts", "10,000 casts", "ratio"], rows)

    def threads(self) -> str:
        rows = []
        if (one := self.ours("threads/1")) and (two := self.ours("threads/2")):
            rows = [with_ratio(label, 1e-6 / one.seconds(clock), 1e-6 / two.seconds(clock))
                    for clock, label in [("real", "of the clock"), ("cpu", "of processor time")]]
        return table(["million fireballs in a second", "one thread", "two threads", "ratio"], rows)

    def state(self) -> str:
        jobs = {"snapshot": "snapshot and restore", "snapshot_memcpy": "`memcpy` of as many bytes, out and back",
                "checksum": "checksum", "save": "save", "load": "load",
                "rollback": "rolling back 8 frames, with a snapshot of each"}
        rows = [[label, f"{casts:,}", figure(ours.seconds() * 1e6), figure(ours.latest("bytes") / casts),
                 f"{ours.latest('allocations'):,.0f}"]
                for casts in (1_000, 100_000) for name, label in jobs.items() if (ours := self.ours(f"{name}/{casts}"))]
        return table(["job", "casts", "µs", "bytes for a cast", "allocations"], rows)

    def battle(self) -> str:
        rows = []
        if ours := self.ours("battle"):
            counts = [f"{ours.latest(name):,.0f}" for name in ("units", "spells", "live")]
            rows.append([*counts, figure(ours.latest("started") / ours.latest("items")), figure(ours.seconds() * 1e6)])
        return table(["units", "spells", "live casts", "new casts in a frame", "µs for a frame"], rows)

    def compiling(self) -> str:
        rows = []
        for workload, label in [("compile_library", "the spell library"), ("compile_files/1000", "1,000 files")]:
            if ours := self.ours(workload):
                seconds = ours.seconds() * ours.latest("items")
                rows.append([label, figure(seconds * 1e3), figure(ours.latest("files") / seconds),
                             figure(ours.latest("bytes") / seconds / 1e6)])
        return table(["compiling, from text in memory", "ms", "files a second", "MB a second"], rows)
