#!/usr/bin/env bash
# Installs the project, and builds and runs games outside the checkout in each way that docs/embedding.md describes.
set -euo pipefail
./dev need git cmake binutils
./dev build

root=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
most_runtime_bytes=$((400 * 1024))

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
  # Meson can find no package, and no header of theirs may be used either.
  PKG_CONFIG_LIBDIR=/nonexistent CMAKE=false \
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

  # The linker takes the first folder that has the library, and this one has only archives.
  mkdir -p archives
  cp "$libdir"/libspellvm*.a archives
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

by_cmake() (
  new_game cmake
  cp "$root/tests/packages/cmake/CMakeLists.txt" .
  cmake -G Ninja -B runtime -DCMAKE_PREFIX_PATH="$work/runtime"
  cmake --build runtime
  run_games runtime/game_loop{,_static}
  cmake -G Ninja -B whole -DCMAKE_PREFIX_PATH="$whole"
  cmake --build whole
  run_games whole/own_ops{,_static}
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
as_subproject
