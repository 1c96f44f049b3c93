// The C functions that act on casts and entities, at once or in the next tick.
#include <cmath>

#include "vm/api/checks.h"

using namespace spellvm;

namespace {

using Kind = Command::Kind;

constexpr bool kNow = false;
constexpr bool kQueued = true;

spell_status import_fields(World& world, const spell_field* given, const Fields& fields) {
  if (fields.failed()) return SPELL_NO_MEMORY;
  if (given == nullptr && !fields.span().empty()) return invalid(&world, "there is a count of fields, but no fields");
  for (NamedValue& field : fields.span()) {
    field.name = given->name;
    const spell_status status = import_value(world, nullptr, (given++)->value, field.value);
    if (status != SPELL_OK) return status;
  }
  return SPELL_OK;
}

spell_status submit_with(World& world, Command& command, const spell_field* given, uint32_t count, Value& result) {
  if (count == 0) return submit(world, command, result);
  const Fields fields(world, count);
  const spell_status status = import_fields(world, given, fields);
  command.fields = fields.span();
  return status == SPELL_OK ? submit(world, command, result) : status;
}

spell_status submit_plain(World* world, const Command& command) {
  Value ignored;
  return world != nullptr ? submit(*world, command, ignored) : SPELL_INVALID;
}

spell_status submit_request(World* world, Kind kind, bool is_queued, const spell_request* request,
                            spell_cast_id* cast) {
  if (cast != nullptr) *cast = 0;
  if (world == nullptr || !is_set_up(request)) return invalid(world);
  if (!is_finite(request->point)) return invalid(world, "the point is infinite or not a number");
  Command command{
      kind, is_queued,          request->spell, request->caster, request->target, import_vec3(request->point),
      0,    request->host_value};
  Value result;
  const spell_status status = submit_with(*world, command, request->params, request->param_count, result);
  if (cast != nullptr) *cast = result.slots[0].bits;
  return status;
}

spell_status submit_removal(World* world, bool is_queued, spell_entity entity) {
  if (entity == 0) return invalid(world, "none cannot be removed");
  return submit_plain(world, {Kind::RemoveEntity, is_queued, 0, entity});
}

bool is_unchanged(const Value& now, const Value& sent) {
  return std::memcmp(now.slots, sent.slots, sizeof now.slots) == 0;  // NOLINT(bugprone-suspicious-memory-comparison)
}

}  // namespace

spell_status spell_cast(spell_world* world, const spell_request* request, spell_cast_id* cast) {
  return submit_request(world, Kind::Cast, kNow, request, cast);
}

spell_status spell_queue_cast(spell_world* world, const spell_request* request) {
  return submit_request(world, Kind::Cast, kQueued, request, nullptr);
}

spell_status spell_can_cast(spell_world* world, const spell_request* request) {
  return submit_request(world, Kind::CanCast, kNow, request, nullptr);
}

spell_status spell_cancel(spell_world* world, spell_cast_id cast) {
  return submit_plain(world, {Kind::Cancel, kNow, 0, cast});
}

spell_status spell_queue_cancel(spell_world* world, spell_cast_id cast) {
  return submit_plain(world, {Kind::Cancel, kQueued, 0, cast});
}

spell_status spell_finish(spell_world* world, spell_cast_id cast) {
  return submit_plain(world, {Kind::Finish, kNow, 0, cast});
}

spell_status spell_cancel_tagged(spell_world* world, spell_entity owner, spell_name tag) {
  return submit_plain(world, {Kind::CancelTagged, kNow, tag, owner});
}

spell_status spell_queue_cancel_tagged(spell_world* world, spell_entity owner, spell_name tag) {
  return submit_plain(world, {Kind::CancelTagged, kQueued, tag, owner});
}

spell_status spell_entity_removed(spell_world* world, spell_entity entity) {
  return submit_removal(world, kNow, entity);
}

spell_status spell_queue_entity_removed(spell_world* world, spell_entity entity) {
  return submit_removal(world, kQueued, entity);
}

spell_status spell_handle_ended(spell_world* world, spell_handle_id handle) {
  return submit_plain(world, {Kind::EndHandle, kNow, 0, handle});
}

spell_status spell_set_cooldown(spell_world* world, spell_entity caster, spell_name spell, double seconds) {
  if (!std::isfinite(seconds)) return invalid(world, "the cooldown is infinite or not a number");
  return submit_plain(world, {Kind::SetCooldown, kNow, spell, caster, 0, {}, seconds});
}

spell_status spell_stop(spell_world* world, spell_cast_id cast, const spell_value* thing) {
  if (thing == nullptr || (thing->type != SPELL_HANDLE && thing->type != SPELL_ENTITY)) {
    return invalid(world, "only a handle or an entity can be stopped");
  }
  return submit_plain(world,
                      {thing->type == SPELL_HANDLE ? Kind::StopHandle : Kind::StopEntity, kNow, 0, cast, thing->id});
}

spell_status spell_name_entity(spell_world* world, spell_entity entity, const char* name) {
  if (world == nullptr || name == nullptr) return invalid(world);
  Text known;
  if (!learn_text(*world, name, known)) return world->no_memory();
  return submit_plain(world, {Kind::NameEntity, kNow, known.hash, entity});
}

spell_status spell_send(spell_world* world, spell_name event, spell_entity from, spell_field* fields, uint32_t count) {
  if (world == nullptr) return SPELL_INVALID;
  const Fields sent(*world, count);
  const Fields heard(*world, count);
  spell_status status = heard.failed() ? SPELL_NO_MEMORY : import_fields(*world, fields, sent);
  if (status != SPELL_OK) return status;
  for (uint32_t i = 0; i < count; ++i) share((heard[i] = sent[i]).value.list());

  Command command{Kind::Send, kNow, event, from};
  command.fields = heard.span();
  status = submit_plain(world, command);
  // What the caller passed may itself be on loan, so the loan is only renewed for a list that replaces one.
  bool is_renewed = false;
  for (uint32_t i = 0; i < count; ++i) {
    const Value& value = heard[i].value;
    if (is_unchanged(value, sent[i].value)) continue;
    if (is_list(value.type) && !std::exchange(is_renewed, true)) world->loan.clear();
    world->loan.write(fields[i].value, value.type, value.slots);
  }
  return is_renewed && world->loan.failed() ? world->no_memory() : status;
}

spell_status spell_queue_send(spell_world* world, spell_name event, spell_entity from, const spell_field* fields,
                              uint32_t count) {
  if (world == nullptr) return SPELL_INVALID;
  Command command{Kind::Send, kQueued, event, from};
  Value ignored;
  return submit_with(*world, command, fields, count, ignored);
}

spell_status spell_perform(spell_world* world, spell_cast_id cast, spell_name op, const spell_field* args,
                           uint32_t count, spell_value* result) {
  if (world == nullptr) return SPELL_INVALID;
  Command command{Kind::Perform, kNow, op, cast};
  Value answer;
  const spell_status status = submit_with(*world, command, args, count, answer);
  world->loan.clear();
  if (result != nullptr) world->loan.write(*result, answer.type, answer.slots);
  world->drop(nullptr, answer.list());
  return world->loan.failed() ? world->no_memory() : status;
}
