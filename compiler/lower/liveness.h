// The pass that finds where a list variable is used for the last time. There the list can be handed over instead of
// being shared, which spares its new holder a copy at the first change.
#pragma once

#include "compiler/check/tree.h"

namespace spellvm::compiler {

// Sets Expr::is_last_use, where a variable is the whole "value" of a step.
void mark_last_uses(CheckedSpell& spell);

}  // namespace spellvm::compiler
