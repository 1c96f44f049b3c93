// A tied cast is a thing of the strand that started it. The game hears nothing of such an *inner* thing, nor of a rate.
#pragma once

#include "vm/sim/world.h"

namespace spellvm {

// What the memory guard counts for a tie, in words.
constexpr uint64_t kTieWords = 10;

// Says whether the cast may own one more thing. If not, it sets the world's error.
bool has_room_for_thing(World& world, const Cast& cast);

// Past a guard, it gives null and sets the world's error.
template <class Kind>
Kind* create_inner_thing(World& world, Strand& strand, uint16_t flags, uint64_t id, uint64_t words) {
  Cast& cast = strand.cast();
  void* block = has_room_for_thing(world, cast) ? world.allocate(cast.account(), sizeof(Kind), words) : nullptr;
  if (block == nullptr) return nullptr;
  auto* thing = new (block) Kind{};
  world.things.add_inner(world.heap, *thing, strand, flags, id);
  return thing;
}

// A tie has the id of the tied cast, which the caller must mark as tied.
inline Thing* create_tie(World& world, Strand& holder, uint64_t id) {
  return create_inner_thing<Thing>(world, holder, kThingIsTie, id, kTieWords);
}

// Gives the cast whose thing this one is, or null.
Cast* holder_of(const World& world, const Cast& cast);

// The tied cast goes on by itself.
void cut_tie(World& world, Thing& tie);
// The tied cast is cancelled.
void release_tie(World& world, Thing& tie);

}  // namespace spellvm
