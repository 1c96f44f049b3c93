"""Turns measurements into Markdown tables. A row appears only if its workloads were run."""

from dataclasses import dataclass
from statistics import geometric_mean
from typing import Optional

from measure import OURS, Results, Series

# Each with the item that its time is for.
SMALL = {"arith_loop": "turn", "mandelbrot": "iteration", "fib": "call", "sieve": "element", "homing": "step",
         "native_call": "call"}
LARGE = {"targeting": "volley", "damage_formula": "blow", "flock": "missile's move", "overheat": "pulse",
         "boss_ai": "decision", "grid_search": "search", "poison_stacks": "turn", "cone_sweep": "sweep"}
COUNTED = {"event": "an event", "cancel_by_tag": "a cancel by tag", "removal": "a removal"}

# The targets are set against these. Any other peer gets a ratio of its own.
PEERS = {"lua5.4": "Lua 5.4", "luajit": "LuaJIT `-joff`"}

Row = list[str]


def table(title: str, header: Row, rows: list[Row]) -> str:
    if not rows:
        return ""
    lines = [header, ["---"] * len(header), *rows]
    return f"## {title}\n\n" + "".join("| " + " | ".join(line) + " |\n" for line in lines) + "\n"


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def target(text: str, met: bool) -> str:
    return text if met else f"{text}: **missed**"


