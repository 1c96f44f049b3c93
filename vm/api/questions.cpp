// The C functions that an ability bar, a buff bar or an AI calls.
#include "vm/api/requests.h"
#include "vm/sim/notices.h"

using namespace spellvm;

namespace {

using Kind = Command::Kind;

// It is not inlined, so that no compiler can divide before the default modes are in force.
SPELLVM_NOINLINE void write_recharge(const World& world, Entity caster, Name spell, spell_recharge& out) {
  const Recharge recharge = world.cooldowns.recharge(world.scheduler.now(), caster, spell);
  out = {to_seconds(recharge.left), to_seconds(recharge.length), recharge.spent};
}

}  // namespace

const spell_spell_info* spell_loaded_spell(const spell_world* world, spell_name spell) {
  const LinkedSpell* loaded = world != nullptr ? world->spells.find(spell) : nullptr;
  return loaded != nullptr ? &loaded->shared->info : nullptr;
}

spell_status spell_visit_spells(spell_world* world, spell_spell_visitor visit, void* user) {
  if (world == nullptr || visit == nullptr) return invalid(world);
  const Deeper visiting(world->in_progress.visitors);
  // A visitor may define a native spell, which moves the list.
  const size_t count = world->spells.all().size();
  for (size_t i = 0; i < count; ++i) {
    const LinkedSpell& spell = *world->spells.all()[i];
    if (spell.is_current()) visit(user, &spell.shared->info);
  }
  return SPELL_OK;
}

spell_status spell_can_cast(spell_world* world, const spell_request* request) {
  Value ignored;
  return submit_request(world, {Kind::CanCast}, request, ignored);
}

spell_status spell_explain(spell_world* world, const spell_request* request, const spell_refusal** refusal) {
  if (refusal == nullptr) return invalid(world);
  const spell_status status = spell_can_cast(world, request);
  *refusal = status >= SPELL_REFUSED_OWNER ? &(world->explanation = describe_refusal(*world, status)) : nullptr;
  return status;
}

spell_status spell_preview_value(spell_world* world, const spell_request* request, spell_name name,
                                 spell_value* value) {
  if (world == nullptr || value == nullptr) return invalid(world);
  Value answer;
  const spell_status status = submit_request(world, {.kind = Kind::PreviewValue, .asked = name}, request, answer);
  return lend_answer(*world, status, answer, value);
}

spell_status spell_preview_cooldown(spell_world* world, const spell_request* request, double* seconds,
                                    uint32_t* charges) {
  Value answer;
  const spell_status status = submit_request(world, {Kind::PreviewCooldown}, request, answer);
  if (seconds != nullptr) *seconds = answer.slots[0].number;
  if (charges != nullptr) *charges = static_cast<uint32_t>(answer.slots[1].bits);
  return status;
}

spell_status spell_get_value(spell_world* world, spell_cast_id cast, spell_name name, spell_value* value) {
  if (world == nullptr || value == nullptr) return invalid(world);
  Value answer;
  const spell_status status = submit(*world, {.kind = Kind::GetValue, .name = name, .subject = cast}, answer);
  return lend_answer(*world, status, answer, value);
}

spell_status spell_get_recharge(spell_world* world, spell_entity caster, spell_name spell, spell_recharge* recharge) {
  if (world == nullptr || recharge == nullptr) return invalid(world);
  const DefaultFloatModes modes;
  write_recharge(*world, caster, spell, *recharge);
  return SPELL_OK;
}

spell_status spell_get_cooldown(spell_world* world, spell_entity caster, spell_name spell, double* seconds) {
  if (seconds == nullptr) return invalid(world);
  spell_recharge recharge = {};
  const spell_status status = spell_get_recharge(world, caster, spell, &recharge);
  if (status == SPELL_OK) *seconds = recharge.left;
  return status;
}
