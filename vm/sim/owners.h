// Asking about the casts that an entity owns, and ending them. Each function adds to `work` what it looked through.
#pragma once

#include <optional>

#include "vm/sim/world.h"

namespace spellvm {

// The ids of the live casts that an entity owns, the oldest first: those with the tag, if there is one.
class OwnedCasts {
 public:
  OwnedCasts(World& world, Entity owner, std::optional<Name> tag, uint64_t& work);

  bool failed() const { return ids_.failed(); }
  std::span<const uint64_t> ids() const { return ids_.span(); }

 private:
  Borrowed<uint64_t> ids_;
};

uint32_t count_tagged(const World& world, Entity owner, Name tag, uint64_t& work);
void cancel_tagged(World& world, Entity owner, Name tag, const Cast* spared, uint64_t& work);

// Gives the oldest cast that a new one, by this caster, would be a recast of.
Cast* find_running(const World& world, const LinkedSpell& spell, Entity owner, Entity caster, uint64_t& work);

void remove_entity(World& world, Entity entity);

// Cancels every cast, the oldest first, and refuses new ones.
void close_world(World& world);

// Returns false if there was nothing to unload or to cancel.
bool unload_spell(World& world, Name spell, bool cancels_running);

}  // namespace spellvm
