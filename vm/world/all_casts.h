// Going over every cast of a world, from the oldest to the newest.
#pragma once

#include "vm/world/world.h"

namespace spellvm {

// False if memory ran out.
bool list_casts(const World& world, Vector<Cast*>& casts);

// Cancels them all, and refuses new ones.
void close_world(World& world);

}  // namespace spellvm
