// The code that `spellvm bindings` writes, for each language.
#pragma once

#include <string>

#include "tools/cli/bindings/declarations.h"

namespace spellvm::tools {

// A header for C99 and C++, all of whose names begin with the prefix.
std::string c_header(const Declarations& declarations, const std::string& prefix);

// One class for the library in stdlib/csharp. Its name may follow a namespace and a dot.
std::string csharp_class(const Declarations& declarations, const std::string& full_name);

}  // namespace spellvm::tools
