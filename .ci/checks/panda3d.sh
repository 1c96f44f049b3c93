#!/usr/bin/env bash
# Makes the Python package's wheel, installs it beside conda-forge's Panda3D, and plays the demo without a display.
set -euo pipefail
if ! command -v micromamba >/dev/null; then
  echo 'panda3d: this needs micromamba, to install Panda3D from conda-forge, and it is not on the PATH' >&2
  exit 1
fi
./dev build

environment=$PWD/build-panda3d
[[ -f $environment/complete ]] || {
  rm -rf "$environment"
  micromamba create -q -y -p "$environment" -c conda-forge --override-channels 'python>=3.11' panda3d pip setuptools
  touch "$environment/complete"
}
python=$environment/bin/python

work=$(mktemp -d)
trap 'rm -rf "$work" stdlib/python/build' EXIT
SPELLVM_LIBRARY_PATH=$PWD/build/vm:$PWD/build/compiler \
  "$python" -m pip wheel -q --no-index --no-build-isolation --wheel-dir "$work" ./stdlib/python
"$python" -m pip install -q --no-index --force-reinstall "$work"/spellvm-*-py3-none-linux_*.whl

unset SPELLVM_LIBRARY_PATH PYTHONPATH
"$python" tests/python/test_wheel.py
PANDA_PRC_DIR=$environment/etc/panda3d "$python" tests/python/test_panda.py
