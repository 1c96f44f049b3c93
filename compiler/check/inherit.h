// Spells' names, and `extends`.
#pragma once

#include "compiler/check/tree.h"

namespace spellvm::compiler {

constexpr uint32_t kMaxExtendsDepth = 64;

// Makes a Spell for each of the program's files, and finds its lineage.
void link_spells(Program& program, Diagnostics& diagnostics);

// Reports a name that no spell has.
void report_unknown_spell(const Program& program, std::string_view name, const Place& place, Diagnostics& diagnostics);

}  // namespace spellvm::compiler
