// The C functions that advance a world, or act on its casts and entities, at once or in the next tick.
#include "vm/api/requests.h"
#include "vm/sim/casting.h"
#include "vm/sim/strictness.h"
#include "vm/state/history.h"

using namespace spellvm;

namespace {

using Kind = Command::Kind;

constexpr bool kNow = false;
constexpr bool kQueued = true;

// Gives `use` the game's fields in the VM's form, unless one of them is malformed.
template <class Use>
SPELLVM_NOINLINE spell_status with_fields(World& world, const spell_field* given, uint32_t count, Use use) {
  if (given == nullptr && count > 0) return invalid(&world, "there is a count of fields, but no fields");
  collect_texts(world);
  const Fields fields(world, count);
  if (fields.failed()) return SPELL_NO_MEMORY;
  for (NamedValue& field : fields.span()) {
    field.name = given->name;
    const spell_status status = import_value(world, world.texts, nullptr, (given++)->value, field.value);
    if (status != SPELL_OK) return status;
  }
  return use(fields.span());
}

// Most calls have a few numbers and entities. This returns false for the others, which need with_fields().
SPELLVM_INLINE bool import_simple_fields(const spell_field* given, uint32_t count, FewFields& fields) {
  if (count == 0) return true;
  if (SPELLVM_RARELY(given == nullptr || count > kFewFields)) return false;
  for (uint32_t i = 0; i < count; ++i) {
    Slot word;
    if (SPELLVM_RARELY(!import_simple_value(given[i].value, word))) return false;
    fields.set(i, given[i].name, static_cast<Type>(given[i].value.type), word);
  }
  return true;
}

spell_status submit_with_fields(World& world, Command& command, const spell_field* given, uint32_t count,
                                Value& result) {
  return with_fields(world, given, count, [&](std::span<NamedValue> fields) {
    command.fields = fields;
    return submit(world, command, result);
  });
}

spell_status submit_plain(World* world, const Command& command) {
  Value ignored;
  return world != nullptr ? submit(*world, command, ignored) : SPELL_INVALID;
}

SPELLVM_INLINE spell_status check_request(World* world, const spell_request* request) {
  if (SPELLVM_RARELY(world == nullptr || !is_set_up(request))) return invalid(world);
  return SPELLVM_RARELY(!is_finite(request->point)) ? invalid(world, "the point is infinite or not a number")
                                                    : SPELL_OK;
}

SPELLVM_INLINE bool has_options(const spell_request& request) { return request.size > kFirstSize<spell_request>; }

SPELLVM_INLINE Command command_for(const spell_request& request, std::span<NamedValue> params) {
  return Command::cast(request.spell, request.caster, request.target, import_vec3(request.point), request.host_value,
                       params, has_options(request) && request.ignore_cooldown != 0);
}

spell_status submit_rate(World* world, bool is_queued, spell_entity entity, double rate) {
  if (!is_finite(rate) || rate < 0) return invalid(world, "the rate is negative, infinite or not a number");
  return submit_plain(world, {.kind = Kind::SetRate, .is_queued = is_queued, .subject = entity, .amount = rate});
}

spell_status submit_removal(World* world, bool is_queued, spell_entity entity) {
  if (entity == 0) return invalid(world, "none cannot be removed");
  return submit_plain(world, {Kind::RemoveEntity, is_queued, 0, entity});
}

// What the caller passed may itself be on loan, so the loan is only renewed for a list that replaces one. Returns false
// if memory ran out.
SPELLVM_NOINLINE bool write_back_any(World& world, std::span<const NamedValue> heard, spell_field* fields) {
  bool is_renewed = false;
  for (size_t i = 0; i < heard.size(); ++i) {
    const Value& value = heard[i].value;
    if (!value.is_changed) continue;
    if (is_list(value.type) && !std::exchange(is_renewed, true)) world.loan.clear();
    world.loan.write(fields[i].value, value.type, value.slots);
  }
  return !is_renewed || !world.loan.failed();
}

// Gives the game what the handlers have changed, which is mostly a number.
SPELLVM_INLINE bool write_back(World& world, std::span<const NamedValue> heard, spell_field* fields) {
  for (size_t i = 0; i < heard.size(); ++i) {
    const Value& value = heard[i].value;
    if (!value.is_changed) continue;
    if (SPELLVM_RARELY(value.type != Type::Number)) return write_back_any(world, heard, fields);
    fields[i].value.number = value.slots[0].number;
  }
  return true;
}

// An op's callback often sends events that nobody hears, and those need not interrupt its spell. A tape or a
// tracer must see them all the same.
SPELLVM_INLINE bool is_unheard_in_callback(const World& world, spell_name event, spell_entity from) {
  return world.in_progress.execution != nullptr && !world.game.is_watched() && takes_commands(world) &&
         !world.events.has_listeners(event, from);
}

SPELLVM_INLINE spell_status send_fields(World& world, spell_name event, spell_entity from, std::span<NamedValue> heard,
                                        spell_field* fields) {
  spell_status status = SPELL_OK;
  if (is_plain_call(world)) {
    status = send_event(world, event, from, heard);
    finish_outermost_command(world);
  } else if (!is_unheard_in_callback(world, event, from)) {
    Value ignored;
    status = submit(world, {.kind = Kind::Send, .name = event, .subject = from, .fields = heard}, ignored);
  }
  return write_back(world, heard, fields) ? status : world.no_memory();
}

SPELLVM_NOINLINE spell_status cast_any_way(World* world, const spell_request* request, spell_cast_id* cast) {
  Value result;
  const spell_status status = submit_request(world, {Kind::Cast}, request, result);
  if (cast != nullptr) *cast = result.slots[0].bits;
  return status;
}

// It has a function of its own, so that casts from inside callbacks do not each leave room for its params on the stack.
SPELLVM_NOINLINE spell_status cast_plainly(World* world, const spell_request* request, spell_cast_id* cast) {
  FewFields params;
  if (SPELLVM_RARELY(check_request(world, request) != SPELL_OK ||
                     !import_simple_fields(request->params, request->param_count, params))) {
    return cast_any_way(world, request, cast);
  }
  uint64_t id = 0;
  const spell_status status = cast_by_game(*world, command_for(*request, params.first(request->param_count)), id);
  finish_outermost_command(*world);
  if (cast != nullptr) *cast = id;
  return status;
}

SPELLVM_NOINLINE spell_status send_any_fields(World& world, spell_name event, spell_entity from, spell_field* fields,
                                              uint32_t count) {
  return with_fields(world, fields, count,
                     [&](std::span<NamedValue> heard) { return send_fields(world, event, from, heard, fields); });
}

SPELLVM_NOINLINE spell_status send_few_fields(World& world, spell_name event, spell_entity from, spell_field* fields,
                                              uint32_t count) {
  if (FewFields heard; import_simple_fields(fields, count, heard)) {
    return send_fields(world, event, from, heard.first(count), fields);
  }
  return send_any_fields(world, event, from, fields, count);
}

// The event is sent whether or not it is declared, as it would be in a world that is not strict.
SPELLVM_COLD spell_status send_strictly(World& world, spell_name event, spell_entity from, spell_field* fields,
                                        uint32_t count) {
  check_not_reused(world, from);
  const spell_status status = send_any_fields(world, event, from, fields, count);
  return status == SPELL_OK ? check_declared(world, event, {fields, count}) : status;
}

}  // namespace

