"""Runs each hostile spell at its usual size and at ten times that, and makes tables of the worst."""

import json
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from measure import Failure, Figures
from tables import figure, table, times

from . import interplay, many_strands, memory, one_strand
from .one_strand import PLAIN_ARITHMETIC, TimeCase
from .steps import Files

TIME_CASES = one_strand.CASES + many_strands.CASES + interplay.CASES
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

    def tables(self, most_rows: int | None) -> dict[str, str]:
        plain, costs = self.costs()
        shares = self.shares()
        time_rows = [[f"`{case.opcodes}`: {case.attack}", f"{case.usual_size:,}", f"{figure(usual)}x",
                      f"{figure(tenfold)}x"] for case, usual, tenfold in costs[:most_rows]]
        worst = [["The time of a counted instruction, against plain arithmetic's", f"{figure(max(both))}x"]
                 for _case, *both in costs[:1]]
        worst += [["The memory that a world really holds, against its guard", times(max(both))]
                  for _filling, *both in shares[:1]]
        return {
            "hostile time": table([f"a counted instruction, against plain arithmetic's {figure(plain * 1e9)} ns",
                                   "usual size", "at that size", "at ten times it"], time_rows),
            "hostile memory": table(["the most memory held, against the guard, in a world of",
                                     "a tenth of the default guard", "the default guard"],
                                    [[filling, *map(times, both)] for filling, *both in shares[:most_rows]]),
            "hostile worst": table(["measure", "at worst"], worst),
        }

    def costs(self) -> tuple[float, list[tuple[TimeCase, float, float]]]:
        """Gives the seconds of plain arithmetic, and then each case's two costs in that unit, the worst first."""
        cases = [case for case in TIME_CASES if re.search(self.pattern, f"{case.opcodes}: {case.attack}")]
        plain = self.cost(PLAIN_ARITHMETIC, 1)
        seconds = []
        for case in cases:
            seconds.append((case, self.cost(case, case.usual_size), self.cost(case, 10 * case.usual_size)))
            if len(seconds) % 20 == 0:
                plain = min(plain, self.cost(PLAIN_ARITHMETIC, 1))
        costs = [(case, usual / plain, tenfold / plain) for case, usual, tenfold in seconds]
        return plain, sorted(costs, key=lambda row: -max(row[1:]))

    def shares(self) -> list[tuple[str, float, float]]:
        shares = [(case.filling, self.share_held(case, 10), self.share_held(case, 1)) for case in memory.CASES
                  if re.search(self.pattern, f"memory: {case.filling}")]
        return sorted(shares, key=lambda row: -max(row[1:]))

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
