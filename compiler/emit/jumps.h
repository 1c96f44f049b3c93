// Cleans up the jumps of a finished function, so that the emitter can lay out control flow in the plainest way.
#pragma once

#include <vector>

#include "vm/format/instruction.h"

namespace spellvm::compiler {

// Null if the instruction never jumps.
Operand* target_of(Instruction& instruction);

// Threads jumps to jumps, and removes needless jumps and what cannot be reached. The last instruction must be a Return.
void tidy_jumps(std::vector<Instruction>& code);

}  // namespace spellvm::compiler
