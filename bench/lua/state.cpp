#include "bench/lua/state.h"

#include <stdexcept>

#include "bench/harness.h"

namespace spellvm::bench {
namespace {

// The functions check no argument: the peers run with every guard off.

int deal_damage(lua_State* state) {
  game.health(lua_tointeger(state, 2)) -= lua_tonumber(state, 1);
  return 0;
}

int make_thing(lua_State* state) {
  if (lua_tostring(state, 1) != nullptr) ++game.things_made;
  return 0;
}

int health(lua_State* state) {
  lua_pushnumber(state, game.health(lua_tointeger(state, 1)));
  return 1;
}

int max_health(lua_State* state) {
  lua_pushnumber(state, Game::kMaxHealth);
  return 1;
}

// Three results, and no table.
int position(lua_State* state) {
  for (const double coordinate : game.position(lua_tointeger(state, 1))) lua_pushnumber(state, coordinate);
  return 3;
}

// enemies_near(x, y, z, radius, list) fills the caller's list, so that it makes no garbage, and gives the count.
int enemies_near(lua_State* state) {
  const uint64_t first = Game::first_enemy_near(lua_tonumber(state, 1));
  for (uint32_t index = 0; index < Game::kNearby; ++index) {
    lua_pushinteger(state, first + index);
    lua_rawseti(state, 5, index + 1);
  }
  lua_pushinteger(state, Game::kNearby);
  return 1;
}

}  // namespace

LuaState::LuaState(const std::string& name) : state_(luaL_newstate()) {
  luaL_openlibs(state_);
#ifdef LUAJIT_VERSION
  luaJIT_setmode(state_, 0, LUAJIT_MODE_ENGINE | LUAJIT_MODE_OFF);
#endif
  lua_register(state_, "deal_damage", deal_damage);
  lua_register(state_, "play_sfx", make_thing);
  lua_register(state_, "spawn_fx", make_thing);
  lua_register(state_, "health", health);
  lua_register(state_, "max_health", max_health);
  lua_register(state_, "position", position);
  lua_register(state_, "enemies_near", enemies_near);

  const std::string path = workload_path(name + ".lua").string();
  if (luaL_loadfile(state_, path.c_str()) != 0 || lua_pcall(state_, 0, 1, 0) != 0) fail(state_);
}

double LuaState::call() {
  lua_pushvalue(state_, 1);
  if (lua_pcall(state_, 0, 1, 0) != 0) fail(state_);
  const double result = lua_tonumber(state_, -1);
  lua_pop(state_, 1);
  return result;
}

Coroutine LuaState::new_coroutine() {
  lua_State* thread = lua_newthread(state_);
  const int anchor = luaL_ref(state_, LUA_REGISTRYINDEX);
  lua_pushvalue(state_, 1);
  lua_xmove(state_, thread, 1);
  return {thread, anchor};
}

double LuaState::bytes_after_collecting() {
  lua_gc(state_, LUA_GCCOLLECT, 0);
  return lua_gc(state_, LUA_GCCOUNT, 0) * 1024.0 + lua_gc(state_, LUA_GCCOUNTB, 0);
}

void LuaState::fail(lua_State* thread) { throw std::runtime_error(lua_tostring(thread, -1)); }

}  // namespace spellvm::bench
