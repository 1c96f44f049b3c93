"""Runs probe.cpp, which fails if a scene breaks a rule of ledger.cpp."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LIBRARY_SCENES = sorted((ROOT / "stdlib" / "spells").rglob("*.scene.json"))
OTHER_BUILDS = ["switch", "general"]


def probe(mode, scenes, guards="usual", build="default"):
    """Returns the lines that were printed for each scene."""
    program = Path(os.environ["PROBES"]) / f"probe-{build}"
    result = subprocess.run([program, mode, guards, *scenes], capture_output=True, encoding="utf-8")
    outputs = [[]]
    for line in result.stdout.splitlines():
        if line:
            outputs[-1].append(line)
        else:
            outputs.append([])
    outputs.pop()
    if result.returncode != 0:
        stopped = f" in {scenes[len(outputs)]}" if len(outputs) < len(scenes) else ""
        raise AssertionError(f"{program.name} {mode} {guards} gave {result.returncode}{stopped}\n{result.stderr}")
    return outputs


def timeline(scene, guards="usual"):
    return [json.loads(line) for line in probe("trace", [scene], guards)[0]]


def check_same_lines(scenes, expected, actual, setting):
    for scene, expected_lines, actual_lines in zip(scenes, expected, actual):
        for wanted, line in zip(expected_lines + ["the end"], actual_lines + ["the end"]):
            assert wanted == line, f"{scene}, {setting}:\nexpected {wanted}\nactual   {line}"


def check_builds_agree(scenes, guards="usual"):
    """Compares the timelines, and each tick's checksum and count of instructions."""
    expected = probe("trace", scenes, guards)
    for build in OTHER_BUILDS:
        check_same_lines(scenes, expected, probe("trace", scenes, guards, build), f"guards {guards}, build {build}")


def check_listener_changes_no_call(scenes, guards="usual"):
    """Compares every call that the game gets, with its context and arguments, and each tick's checksum."""
    unheard = probe("calls", scenes, guards)
    assert any(line.startswith("deal_damage ") for lines in unheard for line in lines), "no call was seen"
    check_same_lines(scenes, unheard, probe("calls-with-listener", scenes, guards), f"guards {guards}, listening")


def check_questions_change_nothing(scenes, guards="usual"):
    """Compares each tick's checksum with and without an ability bar's questions. Returns the spells that they named."""
    asked = probe("questions", scenes, guards)
    check_same_lines(scenes, probe("checksums", scenes, guards), [lines[1:] for lines in asked], f"guards {guards}")
    return {name for lines in asked for name in lines[0].split()}
