#!/usr/bin/env bash
# Installs the project, and builds and runs games outside the checkout in each way that docs/building.md describes.
set -euo pipefail
./dev need git cmake binutils
./dev build

root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
most_runtime_bytes=$((400 * 1024))
version=$(sed -n "s/^  version: '\(.*\)',$/\1/p" meson.build)

fail() {
  echo "packages: $*" >&2
  exit 1
}

# A repository with the files as they are now, committed or not.
make_repository() {
  git init -q "$work/spellvm"
  git ls-files -z --cached --others --exclude-standard | tar -c --null --ignore-failed-read -T - | tar -x -C "$work/spellvm"
  git -C "$work/spellvm" add -A
  git -C "$work/spellvm" -c user.name=test -c user.email= commit -q -m 'Copy the checkout'
}

install_runtime_from_archive() {
  meson setup "$work/dist" "$work/spellvm" -Dcompiler=false
  meson dist -C "$work/dist" --no-tests --formats gztar
  mkdir "$work/source"
  tar -x -f "$work"/dist/meson-dist/*.tar.gz -C "$work/source" --strip-components 1
  # Meson can find no package but xxHash, and no header of the others may be used either.
  mkdir "$work/xxhash"
  cp "$(pkg-config --variable=pcfiledir libxxhash)/libxxhash.pc" "$work/xxhash"
  PKG_CONFIG_LIBDIR=$work/xxhash CMAKE=false \
    meson setup "$work/source/build" "$work/source" -Dcompiler=false --prefix "$work/runtime"
  meson install -C "$work/source/build" --strip
  ninja -C "$work/source/build" -t deps >"$work/headers"
  if grep -E '/(simdjson|absl/)' "$work/headers"; then fail 'the runtime includes these'; fi
}

check_exports() {
  local exports
  exports=$(nm -D --defined-only --format=just-symbols "$1")
  if grep -v '^spell_' <<<"$exports"; then fail "$1 exports these"; fi
}

check_runtime() {
  local library size needed
  library=$(find "$work/runtime" -name libspellvm.so.1)
  check_exports "$library"
  size=$(stat -L -c %s "$library")
  echo "The stripped runtime has $size bytes."
  ((size < most_runtime_bytes)) || fail "the runtime should be under $most_runtime_bytes bytes"
  needed=$(readelf -d "$library" | grep NEEDED)
  if grep -Ev '\[(lib(c|m|stdc\+\+|gcc_s)\.so|ld-linux)' <<<"$needed"; then fail 'the runtime needs these'; fi
}

check_whole_installation() {
  check_exports "$(find "$whole" -name libspellvm-compiler.so.1)"
  [[ $("$whole/bin/spellvm" --version) == "spellvm $version" ]] || fail "the headers' version is not $version"
  [[ $(sed -n 's/^#define SPELL_VERSION_[A-Z]* \([0-9]*\)$/\1/p' "$whole/include/spellvm/values.h" | paste -sd .) == "$version" ]] ||
    fail "the headers' version numbers are not $version"
  ls "$whole"/share/doc/spellvm/{LICENSE,NOTICES.txt}
  "$whole/bin/spellvm" run "$whole/share/spellvm/spells/attacks/fireball.scene.json"
  "$whole/bin/spellvm" build examples/fireball.json -o "$work/fireball.pack"
}

new_game() {
  mkdir "$work/$1"
  cp "$root"/examples/c/{game_loop.c,own_ops.c,support.h} "$root"/examples/cpp/freeze_ray.{h,cpp} "$work/$1"
  cd "$work/$1"
}

# Each program must print what its example does, and use the shared library unless its name ends in _static.
run_games() {
  local program example needed kind
  for program; do
    example=$(basename "$program" _static)
    local arguments=("$work/fireball.pack")
    [[ $example != own_ops ]] || arguments=("$root"/examples/c/spells/{game.host,ward}.json)
    python3 "$root/tests/examples/expect_output.py" "$root"/examples/c*/"$example.expected.txt" "$program" "${arguments[@]}"
    needed=$(readelf -d "$program")
    [[ $needed == *libspellvm* ]] && kind='' || kind=_static
    [[ $program == *"/$example$kind" ]] || fail "$program is linked the other way"
  done
}

