// What casts own: sounds, effects, modifiers and spawned entities.
#pragma once

#include "vm/world/cast.h"

namespace spellvm {

struct OpUse;

constexpr uint32_t kMostLooseThings = 4096;
constexpr uint32_t kMostKeptItems = 256;

// The arguments of its op follow it, in the binding's order, and then their lists.
struct alignas(8) Thing {
  enum Flags : uint8_t {
    kEntity = 1,
    // No guard and no checksum counts it, so that it makes no difference when it ends: it is cosmetic, or kept.
    kLoose = 2,
    kKept = 4,     // It is never released. It is only here so that the cast can pass it on with its host value.
    kParting = 8,  // A `defer` made it.
    kSavedFlags = 15,
    kPending = 16,  // Its op has not returned.
    kGone = 32,     // The host ended it while it was pending.
  };

  Thing* chain;
  RingLinks<Thing> in_strand;
  uint64_t id;
  uint64_t host_value;
  Strand* strand;
  const Binding* binding;
  Flicks born;
  uint32_t step;
  uint32_t ordinal;
  uint32_t words;  // Of what follows it.
  uint8_t flags;

  uint64_t key() const { return id; }
  RingLinks<Thing>& links(OnlyList /*unused*/) { return in_strand; }
  bool has(Flags flag) const { return (flags & flag) != 0; }
  Slot* arguments() { return reinterpret_cast<Slot*>(this + 1); }
};

// Gives the strand a thing, not yet found by its id. Null, with the world's error set, past a guard.
Thing* create_thing(World& world, Strand& strand, const Binding& binding, uint8_t flags, const Slot* arguments);
void index_thing(World& world, Thing& thing);

// Before and after the op's callback. `answer` is the entity, or the handle's host value.
Thing* begin_thing(World& world, Strand& strand, const OpUse& use, const Call& call, const Slot* arguments);
void complete_thing(World& world, Thing& thing, bool made, uint64_t answer);

void release_things(World& world, Strand& strand, bool cancelled);
// The oldest from that step, unless that is the one just made.
void release_oldest_loose(World& world, Cast& cast, uint32_t step, uint64_t newest);
void stop_thing(World& world, Cast& cast, Type type, uint64_t id);

// The host has reported it gone.
void forget_thing(World& world, Type type, uint64_t id);

}  // namespace spellvm
