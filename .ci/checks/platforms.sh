#!/usr/bin/env bash
# Records scenes with the ordinary build, and replays them with the runtime built for other platforms. A replay compares
# the checksum at every tick.
#
#   .ci/checks/platforms.sh [PLATFORM...]
#
# The platforms are gcc-O0, gcc-O2, clang-O0, clang-O2, arm64, wasm and windows, which compile the runtime's one file with
# no flag of ours, and cmake, which is a careless game's build by FetchContent. The default is all but windows.
set -euo pipefail
cd "$(dirname "$0")/../.."
(($#)) || set -- cmake gcc-O2 clang-O2 arm64 wasm gcc-O0 clang-O0
work=$PWD/build-platforms

# Sets the platform's Debian packages, its compiler, the program to build, and what runs that.
describe() {
  program=$work/$1 runner=()
  case $1 in
    cmake) packages=(cmake) program+=/replay ;;
    gcc-O[02]) packages=(g++) compiler=(g++ "${1#gcc}") ;;
    # Unless the file forbids it, clang fuses multiplies and adds for a processor that can, and so does g++ on ARM64.
    clang-O[02]) packages=(clang) compiler=(clang++ "${1#clang}" -march=native) ;;
    arm64) packages=(g++-aarch64-linux-gnu qemu-user) compiler=(aarch64-linux-gnu-g++ -O2 -static) runner=(qemu-aarch64) ;;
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

record() {
  local scene
  for scene in tests/platforms/*.scene.json tests/cases/abilities/*.scene.json; do
    build/spellvm run "$scene" --record "$work/recordings/$(basename "$scene" .scene.json)" >"$work/timeline" ||
      { cat "$work/timeline" && exit 1; }
  done
}

build_by_cmake() {
  cmake -G Ninja -S tests/packages/fetch -B "$work/cmake" --log-level WARNING -DFETCHCONTENT_SOURCE_DIR_SPELLVM="$PWD" \
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_{C,CXX}_FLAGS='-ffast-math' -DSPELLVM_SSE4=OFF
  ninja -C "$work/cmake" -j 1 replay
}

# Only the setup is tried, since the one file stands for the sources.
set_up_meson_for_wasm() {
  rm -rf "$work/wasm-meson"
  meson setup "$work/wasm-meson" --cross-file packaging/emscripten.ini -Dcompiler=false >"$work/wasm-meson.log" ||
    { cat "$work/wasm-meson.log" && exit 1; }
}

replay_on() {
  describe "$1"
  if [[ $1 == cmake ]]; then
    build_by_cmake
  else
    "${compiler[@]}" -std=c++20 -I"$work/one-file" -x c++ "$work/one-file/spellvm.cpp" tests/platforms/replay.c -o "$program"
  fi
  if [[ $1 == wasm ]]; then set_up_meson_for_wasm; fi
  cd "$work/recordings"
  "${runner[@]}" "$program" ./* 2>&1 | sed "s/^/$1: /"
}

for platform; do
  describe "$platform"
  ./dev need "${packages[@]}"
done
./dev run --help >/dev/null # Builds the program alone.
rm -rf "$work/recordings"
mkdir -p "$work/recordings"
packaging/one_file.py "$work/one-file"
record

export work
export -f describe build_by_cmake set_up_meson_for_wasm replay_on
# shellcheck disable=SC2016 # The inner shell expands it.
printf '%s\n' "$@" | xargs -n 1 -P "${JOBS:-2}" bash -euo pipefail -c 'replay_on "$1"' -
