// What names mean, in every kind of file. The compiler knows this for spells and hosts; here scenes and tables join in.
#pragma once

#include <optional>
#include <vector>

#include "compiler/workspace/queries.h"
#include "tools/lsp/codebase.h"

namespace spellvm::tools::lsp {

using compiler::Reference;
using compiler::Symbol;

// A place that names a symbol. Unlike a Reference, it stays valid when the workspace is checked again.
struct Mention {
  const File* file = nullptr;  // Null in the standard host, and in a spell of a pack.
  uint32_t start = 0;
  uint32_t end = 0;
  bool declares = false;
};

// The file must have been entered.
std::optional<Reference> reference_in(const Codebase& codebase, const File& file, uint32_t offset);

// All that a scene or a table names, but for what is inside a scene's own spells. It must have been entered.
std::vector<Reference> outer_references(const Codebase& codebase, const File& file);

// Each once, for a symbol that was found in `file`. It enters scenes in turn, so the symbol is not valid afterwards.
std::vector<Mention> mentions_of(Codebase& codebase, const File& file, const Symbol& symbol);

}  // namespace spellvm::tools::lsp
