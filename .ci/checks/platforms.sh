#!/usr/bin/env bash
# Records scenes with the ordinary build, and replays them with the runtime built for other platforms. A replay compares
# the checksum at every tick.
#
#   .ci/checks/platforms.sh [PLATFORM...]
#
# The platforms are gcc-O0, gcc-O2, clang-O0, clang-O2, arm64, wasm and windows. The default is all but windows.
set -euo pipefail
cd "$(dirname "$0")/../.."
(($#)) || set -- gcc-O2 clang-O2 arm64 wasm gcc-O0 clang-O0
work=$PWD/build-platforms

# Sets the platform's Debian packages, its compiler, the program to build, and what runs that.
describe() {
  program=$work/$1 runner=()
  case $1 in
    gcc-O[02]) packages=(g++) compiler=(g++ "${1#gcc}") ;;
    clang-O[02]) packages=(clang) compiler=(clang++ "${1#clang}") ;;
    arm64) packages=(g++-aarch64-linux-gnu qemu-user) compiler=(aarch64-linux-gnu-g++ -O1 -static) runner=(qemu-aarch64) ;;
    wasm)
      packages=(emscripten nodejs) program+=.js runner=(node)
      compiler=(em++ -O1 -sNODERAWFS -sALLOW_MEMORY_GROWTH -sSINGLE_FILE -sWASM_ASYNC_COMPILATION=0 -sEXIT_RUNTIME)
      ;;
    windows)
      packages=(g++-mingw-w64-x86-64-posix wine wine64) program+=.exe
      compiler=(x86_64-w64-mingw32-g++-posix -O1 -static)
      # Without the overrides, Wine's first start offers to download .NET and a browser, and adds to the desktop's menus.
      runner=(env "WINEPREFIX=$work/wine" WINEDEBUG=-all 'WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=' wine)
      ;;
    *) echo "platforms: there is no platform \"$1\"" >&2 && exit 2 ;;
  esac
}

# The whole runtime as one file, which is the quickest to compile. xxhash.h is copied because a cross compiler must not
# see the other headers beside it.
gather_sources() {
  cp "$(pkg-config --variable=includedir libxxhash)/xxhash.h" "$work/include"
  find vm tests/platforms/replay.c -name '*.c*' ! -name disassembler.cpp | sort | sed 's/.*/#include "&"/' >"$work/all.cpp"
}

record() {
  local scene
  for scene in tests/platforms/*.scene.json tests/cases/abilities/*.scene.json; do
    build/spellvm run "$scene" --record "$work/recordings/$(basename "$scene" .scene.json)" >"$work/timeline" ||
      { cat "$work/timeline" && exit 1; }
  done
}

replay_on() {
  describe "$1"
  "${compiler[@]}" -std=c++20 -ffp-contract=off -fno-exceptions -fno-rtti -fno-math-errno -Wno-invalid-offsetof \
    -DSPELLVM_VERSION='"test"' -I. -Ivm/include -I"$work/include" "$work/all.cpp" -o "$program"
  cd "$work/recordings"
  "${runner[@]}" "$program" ./* 2>&1 | sed "s/^/$1: /"
}

for platform; do
  describe "$platform"
  ./dev need "${packages[@]}"
done
./dev run --help >/dev/null # Builds the program alone.
rm -rf "$work/recordings"
mkdir -p "$work"/{include,recordings}
gather_sources
record

export work
export -f describe replay_on
# shellcheck disable=SC2016 # The inner shell expands it.
printf '%s\n' "$@" | xargs -n 1 -P "${JOBS:-2}" bash -euo pipefail -c 'replay_on "$1"' -
