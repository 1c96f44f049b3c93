// Cleans up the jumps of a finished function, so that the emitter can lay out control flow in the plainest way.
#pragma once

#include <vector>

#include "vm/format/instruction.h"

namespace spellvm::compiler {

struct EmittedInstruction : Instruction {
  uint32_t point = 0;  // Where it is on the function's Route, however it is moved or copied.
};

// Gives null if the instruction never jumps.
Operand* target_of(Instruction& instruction);

// Threads jumps to jumps, and removes needless jumps and what cannot be reached. The last instruction must be a Return.
void tidy_jumps(std::vector<EmittedInstruction>& code);

}  // namespace spellvm::compiler
