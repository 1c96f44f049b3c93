// A spell's debugging data, read back. vm/format/debug_data.h describes it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "vm/format/code.h"
#include "vm/format/debug_data.h"

namespace spellvm::tools {

// Invariants: every index is in range, a Jump leads forward, and a variable's `previous` is lower than its own number.
// Operands are not checked here, but each time that they are read.
struct SpellNotes {
  struct Route {
    std::vector<RoutePoint> points;
    std::vector<uint32_t> scopes;         // For each point, the latest variable in scope.
    std::vector<uint32_t> point_of_code;  // For each instruction, its point.
  };

  std::vector<std::string> texts;
  std::vector<DebugVariable> variables;
  std::vector<Route> routes;  // By function.
};

// Gives nothing if the spell has no such data, or if it does not fit the code.
std::optional<SpellNotes> read_spell_notes(const Code& code);

}  // namespace spellvm::tools
