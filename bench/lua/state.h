// A Lua state with the game's functions. It builds against Lua 5.4 and against LuaJIT, whose JIT is off unless the
// environment has BENCH_JIT.
#pragma once

#include <lua.hpp>
#include <string>

namespace spellvm::bench {

class LuaState {
 public:
  LuaState();
  ~LuaState() { lua_close(state_); }
  LuaState(const LuaState&) = delete;
  LuaState& operator=(const LuaState&) = delete;

  lua_State* get() const { return state_; }

  // Runs a file of workloads/, and leaves what it returns on the stack.
  void run_file(const std::string& file);

  // The coroutine must yield. What it yielded is on its stack.
  void resume(lua_State* coroutine, int arguments) {
#if LUA_VERSION_NUM >= 504
    int results = 0;
    const int status = lua_resume(coroutine, state_, arguments, &results);
#else
    const int status = lua_resume(coroutine, arguments);
#endif
    if (status != LUA_YIELD) fail(coroutine);
  }

  double bytes_after_collecting();

 private:
  [[noreturn]] static void fail(lua_State* thread);

  lua_State* state_;
};

}  // namespace spellvm::bench
