#!/usr/bin/env bash
# Fuzzes every kind of input under ASan and UBSan, and runs what is accepted.
#
#   .ci/checks/fuzz.sh [SECONDS [TARGET...]]
#
# Each target gets SECONDS (5). They are json, formula, pack, save and recording. What they learn stays in
# build-fuzz/corpus. To run a finding again: FUZZ_TARGET=pack build-fuzz/tests/fuzz/fuzzer build-fuzz/pack-crash-...
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=${1:-5}
shift || true
targets=(json formula pack save recording)
(($#)) || set -- "${targets[@]}"
./dev need clang libclang-rt-dev llvm
./dev build # For the libraries that it installs.

# Unoptimised, and each library as one file, it compiles several times faster. A long run gains more from its speed.
optimization=$((seconds >= 60))
flags='-g1 -fsanitize=fuzzer-no-link,address,undefined,float-cast-overflow -fno-sanitize-recover=all'
[[ -f build-fuzz/build.ninja ]] ||
  CC=clang CXX=clang++ meson setup build-fuzz -Dtests=true -Dunity=on -Dunity_size=100 -Db_lundef=false \
    -Dcpp_args="$flags -D_GLIBCXX_ASSERTIONS" -Dcpp_link_args="$flags"
meson configure build-fuzz -Doptimization="$optimization"
ninja -C build-fuzz tests/fuzz/fuzzer

fuzz() {
  local target=$1 log=build-fuzz/$1.log
  shift
  FUZZ_TARGET=$target UBSAN_OPTIONS=print_stacktrace=1 build-fuzz/tests/fuzz/fuzzer -timeout=25 \
    -artifact_prefix="build-fuzz/$target-" "$@" 2>"$log" || { tail -n 100 "$log" && exit 1; }
  echo "$target: $(tail -n 1 "$log")"
}

# Playing the JSON seeds makes those of the binary formats. A short run has time for only some.
rm -rf build-fuzz/seeds
for target in "${targets[@]}"; do mkdir -p build-fuzz/{seeds,corpus}/"$target"; done
python3 tests/fuzz/write_seeds.py build-fuzz/seeds $((seconds * 3))
FUZZ_SEEDS=build-fuzz/seeds fuzz json -runs=0 build-fuzz/seeds/json

for target; do
  fuzz "$target" -max_total_time="$seconds" build-fuzz/{corpus,seeds}/"$target"
done
