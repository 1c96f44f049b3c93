// What a strict world checks of its game. The reports go to the listener alone, which may not act on them. So they are
// in no recording, and a strict world stays in step with one that is not.
#pragma once

#include "vm/sim/world.h"

namespace spellvm {

// Reports an event or a field that no loaded pack's host files declare, and then gives SPELL_INVALID.
spell_status check_declared(World& world, Name event, std::span<const spell_field> fields);

// Call these two only if the world is strict. The second reports an entity that was removed and is alive again.
void remember_removal(World& world, Entity entity);
void check_not_reused(World& world, Entity entity);

}  // namespace spellvm
