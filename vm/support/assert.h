// Assertions of the runtime's invariants. They are on in a checked build (-Dchecked=true), and cost nothing elsewhere.
#pragma once

#ifdef SPELLVM_CHECKED
#include <cstdio>
#include <cstdlib>

namespace spellvm {

[[noreturn]] inline void fail_assertion(const char* claim, const char* file, int line) {
  std::fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, claim);
  std::abort();
}

}  // namespace spellvm

#define SPELLVM_ASSERT(claim) ((claim) ? static_cast<void>(0) : spellvm::fail_assertion(#claim, __FILE__, __LINE__))
#else
#define SPELLVM_ASSERT(claim) static_cast<void>(sizeof(!(claim)))
#endif
