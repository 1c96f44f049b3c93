#!/usr/bin/env bash
# Drives `spellvm lsp` and `spellvm dap` with real clients: the libraries of VS Code, and Neovim.
set -euo pipefail

command -v npm >/dev/null || ./dev need nodejs npm
./dev need neovim
./dev build
npm install --prefix build-lsp --no-save --no-audit --no-fund --ignore-scripts \
  vscode-languageserver-protocol@3.17.5 @vscode/debugadapter-testsupport@1.68.0
NODE_PATH=build-lsp/node_modules SPELLVM=$PWD/build/spellvm \
  node --test tests/lsp/protocol_test.js tests/dap/adapter_test.js
PATH=$PWD/build:$PATH timeout 120 nvim --headless --clean -c 'luafile tests/lsp/neovim_test.lua'
