#!/usr/bin/env python3
"""Measures spellvm beside Lua 5.4 and LuaJIT's interpreter, and prints Markdown tables of the ratios and targets."""

import argparse
import re
import shutil
import subprocess
import sys
from pathlib import Path

from measure import OURS, Failure, Program, Results, measure
from tables import COUNTED, LARGE, PEERS, SMALL, Tables, figure, table

EXAMPLES = """examples:
  bench/report.py                      everything
  bench/report.py 'fib|swarm'          the workloads whose names match
  bench/report.py fib --instructions   callgrind's counts, which noise cannot move

to profile 100 slices of one workload:
  perf record build/bench/bench-spellvm fib 100
  valgrind --tool=callgrind --toggle-collect=measured_slice build/bench/bench-spellvm fib 100
"""

SKIPPED = 77  # Meson's exit status for a test that could not run.


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, epilog=EXAMPLES,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("filter", nargs="?", default="", help="a regular expression for the workloads' names")
    parser.add_argument("--build", type=Path, default=Path(__file__).resolve().parent.parent / "build", metavar="DIR",
                        help="Meson's build directory (default: build)")
    parser.add_argument("--no-build", action="store_true", help="use the programs as they are")
    parser.add_argument("--rounds", type=int, default=29, metavar="N", help="(default: %(default)s)")
    parser.add_argument("--peer", action="append", default=[], metavar="NAME=PROGRAM",
                        help="also measure this program, which is bench/lua/ built with another engine")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--check", action="store_true", help="only check that the results are the peers'")
    mode.add_argument("--instructions", action="store_true", help="count machine instructions in place of time")
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    if not all("=" in peer for peer in arguments.peer):
        parser.error("--peer takes NAME=PROGRAM")
    return arguments


def start_programs(build: Path, extra_peers: list[str]) -> list[Program]:
    """Ours comes first."""
    paths = {name: build / "bench" / f"bench-{name}" for name in [OURS, *PEERS]}
    programs = [Program(name, path) for name, path in paths.items() if name == OURS or path.exists()]
    for peer in extra_peers:
        name, path = peer.split("=", 1)
        programs.append(Program(name, Path(path).resolve()))
    return programs


def check_results(results: Results) -> None:
    """An extra peer may differ, as one with 32-bit vectors does. The tables say where."""
    for workload, by_program in results.items():
        for peer in PEERS.keys() & by_program.keys():
            if OURS in by_program and not by_program[OURS].agrees_with(by_program[peer]):
                raise Failure(f"{workload}: {OURS} gave {by_program[OURS].slices[0]}, "
                              f"but {peer} gave {by_program[peer].slices[0]}")


def instruction_table(programs: list[Program], workloads: list[str]) -> str:
    ours = programs[0]
    rows = [[f"`{workload}`", figure(ours.count_instructions(workload))]
            for workload in workloads if workload in ours.workloads]
    return table("Machine instructions", ["for one item of", OURS], rows)


def full_report(programs: list[Program], workloads: list[str], rounds: int) -> str:
    counted = [workload for workload in workloads if workload.split("/")[0] in COUNTED]
    results = measure(programs, [workload for workload in workloads if workload not in counted], rounds)
    check_results(results)
    if counted and not shutil.which("valgrind"):
        print("report.py: valgrind is not installed, so the instruction counts are left out", file=sys.stderr)
        counted = []
    instructions = {workload: programs[0].count_instructions(workload) for workload in counted}
    names = [program.name for program in programs[1:]]
    return Tables(results, instructions, peers=[name for name in names if name in PEERS],
                  extra_peers=[name for name in names if name not in PEERS]).render()


def run(arguments: argparse.Namespace, programs: list[Program]) -> int:
    names = {workload for program in programs for workload in program.workloads}
    workloads = sorted(name for name in names if re.search(arguments.filter, name))
    if not workloads:
        raise Failure(f"no workload matches; they are: {' '.join(sorted(names))}")
    if arguments.instructions:
        print(instruction_table(programs, workloads), end="")
    elif not any(program.name in PEERS for program in programs):
        print("report.py: this build has no peer; install Lua 5.4 or LuaJIT, and configure it again", file=sys.stderr)
        return SKIPPED
    elif arguments.check:
        compared = [workload for workload in workloads if workload in [*SMALL, *LARGE, "swarm", "cast_churn"]]
        check_results(measure(programs, compared, rounds=1))
        print(f"{len(compared)} workloads give the peers' results")
    else:
        print(full_report(programs, workloads, arguments.rounds), end="")
    return 0


def main() -> int:
    arguments = parse_arguments()
    try:
        if not arguments.no_build:
            subprocess.run(["ninja", "-C", str(arguments.build), "bench-programs"], stdout=sys.stderr, check=True)
        programs = start_programs(arguments.build, arguments.peer)
        status = run(arguments, programs)
        for program in programs:
            program.close()
        return status
    except (Failure, OSError, re.error, subprocess.CalledProcessError) as error:
        print(f"report.py: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
