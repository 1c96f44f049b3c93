// The emitter's entry.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "compiler/check/tree.h"

namespace spellvm::compiler {

// Gives the pack of every spell that is not abstract or left out. The spells must have no errors, and be lowered. Gives
// nothing, and reports why, if a spell is too large for the format.
std::optional<std::vector<uint8_t>> emit_pack(const SpellSet& spells, const Words& left_out, Diagnostics& diagnostics);

}  // namespace spellvm::compiler
