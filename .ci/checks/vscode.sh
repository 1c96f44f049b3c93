#!/usr/bin/env bash
# Lints the VS Code extension, and packs it, which compiles it with tsc.
set -euo pipefail

command -v npm >/dev/null || ./dev need nodejs npm
cd tools/vscode
npm ci --no-audit --no-fund --ignore-scripts
npm run lint
npm run package
