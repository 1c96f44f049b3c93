// What the VM calls. Any callback may call the API in turn, and any may fail.
#include <cmath>
#include <string_view>

#include "tests/properties/random_host/game.h"

namespace spellvm::tests {
namespace {

RandomGame& game_of(void* user) { return *static_cast<RandomGame*>(user); }

// A callback cannot tell of `keep`, so the first argument of a generated step says whether the step has it, or whether
// a `keep` step follows.
constexpr std::string_view kKept = "kept";
constexpr std::string_view kKeptLater = "kept later";

}  // namespace

// Returns false if it has failed the call.
bool RandomGame::enter_callback(spell_call* call) {
  const spell_context context = *spell_call_context(call);
  note(
      context.op.length > 0 ? context.op.text : "callback",
      {context.cast, context.caster, context.target, static_cast<uint64_t>(context.time), context.key, context.handle});
  if (one_in(20)) {
    expect("remember", spell_remember(call, &remembered, sizeof remembered));
    ++remembered;
  }
  maybe_call_from_callback(context.cast);
  const spell_context& after = *spell_call_context(call);
  require(after.cast == context.cast && after.key == context.key, "a callback's context outlasts its calls of the API");
  if (!one_in(150)) return true;
  expect("fail", spell_fail(call, "the game says no"));
  return false;
}

uint64_t RandomGame::make_handle(spell_call* call, std::string_view label) {
  const spell_context context = *spell_call_context(call);
  const uint64_t host_value = ++state.latest_id;
  const std::pair<spell_type, uint64_t> key(SPELL_HANDLE, context.handle);
  require(!state.things.contains(key), "no two handles have one id");
  if (label != kKept) state.things[key] = {context.op.hash, context.cast, host_value, label == kKeptLater};
  state.recent_handles.push_back(context.handle);

  bool is_made = enter_callback(call);
  if (is_made && one_in(20)) {
    expect("decline", spell_decline(call));
    is_made = false;
  }
  if (!is_made) state.things.erase(key);
  return host_value;
}

spell_entity RandomGame::make_object(spell_call* call, std::string_view label) {
  if (!enter_callback(call) || one_in(20)) return 0;
  const spell_context& context = *spell_call_context(call);
  const spell_entity object = ++state.latest_id;
  if (label != kKept) state.things[{SPELL_ENTITY, object}] = {context.op.hash, context.cast, 0, label == kKeptLater};
  state.recent_objects.push_back(object);
  return object;
}

void RandomGame::release(spell_call* call, const spell_release_args& args) {
  const auto found = args.entity != 0 ? state.things.find({SPELL_ENTITY, args.entity})
                                      : state.things.find({SPELL_HANDLE, args.handle.id});
  note("release", {args.entity, args.handle.id, args.reason});
  require(found != state.things.end(), "a thing is released once, and only if it is owned and not gone");
  require(found->second.op == args.op.hash && found->second.host_value == args.handle.host_value,
          "a release names the thing's op and host value");
  state.things.erase(found);
  if (args.entity != 0 && one_in(2)) {
    ++callback_depth_;
    remove_entity(args.entity);
    --callback_depth_;
  }
  enter_callback(call);
}

double RandomGame::answer_number(spell_call* call) {
  enter_callback(call);
  return one_in(200) ? any_of<double>({INFINITY, NAN}) : any_of({0.0, 7.5, 50.0, 500.0, 500.0});
}

spell_engine RandomGame::engine() {
  const auto act = [](void* user, spell_call* call, const auto*) { game_of(user).enter_callback(call); };
  const auto number = [](void* user, spell_call* call, const auto*) { return game_of(user).answer_number(call); };

  spell_engine engine;
  spell_engine_init(&engine, sizeof engine);
  engine.release = [](void* user, spell_call* call, const spell_release_args* args) {
    game_of(user).release(call, *args);
  };
  engine.alive = [](void* user, spell_call* call, const spell_entity_args* args) -> int32_t {
    game_of(user).enter_callback(call);
    return game_of(user).state.dead.contains(args->entity) ? 0 : 1;
  };
  engine.play_sfx = engine.loop_sfx = [](void* user, spell_call* call, const spell_sfx_args* args) {
    return game_of(user).make_handle(call, args->path.text);
  };
  engine.spawn_fx = [](void* user, spell_call* call, const spell_spawn_fx_args* args) {
    return game_of(user).make_handle(call, args->model.text);
  };
  engine.modify_stat = [](void* user, spell_call* call, const spell_modify_stat_args* args) {
    return game_of(user).make_handle(call, args->stat.text);
  };
  engine.spawn = [](void* user, spell_call* call, const spell_spawn_args* args) {
    return game_of(user).make_object(call, args->kind.text);
  };
  engine.move_fx = act;
  engine.attach_fx = act;
  engine.move = act;
  engine.set_velocity = act;
  engine.add_stat = act;
  engine.deal_damage = number;
  engine.heal = number;
  engine.health = number;
  engine.max_health = number;
  engine.stat = number;
  engine.position = [](void* user, spell_call* call, const spell_entity_args*, spell_vec3* result) {
    *result = {game_of(user).answer_number(call) / 100, 1, 0};
  };
  engine.is_enemy = [](void* user, spell_call* call, const spell_entity_args*) -> int32_t {
    return game_of(user).answer_number(call) > 0 ? 1 : 0;
  };
  // It answers first, so that the VM holds the list while the callback goes on.
  engine.enemies_near = engine.allies_near = [](void* user, spell_call* call, const spell_near_args*) {
    RandomGame& game = game_of(user);
    std::vector<spell_entity> units(game.any_of({0, 1, 3, 3, 100}));
    for (spell_entity& unit : units) unit = game.any_entity();
    game.expect("return_entities", spell_return_entities(call, units.data(), units.size()), {SPELL_NO_MEMORY});
    game.enter_callback(call);
  };
  return engine;
}

void RandomGame::bound_callback(void* user, spell_call* call, const spell_value* args, uint32_t count) {
  const Binding& binding = *static_cast<Binding*>(user);
  RandomGame& game = *binding.game;
  const spell_signature& signature = *binding.signature;
  game.require(count == signature.parameter_count, "a callback gets each parameter");
  for (uint32_t index = 0; index < count; ++index) {
    game.require(args[index].type == signature.parameters[index].type, "an argument has its parameter's type");
  }

  spell_value result = game.any_value(signature.returns);
  const bool makes_thing = (signature.flags & SPELL_OP_OWNED) != 0;
  if (makes_thing && signature.returns == SPELL_HANDLE) {
    // Giving the result first lets make_handle() have the last word, which may be to decline.
    result.host_value = game.state.latest_id + 1;
    game.expect("return", spell_return(call, &result));
    game.make_handle(call, args[0].text);
  } else if (makes_thing) {
    result.id = game.make_object(call, args[0].text);
    game.expect("return", spell_return(call, &result));
  } else {
    if (signature.returns != SPELL_NOTHING) game.expect("return", spell_return(call, &result), {SPELL_NO_MEMORY});
    game.enter_callback(call);
  }
}

void RandomGame::hear(void* user, const spell_notice* notice) {
  RandomGame& game = game_of(user);
  if (notice->kind == SPELL_NOTICE_REWIND) return;
  game.note("notice", {notice->kind, notice->context->cast});
  if (notice->kind == SPELL_NOTICE_START) game.state.recent_casts.push_back(notice->context->cast);
  if (notice->kind == SPELL_NOTICE_RELEASE) {
    const auto found = game.state.things.find({notice->value->type, notice->value->id});
    game.require(found != game.state.things.end(), "only a thing in the ledger is said to be released");
    found->second.release_has_begun = true;
  }
  game.maybe_call_from_callback(notice->context->cast);
}

}  // namespace spellvm::tests
