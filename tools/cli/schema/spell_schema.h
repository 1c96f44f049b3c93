// A JSON Schema (draft 7) for spell files, made from the compiler's own tables and the host's declarations.
#pragma once

#include <string>

#include "compiler/syntax/host.h"

namespace spellvm::tools {

// It also has the keywords that the JSON language service of VS Code adds, which other tools ignore.
std::string spell_schema(const compiler::Host& host);

}  // namespace spellvm::tools
