#include "bench/ours/callbacks.h"

#include <numeric>
#include <vector>

namespace spellvm::bench {
namespace {

Game& game_of(void* user) { return *static_cast<Game*>(user); }
std::string_view text_of(spell_string string) { return {string.text, string.length}; }
std::string_view text_of(const spell_value& value) { return {value.text, value.count}; }
Vec3 to_game(spell_vec3 vector) { return {vector.x, vector.y, vector.z}; }
spell_vec3 from_game(Vec3 vector) { return {vector.x, vector.y, vector.z}; }

void add_ops(spell_engine& engine) {
  engine.release = [](void* user, spell_call*, const spell_release_args* args) {
    game_of(user).release(args->handle.host_value | args->entity);
  };
  engine.play_sfx = [](void* user, spell_call*, const spell_sfx_args* args) {
    return game_of(user).make_handle(text_of(args->path));
  };
  engine.loop_sfx = engine.play_sfx;
  engine.spawn_fx = [](void* user, spell_call*, const spell_spawn_fx_args* args) {
    return game_of(user).make_handle(text_of(args->model));
  };
  engine.modify_stat = [](void* user, spell_call*, const spell_modify_stat_args* args) {
    return game_of(user).make_handle(text_of(args->stat));
  };
  engine.spawn = [](void* user, spell_call*, const spell_spawn_args* args) {
    return game_of(user).make_object(text_of(args->kind), to_game(args->velocity));
  };
  engine.deal_damage = [](void* user, spell_call*, const spell_deal_damage_args* args) {
    game_of(user).hurt(args->target, args->amount);
    return args->amount;
  };
  engine.heal = [](void* user, spell_call*, const spell_heal_args* args) {
    game_of(user).hurt(args->target, -args->amount);
    return args->amount;
  };
  engine.add_stat = [](void* user, spell_call*, const spell_add_stat_args* args) {
    game_of(user).add_stat(args->target, text_of(args->stat), args->amount);
  };
}

void add_queries(spell_engine& engine) {
  engine.health = [](void* user, spell_call*, const spell_entity_args* args) {
    return game_of(user).health(args->entity);
  };
  engine.max_health = [](void* user, spell_call*, const spell_entity_args*) { return game_of(user).max_health(); };
  engine.stat = [](void* user, spell_call*, const spell_stat_args* args) {
    return game_of(user).stat(args->entity, text_of(args->stat));
  };
  engine.is_enemy = [](void* user, spell_call* call, const spell_entity_args* args) -> int32_t {
    return game_of(user).is_enemy(args->entity, spell_call_context(call)->caster) ? 1 : 0;
  };
  engine.position = [](void* user, spell_call*, const spell_entity_args* args, spell_vec3* result) {
    *result = from_game(game_of(user).position(args->entity));
  };
  engine.enemies_near = [](void* user, spell_call* call, const spell_near_args* args) {
    std::array<spell_entity, Game::kNearby> enemies;
    std::iota(enemies.begin(), enemies.end(), game_of(user).first_enemy_near(args->at.x));
    spell_return_entities(call, enemies.data(), enemies.size());
  };
}

void push_back(void* user, spell_call*, const spell_value* args, uint32_t) {
  game_of(user).hurt(args[0].id, args[1].number);
}

void order(void* user, spell_call*, const spell_value* args, uint32_t) {
  game_of(user).order(args[0].id, text_of(args[1]), to_game(args[2].vector));
}

void summon(void* user, spell_call* call, const spell_value* args, uint32_t) {
  spell_value result{};
  result.type = SPELL_ENTITY;
  result.id = game_of(user).make_object(text_of(args[0]), to_game(args[1].vector));
  spell_return(call, &result);
}

void mark(void* user, spell_call* call, const spell_value* args, uint32_t) {
  spell_value result{};
  result.type = SPELL_HANDLE;
  result.host_value = game_of(user).make_handle(text_of(args[0]));
  spell_return(call, &result);
}

void weight(void* user, spell_call* call, const spell_value* args, uint32_t) {
  spell_value result{};
  result.type = SPELL_NUMBER;
  result.number = game_of(user).weight(args[0].id);
  spell_return(call, &result);
}

void facing(void* user, spell_call* call, const spell_value* args, uint32_t) {
  spell_value result{};
  result.type = SPELL_VEC3;
  result.vector = from_game(game_of(user).facing(args[0].id));
  spell_return(call, &result);
}

void terrain(void* user, spell_call* call, const spell_value* args, uint32_t) {
  const std::string_view name = game_of(user).terrain(to_game(args[0].vector));
  spell_value result{};
  result.type = SPELL_STRING;
  result.text = name.data();
  result.count = name.size();
  spell_return(call, &result);
}

struct OwnCallback {
  const char* name;
  spell_callback callback;
  std::vector<spell_parameter> parameters;
  spell_type returns;
  uint32_t flags;
};

spell_parameter parameter(const char* name, spell_type type) { return {name, type, nullptr}; }

}  // namespace

spell_engine standard_callbacks() {
  spell_engine engine;
  spell_engine_init(&engine, sizeof engine);
  add_ops(engine);
  add_queries(engine);
  return engine;
}

spell_status bind_own_callbacks(spell_world* world, Game& game) {
  const spell_parameter entity = parameter("entity", SPELL_ENTITY);
  const spell_parameter target = parameter("target", SPELL_ENTITY);
  const spell_parameter at = parameter("at", SPELL_VEC3);
  // The parameters of push_back are not in the host file's order, as a game's need not be.
  const OwnCallback all[] = {
      {"push_back", push_back, {target, parameter("metres", SPELL_NUMBER)}, SPELL_NOTHING, 0},
      {"order",
       order,
       {parameter("unit", SPELL_ENTITY), parameter("task", SPELL_STRING), parameter("to", SPELL_VEC3)},
       SPELL_NOTHING,
       0},
      {"summon", summon, {parameter("kind", SPELL_STRING), at}, SPELL_ENTITY, SPELL_OP_OWNED},
      {"mark", mark, {parameter("label", SPELL_STRING), target}, SPELL_HANDLE, SPELL_OP_OWNED},
      {"weight", weight, {entity}, SPELL_NUMBER, SPELL_OP_QUERY},
      {"facing", facing, {entity}, SPELL_VEC3, SPELL_OP_QUERY},
      {"terrain", terrain, {at}, SPELL_STRING, SPELL_OP_QUERY},
  };
  for (const OwnCallback& own : all) {
    spell_signature signature;
    spell_signature_init(&signature, sizeof signature);
    signature.name = own.name;
    signature.parameters = own.parameters.data();
    signature.parameter_count = own.parameters.size();
    signature.returns = own.returns;
    signature.flags = own.flags;
    const spell_status status = spell_bind(world, &signature, own.callback, &game);
    if (status != SPELL_OK) return status;
  }
  return SPELL_OK;
}

}  // namespace spellvm::bench
