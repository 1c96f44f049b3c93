// The parts of a formula whose values explain why it was false.
#pragma once

#include <cstdint>
#include <vector>

#include "compiler/compile.h"
#include "vm/format/type.h"

namespace spellvm::tools {

// A formula is on one line, and its columns count characters from 1.
struct FormulaPart {
  uint32_t first_column = 0;
  uint32_t end_column = 0;
  Type type = Type::Nothing;
};

// The parts of a checked spell's `requires`, each before those inside it. Constants, names and the comparisons and
// logic that join the parts are left out, as they tell a reader nothing new.
std::vector<FormulaPart> parts_of_requirement(const compiler::Compiler& compiler, std::string_view spell);

}  // namespace spellvm::tools
