// Making, ending and cleaning up casts and their strands.
#pragma once

#include <cstring>

#include "vm/sim/execution.h"

namespace spellvm {

SPELLVM_INLINE size_t cast_size(const PreparedSpell& spell, bool has_extras) {
  return sizeof(Cast) + spell.root_words * sizeof(Slot) + (has_extras ? sizeof(CastExtras) : 0);
}

// Most root frames are small, and for those a call of memcpy would cost more than the copying.
SPELLVM_INLINE void copy_words(Slot* to, std::span<const Slot> from) {
  if (from.empty()) return;
  to[0] = from[0];
  for (size_t end = from.size(); end >= 2; end -= 2) std::memcpy(to + end - 2, from.data() + end - 2, 2 * sizeof(Slot));
}

// Makes a proposed cast with a family of its own. Its root frame has the spell's defaults, but for lists, and the
// caller fills in the fixed slots. Past a guard, it gives null and sets the world's error.
SPELLVM_INLINE Cast* create_cast(World& world, LinkedSpell& spell, bool has_extras) {
  SPELLVM_ASSERT(has_extras || spell.is_simple);
  Account account;
  void* block = world.allocate(&account, cast_size(spell, has_extras), kCastWords + spell.root_memory);
  if (SPELLVM_RARELY(block == nullptr)) return nullptr;
  auto* cast = new (block) Cast;
  cast->started = world.scheduler.now();
  cast->own_family = world.budget.new_family();
  cast->instance.account = account;
  cast->instance.root.threaded = &spell;
  copy_words(cast->slots() + spell.fixed_slots, spell.first_words);
  if (has_extras) {
    cast->details = new (cast->slots() + spell.root_words) CastExtras(cast, &cast->instance.root, &cast->own_family);
  }
  ++spell.casts;
  return cast;
}

// Both casts have extras. Returns false, with the world's error set, if memory ran out.
bool join_family(World& world, Cast& cast, Cast& relative);

// Frees a cast that never went live.
void discard_cast(World& world, Cast& cast);

// Makes a fork, or a branch of `parent`, with a zeroed frame. Past a guard, it gives null and sets the world's error.
ChildStrand* create_child(World& world, Cast& cast, const Routine& routine, Strand* parent);
// Cleans it up, and frees it. Its own branches are gone by now.
void finish_child(World& world, ChildStrand& child, bool cancelled, CleanUpBudget* clean_up);

// Does nothing to a cast that has ended. Unless the cast is busy, it may be freed before this returns.
void end_cast(World& world, Cast& cast, Stage outcome);
// Ends a busy cast, and reports the world's error.
void fail_cast(World& world, Cast& cast, Frame* frame, const Cell* at);

// The cast has ended and is not busy. If too much is nested already, its clean-up waits until no strand is running.
void clean_up(World& world, Cast& cast);

// Frees the casts that were kept so that they could still be read.
void free_retired_casts(World& world);

// A callback may do anything to its own cast. So whatever runs one of a cast's steps keeps it busy meanwhile: ending a
// busy cast only marks it, and the last of these guards to go cleans it up. This is the one place where running code
// leads to a clean-up, which in turn runs `defer`s.
class KeepBusy {
 public:
  SPELLVM_INLINE KeepBusy(World& world, Cast& cast)
      : world_(world), cast_(cast), was_busy_(std::exchange(cast.is_busy, true)) {}
  KeepBusy(const KeepBusy&) = delete;
  KeepBusy& operator=(const KeepBusy&) = delete;
  SPELLVM_INLINE ~KeepBusy() {
    cast_.is_busy = was_busy_;
    if (cast_.has_ended() && !was_busy_) clean_up(world_, cast_);
  }

 private:
  World& world_;
  Cast& cast_;
  bool was_busy_;
};

}  // namespace spellvm
