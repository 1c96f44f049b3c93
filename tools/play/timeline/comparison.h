// Compares a JSON timeline with the one that was expected.
#pragma once

#include <optional>
#include <string>

#include "tools/play/palette.h"

namespace spellvm::tools {

// The first difference, for people, in indented lines; nothing if there is none.
std::optional<std::string> first_difference(const std::string& expected_file, std::string_view expected,
                                            std::string_view actual, const Palette& palette);

}  // namespace spellvm::tools
