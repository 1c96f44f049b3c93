// The names of the dispatch loop's handlers, for the threader to choose from.
#pragma once

#include <cstdint>

#include "vm/interp/threaded.h"

namespace spellvm {

enum class Handler : uint16_t {
#define HANDLER(name, ...) name,
#define PAIR(first, second) first##Then##second,
#include "vm/interp/handlers.def"
};

// Where a handler reads an operand.
enum class From : uint8_t { Slot, Constant, Accumulator };

// A far operand is in the root frame if the cell's `d` is 0, and otherwise that many parents out.
enum class Reach : uint8_t { Near, Far };

Entry entry_of(Handler handler);

// The test that every handler runs defines this, and builds the loop with SPELLVM_COUNT_HANDLERS.
void count_handler(Handler handler);

// Gives the quickest form of a plain handler that can read operands from these places, or General if none can.
Handler best_form(Handler plain, From first, From second = From::Slot);

// Fills in the cell's operands for the fastest handler that suits the instruction.
Handler select_handler(const Threaded& threaded, const Decoded& decoded, Cell& cell);

}  // namespace spellvm
