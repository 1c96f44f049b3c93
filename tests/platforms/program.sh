#!/usr/bin/env bash
# Builds the program and the compiler library for another platform, and runs the cases and test_program.py there. It takes
# several minutes, so .ci/run leaves it out.
#
#   tests/platforms/program.sh windows|libc++
set -euo pipefail
cd "$(dirname "$0")/../.."
root=$PWD
platform=${1:-}
sources=$root/build-platforms/sources
work=$root/build-platforms/program-$platform

case $platform in
  windows)
    packages=(g++-mingw-w64-x86-64-posix wine wine64) compiler=(x86_64-w64-mingw32-g++-posix) suffix=.exe
    setup=(meson setup --cross-file tests/platforms/mingw.ini)
    # Without the overrides, Wine's first start offers to download .NET and a browser, and adds to the desktop's menus.
    runner=(env LC_ALL=C.UTF-8 "WINEPREFIX=$root/build-platforms/wine" WINEDEBUG=-all "WINEPATH=$work/build/vm;$work/build/compiler"
      'WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe=' wine)
    ;;
  libc++)
    packages=(clang libc++-dev libc++abi-dev) compiler=(clang++ -stdlib=libc++ -fPIC) suffix='' runner=()
    setup=(env CC=clang 'CXX=clang++ -stdlib=libc++' meson setup)
    ;;
  *) echo "usage: $0 windows|libc++" >&2 && exit 2 ;;
esac

# Debian builds Abseil and simdjson only for its own C++ library, so this takes their source packages.
fetch_sources() (
  mkdir -p "$sources/lists/partial"
  cd "$sources"
  # shellcheck disable=SC2016 # These are apt's variables.
  apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' 'Label: Debian' | sort -u >sources.list
  apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=/nonexistent
    -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD")
  "${apt[@]}" update
  "${apt[@]}" source abseil simdjson
)

# One archive holds simdjson and the parts of Abseil that we use, and stands for every package that Meson looks for.
build_dependencies() (
  mkdir -p "$work"/{include,objects,pkgconfig}
  cd "$work/objects"
  cp -r "$sources"/abseil-*/absl "$sources"/simdjson-*/singleheader/simdjson.h /usr/include/{CLI,xxhash.h} ../include
  for file in "$sources"/simdjson-*/singleheader/simdjson.cpp ../include/absl/{base/internal/{raw_logging,throw_delegate},\
container/internal/raw_hash_set,hash/internal/*,numeric/int128,strings/{,internal/,internal/str_format/}*}.cc; do
    [[ $(basename "$file") =~ test|benchmark|^cord|^print_|pow10 ]] && continue
    "${compiler[@]}" -std=c++17 -w -I../include -c "$file" -o "$(basename "$(dirname "$file")")-$(basename "$file").o"
  done
  ar rcs ../libdependencies.a ./*.o
  for package in simdjson absl_{strings,str_format,flat_hash_map} CLI11 libxxhash; do
    printf '%s\n' "Name: $package" 'Description:' 'Version: 0' "Cflags: -I$work/include" "Libs: -L$work -ldependencies" \
      >"../pkgconfig/$package.pc"
  done
)

# Writes a command that runs a program of this platform.
wrap() {
  { echo '#!/usr/bin/env bash' && echo "exec $(printf '%q ' "${runner[@]}" "$2")\"\$@\""; } >"$work/$1"
  chmod +x "$work/$1"
}

./dev need meson ninja-build pkgconf libcli11-dev libxxhash-dev dpkg-dev python3 "${packages[@]}"
compgen -G "$sources/simdjson-*" >/dev/null || fetch_sources
[[ -f $work/pkgconfig/libxxhash.pc ]] || build_dependencies
[[ -f $work/build/build.ninja ]] || "${setup[@]}" "$work/build" -Doptimization=0 -Dpkg_config_path="$work/pkgconfig"
ninja -C "$work/build" -k 0

# The example is linked with the two shared libraries and, on Windows, with the manifest that makes its arguments UTF-8.
mapfile -t manifest < <(find "$work/build" -name '*windows.o')
"${compiler[@]}" -Ivm/include -Icompiler/include "${manifest[@]}" -x c examples/c/mods.c -o "$work/mods$suffix" \
  -L"$work"/build/{vm,compiler} -Wl,-rpath,"$work"/build/{vm,compiler} -lspellvm -lspellvm-compiler
wrap run-mods "$work/mods$suffix"
wrap run-spellvm "$work/build/spellvm$suffix"

SPELLVM=$work/run-spellvm MODS=$work/run-mods PYTHONPATH=tests/cli python3 -B tests/platforms/test_program.py
python3 tests/check_cases.py "$work/run-spellvm"
"$work/run-spellvm" test stdlib/spells | tail -n 1
