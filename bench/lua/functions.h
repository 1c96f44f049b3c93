// The game's ops and queries, as Lua functions.
#pragma once

#include <lua.hpp>

#include "bench/game.h"

namespace spellvm::bench {

// A global, because that is the quickest way for a C function to reach it.
inline Game the_game;

void register_game_functions(lua_State* state);

}  // namespace spellvm::bench
