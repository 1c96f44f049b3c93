// `parallel` and `race`. Branches are started and joined in a loop, not by recursion, so that their depth costs no C
// stack. Each function says where that loop goes on.
#pragma once

#include "vm/world/activity.h"

namespace spellvm {

struct Turn {
  Strand* strand = nullptr;  // Null when nothing more can run.
  const Op* from = nullptr;
  bool is_new = false;
};

inline uint32_t branch_count(const Step& step) { return step.operands[step.opcode == Opcode::Race ? 2 : 1]; }

// The strand has stopped at a Parallel or a Race.
Turn start_branches(World& world, Strand& parent);

// A branch has begun to wait, so its next sibling, or a later sibling of an ancestor, may start.
Turn after_branch_waits(World& world, Strand& strand);

Turn after_branch_ends(World& world, Offshoot& branch);

}  // namespace spellvm
