// What an editor asks of a workspace that was made for editing. Offsets count bytes of Source::text(). The results
// point into the workspace, and are good until its next change.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/workspace/workspace.h"

namespace spellvm::compiler {

// Gives the name under the cursor, in a spell or a host file, and what it means.
std::optional<Reference> reference_at(const Workspace& workspace, const Document& document, uint32_t offset);

// Gives each place that names the symbol once, in every spell and host file. Its declarations are among them, including
// those that it overrides or that override it. A spell that takes its name from its file has no declaration.
std::vector<Reference> references_to(const Workspace& workspace, const Symbol& symbol);

// Gives the smallest part of a formula around the cursor, with its type.
std::optional<TypedPart> type_at(const Document& document, uint32_t offset);

// Says how the JSON string around the cursor was read, if it is in a field that takes a value.
std::optional<StringReading> string_at(const Document& document, uint32_t offset);

// Gives the params, vars and variables that are in scope at the cursor, from the innermost outwards, and then the
// values.
std::vector<Symbol> variables_at(const Document& document, uint32_t offset);

// Gives the functions of the spell, including those that it inherits.
std::vector<Symbol> functions_of(const Document& document);

// Gives the innermost step around the cursor, or null.
const StepNode* step_at(const Document& document, uint32_t offset);

}  // namespace spellvm::compiler
