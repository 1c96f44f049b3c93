// Tells of what the timeline has no line for: cooldowns, charges, rates, changed params, and who blocked a cast.
#pragma once

#include "tools/play/trace/narrator.h"
#include "vm/sim/execution.h"

namespace spellvm::tools {

// The notice is of a start or of a refusal.
void tell_of_attempt(Narrator& narrator, const spell_notice& notice);

// The instruction has just run.
void tell_effect(Narrator& narrator, const Execution& run, const Decoded& instruction);

void tell_rate(Narrator& narrator, const Cast& cast, int64_t rate);

}  // namespace spellvm::tools
