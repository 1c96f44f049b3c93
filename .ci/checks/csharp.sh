#!/usr/bin/env bash
# Runs the C# example with Mono.
set -euo pipefail
./dev need mono-mcs mono-runtime
./dev build

mkdir -p build-csharp
mcs -warnaserror examples/csharp/Fireball.cs -out:build-csharp/Fireball.exe
LD_LIBRARY_PATH=build/vm python3 tests/examples/expect_output.py examples/csharp/Fireball.expected.txt \
  mono build-csharp/Fireball.exe build/examples/fireball.pack
