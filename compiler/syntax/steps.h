// From JSON to the syntax tree of a list of steps.
#pragma once

#include "compiler/syntax/json.h"
#include "compiler/syntax/tree.h"

namespace spellvm::compiler {

// A null `json` gives a block that is absent.
BlockNode parse_block(const Json* json, Diagnostics& diagnostics);

// Reads an entry of "handlers" as an `on` step, whose place is that of the entry's key.
StepNode parse_handler(const Member& member, Diagnostics& diagnostics);

// Gives a block whose one step returns the value.
BlockNode parse_result(const Json& value, Diagnostics& diagnostics);

}  // namespace spellvm::compiler
