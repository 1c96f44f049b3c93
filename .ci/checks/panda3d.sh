#!/usr/bin/env bash
# Installs the Python package with pip, beside conda-forge's Panda3D, and plays the demo without a display.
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

# From a copy, as pip builds inside the source folder.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r stdlib/python "$work/package"
"$environment/bin/python" -m pip install -q --no-index --no-build-isolation --force-reinstall "$work/package"

export SPELLVM_LIBRARY_PATH=$PWD/build/vm:$PWD/build/compiler PANDA_PRC_DIR=$environment/etc/panda3d
"$environment/bin/python" tests/python/test_panda.py