@dataclass
class Tables:
    results: Results
    instructions: dict[str, float]
    peers: list[str]
    extra_peers: list[str]

    def render(self) -> str:
        return "".join([self.compute("Small programs", SMALL, 2.2), self.compute("Programs like real spells", LARGE, 2),
                        self.casts(), self.memory(), self.growth(), self.counts(), self.threads(), self.snapshots(),
                        self.state(), self.battle(), self.compiling()])

    def ours(self, workload: str) -> Optional[Series]:
        return self.results.get(workload, {}).get(OURS)

    def peer_names(self) -> Row:
        return [PEERS.get(peer, peer) for peer in self.peers + self.extra_peers]

    def comparison_header(self) -> Row:
        return ["ns for one", *self.peer_names(), OURS, "against the fastest Lua", "target",
                *(f"against {peer}" for peer in self.extra_peers)]

    def speed_ups(self, workload: str, theirs: str) -> list[float]:
        """Against the fastest Lua, then against each extra peer."""
        times = {name: series.seconds() for name, series in self.results[theirs].items()}
        rivals = [min(times[peer] for peer in self.peers), *(times[peer] for peer in self.extra_peers)]
        return [time / self.results[workload][OURS].seconds() for time in rivals]

    def comparison(self, label: str, workload: str, theirs: str, goal: Optional[float]) -> Row:
        ours = self.results[workload][OURS]
        peers = [self.results[theirs][peer] for peer in self.peers + self.extra_peers]
        times = [figure(series.seconds() * 1e9) + ("" if series.agrees_with(ours) else " (another result)")
                 for series in [*peers, ours]]
        return [label, *times, *ratio_cells(self.speed_ups(workload, theirs), goal)]

    def compute(self, title: str, items: dict[str, str], goal: float) -> str:
        names = [name for name in items if name in self.results]
        rows = [self.comparison(f"`{name}` {items[name]}", name, name, 1.2) for name in names]
        if len(names) == len(items):
            means = [geometric_mean(column) for column in zip(*(self.speed_ups(name, name) for name in names))]
            rows.append(["geometric mean", *[""] * (len(self.peer_names()) + 1), *ratio_cells(means, goal)])
        return table(title, self.comparison_header(), rows)

    def casts(self) -> str:
        cases = [("`swarm` resume, of 100,000", "swarm", "swarm", 3),
                 ("`swarm_scattered`: the same after churn", "swarm_scattered", "swarm_scattered", 3),
                 ("`cast_churn` fireball, against fresh coroutines", "cast_churn", "cast_churn", 2.5),
                 ("`cast_churn` fireball, against pooled coroutines", "cast_churn", "cast_churn_pooled", None)]
        rows = [self.comparison(label, ours, theirs, goal) for label, ours, theirs, goal in cases
                if ours in self.results and theirs in self.results]
        return table("Many casts", self.comparison_header(), rows)

    def memory(self) -> str:
        rows = []
        for workload, label in [("swarm", "1,024 casters"), ("swarm_scattered", "1,024 casters, after churn"),
                                ("swarm_distinct", "a caster for each cast")]:
            if ours := self.ours(workload):
                by_program = self.results[workload]
                sizes = [figure(by_program[name].latest("bytes")) if name in by_program else ""
                         for name in [*self.peers, *self.extra_peers, OURS]]
                rows.append([label, *sizes, target("256", ours.latest("bytes") <= 256)])
        return table("Memory", ["bytes for one cast of `swarm`", *self.peer_names(), OURS, "target"], rows)

    def growth(self) -> str:
        cases = [("a tick, with no cast and with 100,000 that are not due", "idle_tick/0", "idle_tick/100000", 1.2),
                 ("compiling a step, of 1,000 and of 10,000", "compile_steps/1000", "compile_steps/10000", 1.5),
                 ("compiling a file, of 100 and of 1,000", "compile_files/100", "compile_files/1000", 1.5),
                 ("linting a file, of 1,000 and of 10,000", "lint_files/1000", "lint_files/10000", 1.5)]
        rows = []
        for label, few, many, limit in cases:
            if (small := self.ours(few)) and (large := self.ours(many)):
                rows.append(limited(label, small.seconds() * 1e9, large.seconds() * 1e9, limit))
        return table("Growth", ["ns for", "small", "large", "ratio", "target"], rows)

    def counts(self) -> str:
        counts = self.instructions
        rows = [limited(label, counts[f"{name}/1000"], counts[f"{name}/100000"], 1.2) for name, label in COUNTED.items()
                if f"{name}/1000" in counts and f"{name}/100000" in counts]
        return table("One cast among many",
                     ["machine instructions for", "among 1,000", "among 100,000", "ratio", "target"], rows)

    def threads(self) -> str:
        rows = []
        if (one := self.ours("threads/1")) and (two := self.ours("threads/2")):
            for clock, label, goal in [("real", "of the clock", 1.8), ("cpu", "of processor time", 0.9)]:
                ratio = one.seconds(clock) / two.seconds(clock)
                rates = [figure(1e-6 / series.seconds(clock)) for series in (one, two)]
                rows.append([label, *rates, *ratio_cells([ratio], goal)])
        return table("Worlds that share a pack",
                     ["million fireballs in a second", "one thread", "two threads", "ratio", "target"], rows)

    def snapshots(self) -> str:
        rows = []
        for casts in (1_000, 100_000):
            if (copy := self.ours(f"snapshot_memcpy/{casts}")) and (ours := self.ours(f"snapshot/{casts}")):
                rows.append(limited(f"{casts:,} casts", copy.seconds() * 1e6, ours.seconds() * 1e6, 2))
        return table("Snapshots", ["µs for", "`memcpy` out and back", "snapshot and restore", "ratio", "target"], rows)

    def state(self) -> str:
        jobs = {"snapshot": "snapshot and restore", "checksum": "checksum", "save": "save", "load": "load",
                "rollback": "rolling back 8 frames, with a snapshot of each"}
        rows = [[label, f"{casts:,}", figure(ours.seconds() * 1e6), figure(ours.latest("bytes") / casts),
                 f"{ours.latest('allocations'):,.0f}"]
                for name, label in jobs.items() for casts in (1_000, 100_000) if (ours := self.ours(f"{name}/{casts}"))]
        return table("State", ["job", "casts", "µs", "bytes of state or file for a cast", "allocations"], rows)

    def battle(self) -> str:
        rows = []
        if ours := self.ours("battle"):
            counts = [f"{ours.latest(name):,.0f}" for name in ("units", "spells", "live")]
            rows.append([*counts, figure(ours.latest("started") / ours.latest("items")), figure(ours.seconds() * 1e6)])
        return table("A battle of the library's spells",
                     ["units", "spells", "live casts", "new casts a frame", "µs a frame, with the arena's own"], rows)

    def compiling(self) -> str:
        rows = []
        for workload, label in [("compile_library", "compiling the spell library"),
                                ("compile_files/1000", "compiling 1,000 files"),
                                ("lint_files/10000", "linting 10,000 files")]:
            if ours := self.ours(workload):
                seconds = ours.seconds() * ours.latest("items")
                rows.append([label, figure(seconds * 1e3), figure(ours.latest("files") / seconds),
                             figure(ours.latest("bytes") / seconds / 1e6)])
        return table("The compiler", ["from memory", "ms", "files a second", "MB a second"], rows)


def ratio_cells(ratios: list[float], goal: Optional[float]) -> Row:
    """The goal is for the first ratio, and stands after it."""
    first, *others = [f"{ratio:.2f}x" for ratio in ratios]
    return [first, target(f"{goal}x", ratios[0] >= goal) if goal else "", *others]


def limited(label: str, base: float, value: float, limit: float) -> Row:
    ratio = value / base
    return [label, figure(base), figure(value), f"{ratio:.2f}x", target(f"at most {limit}x", ratio <= limit)]
