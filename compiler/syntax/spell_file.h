// From JSON to the syntax tree of a spell.
#pragma once

#include <string>

#include "compiler/syntax/json.h"
#include "compiler/syntax/tree.h"

namespace spellvm::compiler {

// The tree points into the source, but not into any JSON value.
SpellFile parse_spell_file(const Source& source, std::string default_name, Diagnostics& diagnostics);

// Does the same for a spell inside another file, such as a scene.
SpellFile parse_spell_file(const Json& json, std::string default_name, Diagnostics& diagnostics);

// Reads a constant as the bare declaration of a param.
Declaration parse_bare_declaration(NameNode name, const Json& value, Diagnostics& diagnostics);

}  // namespace spellvm::compiler
