#!/usr/bin/env bash
# Fails if a game built against the baseline's headers could break with today's libraries. Additions pass.
# `.ci/checks/abi.sh --update` rewrites the baseline, for a release.
set -euo pipefail
cd "$(dirname "$0")/../.."
./dev need abigail-tools binutils
./dev build

baseline=$PWD/tests/abi/baseline.abi
drop_new_fields=$PWD/tests/abi/drop_new_fields.py
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/spellvm"
cp {vm,compiler}/include/spellvm/*.h "$work/spellvm"
nm -D --defined-only --format=just-symbols build/vm/libspellvm.so build/compiler/libspellvm-compiler.so |
  grep '^spell_' >"$work/exports"
cd "$work"

# The libraries' own debug information would describe their private types, and leave out the constants. So this builds a
# C library with one variable for each exported function, of that function's type, and one for each constant.
describe() {
  printf '#include <spellvm/%s.h>\n' spellvm compiler >abi.c
  cc -I. -E -P abi.c | grep -o '\bSPELL_[A-Z_]*\b' | sort -u >constants
  sed 's/.*/enum { value_& = & } abi_&;/' constants >>abi.c
  sed 's/.*/__typeof__(&)* abi_&;/' exports >>abi.c
  cc -I. -g -fdebug-prefix-map="$PWD"=. -fPIC -shared abi.c -o abi.so
  abidw --no-architecture --no-corpus-path --no-comp-dir-path --no-show-locs --no-elf-needed --type-id-style hash abi.so
}

compare() {
  python3 "$drop_new_fields" "$1" "$2" >trimmed.abi
  abidiff --no-default-suppression --no-added-syms "$1" trimmed.abi
}

describe >today.abi
if [[ ${1:-} == --update ]]; then
  cp today.abi "$baseline"
  exit
fi
compare "$baseline" today.abi

# The check must be able to tell: expect passes|fails FILE EDIT
expect() {
  local verdict=passes
  cp "$2" original
  sed -i "$3" "$2"
  if cmp -s "$2" original; then verdict='changes nothing'; fi
  describe >edited.abi
  compare today.abi edited.abi >/dev/null || verdict=fails
  mv original "$2"
  [[ $verdict == "$1" ]] || { echo "abi: the edit $3 $verdict" >&2 && exit 1; }
}
expect passes spellvm/world.h 's/^} spell_config;/uint64_t added; &/'
expect passes spellvm/values.h 's/SPELL_OK = 0,/& SPELL_ADDED = 99,/'
expect fails spellvm/world.h 's/uint64_t seed;/uint64_t added; &/'
expect fails spellvm/world.h 's/uint64_t seed;/uint32_t seed;/'
expect fails spellvm/values.h 's/^} spell_value;/uint64_t added; &/'
expect fails spellvm/values.h 's/SPELL_BUSY = 3/SPELL_BUSY = 99/'
expect fails spellvm/world.h '/spell_tick(/s/double/float/'
expect fails spellvm/engine.h '/(\*heal)/{h;d}; /(\*spawn)/G'
expect fails exports '/^spell_tick$/d'
