// Stands between the VM and the arena, and prints each call that the game gets, with its context and arguments.
#pragma once

#include <spellvm/spellvm.h>

namespace spellvm::tests {

// From now on, every new world's callbacks are spied on.
void start_spying();

// Does nothing until the spying has started.
void spy_on_engine(spell_config& config);

}  // namespace spellvm::tests
