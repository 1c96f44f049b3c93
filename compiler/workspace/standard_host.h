#pragma once

#include <string_view>

namespace spellvm::compiler {

// The text of stdlib/engine/standard.host.json, which the build puts into standard_host.cpp.
std::string_view standard_host();

}  // namespace spellvm::compiler
