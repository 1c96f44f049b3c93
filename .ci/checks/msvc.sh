#!/usr/bin/env bash
# Has clang read the runtime and the public headers as MSVC would: without __GNUC__, and with the macros min and max.
# MSVC's own headers are not to be had, so those of libc++ and MinGW stand in, and what clang says of them is ignored.
set -euo pipefail
./dev need clang libc++-dev mingw-w64-x86-64-dev pkgconf libxxhash-dev python3

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
packaging/one_file.py "$work"
cp compiler/include/spellvm/* "$work/spellvm"
libcxx=$(echo /usr/lib/llvm-*/include/c++/v1 | awk '{print $NF}')

cat >"$work/windows_macros.h" <<'END'
#include <_mingw.h>
#undef __attribute__
#undef __MINGW_ATTRIB_NORETURN
#define __MINGW_ATTRIB_NORETURN
#define _CRT_CONST_CORRECT_OVERLOADS
#define min(a, b) ((a) < (b) ? (a) : (b))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define near
#define far
END
(cd "$work" && printf '#include <%s>\n' spellvm/*) >"$work/headers.cpp"
echo 'int mistake = max(1);' >"$work/mistake.cpp"

findings_in() {
  clang --driver-mode=cl /std:c++20 /Zs /W3 "/FI$work/windows_macros.h" "/I$work" -ferror-limit=0 \
    -imsvc "$libcxx" -imsvc /usr/x86_64-w64-mingw32/include -D_LIBCPP_NO_VCRUNTIME -D_LIBCPP_HAS_NO_THREADS \
    -- "$work/$1" >"$work/log" 2>&1 || true
  grep -E "^$work.*: (error|warning)|fatal error" "$work/log"
}

findings_in mistake.cpp >/dev/null
for file in spellvm.cpp headers.cpp; do
  if findings_in "$file"; then exit 1; fi
done
