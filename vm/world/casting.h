// Starting a cast: the checks, the `casting` and `recast` events, and its first steps.
#pragma once

#include "vm/world/world.h"

namespace spellvm {

// `starter` is the cast whose step this is, or null for the host. `id` is set unless the cast is refused.
spell_status start_cast(World& world, const Command& request, Cast* starter, uint64_t& id);

spell_status can_cast(World& world, const Command& request);

// The first slot of a param or var.
Slot* slots_of(Cast& cast, const Variable& variable);

}  // namespace spellvm
