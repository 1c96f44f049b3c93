"""Runs probe.cpp, which fails if a scene breaks a rule of ledger.cpp."""

import json
import os
import subprocess
from pathlib import Path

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


def check_builds_agree(scenes, guards="usual"):
    """Compares the timelines, and each tick's checksum and count of instructions."""
    expected = probe("trace", scenes, guards)
    for build in OTHER_BUILDS:
        for scene, ours, theirs in zip(scenes, expected, probe("trace", scenes, guards, build)):
            for our_line, their_line in zip(ours + ["the end"], theirs + ["the end"]):
                assert our_line == their_line, f"{scene}, guards {guards}:\ndefault {our_line}\n{build} {their_line}"
