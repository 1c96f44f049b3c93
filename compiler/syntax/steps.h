// From JSON to the syntax tree of a list of steps.
#pragma once

#include "compiler/syntax/json.h"
#include "compiler/syntax/tree.h"

namespace spellvm::compiler {

// A null `json` gives a block that is absent.
BlockNode parse_block(const Json* json, Diagnostics& diagnostics);

}  // namespace spellvm::compiler
