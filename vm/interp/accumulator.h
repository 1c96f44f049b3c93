// Works out what the dispatch loop's accumulator is sure to hold on the way into each instruction.
#pragma once

#include <span>

#include "vm/interp/threaded.h"

namespace spellvm {

// Fills in Decoded::held for one function, and gives in `after` what each instruction leaves when it jumps or goes on.
//
// The top of a loop is the exception: it is only sure of what it holds when a turn that leaves the same comes back to
// it. Any other way in must load that first.
void trace_accumulator(std::span<Decoded> instructions, std::span<HeldSlots> after);

}  // namespace spellvm