# build_with_pkg_config COMPILER SOURCE PREFIX PACKAGE...
build_with_pkg_config() {
  local compiler=$1 source=$2 prefix=$3 libdir flags
  shift 3
  libdir=$(dirname "$(find "$prefix" -name libspellvm.a)")
  # No other package is in reach, as for a user who has neither simdjson's nor Abseil's.
  local query=(env "PKG_CONFIG_LIBDIR=$libdir/pkgconfig" pkg-config "--define-variable=prefix=$prefix" --cflags --libs)
  read -ra flags < <("${query[@]}" "$@")
  "$compiler" "$source" "${flags[@]}" "-Wl,-rpath,$libdir" -o "${source%.*}"

  # The linker takes the first folder that has the library, and this one has only archives, whose order matters.
  mkdir -p archives
  cp "$libdir"/libspellvm*.a "$(pkg-config --variable=libdir absl_strings)"/libabsl_*.a archives
  read -ra flags < <("${query[@]}" --static "$@")
  "$compiler" "$source" -Larchives "${flags[@]}" -o "${source%.*}_static"
  run_games "./${source%.*}" "./${source%.*}_static"
}

by_pkg_config() (
  new_game pkg-config
  build_with_pkg_config cc game_loop.c "$work/runtime" spellvm
  build_with_pkg_config c++ freeze_ray.cpp "$work/runtime" spellvm
  build_with_pkg_config cc own_ops.c "$whole" spellvm spellvm-compiler
)

# refused_by_cmake MESSAGE ARGUMENT...
refused_by_cmake() {
  local message=$1
  shift
  if cmake -G Ninja -B "$(mktemp -d -p .)" "$@" >refusal 2>&1; then fail "CMake accepts $*"; fi
  tr -s '\n ' ' ' <refusal | grep -qF "$message" || { cat refusal && fail "CMake does not say: $message"; }
}

by_cmake() (
  new_game cmake
  cp "$root/tests/packages/cmake/CMakeLists.txt" .
  cmake -G Ninja -B build -DCMAKE_PREFIX_PATH="$work/runtime"
  cmake --build build
  run_games build/game_loop{,_static}

  # The same build folder turns to another installation, and must keep nothing of the first.
  cmake -B build -U spellvm_DIR -DCMAKE_PREFIX_PATH="$whole"
  cmake --build build
  run_games build/own_ops{,_static}
  if grep -F "$work/runtime" build/build.ninja; then fail 'CMake mixes two installations'; fi

  refused_by_cmake 'has no component "compiler"' -DCMAKE_PREFIX_PATH="$work/runtime" -DCOMPONENTS=compiler
  refused_by_cmake 'another copy of spellvm' -DCMAKE_PREFIX_PATH="$work/runtime" -DSECOND_PREFIX="$whole"
)

# The archive is all that these two need: neither may use this machine's xxHash.
by_fetch_content() (
  new_game fetch
  cmake -G Ninja -S "$root/tests/packages/fetch" -B build -DSPELLVM_COMPILER=ON \
    -DSPELLVM_ARCHIVE="$(echo "$work"/dist/meson-dist/*.tar.gz)"
  grep -q '^SPELLVM_XXHASH_HEADER.*/packaging/xxhash.h$' build/CMakeCache.txt || fail 'CMake takes another xxhash.h'
  ninja -C build game_loop own_ops
  for program in game_loop own_ops; do cp "build/$program" "${program}_static"; done
  run_games ./{game_loop,own_ops}_static
)

as_one_file() (
  new_game one-file
  cp -r "$work"/source/one-file/* .
  c++ -std=c++20 -Wall -Wextra -Werror -MD -c spellvm.cpp
  if grep xxhash spellvm.d; then fail 'the one file needs this'; fi
  cc -I. game_loop.c spellvm.o -lstdc++ -lm -o game_loop_static
  run_games ./game_loop_static
)

as_subproject() (
  new_game meson
  cp "$root/tests/packages/meson/meson.build" .
  mkdir subprojects
  sed "s|URL_OF_SPELLVM|file://$work/spellvm|" "$root/tests/packages/meson/spellvm.wrap" >subprojects/spellvm.wrap
  meson setup build --buildtype plain --wrap-mode forcefallback
  ninja -C build {game_loop,own_ops}{,_static}
  run_games build/{game_loop,own_ops}{,_static}
)

make_repository
install_runtime_from_archive
check_runtime

# The ordinary build, in another place than it was configured for.
meson install -C build --no-rebuild --quiet --destdir "$work/whole"
whole=$(dirname "$(find "$work/whole" -name bin)")
check_whole_installation

by_pkg_config
by_cmake
by_fetch_content
as_one_file
as_subproject
