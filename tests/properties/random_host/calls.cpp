// The calls of the API that a game may make at any time, inside a callback or outside.
#include <algorithm>
#include <bit>
#include <string_view>

#include "tests/properties/random_host/game.h"

namespace spellvm::tests {
namespace {

constexpr int kDeepestCallback = 3;

struct EventField {
  std::string_view event;
  const char* name;
  spell_type type;
};

// Those of plain_spells.py.
constexpr EventField kEventFields[] = {
    {"ping", "numbers", SPELL_LIST | SPELL_NUMBER},
    {"ping", "amount", SPELL_NUMBER},
    {"ping", "place", SPELL_VEC3},
    {"incoming_damage", "amount", SPELL_NUMBER},
    {"incoming_damage", "source", SPELL_ENTITY},
    {"incoming_damage", "kind", SPELL_STRING},
    {"damaged", "amount", SPELL_NUMBER},
    {"damaged", "source", SPELL_ENTITY},
    {"died", "killer", SPELL_ENTITY},
    {"hit", "other", SPELL_ENTITY},
};

}  // namespace

void RandomGame::maybe_call_from_callback(spell_cast_id running) {
  if (callback_depth_ >= kDeepestCallback || calls_left_ == 0 || !one_in(8)) return;
  --calls_left_;
  ++callback_depth_;
  make_any_call(running);
  --callback_depth_;
}

void RandomGame::make_any_call(spell_cast_id running) {
  const spell_cast_id some_cast = running != 0 && one_in(2) ? running : one_of_latest(state.recent_casts);
  const uint32_t choice = roll(25);
  if (choice < 5) {
    cast();
  } else if (choice < 11) {
    send();
  } else if (choice < 14) {
    end_something(some_cast);
  } else if (choice < 17) {
    act_for_cast(some_cast);
  } else if (choice < 18) {
    set_time_rate();
  } else if (choice < 22) {
    ask(some_cast);
  } else if (choice < 24 || callback_depth_ == 0) {
    inspect(some_cast);
  } else {
    try_whole_world_call();
  }
}

spell_request RandomGame::any_request(spell_field& param) {
  const spell_spell_info& spell = any_spell();
  spell_request request;
  spell_request_init(&request, sizeof request);
  request.spell = one_in(10) ? spell_name_of(any_of({"native", "missing"})) : spell.name.hash;
  request.caster = any_entity();
  request.target = any_entity();
  request.point = any_value(SPELL_VEC3).vector;
  request.host_value = roll(3);
  request.ignore_cooldown = one_in(8) ? 1 : 0;
  request.unmodified = one_in(8) ? 1 : 0;
  if (request.spell == spell.name.hash && spell.param_count > 0 && one_in(2)) {
    const spell_parameter& declared = spell.params[roll(spell.param_count)];
    param = {spell_name_of(declared.name), any_value(declared.type)};
    request.params = &param;
    request.param_count = 1;
  }
  return request;
}

void RandomGame::cast() {
  spell_field param{};
  const spell_request request = any_request(param);
  if (one_in(6)) {
    expect("queue_cast", spell_queue_cast(world, &request), {SPELL_NO_MEMORY});
    return;
  }
  spell_cast_id id = 0;
  const bool only_asks = one_in(6);
  const spell_status status = only_asks ? spell_can_cast(world, &request) : spell_cast(world, &request, &id);
  expect(only_asks ? "can_cast" : "cast", status, {std::max<spell_status>(status, SPELL_REFUSED_OWNER)});
  if (id != 0) state.recent_casts.push_back(id);
}

void RandomGame::send() {
  const char* event = any_of({"ping", "ping", "ping", "incoming_damage", "damaged", "died", "hit", "interrupted"});
  std::vector<spell_field> fields;
  for (const EventField& field : kEventFields) {
    if (field.event == event && !one_in(8)) fields.push_back({spell_name_of(field.name), any_value(field.type)});
  }
  const bool has_wrong_type = !fields.empty() && one_in(30);
  if (has_wrong_type) fields.front().value = any_value(SPELL_BOOL);

  const spell_name name = spell_name_of(event);
  const spell_entity subject = any_entity();
  if (one_in(6)) {
    expect("queue_send", spell_queue_send(world, name, subject, fields.data(), fields.size()), {SPELL_NO_MEMORY});
    return;
  }
  expect(event, spell_send(world, name, subject, fields.data(), fields.size()),
         {SPELL_NO_MEMORY, has_wrong_type ? SPELL_INVALID : SPELL_OK});
  for (const spell_field& field : fields) note("field", {field.value.type, field.value.count});
}

void RandomGame::end_something(spell_cast_id cast) {
  const spell_spell_info& spell = any_spell();
  const spell_name tag = spell.tags[roll(spell.tag_count)].hash;
  const spell_entity entity = any_entity();
  const spell_handle_id handle = one_of_latest(state.recent_handles);
  switch (roll(8)) {
    case 0:
      expect("cancel", spell_cancel(world, cast), {SPELL_NOT_FOUND});
      require(spell_cast_status(world, cast) == SPELL_NOT_FOUND, "a cancelled cast is not live");
      break;
    case 1: expect("finish", spell_finish(world, cast), {SPELL_NOT_FOUND}); break;
    case 2: expect("cancel_tagged", spell_cancel_tagged(world, entity, tag)); break;
    case 3: expect("queue_cancel", spell_queue_cancel(world, cast), {SPELL_NO_MEMORY}); break;
    case 4: expect("queue_cancel_tagged", spell_queue_cancel_tagged(world, entity, tag), {SPELL_NO_MEMORY}); break;
    case 5: remove_entity(entity); break;
    default:
      expect_no_release(SPELL_HANDLE, handle);
      note("ending handle", {handle});
      expect("handle_ended", spell_handle_ended(world, handle));
  }
}

void RandomGame::remove_entity(spell_entity entity) {
  if (entity == 0) return;
  state.dead.insert(entity);
  for (spell_entity& unit : state.units) {
    if (unit == entity) unit = ++state.latest_id;
  }
  note("removing entity", {entity});
  if (one_in(4) && expect("queue_removed", spell_queue_entity_removed(world, entity), {SPELL_NO_MEMORY}) == SPELL_OK) {
    state.removals_queued.insert(entity);
    return;
  }
  expect_no_release(SPELL_ENTITY, entity);
  expect("entity_removed", spell_entity_removed(world, entity));
}

void RandomGame::expect_no_release(spell_type type, uint64_t id) {
  const auto found = state.things.find({type, id});
  if (found != state.things.end() && !found->second.release_has_begun) state.things.erase(found);
}

void RandomGame::act_for_cast(spell_cast_id cast) {
  if (one_in(4)) {
    const spell_entity caster = any_entity();
    const spell_name spell = any_spell().name.hash;
    expect("set_cooldown", spell_set_cooldown(world, caster, spell, any_of({0.0, 0.2, 1.0})), {SPELL_NO_MEMORY});
  } else if (one_in(2)) {
    spell_value thing{};
    thing.type = any_of<spell_type>({SPELL_HANDLE, SPELL_ENTITY});
    thing.id = one_of_latest(thing.type == SPELL_HANDLE ? state.recent_handles : state.recent_objects);
    expect("stop", spell_stop(world, cast, &thing), {SPELL_NOT_FOUND});
  } else if (const spell_signature* op = spell_pack_import(packs_.front(), roll(16))) {
    std::vector<spell_field> args(op->parameter_count);
    for (uint32_t index = 0; index < op->parameter_count; ++index) {
      args[index] = {spell_name_of(op->parameters[index].name), any_value(op->parameters[index].type)};
    }
    spell_value result{};
    expect("perform", spell_perform(world, cast, spell_name_of(op->name), args.data(), args.size(), &result),
           {SPELL_NOT_FOUND, SPELL_FAILED, SPELL_NO_MEMORY});
  }
}

// A visitor is a callback too.
void RandomGame::visit(void* user, const spell_cast_info* info) {
  RandomGame& game = *static_cast<RandomGame*>(user);
  game.note("visited", {info->cast, info->owner, info->strand_count, std::bit_cast<uint64_t>(info->rate),
                        std::bit_cast<uint64_t>(info->elapsed), static_cast<uint64_t>(info->wait_ends[0])});
  game.maybe_call_from_callback(info->cast);
}

void RandomGame::inspect(spell_cast_id cast) {
  const spell_spell_info& spell = any_spell();
  const spell_entity entity = any_entity();
  spell_name name = 0;
  uint64_t spent = 0;
  uint32_t count = 0;
  double seconds = 0;
  spell_value value{};
  expect("find", spell_find(world, spell.name.text, &name), {SPELL_NOT_FOUND});
  expect("find_param", spell_find_param(world, name, "level", &name, nullptr), {SPELL_NOT_FOUND});
  expect("instructions_spent", spell_instructions_spent(world, spell.name.hash, &spent), {SPELL_NOT_FOUND});
  expect("count_tagged", spell_count_tagged(world, entity, spell.name.hash, &count));
  expect("get_cooldown", spell_get_cooldown(world, entity, spell.name.hash, &seconds));
  const std::string var = "shared" + std::to_string(roll(12));
  expect("get_var", spell_get_var(world, cast, spell_name_of(var.c_str()), &value), {SPELL_NOT_FOUND});
  note("inspected", {count, static_cast<uint64_t>(seconds * SPELL_FLICKS_PER_SECOND), value.type, value.count});
  if (entity != 0) expect("name_entity", spell_name_entity(world, entity, "someone"));

  if (one_in(3)) {
    expect("visit_casts", spell_visit_casts(world, visit, this));
  } else {
    expect("visit_cast", spell_visit_cast(world, cast, visit, this), {SPELL_NOT_FOUND});
  }
}

void RandomGame::set_time_rate() {
  const spell_entity entity = any_entity();
  const double rate = any_of({0.0, 0.3, 1.0, 1.0, 2.5});
  const auto set = one_in(3) ? spell_queue_set_time_rate : spell_set_time_rate;
  expect("set_time_rate", set(world, entity, rate), {SPELL_NO_MEMORY});
}

void RandomGame::ask(spell_cast_id cast) {
  spell_field param{};
  const spell_request request = any_request(param);
  const spell_spell_info& spell = any_spell();
  const bool has_value = spell.value_count > 0 && !one_in(4);
  const spell_name name = spell_name_of(has_value ? spell.values[roll(spell.value_count)].name : "level");
  const std::initializer_list<spell_status> no_answer = {SPELL_NOT_FOUND, SPELL_FAILED, SPELL_NO_MEMORY};
  spell_value value{};
  switch (roll(5)) {
    case 0: {
      const spell_refusal* refusal = nullptr;
      const spell_status status = spell_explain(world, &request, &refusal);
      require((refusal != nullptr) == (status >= SPELL_REFUSED_OWNER), "just a refusal has reasons");
      if (refusal != nullptr) note("reasons", {refusal->why.hash, refusal->blocked_by.hash});
      expect("explain", status, {std::max<spell_status>(status, SPELL_REFUSED_OWNER)});
      break;
    }
    case 1: expect("preview_value", spell_preview_value(world, &request, name, &value), no_answer); break;
    case 2:
      expect("preview_cooldown", spell_preview_cooldown(world, &request, nullptr, &value.count), no_answer);
      break;
    case 3: expect("get_value", spell_get_value(world, cast, name, &value), no_answer); break;
    default:
      expect("visit_owned", spell_visit_owned(world, request.caster, one_in(2) ? 0 : spell.name.hash, visit, this));
  }
  spell_recharge recharge{};
  expect("get_recharge", spell_get_recharge(world, request.caster, spell.name.hash, &recharge));
  require(recharge.left <= recharge.length, "a cooldown has no more left than it began with");
  note("answered", {value.type, value.count, recharge.charges_spent, std::bit_cast<uint64_t>(recharge.length)});
}

void RandomGame::try_whole_world_call() {
  uint64_t checksum = 0;
  const spell_writer discard = [](void*, const void*, size_t) { return 1; };
  for (const spell_status status :
       {spell_tick(world, 1), spell_checksum(world, &checksum), spell_save(world, discard, nullptr), spell_mark(world),
        spell_undo(world, nullptr, nullptr), spell_load_pack(world, packs_.front()), spell_record_stop(world),
        spell_listen(world, 0, nullptr, nullptr), spell_unload(world, spell_name_of("spell0"), 1),
        spell_world_close(world), spell_world_destroy(world)}) {
    require(status == SPELL_BUSY, "inside a callback, a call on the whole world is busy");
  }
}

spell_value RandomGame::any_value(spell_type type) {
  spell_value value{};
  value.type = type;
  if ((type & SPELL_LIST) != 0) {
    std::vector<spell_value> items(any_of({0, 1, 3, 3, 100}));
    for (spell_value& item : items) item = any_value(type & ~SPELL_LIST);
    value.count = items.size();
    value.items = list_items_.emplace_back(std::move(items)).data();
  } else if (type == SPELL_STRING) {
    const std::string_view text = any_of({"", "fire", "mana", "a text that no spell has"});
    value.text = text.data();
    value.count = text.size();
  } else if (type == SPELL_NUMBER) {
    value.number = any_of({0.0, 1.0, 2.5, 3.0, 40.0});
  } else if (type == SPELL_VEC3) {
    value.vector = {static_cast<double>(roll(4)), 1, 0};
  } else if (type == SPELL_ENTITY) {
    value.id = any_entity();
  } else if (type == SPELL_CAST) {
    value.id = one_of_latest(state.recent_casts);
  } else if (type == SPELL_BOOL) {
    value.id = one_in(4) ? 0 : 1;
  }
  return value;
}

spell_entity RandomGame::any_entity() {
  return one_in(5) ? one_of_latest(state.recent_objects) : state.units[roll(state.units.size())];
}

uint64_t RandomGame::one_of_latest(const std::vector<uint64_t>& ids) {
  const uint32_t age = roll(5);
  return age < ids.size() ? ids[ids.size() - 1 - age] : 0;
}

const spell_spell_info& RandomGame::any_spell() {
  uint32_t count = 0;
  while (spell_pack_spell(packs_.front(), count) != nullptr) ++count;
  return *spell_pack_spell(packs_.front(), roll(count));
}

}  // namespace spellvm::tests
