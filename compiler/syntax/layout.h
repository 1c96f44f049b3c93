// Lays out spell, host and scene files as the library's are: a step to a line where it fits.
#pragma once

#include <optional>
#include <string>

#include "compiler/source/diagnostics.h"
#include "compiler/source/source.h"

namespace spellvm::compiler {

// Changes only the space between tokens, and drops trailing commas. Comments, the order of keys, the spelling of
// values, single blank lines and the kind of line break are kept. A file that is not sound JSON is reported, and gives
// nothing.
std::optional<std::string> lay_out(const Source& source, Diagnostics& diagnostics);

}  // namespace spellvm::compiler
