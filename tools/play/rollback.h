// `run --check-rollback`: proof that going back in time changes nothing.
#pragma once

#include <spellvm/world.h>

#include "stdlib/arena/scene.h"

namespace spellvm::tools {

// Plays the scene three ways, side by side: straight through; with each tick simulated, rolled back to a snapshot and
// simulated again; and with each tick begun in a new world that has loaded a save. Throws a std::runtime_error at the
// first checksum or line that differs.
void check_rollback(const arena::Scene& scene, spell_pack* pack);

}  // namespace spellvm::tools
