// The checker's entry.
#pragma once

#include "compiler/check/tree.h"

namespace spellvm::compiler {

// Checks the defaults in the program's host declarations.
void check_host(const Program& program, Diagnostics& diagnostics);

// Builds the tree of each spell that link_spells() gave a lineage.
void check_spells(Program& program, Diagnostics& diagnostics);

}  // namespace spellvm::compiler
