// The pass that replaces each computation on constants by its result. Lint and the emitter both rely on it.
#pragma once

#include "compiler/check/tree.h"

namespace spellvm::compiler {

void fold_constants(CheckedSpell& spell);

}  // namespace spellvm::compiler
