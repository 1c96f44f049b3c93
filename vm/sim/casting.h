// Starting a cast: the checks, the `casting` and `recast` events, and its first steps.
#pragma once

#include "vm/sim/world.h"

namespace spellvm {

// `id` is set unless the cast is refused.
spell_status cast_by_game(World& world, const Command& request, uint64_t& id);
spell_status cast_by_step(World& world, const Command& request, Cast& starter);

spell_status can_cast(World& world, const Command& request);

// Returns false, with the world's error set, if there is no room for the cooldown.
bool set_cooldown(World& world, Entity caster, Name spell, Flicks length);

}  // namespace spellvm