spell_status spellvm::submit_request(World* world, RequestUse use, const spell_request* request, Value& result) {
  const spell_status status = check_request(world, request);
  if (status != SPELL_OK) return status;
  if (world->config.strict != 0 && use.kind == Kind::Cast) {
    check_not_reused(*world, request->caster);
    if (request->target != request->caster) check_not_reused(*world, request->target);
  }
  Command command = command_for(*request, {});
  command.kind = use.kind;
  command.is_queued = use.is_queued;
  command.asked = use.asked;
  command.is_unmodified = command.is_question() && has_options(*request) && request->unmodified != 0;
  return submit_with_fields(*world, command, request->params, request->param_count, result);
}

spell_status spellvm::lend_answer(World& world, spell_status status, const Value& answer, spell_value* out) {
  world.loan.clear();
  if (out != nullptr) world.loan.write(*out, status == SPELL_OK ? answer.type : Type::Nothing, answer.slots);
  world.drop(nullptr, answer.list());
  return world.loan.failed() ? world.no_memory() : status;
}

spell_status spell_tick(spell_world* world, double seconds) {
  if (!is_finite(seconds)) return invalid(world, "the tick's length is infinite or not a number");
  spell_status status = check_idle(world);
  if (status != SPELL_OK) return status;
  collect_texts(*world);
  if (Value ignored; !is_plain_call(*world))
    return submit(*world, {.kind = Command::Kind::Tick, .amount = seconds}, ignored);
  status = tick(*world, seconds);
  finish_outermost_command(*world);
  return status;
}

spell_status spell_cast(spell_world* world, const spell_request* request, spell_cast_id* cast) {
  const bool is_plain = world != nullptr && is_plain_call(*world) && world->config.strict == 0;
  return is_plain ? cast_plainly(world, request, cast) : cast_any_way(world, request, cast);
}

spell_status spell_queue_cast(spell_world* world, const spell_request* request) {
  Value ignored;
  return submit_request(world, {Kind::Cast, kQueued}, request, ignored);
}

spell_status spell_set_time_rate(spell_world* world, spell_entity entity, double rate) {
  return submit_rate(world, kNow, entity, rate);
}

spell_status spell_queue_set_time_rate(spell_world* world, spell_entity entity, double rate) {
  return submit_rate(world, kQueued, entity, rate);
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
  if (!is_finite(seconds)) return invalid(world, "the cooldown is infinite or not a number");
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
  collect_texts(*world);
  Name hash = 0;
  if (!world->texts.note(name, hash)) return world->no_memory();
  return submit_plain(world, {Kind::NameEntity, kNow, hash, entity});
}

spell_status spell_send(spell_world* world, spell_name event, spell_entity from, spell_field* fields, uint32_t count) {
  if (world == nullptr) return SPELL_INVALID;
  if (SPELLVM_RARELY(world->config.strict != 0)) return send_strictly(*world, event, from, fields, count);
  // Watching takes more of the stack, so there the fields are kept off it.
  if (SPELLVM_RARELY(world->game.is_watched())) return send_any_fields(*world, event, from, fields, count);
  return send_few_fields(*world, event, from, fields, count);
}

spell_status spell_queue_send(spell_world* world, spell_name event, spell_entity from, const spell_field* fields,
                              uint32_t count) {
  if (world == nullptr) return SPELL_INVALID;
  Value ignored;
  Command command{Kind::Send, kQueued, event, from};
  const spell_status status = submit_with_fields(*world, command, fields, count, ignored);
  if (status != SPELL_OK || world->config.strict == 0) return status;
  check_not_reused(*world, from);
  return check_declared(*world, event, {fields, count});
}

spell_status spell_perform(spell_world* world, spell_cast_id cast, spell_name op, const spell_field* args,
                           uint32_t count, spell_value* result) {
  if (world == nullptr) return SPELL_INVALID;
  Value answer;
  Command command{Kind::Perform, kNow, op, cast};
  const spell_status status = submit_with_fields(*world, command, args, count, answer);
  return lend_answer(*world, status, answer, result);
}
