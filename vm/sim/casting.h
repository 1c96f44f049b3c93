// Starting a cast: the stages of an attempt, from its checks to its first steps.
#pragma once

#include "vm/sim/plan.h"

namespace spellvm {

// Each gives SPELL_OK or the refusal. `id` is set unless the cast is refused, or the origin only asks. Other spells'
// handlers may change the request, so it is of no use afterwards.
spell_status attempt_cast(World& world, Command& request, Origin& origin, uint64_t& id);
// This is the same with an empty origin, only quicker.
spell_status cast_by_game(World& world, const Command& request, uint64_t& id);

// Returns false, with the world's error set, if there is no room for the cooldown.
bool set_cooldown(World& world, Entity caster, Name spell, Flicks length);

}  // namespace spellvm
