// These check no argument, and read only those that the game uses. A vector is three numbers, so it needs no table.
#include "bench/lua/functions.h"

namespace spellvm::bench {
namespace {

std::string_view text_at(lua_State* state, int index) {
  size_t length = 0;
  const char* text = lua_tolstring(state, index, &length);
  return {text, length};
}

Vec3 vector_at(lua_State* state, int index) {
  return {lua_tonumber(state, index), lua_tonumber(state, index + 1), lua_tonumber(state, index + 2)};
}

// Each of these pushes a function's result, and returns how many values that is.

int give_number(lua_State* state, double number) {
  lua_pushnumber(state, number);
  return 1;
}

int give_id(lua_State* state, uint64_t id) {
  lua_pushinteger(state, static_cast<lua_Integer>(id));
  return 1;
}

int give_vector(lua_State* state, Vec3 vector) {
  lua_pushnumber(state, vector.x);
  lua_pushnumber(state, vector.y);
  lua_pushnumber(state, vector.z);
  return 3;
}

int hurt(lua_State* state) {
  the_game.hurt(lua_tointeger(state, 2), lua_tonumber(state, 1));
  return 0;
}

int heal(lua_State* state) {
  the_game.hurt(lua_tointeger(state, 2), -lua_tonumber(state, 1));
  return 0;
}

int add_stat(lua_State* state) {
  the_game.add_stat(lua_tointeger(state, 3), text_at(state, 1), lua_tonumber(state, 2));
  return 0;
}

int order(lua_State* state) {
  the_game.order(lua_tointeger(state, 1), text_at(state, 2), vector_at(state, 3));
  return 0;
}

int release(lua_State* state) {
  the_game.release(lua_tointeger(state, 1));
  return 0;
}

int make_handle(lua_State* state) { return give_id(state, the_game.make_handle(text_at(state, 1))); }
int spawn(lua_State* state) { return give_id(state, the_game.make_object(text_at(state, 1), vector_at(state, 5))); }
int summon(lua_State* state) { return give_id(state, the_game.make_object(text_at(state, 1), vector_at(state, 2))); }

int health(lua_State* state) { return give_number(state, the_game.health(lua_tointeger(state, 1))); }
int max_health(lua_State* state) { return give_number(state, the_game.max_health()); }
int weight(lua_State* state) { return give_number(state, the_game.weight(lua_tointeger(state, 1))); }
int stat(lua_State* state) { return give_number(state, the_game.stat(lua_tointeger(state, 1), text_at(state, 2))); }
int position(lua_State* state) { return give_vector(state, the_game.position(lua_tointeger(state, 1))); }
int facing(lua_State* state) { return give_vector(state, the_game.facing(lua_tointeger(state, 1))); }

int is_enemy(lua_State* state) {
  lua_pushboolean(state, the_game.is_enemy(lua_tointeger(state, 1), lua_tointeger(state, 2)) ? 1 : 0);
  return 1;
}

int terrain(lua_State* state) {
  const std::string_view name = the_game.terrain(vector_at(state, 1));
  lua_pushlstring(state, name.data(), name.size());
  return 1;
}

// enemies_near(x, y, z, radius, list) fills the caller's list, so that it makes no garbage, and gives the count.
int enemies_near(lua_State* state) {
  const uint64_t first = the_game.first_enemy_near(lua_tonumber(state, 1));
  for (uint32_t index = 0; index < Game::kNearby; ++index) {
    lua_pushinteger(state, first + index);
    lua_rawseti(state, 5, index + 1);
  }
  return give_id(state, Game::kNearby);
}

}  // namespace

void register_game_functions(lua_State* state) {
  for (const char* op : {"play_sfx", "loop_sfx", "spawn_fx", "modify_stat", "mark"}) {
    lua_register(state, op, make_handle);
  }
  const luaL_Reg others[] = {
      {"deal_damage", hurt},
      {"push_back", hurt},
      {"heal", heal},
      {"add_stat", add_stat},
      {"order", order},
      {"release", release},
      {"spawn", spawn},
      {"summon", summon},
      {"health", health},
      {"max_health", max_health},
      {"weight", weight},
      {"stat", stat},
      {"facing", facing},
      {"position", position},
      {"is_enemy", is_enemy},
      {"terrain", terrain},
      {"enemies_near", enemies_near},
  };
  for (const luaL_Reg& function : others) lua_register(state, function.name, function.func);
}

}  // namespace spellvm::bench
