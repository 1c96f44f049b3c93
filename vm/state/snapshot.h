// A copy of a world's state, for that world alone: it holds addresses in the world's heap.
#pragma once

#include "vm/world/world.h"

struct spell_snapshot {
  explicit spell_snapshot(spellvm::World& of) : world(&of), bytes(of.allocator), programs(of.allocator) {}
  spell_snapshot(const spell_snapshot&) = delete;
  spell_snapshot& operator=(const spell_snapshot&) = delete;

  // False if memory ran out, and then it holds what it held.
  bool take();
  void restore() const;
  // Lets go of the programs that it needed.
  void forget();

  spellvm::RingLinks<spell_snapshot>& links(spellvm::OnlyList /*unused*/) { return in_world; }

  struct Use {
    spellvm::Program* program;
    size_t casts;
  };

  spellvm::World* world;  // Null once that is destroyed.
  spellvm::RingLinks<spell_snapshot> in_world = {};
  bool is_taken = false;
  uint64_t memory_used = 0;
  spellvm::State state;
  spellvm::Heap::State heap;
  spellvm::Vector<std::byte> bytes;
  spellvm::Vector<Use> programs;
};

namespace spellvm {

using Snapshot = spell_snapshot;

// Empties the world's state without cleaning anything up.
void clear_state(World& world);

}  // namespace spellvm
