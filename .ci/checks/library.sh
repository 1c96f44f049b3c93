#!/usr/bin/env bash
# Breaks each spell of the library in small ways, and requires its scenes to notice.
set -euo pipefail

./dev build
python3 tests/library/break_spells.py build/spellvm
