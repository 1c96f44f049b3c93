// A proposed cast has its params, and so can work out its spell's formulas, but it has not started.
#pragma once

#include "vm/sim/lifetime.h"
#include "vm/sim/plan.h"

namespace spellvm {

// What starting a cast will do to its caster's cooldown.
struct CooldownTerms {
  Flicks length = 0;
  uint32_t charges = 1;
};

// Each gives SPELL_OK, or the refusal.
spell_status work_out_charges(World& world, Cast& proposed, CooldownTerms& terms);
spell_status work_out_cooldown(World& world, Cast& proposed, CooldownTerms& terms);
// This is the rest of stage 3: the charges, `requires` and the cooldown.
spell_status check_formulas(World& world, Cast& proposed, bool ignores_cooldown, CooldownTerms& terms);

inline spell_status refuse_cooling(World& world) {
  return world.refuse(SPELL_REFUSED_COOLDOWN, "the spell is on cooldown");
}

bool write_list_defaults(World& world, Cast& cast);

inline bool is_zero_point(maths::Vec3 point) {
  return (Slot{.number = point.x}.bits | Slot{.number = point.y}.bits | Slot{.number = point.z}.bits) == 0;
}

// The spell has each of the request's params. Past a guard, it returns false and sets the world's error; the caller
// must discard the cast, if there is one, all the same.
SPELLVM_INLINE bool propose(World& world, LinkedSpell& spell, const Command& request, Cast* starter, Cast*& cast) {
  const bool has_extras = !spell.is_simple || starter != nullptr || request.host_value != 0 ||
                          (!spell.reads_point && !is_zero_point(request.point));
  cast = create_cast(world, spell, has_extras);
  if (SPELLVM_RARELY(cast == nullptr)) return false;
  cast->slots()[kCasterSlot].bits = request.subject;
  cast->slots()[kTargetSlot].bits = request.target;
  if (spell.reads_point) store_vec3(cast->slots() + kPointSlot, request.point);
  if (has_extras) {
    cast->extras()->host_value = request.host_value;
    cast->extras()->unread_point = request.point;
  }
  if (starter != nullptr && !join_family(world, *cast, *starter)) return false;
  if (SPELLVM_RARELY(spell.has_list_defaults) && !write_list_defaults(world, *cast)) return false;
  for (const NamedValue& field : request.fields) {
    Slot* slots = cast->slots() + spell.slot_of(*spell.find_param(field.name, field.value.type));
    if (!transfer(world, cast->account(), slots, field.value.slots, field.value.type)) return false;
  }
  if (starter == nullptr) return true;
  const uint32_t work_of_copies = cast->account()->words / 16;
  if (!spell.has_variables) return charge_starter(world, starter, work_of_copies);
  world.budget.charge(cast->family(), work_of_copies);
  return true;
}

}  // namespace spellvm
