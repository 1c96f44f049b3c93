// One thing that a cast owns: a sound, an effect, a modifier or a spawned entity.
#pragma once

#include "vm/world/cast.h"

namespace spellvm {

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

}  // namespace spellvm
