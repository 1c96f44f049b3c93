#include "vm/world/branches.h"

#include "vm/world/lifetime.h"

namespace spellvm {
namespace {

Strand* parent_of(Strand& strand) {
  return strand.kind == Strand::Kind::Branch ? static_cast<Offshoot&>(strand).parent : nullptr;
}

// Starts the parent's next branch. Once all have started, it is the parent that has begun to wait.
Turn start_next(World& world, Strand* parent) {
  for (; parent != nullptr && parent->waiting == Waiting::Starting; parent = parent_of(*parent)) {
    const Step& step = parent->step();
    if (parent->join.started == branch_count(step)) {
      parent->waiting = Waiting::Branches;
      continue;
    }
    const Routine& routine = step.callee[parent->join.started];
    Offshoot* branch = create_offshoot(world, *parent->cast, routine, parent);
    if (branch == nullptr) {
      fail_cast(world, *parent->cast, parent->frame, parent->op());
      return {};
    }
    branch->branch = parent->join.started++;
    return {branch, routine.entry, true};
  }
  return {};
}

bool has_branches(const Strand& strand) {
  return (strand.waiting == Waiting::Starting || strand.waiting == Waiting::Branches) && !strand.join.branches.empty();
}

void cancel_losers(World& world, Strand& parent) {
  Strand* strand = &parent;
  while (has_branches(parent)) {
    while (has_branches(*strand)) strand = strand->join.branches.last();
    auto* loser = static_cast<Offshoot*>(strand);
    strand = loser->parent;
    finish_offshoot(world, *loser, true, nullptr);
  }
}

}  // namespace

Turn start_branches(World& world, Strand& parent) {
  parent.waiting = Waiting::Starting;
  parent.join = {};
  return start_next(world, &parent);
}

Turn after_branch_waits(World& world, Strand& strand) { return start_next(world, parent_of(strand)); }

Turn after_branch_ends(World& world, Offshoot& branch) {
  Strand& parent = *branch.parent;
  const Step& step = parent.step();
  const uint32_t index = branch.branch;
  finish_offshoot(world, branch, false, nullptr);
  if (step.opcode == Opcode::Race) {
    cancel_losers(world, parent);
    const Activity place(world, parent, Activity::Mode::Strand, parent.frame, parent.op());
    place.at(step.operands[0])->number = index;
  }
  if (parent.cast->has_ended()) return {};
  const bool has_more = step.opcode == Opcode::Parallel && parent.join.started < branch_count(step);
  if (has_more || has_branches(parent)) return start_next(world, &parent);
  parent.waiting = Waiting::No;
  return {&parent, parent.op() + 1, false};
}

}  // namespace spellvm
