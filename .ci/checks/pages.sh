#!/usr/bin/env bash
# Opens the pages of `run --html` and `balance --html` in Chromium.
set -euo pipefail

command -v npm >/dev/null || ./dev need nodejs npm
./dev need chromium fonts-dejavu-core
./dev build
npm install --prefix build-pages --no-save --no-audit --no-fund --ignore-scripts playwright-core@1.66.1
CHROMIUM=$(command -v chromium) NODE_PATH=build-pages/node_modules SPELLVM=$PWD/build/spellvm \
  node --test tests/pages/browser_test.js
