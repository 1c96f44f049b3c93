// Making and releasing the things that casts own.
#pragma once

#include "vm/world/host.h"

namespace spellvm {

constexpr uint32_t kMostLooseThings = 4096;
constexpr uint32_t kMostKeptItems = 256;

SPELLVM_COLD void refuse_thing(World& world);

// Gives the strand a thing, not yet found by its id, with room for so many words. Null, with the world's error set,
// past a guard.
SPELLVM_INLINE Thing* add_thing(World& world, Strand& strand, const Binding& binding, uint8_t flags, uint32_t words) {
  Cast& cast = *strand.cast;
  const bool is_loose = (flags & Thing::kLoose) != 0;
  if (SPELLVM_RARELY(!is_loose && cast.things >= world.limits.things)) {
    refuse_thing(world);
    return nullptr;
  }
  const size_t size = sizeof(Thing) + words * sizeof(Slot);
  void* block = is_loose ? world.heap.allocate(size) : world.allocate(cast.account(), size, kThingWords + words);
  if (SPELLVM_RARELY(block == nullptr)) {
    if (is_loose) world.run_out();
    return nullptr;
  }
  auto* thing = new (block) Thing{nullptr, {}, 0, 0, &strand, &binding, world.now, 0, 0, words, flags};
  strand.things.push(thing);
  if (is_loose) {
    ++cast.loose_things;
  } else {
    ++cast.things;
  }
  return thing;
}

// The same, with a copy of its op's arguments.
Thing* create_thing(World& world, Strand& strand, const Binding& binding, uint8_t flags, const Slot* arguments);
void index_thing(World& world, Thing& thing);
void discard_thing(World& world, Thing& thing);

// Before the op's callback.
SPELLVM_INLINE void begin_thing(World& world, Thing& thing, const Call& call) {
  thing.flags |= Thing::kPending;
  thing.step = call.step;
  thing.ordinal = call.ordinal;
  thing.id = call.handle;
  if (!thing.has(Thing::kEntity)) world.handles.add(world.heap, &thing);
}

// After it. `answer` is the entity, or the handle's host value.
SPELLVM_INLINE void complete_thing(World& world, Thing& thing, bool made, uint64_t answer) {
  if (SPELLVM_RARELY(!made || thing.has(Thing::kGone))) return discard_thing(world, thing);
  thing.flags &= ~Thing::kPending;
  if (!thing.has(Thing::kEntity)) {
    thing.host_value = answer;
    return;
  }
  thing.id = answer;
  index_thing(world, thing);
}

void release_things(World& world, Strand& strand, bool cancelled);
// The oldest from that step, unless that is the one just made.
void release_oldest_loose(World& world, Cast& cast, uint32_t step, uint64_t newest);
void stop_thing(World& world, Cast& cast, Type type, uint64_t id);

// The host has reported it gone.
void forget_thing(World& world, Type type, uint64_t id);

}  // namespace spellvm
