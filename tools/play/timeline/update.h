// Brings an expected timeline up to date, for `spellvm test --update`.
#pragma once

#include <string>
#include <string_view>

namespace spellvm::tools {

// Returns a text that `actual` passes against, and that keeps as much of `expected` as it can: its comments, its
// layout, and its choice of keys. New lines go without the keys that were trimmed from all the old ones.
std::string updated_timeline(std::string_view expected, std::string_view actual);

}  // namespace spellvm::tools
