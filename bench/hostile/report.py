"""Runs each hostile spell at its usual size and at ten times that, and makes tables of the worst."""

import json
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from measure import Failure, Figures
from tables import figure, table, times

from . import many_strands, memory, one_strand
from .one_strand import PLAIN_ARITHMETIC, TimeCase
from .steps import Files

TIME_CASES = one_strand.CASES + many_strands.CASES
FORMATS = Path(__file__).resolve().parents[2] / "docs" / "formats.md"
DEFAULT_GUARD_IN_MIB = 256
RUNS = 3


def check_every_opcode_has_a_case() -> None:
    opcodes = set(re.findall(r"^\| \d+ \| `(\w+)` \|", FORMATS.read_text(encoding="utf-8"), re.MULTILINE))
    if missing := opcodes - {opcode for case in TIME_CASES for opcode in case.opcodes.split()}:
        raise Failure(f"no hostile spell is aimed at {', '.join(sorted(missing))}")


@dataclass
class Hostile:
    spellvm: Path
    meter: Path
    pattern: str  # Only the cases whose titles match are run.
    keep_in: Path | None = None

    def run(self, title: str, files: Files, opcodes: str, *options: float) -> Figures:
        with tempfile.TemporaryDirectory() as temporary:
            folder = (self.keep_in or Path(temporary)) / re.sub(r"\W+", "_", title)
            folder.mkdir(parents=True, exist_ok=True)
            for name, contents in files.items():
                (folder / f"{name}.json").write_text(json.dumps(contents))
            pack = folder.with_suffix(".pack")
            output_of(self.spellvm, "build", folder, "-o", pack)
            if missing := set(opcodes.split()) - set(re.findall(r"\w+", output_of(self.spellvm, "disasm", pack))):
                raise Failure(f"{title}: the compiled spells have no {', '.join(sorted(missing))}")
            line, error = output_of(self.meter, pack, *map(str, options)).splitlines()
        figures = {name: float(value) for name, value in (word.split("=") for word in line.split())}
        if opcodes and error and not figures["ready"]:
            raise Failure(f"{title}: the set-up failed: {error}")
        return figures

    def cost(self, case: TimeCase, size: int) -> float:
        """The seconds for a counted instruction, in the worst tick."""
        casts_per_tick, most_ticks = 0, 2000
        return self.run(f"{case.opcodes} {case.attack} {size}", case.files(size), case.opcodes, RUNS,
                        DEFAULT_GUARD_IN_MIB, casts_per_tick, most_ticks)["cost"]

    def time_table(self, most_rows: int | None) -> str:
        cases = [case for case in TIME_CASES if re.search(self.pattern, f"{case.opcodes}: {case.attack}")]
        plain = self.cost(PLAIN_ARITHMETIC, 1)
        costs = []
        for case in cases:
            costs.append((case, self.cost(case, case.usual_size), self.cost(case, 10 * case.usual_size)))
            if len(costs) % 20 == 0:
                plain = min(plain, self.cost(PLAIN_ARITHMETIC, 1))
        costs.sort(key=lambda row: -max(row[1:]))
        rows = [[f"`{case.opcodes}`: {case.attack}", f"{case.usual_size:,}",
                 *(f"{figure(cost / plain)}x" for cost in both)]
                for case, *both in costs[:most_rows]]
        header = [f"a counted instruction, against plain arithmetic's {figure(plain * 1e9)} ns", "usual size",
                  "at that size", "at ten times it"]
        return table(header, rows)

    def memory_table(self, most_rows: int | None) -> str:
        shares = []
        for case in memory.CASES:
            if re.search(self.pattern, f"memory: {case.filling}"):
                shares.append((case.filling, self.share_held(case, 10), self.share_held(case, 1)))
        shares.sort(key=lambda row: -max(row[1:]))
        header = ["the most memory held, against the guard, in a world of", "a tenth of the default guard",
                  "the default guard"]
        return table(header, [[filling, times(small), times(usual)] for filling, small, usual in shares[:most_rows]])

    def share_held(self, case: memory.MemoryCase, divisor: int) -> float:
        guard, runs, most_ticks = DEFAULT_GUARD_IN_MIB / divisor, 1, 400
        figures = self.run(f"memory {case.filling}", case.files, "", runs, guard, case.casts_per_tick // divisor,
                           most_ticks)
        return figures["held"] / (guard * 2**20)


def output_of(*command: str | Path) -> str:
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    if result.returncode != 0:
        raise Failure(f"{' '.join(map(str, command))} gave {result.returncode}\n{result.stderr[:2000]}")
    return result.stdout
