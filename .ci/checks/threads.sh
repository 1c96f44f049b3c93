#!/usr/bin/env bash
# Runs two worlds that share a pack on two threads, under ThreadSanitizer.
set -euo pipefail

./dev build
[[ -f build-threads/build.ninja ]] ||
  meson setup build-threads -Dcompiler=false -Ddefault_library=static -Dsse4=false \
    -Db_sanitize=thread -Db_lundef=false -Doptimization=0 -Dcpp_args=-g1
ninja -C build-threads vm/libspellvm.a
"${CXX:-c++}" -std=c++20 -g1 -fsanitize=thread -pthread -I vm/include tests/api/threads.cpp \
  build-threads/vm/libspellvm.a -o build-threads/threads
build/spellvm build tests/fixtures/spells -o build-threads/siege.pack
TSAN_OPTIONS=halt_on_error=1 build-threads/threads build-threads/siege.pack
