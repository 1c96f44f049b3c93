// A copy of a world's state, for that world alone: it holds addresses in the world's heap.
#pragma once

#include "vm/sim/world.h"

struct spell_snapshot {
  explicit spell_snapshot(spellvm::World& of)
      : world(&of), allocator(of.allocator), state_(of), heap_(allocator), spells_(allocator) {}
  spell_snapshot(const spell_snapshot&) = delete;
  spell_snapshot& operator=(const spell_snapshot&) = delete;

  // Returns false if memory ran out, and then it holds what it held.
  bool take();
  void restore() const;
  // Lets go of the code and the memory that it needed. That must be done before it or its world is destroyed.
  void forget();

  bool is_taken() const { return is_taken_; }
  std::span<const std::byte> bytes() const { return heap_.bytes(); }

  spellvm::World* world;  // It is null once the world is destroyed.
  const spellvm::Allocator allocator;
  spellvm::ListLinks<spell_snapshot> links = {};  // The game's snapshots are in their world's History.

 private:
  struct SpellInUse {
    spellvm::LinkedSpell* spell;
    size_t casts;
  };

  void let_go_of_spells();

  bool is_taken_ = false;
  uint64_t memory_used_ = 0;
  spellvm::State state_;
  spellvm::Heap::Image heap_;
  spellvm::Vector<SpellInUse> spells_;
};

namespace spellvm {

using Snapshot = spell_snapshot;

}  // namespace spellvm
