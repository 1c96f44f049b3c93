#include "vm/sim/plan.h"

#include "vm/sim/cast_events.h"

namespace spellvm {
namespace {

uint64_t work_of_params(const LinkedSpell& spell) {
  uint64_t work = spell.code->params.size();
  for (const Variable& param : spell.code->params) work += work_of_copying(param.initial.size_bytes());
  return work;
}

// The functions below fill in one field for each param of the spell. A field that has no type yet is still to be
// filled, so the first to give it a value wins. They return false, with the world's error set, if there is no room.

bool take_given(World& world, const LinkedSpell& spell, std::span<const NamedValue> given, NamedValue* params) {
  for (const NamedValue& field : given) {
    const Variable* param = spell.find_param(field.name, field.value.type);
    if (param == nullptr) continue;
    Value& value = params[param - spell.code->params.data()].value;
    if (std::exchange(value.type, param->type) != Type::Nothing) continue;
    if (!transfer(world, nullptr, value.slots, field.value.slots, value.type)) return false;
  }
  return true;
}

bool take_from_cast(World& world, const LinkedSpell& spell, const Cast& like, NamedValue* params, bool* is_copied,
                    uint64_t& work) {
  for (size_t i = 0; i < spell.code->params.size(); ++i) {
    const Variable& param = spell.code->params[i];
    const Variable* source = like.spell().find_param(param.name.hash, param.type);
    Value& value = params[i].value;
    if (source == nullptr || std::exchange(value.type, param.type) != Type::Nothing) continue;
    is_copied[i] = true;
    if (!transfer(world, nullptr, value.slots, like.slots() + like.spell().slot_of(*source), param.type)) return false;
    work += 2 + work_of_copying(size_of(value.list()));
  }
  return true;
}

bool take_defaults(World& world, const LinkedSpell& spell, NamedValue* params) {
  for (const Variable& param : spell.code->params) {
    NamedValue& field = *params++;
    field.name = param.name.hash;
    if (std::exchange(field.value.type, param.type) != Type::Nothing) continue;
    if (!write_stored(world, nullptr, field.value.slots, param.initial, param.type)) return false;
  }
  return true;
}

// The events about an attempt have these fields, after the spell's.
enum AttemptField : size_t { kRefuse = kSpellFields, kReason, kTarget, kPoint, kParent, kAttemptFields };

// Sends one of the three events that can refuse an attempt. The fields are as its handlers left them.
SPELLVM_INLINE spell_status send_about_attempt(World& world, Name name, Entity subject, const Command& request,
                                               Cast* starter, HeardAttempt& attempt, const Fields& fields) {
  if (!charge_starter(world, starter, attempt.spell.tags.size() / 2)) return SPELL_REFUSED_LIMIT;
  if (fields.failed() || !describe_spell(world, attempt.spell, request.subject, fields.span())) return no_room(world);
  fields[kRefuse] = {world.names.refuse, word_value(Type::Bool, 0)};
  fields[kReason] = {world.names.reason, word_value(Type::String, 0)};
  fields[kTarget] = {world.names.target, word_value(Type::Entity, request.target)};
  fields[kPoint] = {world.names.point, vec3_value(request.point)};
  fields[kParent] = {world.names.parent, word_value(Type::Cast, starter != nullptr ? starter->id() : 0)};
  attempt.is_refused = &fields[kRefuse].value.slots[0].bits;
  Event event{name, subject, fields.span()};
  deliver_attempt(world, event, attempt);

  world.refusal = attempt.refusal;
  if (attempt.has_failed) return formula_failed(world);
  if (*attempt.is_refused == 0) return SPELL_OK;
  world.refusal.why = fields[kReason].value.slots[0].bits;
  return world.refuse(SPELL_REFUSED_BLOCKED, "a ", name == world.names.casting ? "casting " : "", "handler refused it");
}

}  // namespace

spell_status refuse_param(World& world, const LinkedSpell& spell, const Command& request, Cast* starter,
                          const NamedValue& field) {
  const Code& code = *spell.code;
  world.refusal = {};
  charge_starter(world, starter, code.params.size() / 4);
  for (const Variable& param : code.params) {
    if (param.name.hash != field.name) continue;
    return world.refuse(SPELL_REFUSED_ERROR, "the param \"", param.name.view(), "\" of ", code.name.view(), " is a ",
                        type_name(param.type), ", not a ", type_name(field.value.type));
  }
  const auto index = static_cast<uint64_t>(&field - request.fields.data());
  return world.refuse(SPELL_REFUSED_ERROR, code.name.view(), " has no param with the name of the one given at index ",
                      index);
}

Plan::Plan(World& world, const LinkedSpell& spell, Command& request)
    : world_(world),
      spell_(spell),
      request_(request),
      params_(world, spell.code->params.size()),
      is_copied_(world.scratch, spell.code->params.size()) {}

spell_status Plan::gather_params(const Origin& origin) {
  for (const NamedValue& field : request_.fields) {
    if (origin.is_lenient || spell_.find_param(field.name, field.value.type) != nullptr) continue;
    return refuse_param(world_, spell_, request_, origin.starter, field);
  }
  if (!charge_starter(world_, origin.starter, work_of_params(spell_))) return SPELL_REFUSED_LIMIT;
  if (params_.failed() || is_copied_.failed()) return world_.no_memory();
  std::fill(is_copied_.span().begin(), is_copied_.span().end(), false);

  NamedValue* params = params_.span().data();
  const Cast* like = world_.casts.find(origin.like);
  uint64_t work = 0;
  const bool has_room = take_given(world_, spell_, request_.fields, params) &&
                        (like == nullptr || take_from_cast(world_, spell_, *like, params, is_copied_.data(), work)) &&
                        take_defaults(world_, spell_, params);
  if (!has_room) return no_room(world_);
  request_.fields = params_.span();
  return charge_starter(world_, origin.starter, work) ? SPELL_OK : SPELL_REFUSED_LIMIT;
}

spell_status Plan::announce(CastEvent kind, Entity subject, const Origin& origin) {
  if (request_.is_unmodified || !world_.events.has_listeners(kind, subject)) return SPELL_OK;
  const Fields fields(world_, kAttemptFields);
  HeardAttempt attempt{spell_, params_.span(), is_copied_.data(), origin.question};
  const spell_status status =
      send_about_attempt(world_, name_of(kind), subject, request_, origin.starter, attempt, fields);
  if (kind == CastEvent::Planned && (status == SPELL_OK || status == SPELL_REFUSED_BLOCKED)) {
    request_.target = fields[kTarget].value.slots[0].bits;
    request_.point = load_vec3(fields[kPoint].value.slots);
  }
  return status;
}

SPELLVM_NOINLINE spell_status Plan::make(const Origin& origin) {
  spell_status status = gather_params(origin);
  if (status == SPELL_OK) status = announce(CastEvent::Planned, request_.subject, origin);
  if (status == SPELL_OK && request_.target != 0) status = announce(CastEvent::Incoming, request_.target, origin);
  return status;
}

SPELLVM_NOINLINE spell_status announce_casting(World& world, const LinkedSpell& spell, const Command& request,
                                               Cast* starter) {
  const Fields fields(world, kAttemptFields);
  HeardAttempt attempt{spell, request.fields};
  return send_about_attempt(world, world.names.casting, request.subject, request, starter, attempt, fields);
}

SPELLVM_NOINLINE spell_status signal_running(World& world, const LinkedSpell& spell, const Command& request,
                                             Cast* starter, const Cast& signalled) {
  if (!charge_starter(world, starter, work_of_params(spell))) return SPELL_REFUSED_LIMIT;
  const Fields fields(world, 3 + spell.code->params.size());
  if (fields.failed()) return no_room(world);
  fields[0] = {world.names.caster, word_value(Type::Entity, request.subject)};
  fields[1] = {world.names.target, word_value(Type::Entity, request.target)};
  fields[2] = {world.names.point, vec3_value(request.point)};
  NamedValue* params = fields.span().data() + 3;
  if (!take_given(world, spell, request.fields, params) || !take_defaults(world, spell, params)) return no_room(world);
  Event event{world.names.recast, signalled.owner(), fields.span(), signalled.id()};
  deliver(world, event);
  return SPELL_OK;
}

// After a reload, the two may run versions of the spell with other params.
SPELLVM_NOINLINE bool refresh_params(World& world, Cast& running, const Cast& proposed, Cast* starter) {
  if (!charge_starter(world, starter, work_of_params(proposed.spell()))) return false;
  for (const Variable& param : proposed.code().params) {
    const Variable* old = running.spell().find_param(param.name.hash, param.type);
    if (old == nullptr) continue;
    const Slot* fresh = proposed.slots() + proposed.spell().slot_of(param);
    if (!transfer(world, running.account(), running.slots() + running.spell().slot_of(*old), fresh, param.type))
      return false;
  }
  return true;
}

}  // namespace spellvm
