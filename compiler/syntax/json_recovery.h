// The reader of JSON that has syntax errors. simdjson reads every other file.
#pragma once

#include <string_view>

#include "compiler/syntax/json.h"

namespace spellvm::compiler {

// Reports each mistake, and gives as much of the file as can be understood. `plain` comes from blank_comments().
JsonFile recover_json(const Source& source, std::string_view plain, Diagnostics& diagnostics);

}  // namespace spellvm::compiler
