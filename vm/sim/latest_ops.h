// For each handle, the latest cosmetic op of each kind that was given it. Only the game reads these, so no guard and no
// checksum counts them.
#pragma once

#include "vm/interp/flicks.h"
#include "vm/sim/kept_arguments.h"

namespace spellvm {

// Its arguments follow it, in the binding's order, and then their lists.
struct alignas(8) LatestOp {
  LatestOp* chain;
  ListLinks<LatestOp> links;
  const Binding* binding;
  uint64_t handle;
  Flicks performed;
  uint64_t words;  // The size of its whole block.

  uint64_t key() const { return handle; }
  Slot* arguments() const { return reinterpret_cast<Slot*>(const_cast<LatestOp*>(this) + 1); }
};

// Invariants: a handle has at most one op of each name, and together they hold no more words than the allowance.
class LatestOps {
 public:
  explicit LatestOps(uint64_t allowance) : words_left_(allowance) {}

  // The oldest comes first.
  LinkedList<LatestOp> of(uint64_t handle) const { return LinkedList<LatestOp>(table_.find(handle)); }

  // The op replaces the handle's earlier one of that name. Past the allowance it is not kept, and only a failed
  // allocation gives false.
  bool keep(Heap& heap, uint64_t handle, const Binding& binding, const Slot* arguments, Flicks performed);
  void forget_all_of(Heap& heap, uint64_t handle);

  void shrink(Heap& heap) { table_.shrink(heap); }

 private:
  void forget(Heap& heap, LatestOp* op);

  uint64_t words_left_;
  ListTable<LatestOp> table_;
};

}  // namespace spellvm
