// Releasing the things that casts own, and limiting those that the guards do not count.
#pragma once

#include "vm/sim/world.h"

namespace spellvm {

// A cast may have this many cosmetic things, and as many kept handles. One more pushes out the oldest from its step.
constexpr uint32_t kMostUnguardedThings = 4096;

// Once half of the world's allowance is used, the rest is for the casts that have no more than this.
constexpr uint32_t kFewUnguardedThings = 16;

// Says quickly whether keep_within_limits() could have anything to do for a new handle.
SPELLVM_INLINE bool may_be_one_too_many(const World& world, const Cast& cast, const Thing& thing) {
  if (!thing.has(kThingIsCosmetic)) return thing.has(kThingIsOutsideGuards);
  return cast.cosmetic_things > kFewUnguardedThings || cast.has_thing_queues ||
         world.things.words_held(true) > world.things.allowance();
}

// An op has just made this handle. If the guards do not count it and there are too many, it or an older one ends.
void keep_within_limits(World& world, uint64_t handle);

// Forgets a thing, and does not release it.
void discard_thing(World& world, Thing& thing);

// Releases them from the newest to the oldest. The strand has at least one.
void release_things(World& world, Cast& cast, Strand& strand, bool cancelled);
void stop_thing(World& world, Cast& cast, Type type, uint64_t id);

// The game has reported it gone.
void forget_thing(World& world, Type type, uint64_t id);

}  // namespace spellvm
