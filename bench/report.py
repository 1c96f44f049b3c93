#!/usr/bin/env python3
"""Measures spellvm beside Lua 5.4 and LuaJIT, and prints Markdown tables."""

import argparse
import re
import shutil
import subprocess
import sys
from pathlib import Path

from hostile.report import Hostile, check_every_opcode_has_a_case
from measure import Failure, Program, Results, measure
from tables import COMPARED, COUNTED, JIT, OURS, PEERS, Tables, figure, table, times

EXAMPLES = """examples:
  bench/report.py                      everything
  bench/report.py 'fib|swarm'          the workloads whose names match
  bench/report.py fib --instructions   callgrind's counts, which noise cannot move
  bench/report.py Emit --hostile       the hostile spells whose titles match
  bench/report.py --against old/build  whether a change made anything slower

to profile 100 slices of one workload:
  perf record build/bench/bench-spellvm fib 100
  valgrind --tool=callgrind --toggle-collect=measured_slice build/bench/bench-spellvm fib 100
"""

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", ROOT / "docs" / "language.md", ROOT / "docs" / "performance.md"]
HOSTILE_ROWS_ON_PAGE = 5
OTHER_BUILD = "the other build"
SKIPPED = 77  # Meson's exit status for a test that could not run.


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, epilog=EXAMPLES,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("filter", nargs="?", default="", help="a regular expression for the workloads' names")
    parser.add_argument("--build", type=Path, default=ROOT / "build", metavar="DIR",
                        help="Meson's build directory (default: build)")
    parser.add_argument("--no-build", action="store_true", help="use the programs as they are")
    parser.add_argument("--rounds", type=int, default=29, metavar="N", help="(default: %(default)s)")
    parser.add_argument("--update", action="store_true", help="write the tables into the docs")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--check", action="store_true", help="only check that the results are the peers'")
    mode.add_argument("--instructions", action="store_true", help="count machine instructions in place of time")
    mode.add_argument("--hostile", action="store_true", help="run the hostile spells, and show them all")
    mode.add_argument("--against", type=Path, metavar="DIR", help="compare with another build of spellvm, not with Lua")
    arguments = parser.parse_args()
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")
    if arguments.update and (arguments.filter or arguments.check or arguments.instructions or arguments.against):
        parser.error("--update takes no filter, and goes only with --hostile")
    return arguments


def start_programs(arguments: argparse.Namespace) -> list[Program]:
    """Ours comes first."""
    folder = arguments.build / "bench"
    programs = [Program(OURS, folder / "bench-spellvm")]
    if arguments.against:
        return [*programs, Program(OTHER_BUILD, arguments.against / "bench" / "bench-spellvm")]
    for peer in PEERS:
        path = folder / f"bench-{peer.removesuffix('-jit')}"
        if path.exists():
            programs.append(Program(peer, path, jit=peer == JIT))
    return programs


def checked(results: Results) -> Results:
    for workload, by_program in results.items():
        for name, series in by_program.items():
            if OURS in by_program and not by_program[OURS].agrees_with(series):
                raise Failure(f"{workload}: {OURS} gave {by_program[OURS].slices[0]}, "
                              f"but {name} gave {series.slices[0]}")
    return results


def instruction_table(programs: list[Program], workloads: list[str]) -> str:
    counted = [program for program in programs if program.name in (OURS, "luajit")]
    rows = [[f"`{workload}`", *(figure(program.count_instructions(workload)) if workload in program.workloads else ""
                                for program in counted)]
            for workload in workloads]
    return table(["machine instructions for an item of", *(PEERS.get(each.name, OURS) for each in counted)], rows)


def builds_table(results: Results) -> str:
    rows = []
    for workload, by_program in results.items():
        if OTHER_BUILD in by_program:
            theirs, ours = by_program[OTHER_BUILD].seconds(), by_program[OURS].seconds()
            rows.append([f"`{workload}`", figure(theirs * 1e9), figure(ours * 1e9), times(theirs / ours)])
    return table(["ns for an item of", OTHER_BUILD, "this build", "speed"], rows)


def all_tables(programs: list[Program], workloads: list[str], rounds: int) -> dict[str, str]:
    counted = [workload for workload in workloads if workload.split("/")[0] in COUNTED]
    results = checked(measure(programs, [workload for workload in workloads if workload not in counted], rounds))
    if counted and not shutil.which("valgrind"):
        print("report.py: valgrind is not installed, so the instruction counts are left out", file=sys.stderr)
        counted = []
    instructions = {workload: programs[0].count_instructions(workload) for workload in counted}
    return Tables(results, instructions, peers=[program.name for program in programs[1:]]).by_name()


def hostile_tables(arguments: argparse.Namespace) -> dict[str, str]:
    hostile = Hostile(arguments.build / "spellvm", arguments.build / "bench" / "bench-hostile", arguments.filter)
    return hostile.tables(HOSTILE_ROWS_ON_PAGE if arguments.update else None)


def print_tables(tables: dict[str, str]) -> None:
    print("\n".join(text for text in tables.values() if text), end="")


def update_pages(tables: dict[str, str]) -> None:
    """On its page, each table follows a comment that names it."""
    pages = {path: path.read_text(encoding="utf-8") for path in PAGES}
    for name, text in tables.items():
        if not text:
            raise Failure(f"the table '{name}' was not measured")
        pattern = re.compile(rf"^<!-- table: {name} -->\n((?:\|.*\n)*)", re.MULTILINE)
        places = [(path, place) for path, page in pages.items() if (place := pattern.search(page))]
        if not places:
            raise Failure(f"the table '{name}' has no place in the docs")
        for path, place in places:
            pages[path] = pages[path][:place.start(1)] + text + pages[path][place.end(1):]
    for path, page in pages.items():
        new_page = path.with_suffix(".new")
        new_page.write_text(page, encoding="utf-8")
        new_page.replace(path)


def run(arguments: argparse.Namespace, programs: list[Program]) -> int:
    show = update_pages if arguments.update else print_tables
    if arguments.hostile:
        show(hostile_tables(arguments))
        return 0
    workloads = [name for name in programs[0].workloads if re.search(arguments.filter, name)]
    if not workloads:
        raise Failure(f"no workload matches; they are: {' '.join(programs[0].workloads)}")
    if arguments.instructions:
        print(instruction_table(programs, workloads), end="")
    elif arguments.against:
        timed = [workload for workload in workloads if not workload.startswith("bytes/")]
        print(builds_table(checked(measure(programs, timed, arguments.rounds))), end="")
    elif len(programs) == 1:
        print("report.py: this build has no peer; install Lua 5.4 or LuaJIT, and configure it again", file=sys.stderr)
        return SKIPPED
    elif arguments.check:
        check_every_opcode_has_a_case()
        compared = [name for name in workloads if name != "scattered" and any(name in row for row in COMPARED.values())]
        checked(measure(programs, compared, rounds=1))
        print(f"{len(compared)} workloads give the peers' results")
    else:
        show(all_tables(programs, workloads, arguments.rounds))
    return 0


def main() -> int:
    arguments = parse_arguments()
    try:
        if not arguments.no_build:
            subprocess.run(["ninja", "-C", str(arguments.build), "bench-programs"], stdout=sys.stderr, check=True)
        programs = start_programs(arguments)
        status = run(arguments, programs)
        for program in programs:
            program.close()
        return status
    except (Failure, OSError, re.error, subprocess.CalledProcessError) as error:
        print(f"report.py: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
