// Starting a cast: the checks, the `casting` and `recast` events, and its first steps.
#pragma once

#include "vm/sim/world.h"

namespace spellvm {

// `starter` is the cast whose step this is, or null for the game. `id` is set unless the cast is refused.
spell_status start_cast(World& world, const Command& request, Cast* starter, uint64_t& id);

spell_status can_cast(World& world, const Command& request);

// Returns false, with the world's error set, if there is no room for the cooldown.
bool set_cooldown(World& world, Entity caster, Name spell, Flicks length);

}  // namespace spellvm
