// What the instructions that are about the world have in common. Each returns false if the run must stop.
#pragma once

#include "vm/sim/execution.h"

namespace spellvm {

SPELLVM_INLINE Slot* operand(const Execution& run, const Decoded& instruction, size_t which) {
  return run.at(instruction.operands[which]);
}

inline bool check_time(Execution& run, double seconds) {
  return is_finite(seconds) || run.fail("a time is infinite or not a number");
}

SPELLVM_INLINE bool spend_past_allowance(Execution& run, uint64_t work) {
  return !SPELLVM_RARELY(work > kWorkAllowance) || !run.world().counts_all_work ||
         spend(run, work_past_allowance(work));
}

using WorldInstruction = bool (*)(Execution& run, const Decoded& instruction);

// These two wrap an instruction for the interpreter: one that only reads the world, and one that changes it.
template <WorldInstruction kInstruction>
bool asking(Run& run, const Decoded& instruction) {
  return kInstruction(Execution::of(run), instruction);
}

// The compiler keeps these out of formulas, but a pack may come from elsewhere.
template <WorldInstruction kInstruction>
bool changing(Run& base, const Decoded& instruction) {
  Execution& run = Execution::of(base);
  if (SPELLVM_RARELY(run.only_computes())) return run.fail("a formula cannot change anything");
  return kInstruction(run, instruction);
}

// Gives what runs an instruction about other casts, cooldowns or rates, which cast_instructions.cpp has; or null.
InstructionFunction cast_function_for(Opcode opcode);

}  // namespace spellvm
