// The checker's entry.
#pragma once

#include <span>

#include "compiler/check/copies.h"
#include "compiler/check/tree.h"

namespace spellvm::compiler {

// Builds the checked tree of each of the given spells, which must have nothing yet but a file. Every other spell of the
// set must be checked already. Each spell keeps its own diagnostics, and those on the host go to `host_diagnostics`.
void check_spells(SpellSet& spells, std::span<CheckedSpell* const> unchecked, CopyBudget& copies,
                  Diagnostics& host_diagnostics);

}  // namespace spellvm::compiler
