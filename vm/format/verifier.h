// Proves that a spell stays inside its frames, constants and instructions, whoever wrote it. Slots are untagged and no
// bit pattern in one is harmful, so no types need to be inferred. What depends on the caller, such as a wait inside a
// formula, is checked as it runs.
#pragma once

#include "vm/format/code.h"
#include "vm/support/message.h"

namespace spellvm {

// With no more than this, jumps and return addresses fit 32 bits once the code is threaded.
constexpr uint32_t kMaxInstructions = 1U << 25;

// An op or query may have this many parameters, and an event as many fields.
constexpr uint32_t kMaxFields = 4200;

// It may take a few bytes for each function from the region, and gives false if that fails.
bool verify(const Code& code, Region& region, Message& error);

}  // namespace spellvm
