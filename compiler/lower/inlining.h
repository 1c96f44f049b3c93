// The pass that decides which calls are replaced by the function's steps.
#pragma once

#include <cstdint>
#include <vector>

#include "compiler/check/tree.h"

namespace spellvm::compiler {

// An inlined call in a formula counts toward the guard on call depth only where it could lie deeper than this, so that
// the usual ones cost nothing.
constexpr uint32_t kUncheckedCallDepth = 8;

struct InlinePlan {
  bool is_inlined = false;  // it is small, has no wait or block, and calls nothing that is not inlined
  uint32_t call_depth = 0;  // the most calls that can be open while it runs, or just past kUncheckedCallDepth
};

// One for each of the spell's functions.
std::vector<InlinePlan> plan_inlining(const SpellSet& spells, const CheckedSpell& spell);

// A block is a list of steps that runs apart from those around it, in a frame of its own.
bool waits_or_has_block(StepKind kind);

}  // namespace spellvm::compiler
