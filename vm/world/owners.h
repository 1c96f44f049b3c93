// What a world keeps for each entity: the casts that it owns, and its cooldowns.
#pragma once

#include "vm/world/cast.h"

namespace spellvm {

// One entity's dealings with one spell. Those of an entity share a key, so finding its casts with a tag takes a look at
// each of its spells, not at each of its casts. An idle one lingers, as it is likely to be used again, until the table
// is full; so a pointer to one does not last past a callback.
struct Usage {
  Usage* chain = nullptr;
  Entity entity = 0;
  Name spell = 0;
  // As an owner.
  Ring<Cast> casts;
  uint32_t cast_count = 0;
  // As a caster.
  uint32_t starts = 0;  // At the instant below.
  Flicks last_start = 0;
  Flicks ready_at = 0;

  uint64_t key() const { return entity; }
  uint32_t starts_at(Flicks now) const { return last_start == now ? starts : 0; }
  Flicks cooldown_at(Flicks now) const { return ready_at > now ? ready_at - now : 0; }
  bool is_idle(Flicks now) const { return casts.empty() && starts_at(now) == 0 && cooldown_at(now) == 0; }
};

Usage* find_usage(const World& world, Entity entity, Name spell);
// Null, with the world's error set, if there is no room for it.
Usage* obtain_usage(World& world, Entity entity, Name spell);

double cooldown_left(const World& world, Entity caster, Name spell);
// False if there is no room for it.
bool set_cooldown(World& world, Entity caster, Name spell, double seconds);

uint32_t count_tagged(const World& world, Entity owner, Name tag);
void cancel_tagged(World& world, Entity owner, Name tag, const Cast* spared);

// The oldest cast that a new one, by this caster, would be a recast of.
Cast* find_running(const World& world, const Code& code, Entity owner, Entity caster);

void remove_entity(World& world, Entity entity);

}  // namespace spellvm
