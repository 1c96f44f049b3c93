#!/usr/bin/env bash
# Tries `spellvm schema` with the JSON language service that VS Code and other editors use.
set -euo pipefail

command -v npm >/dev/null || ./dev need nodejs npm
./dev build
npm install --prefix build-schema --no-save --no-audit --no-fund --ignore-scripts vscode-json-languageservice@5.7.2
NODE_PATH=build-schema/node_modules SPELLVM=build/spellvm node --test tests/schema/editor_test.js
