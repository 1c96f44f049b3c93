// Outside the main function, each use of a param or var costs a Move. This pass finds those that a loop can load just
// once, before it starts.
#pragma once

#include <span>
#include <vector>

#include "compiler/lower/inlining.h"

namespace spellvm::compiler {

// Gives the params and vars that the loop reads and that never change, in the order of their first uses.
std::vector<const CheckedVariable*> hoistable_in(const CheckedStep& loop, std::span<const InlinePlan> plans);

}  // namespace spellvm::compiler
