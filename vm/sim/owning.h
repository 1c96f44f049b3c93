// Releasing the things that casts own, and limiting those that the guards do not count.
#pragma once

#include "vm/sim/world.h"

namespace spellvm {

// An op has just made this handle. If the guards do not count it and there are too many, it or an older one ends.
void keep_within_limits(World& world, uint64_t handle);

// Releases them from the newest to the oldest. The strand has at least one.
void release_things(World& world, Cast& cast, Strand& strand, bool cancelled);

// These two do nothing unless the cast owns the thing. Any execution in progress has paid, unless an op made the thing.
void stop_thing(World& world, Cast& cast, Type type, uint64_t id);
void keep_thing(World& world, Cast& cast, Type type, uint64_t id);

// Says whether the thing is a tie or a rate, of which the game hears nothing.
inline bool is_inner(Type type, uint64_t id) {
  return type == Type::Cast || (type == Type::Handle && (id & kRateBit) != 0);
}

// The game has reported it gone.
void forget_thing(World& world, Type type, uint64_t id);

}  // namespace spellvm
