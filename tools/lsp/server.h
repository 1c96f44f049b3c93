// The language server. docs/editors.md says what it answers.
#pragma once

#include <cstdio>

namespace spellvm::tools::lsp {

// Serves one editor until it says `exit` or goes away. Returns whether it had asked for a shutdown first.
bool serve(std::FILE* input, std::FILE* output);

}  // namespace spellvm::tools::lsp
