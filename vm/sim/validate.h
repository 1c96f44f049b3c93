// Checks every invariant that spans a world's parts.
#pragma once

#include "vm/sim/world.h"

namespace spellvm {

// Gives null if all is well, or else the claim that does not hold. No callback may be in progress. It changes nothing.
// If one of the game's calls has yet to return, it may hold lists on the world's account.
const char* validate(const World& world, bool is_in_call = false);

// A checked build validates the world after the game's calls: after each one, unless the world is large.
#ifdef SPELLVM_CHECKED
void validate_if_checked(const World& world);
#else
inline void validate_if_checked(const World& /*unused*/) {}
#endif

}  // namespace spellvm
