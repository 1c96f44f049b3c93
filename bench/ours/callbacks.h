// The game's ops and queries, as callbacks. Their user pointer is the Game.
#pragma once

#include <spellvm/spellvm.h>

#include "bench/game.h"

namespace spellvm::bench {

spell_engine standard_callbacks();

// Binds those of workloads/game/game.host.json by name.
spell_status bind_own_callbacks(spell_world* world, Game& game);

}  // namespace spellvm::bench
