#!/usr/bin/env python3
"""Fails unless a command succeeds and prints exactly what a file holds: expect_output.py FILE COMMAND..."""
import difflib
import subprocess
import sys
from pathlib import Path


def main():
    expected_file, *command = sys.argv[1:]
    expected = Path(expected_file).read_text(encoding="utf-8").splitlines()
    result = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8")
    difference = list(difflib.unified_diff(expected, result.stdout.splitlines(), expected_file, "printed", lineterm=""))
    if difference or result.returncode:
        sys.exit("\n".join([*difference, f"exit status {result.returncode}"]))


if __name__ == "__main__":
    main()
