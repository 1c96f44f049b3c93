#include "vm/sim/branches.h"

#include "vm/sim/lifetime.h"

namespace spellvm {
namespace {

Strand* parent_of(Strand& strand) {
  return strand.kind() == StrandKind::Branch ? static_cast<ChildStrand&>(strand).parent : nullptr;
}

// Starts the parent's next branch. Once all have started, it is the parent that has begun to wait.
NextStrand start_next(World& world, Strand* parent) {
  for (; parent != nullptr && parent->waiting == Waiting::Starting; parent = parent_of(*parent)) {
    StrandDetails& details = *parent->details;
    const Decoded& instruction = parent->instruction();
    if (details.branches_started == branch_count(instruction)) {
      parent->waiting = Waiting::Branches;
      continue;
    }
    const Routine& routine = instruction.callee[details.branches_started];
    ChildStrand* branch = create_child(world, *details.cast, routine, parent);
    if (branch == nullptr) {
      fail_cast(world, *details.cast, details.frame, parent->position());
      return {};
    }
    branch->branch = details.branches_started++;
    return {branch, routine.entry};
  }
  return {};
}

bool has_branches(const Strand& strand) { return !strand.details->branches.empty(); }

void cancel_losers(World& world, Strand& parent) {
  Strand* strand = &parent;
  while (has_branches(parent)) {
    while (has_branches(*strand)) strand = strand->details->branches.last();
    auto* loser = static_cast<ChildStrand*>(strand);
    strand = loser->parent;
    finish_child(world, *loser, true, nullptr);
  }
}

}  // namespace

NextStrand start_branches(World& world, Strand& parent) {
  SPELLVM_ASSERT(!has_branches(parent));
  parent.waiting = Waiting::Starting;
  parent.details->branches_started = 0;
  return start_next(world, &parent);
}

NextStrand after_branch_waits(World& world, Strand& strand) { return start_next(world, parent_of(strand)); }

NextStrand after_branch_ends(World& world, ChildStrand& branch) {
  Strand& parent = *branch.parent;
  const Decoded& instruction = parent.instruction();
  const uint32_t index = branch.branch;
  const uint32_t strands = parent.cast().strands();
  finish_child(world, branch, false, nullptr);
  if (instruction.opcode == Opcode::Race) {
    cancel_losers(world, parent);
    operand_of(parent, instruction.operands[0])->number = index;
    if (strands > parent.cast().strands()) charge_work(world, parent.cast(), (strands - parent.cast().strands()) / 4);
  }
  if (parent.cast().has_ended()) return {};
  const bool has_more =
      instruction.opcode == Opcode::Parallel && parent.details->branches_started < branch_count(instruction);
  if (has_more || has_branches(parent)) return start_next(world, &parent);
  parent.waiting = Waiting::No;
  return {&parent, parent.position() + 1};
}

}  // namespace spellvm
