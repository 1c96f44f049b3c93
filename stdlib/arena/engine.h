// The arena as the VM sees it: callbacks whose user pointer is an Arena.
#pragma once

#include <spellvm/spellvm.h>

#include "stdlib/arena/arena.h"

namespace spellvm::arena {

// All of standard.host.json.
const spell_engine& standard_engine();

// Binds what a pack uses beyond that. A game's own op or query does nothing, but for one that has replaced a standard
// one and kept its parameters.
spell_status bind_other_imports(spell_world* world, const spell_pack* pack, Arena& arena);

}  // namespace spellvm::arena
