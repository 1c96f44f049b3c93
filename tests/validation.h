// Lets a test that otherwise uses only the C API check the runtime's invariants, in any build.
#pragma once

#include <spellvm/spellvm.h>

namespace spellvm {

// Gives the first claim of validate() that does not hold, or null. Inside a callback, it checks nothing.
const char* broken_invariant(const spell_world* world);

}  // namespace spellvm
