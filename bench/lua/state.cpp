#include "bench/lua/state.h"

#include <cstdlib>
#include <stdexcept>

#include "bench/harness.h"
#include "bench/lua/functions.h"

namespace spellvm::bench {

LuaState::LuaState() : state_(luaL_newstate()) {
  luaL_openlibs(state_);
#ifdef LUAJIT_VERSION
  if (std::getenv("BENCH_JIT") == nullptr) luaJIT_setmode(state_, 0, LUAJIT_MODE_ENGINE | LUAJIT_MODE_OFF);
#endif
  register_game_functions(state_);
}

void LuaState::run_file(const std::string& file) {
  const std::string path = workload_path(file).string();
  if (luaL_loadfile(state_, path.c_str()) != 0 || lua_pcall(state_, 0, 1, 0) != 0) fail(state_);
}

double LuaState::bytes_after_collecting() {
  lua_gc(state_, LUA_GCCOLLECT, 0);
  return lua_gc(state_, LUA_GCCOUNT, 0) * 1024.0 + lua_gc(state_, LUA_GCCOUNTB, 0);
}

void LuaState::fail(lua_State* thread) {
  const char* message = lua_tostring(thread, -1);
  throw std::runtime_error(message != nullptr ? message : "a worker returned");
}

}  // namespace spellvm::bench
