#include "vm/sim/proposal.h"

#include "vm/sim/notices.h"

namespace spellvm {
namespace {

// More charges than this could never be spent.
constexpr double kMostCharges = 1e9;

spell_location start_of(const Cast& cast, uint32_t function) {
  return location_of(cast.spell(), cast.spell().routines[function].entry);
}

SPELLVM_COLD spell_status refuse_number(World& world, const Cast& cast, uint32_t function, const char* what) {
  world.refusal = {.place = start_of(cast, function)};
  return world.refuse(SPELL_REFUSED_ERROR, what, " is infinite or not a number");
}

SPELLVM_COLD spell_status refuse_unmet(World& world, const Cast& cast, uint32_t function, const Requirement* entry) {
  world.refusal = {.place = start_of(cast, function)};
  if (entry != nullptr) {
    world.refusal.why = entry->reason.hash;
    world.refusal.place.file = cast.code().files[entry->position.file].data;
    world.refusal.place.line = entry->position.line;
    world.refusal.place.column = entry->position.column;
  }
  return world.refuse(SPELL_REFUSED_REQUIRES, "what the spell requires is not met");
}

SPELLVM_INLINE spell_status check_requirement(World& world, Cast& cast, uint32_t function, const Requirement* entry) {
  Slot is_met;
  if (!run_formula(world, cast, cast, function, is_met)) return formula_failed(world);
  return is_met.bits != 0 ? SPELL_OK : refuse_unmet(world, cast, function, entry);
}

}  // namespace

spell_status work_out_charges(World& world, Cast& proposed, CooldownTerms& terms) {
  const uint32_t function = proposed.code().charges;
  Slot result;
  if (function == 0) return SPELL_OK;
  if (!run_formula(world, proposed, proposed, function, result)) return formula_failed(world);
  if (!is_finite(result)) return refuse_number(world, proposed, function, "the number of charges");
  terms.charges = static_cast<uint32_t>(std::clamp(result.number, 1.0, kMostCharges));
  return SPELL_OK;
}

spell_status work_out_cooldown(World& world, Cast& proposed, CooldownTerms& terms) {
  const uint32_t function = proposed.code().cooldown;
  Slot result;
  if (function == 0) return SPELL_OK;
  if (!run_formula(world, proposed, proposed, function, result)) return formula_failed(world);
  if (!is_finite(result)) return refuse_number(world, proposed, function, "the cooldown");
  terms.length = to_flicks(result.number);
  return SPELL_OK;
}

SPELLVM_NOINLINE spell_status check_formulas(World& world, Cast& proposed, bool ignores_cooldown,
                                             CooldownTerms& terms) {
  const LinkedSpell& spell = proposed.spell();
  const Code& code = *spell.code;
  const Flicks now = world.scheduler.now();
  if (SPELLVM_RARELY(spell.draws_random_numbers))
    proposed.rank = world.casts.starts(now, proposed.caster(), spell.name);
  spell_status status = SPELL_OK;
  if (SPELLVM_RARELY(code.charges != 0) && !ignores_cooldown) {
    status = work_out_charges(world, proposed, terms);
    if (status != SPELL_OK) return status;
    if (world.cooldowns.recharge(now, proposed.caster(), spell.name).spent >= terms.charges)
      return refuse_cooling(world);
  }
  if (code.requirement != 0) status = check_requirement(world, proposed, code.requirement, nullptr);
  for (const Requirement& entry : code.requirements) {
    if (status != SPELL_OK) break;
    status = check_requirement(world, proposed, entry.function, &entry);
  }
  return status == SPELL_OK && !ignores_cooldown ? work_out_cooldown(world, proposed, terms) : status;
}

SPELLVM_NOINLINE bool write_list_defaults(World& world, Cast& cast) {
  for (const std::span<const Variable> variables : {cast.code().params, cast.code().vars}) {
    for (const Variable& variable : variables) {
      if (!is_list(variable.type)) continue;
      Slot* slot = cast.slots() + cast.spell().slot_of(variable);
      if (!write_stored(world, cast.account(), slot, variable.initial, variable.type)) return false;
    }
  }
  return true;
}

}  // namespace spellvm
