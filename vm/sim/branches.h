// `parallel` and `race`. Branches are started and joined in a loop, not by recursion, so that their depth costs no C
// stack. Each function says where that loop goes on.
#pragma once

#include "vm/sim/execution.h"

namespace spellvm {

// Says which strand of the same cast runs next, and from where.
struct NextStrand {
  Strand* strand = nullptr;  // It is null when nothing more can run.
  const Cell* from = nullptr;
};

inline uint32_t branch_count(const Decoded& instruction) {
  return instruction.operands[instruction.opcode == Opcode::Race ? 2 : 1];
}

// The strand has stopped at a Parallel or a Race.
NextStrand start_branches(World& world, Strand& parent);

// A branch has begun to wait, so its next sibling, or a later sibling of an ancestor, may start.
NextStrand after_branch_waits(World& world, Strand& strand);

NextStrand after_branch_ends(World& world, ChildStrand& branch);

}  // namespace spellvm
