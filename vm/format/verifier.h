// Proves that a spell stays inside its frames, constants and instructions, whoever wrote it. Slots are untagged and no
// bit pattern in one is harmful, so no types need to be inferred. What depends on the caller, such as a wait inside a
// formula, is checked as it runs.
#pragma once

#include "vm/format/code.h"
#include "vm/support/message.h"

namespace spellvm {

// So that jumps and return addresses fit 32 bits once threaded.
constexpr uint32_t kMaxInstructions = 1U << 25;

// The parameters of one op or query, or the fields of one event.
constexpr uint32_t kMaxFields = 4200;

// It may take a few bytes for each function from the arena, and gives false if that fails.
bool verify(const Code& code, Arena& arena, Message& error);

}  // namespace spellvm
