// Asks a world all that an ability bar, a buff bar or an AI might.
#pragma once

#include <spellvm/spellvm.h>

#include <span>

namespace spellvm::tests {

// Asks for the refusal, the cooldown and every value and param of each loaded spell, from each unit at the next, and
// then for those of each live cast. Throws if the answers disagree with one another, or if the world's counts move.
void ask_everything(spell_world* world, std::span<const spell_entity> units);

}  // namespace spellvm::tests
