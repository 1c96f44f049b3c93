// The compiler checks only against spell files. This lets it check against a pack's spells too.
#pragma once

#include <spellvm/world.h>

#include <string>

namespace spellvm::tools {

// A stand-in is compiled as if from a file whose name starts with this.
constexpr const char* kStandInPrefix = "#stand-in ";

// The text of a spell with this one's name, tags and params, which does nothing.
std::string stand_in_for(const spell_spell_info& spell);

}  // namespace spellvm::tools
