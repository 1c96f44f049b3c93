// The built-in events that tell of a cast's start and its end.
#pragma once

#include "vm/sim/world.h"

namespace spellvm {

// Fills in the fields `spell`, `tags` and `caster`, which every event about a cast has. Returns false, with the world's
// error set, if there is no room for the tags.
constexpr size_t kSpellFields = 3;
bool describe_spell(World& world, const LinkedSpell& spell, Entity caster, std::span<NamedValue> fields);

// The cast is busy. `parent` is the id of the cast whose step started it, or 0.
void announce_start(World& world, Cast& cast, uint64_t parent);
void announce_end(World& world, Cast& cast);

}  // namespace spellvm
