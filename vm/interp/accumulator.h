// Works out what the dispatch loop's accumulator is sure to hold on the way into each instruction.
#pragma once

#include <span>

#include "vm/interp/threaded.h"

namespace spellvm {

// Fills in Step::held for one function, and gives in `after` what each step leaves when it jumps or goes on.
//
// The top of a loop is the exception: it is only sure of what it holds when a turn that leaves the same comes back to
// it. Any other way in must load that first.
void trace_accumulator(std::span<Step> steps, std::span<Held> after);

// The operand that names an instruction of the same function, or null.
const Operand* target_of(const Step& step, OperandKind kind);

}  // namespace spellvm
