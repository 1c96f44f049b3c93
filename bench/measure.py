"""Runs the benchmark programs in turn, and checks that they agree.

A shared machine's speed swings from one second to the next, and noise only ever adds time. So each workload is cut into
slices of a few milliseconds, every program runs a slice of every workload in each round, and the least time counts.
"""

import math
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

Figures = dict[str, float]

# A slice that takes longer than this many seconds is run in only some of the rounds.
LONG_SLICE = 0.1


class Failure(Exception):
    pass


class Program:
    """A benchmark program that runs a slice whenever it is sent a workload's name."""

    def __init__(self, name: str, path: Path, jit: bool = False) -> None:
        self.name = name
        self.path = path
        self._environment = {**os.environ, "BENCH_JIT": "1"} if jit else None
        self._process = subprocess.Popen([path, "--serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
                                         env=self._environment)
        self.workloads = self._read_words()

    def run_slice(self, workload: str) -> Figures:
        print(workload, file=self._process.stdin, flush=True)
        pairs = (word.split("=") for word in self._read_words())
        return {name: float(value) for name, value in pairs}

    def count_instructions(self, workload: str) -> float:
        """For one item, by callgrind."""
        slices = 2
        with tempfile.TemporaryDirectory() as folder:
            profile = Path(folder) / "profile"
            run = subprocess.run(
                ["valgrind", "-q", "--tool=callgrind", "--toggle-collect=measured_slice",
                 f"--callgrind-out-file={profile}", str(self.path), "--serve"],
                input=f"{workload}\n" * slices, stdout=subprocess.PIPE, text=True, check=True, env=self._environment)
            total = int(re.findall(r"^totals: (\d+)", profile.read_text(), re.MULTILINE)[0])
        return total / sum(float(items) for items in re.findall(r"\bitems=(\S+)", run.stdout))

    def close(self) -> None:
        self._process.communicate()

    def _read_words(self) -> list[str]:
        assert self._process.stdout
        line: str = self._process.stdout.readline()
        if not line:
            raise Failure(f"{self.path} ended with status {self._process.wait()}")
        return line.split()


@dataclass
class Series:
    """The slices of one workload in one program."""

    slices: list[Figures] = field(default_factory=list)

    def seconds(self, clock: str = "cpu") -> float:
        """The least time for one item."""
        return min(figures[clock] / figures["items"] for figures in self.slices)

    def latest(self, name: str) -> float:
        return self.slices[-1][name]

    def agrees_with(self, other: "Series") -> bool:
        # Not exactly: Lua has the C library's sin and cos, and its code is rearranged for speed.
        return all(math.isclose(mine[name], theirs[name], rel_tol=1e-11)
                   for mine, theirs in zip(self.slices, other.slices)
                   for name in ("result", "effects", "calls", "releases") if name in mine)


# By workload, then by program.
Results = dict[str, dict[str, Series]]


def measure(programs: list[Program], workloads: list[str], rounds: int) -> Results:
    results = {workload: {program.name: Series() for program in programs if workload in program.workloads}
               for workload in workloads}
    for number in range(rounds):
        for workload, by_program in results.items():
            for program in programs:
                if program.name in by_program:
                    run_round(program, workload, by_program[program.name], number)
    return {workload: by_program for workload, by_program in results.items() if by_program}


def run_round(program: Program, workload: str, series: Series, number: int) -> None:
    if not series.slices or min(figures["cpu"] for figures in series.slices) < LONG_SLICE:
        # Twice, because the first finds the caches full of another program.
        series.slices += [program.run_slice(workload), program.run_slice(workload)]
    elif number % 8 == 0:
        series.slices.append(program.run_slice(workload))
