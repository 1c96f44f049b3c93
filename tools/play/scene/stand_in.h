// Stand-ins for the spells of a pack that is already open.
#pragma once

#include <spellvm/world.h>

#include "compiler/inputs/stand_in.h"

namespace spellvm::tools {

using compiler::kStandInPrefix;

std::string stand_in_for(const spell_spell_info& spell);

}  // namespace spellvm::tools
