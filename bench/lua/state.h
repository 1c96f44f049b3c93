// A Lua state with the game's functions. It builds against Lua 5.4 and against LuaJIT, whose JIT it turns off.
#pragma once

#include <lua.hpp>
#include <string>

#include "bench/game.h"

namespace spellvm::bench {

// A global, because that is the quickest way for a C function to reach it.
inline Game game;

struct Coroutine {
  lua_State* thread;
  int anchor;  // keeps it from the collector
};

// Holds the function that a file of workloads/ returns.
class LuaState {
 public:
  explicit LuaState(const std::string& name);
  ~LuaState() { lua_close(state_); }
  LuaState(const LuaState&) = delete;
  LuaState& operator=(const LuaState&) = delete;

  double call();

  // The first resume starts the function.
  Coroutine new_coroutine();
  void drop(Coroutine coroutine) { luaL_unref(state_, LUA_REGISTRYINDEX, coroutine.anchor); }

  // True if it yielded. What it yielded is on its stack.
  bool resume(lua_State* thread, int arguments) {
#if LUA_VERSION_NUM >= 504
    int results = 0;
    const int status = lua_resume(thread, state_, arguments, &results);
#else
    const int status = lua_resume(thread, arguments);
#endif
    if (status > LUA_YIELD) fail(thread);
    return status == LUA_YIELD;
  }

  double bytes_after_collecting();

 private:
  [[noreturn]] static void fail(lua_State* thread);

  lua_State* state_;
};

}  // namespace spellvm::bench
