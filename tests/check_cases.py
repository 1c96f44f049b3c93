#!/usr/bin/env python3
"""Runs the acceptance cases in some folders against a built program. cases/README.md describes them."""
import argparse
import json
import math
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

TIMEOUT_SECONDS = 120  # Only to name a case that hangs; a sanitized build is slow.

JsonLine = dict[str, Any]


class Mismatch(Exception):
    """The program did not do what a case expects."""


def run_program(*command: str | Path, folder: Path | None = None) -> subprocess.CompletedProcess[str]:
    """Runs a command that may find errors in its input (status 1), but must not fail in any other way."""
    try:
        result = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", timeout=TIMEOUT_SECONDS)
    except (subprocess.TimeoutExpired, UnicodeDecodeError) as error:
        raise Mismatch(str(error)) from error
    if result.returncode not in (0, 1):
        raise Mismatch(f"exit status {result.returncode}\n{result.stderr}")
    return result


def parse_lines(text: str) -> list[JsonLine]:
    try:
        return [json.loads(line) for line in text.split("\n") if line]
    except json.JSONDecodeError as error:
        raise Mismatch(f"not JSON: {error.doc}") from error


def equal(expected: object, actual: object) -> bool:
    match expected, actual:
        case (bool(), _) | (_, bool()):
            return expected is actual
        case (int(a) | float(a), int(b) | float(b)):
            return math.isclose(a, b, rel_tol=1e-9, abs_tol=1e-8)
        case (list(xs), list(ys)):
            return len(xs) == len(ys) and all(equal(x, y) for x, y in zip(xs, ys))
        case (dict(left), dict(right)):
            return set(left) == set(right) and all(equal(value, right[key]) for key, value in left.items())
    return expected == actual


def compare_timeline(expected: list[JsonLine], result: subprocess.CompletedProcess[str]) -> None:
    actual = parse_lines(result.stdout)
    for number, (wanted, line) in enumerate(zip(expected, actual), start=1):
        if not equal(wanted, {key: line[key] for key in wanted if key in line}):
            raise Mismatch(f"line {number} differs\n  expected {json.dumps(wanted)}\n  actual   {json.dumps(line)}")
    if len(actual) < len(expected):
        raise Mismatch(f"the timeline ends before {json.dumps(expected[len(actual)])}\n{result.stderr}")
    if len(actual) > len(expected):
        raise Mismatch(f"the timeline goes on with {json.dumps(actual[len(expected)])}")

    errors = [line for line in actual if line["type"] == "error"]
    for error in errors:
        if not all(error.get(key) for key in ("message", "file", "line")):
            raise Mismatch(f"an error lacks its message, file or line: {json.dumps(error)}")
    if result.returncode != (1 if errors else 0):
        raise Mismatch(f"exit status {result.returncode} after {len(errors)} errors\n{result.stderr}")


def check_scene(program: Path, scene: Path) -> None:
    expected = scene.with_name(scene.name.removesuffix(".scene.json") + ".expected.jsonl")
    compare_timeline(parse_lines(expected.read_text(encoding="utf-8")), run_program(program, "run", scene, "--json"))


def check_lint(program: Path, spell: Path, severity: str, line: str, words: str) -> None:
    result = run_program(program, "lint", spell, "--format", "json")
    findings = parse_lines(result.stdout)

    def is_expected(finding: JsonLine) -> bool:
        has_words = all(word in finding["message"].lower() for word in words.lower().split())
        return has_words and finding["severity"] == severity and line in ("*", str(finding["line"]))

    if severity == "clean":
        if findings:
            raise Mismatch(f"expected no findings\n{result.stdout}")
    elif not any(map(is_expected, findings)):
        raise Mismatch(f"expected {severity} on line {line} with the words '{words}'\n{result.stdout}")
    if result.returncode != (1 if severity == "error" else 0):
        raise Mismatch(f"exit status {result.returncode}\n{result.stdout}{result.stderr}")


Case = tuple[str, Callable[[], None]]


def find_cases(program: Path, folder: Path) -> Iterator[Case]:
    for scene in sorted(folder.rglob("*.scene.json")):
        yield str(scene), partial(check_scene, program, scene)
    for table in sorted(folder.rglob("expected.tsv")):
        _heading, *rows = table.read_text(encoding="utf-8").splitlines()
        for row in rows:
            name, severity, line, words = row.split("\t")
            spell = table.parent / name
            yield str(spell), partial(check_lint, program, spell, severity, line, words)


def run_cases(cases: list[Case]) -> int:
    """Prints each failure and a count, and returns the exit status. Finding no case is a failure."""
    failed = 0
    for name, check in cases:
        try:
            check()
        except Mismatch as mismatch:
            print(f"{name}: {str(mismatch).rstrip()}")
            failed += 1
    print(f"{len(cases) - failed} passed, {failed} failed")
    return 0 if cases and not failed else 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the spellvm program")
    parser.add_argument("folders", type=Path, nargs="*", default=[Path(__file__).parent / "cases"])
    arguments = parser.parse_args()
    return run_cases([case for folder in arguments.folders for case in find_cases(arguments.program.resolve(), folder)])


if __name__ == "__main__":
    sys.exit(main())
