// The general path: every instruction, with any operands and all of its errors. The handlers of the dispatch loop are
// only short cuts for the usual cases, and come here for the rest.
#pragma once

#include "vm/interp/run.h"

namespace spellvm {

// Runs the instruction at `ip` and moves on. Returns false if the run has stopped.
bool run_general(Run& run);

// Gives what runs an instruction that goes on to the next one, unless it stops the run. It leaves `ip` where it is.
// Gives null for jumps, loop turns, calls and returns.
InstructionFunction function_for(const Instruction& instruction);
// The same for the group List, and for a Move, MoveList or Drop of a list.
InstructionFunction list_function_for(Opcode opcode);

// Decides a conditional jump. One that tests a bool does not read `right`.
bool is_jump_taken(Opcode opcode, Type type, const Slot* left, const Slot* right);

bool are_equal(const Slot* left, const Slot* right, Type type);

// Draws the cast's next random number, in [0, 1).
double draw(Run& run);

}  // namespace spellvm
