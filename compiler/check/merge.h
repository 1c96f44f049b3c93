// Merges what a spell's lineage declares. Other spells need its params, so this is done for all before any step is
// checked.
#pragma once

#include "compiler/check/context.h"
#include "compiler/check/pruning.h"

namespace spellvm::compiler {

// If the spell would pass the limit on copies, it loses its lineage instead.
void merge_lineage(Context& context, Pruner& pruner);

}  // namespace spellvm::compiler
