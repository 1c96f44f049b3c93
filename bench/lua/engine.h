// Lua as the Engine of game_work.h: pooled coroutines on a timing wheel. The scheduler is in C++, which is quicker than
// one in Lua. Its casts have no ids, owners, tags or budgets, and they release their things by hand.
//
// A workload's file returns a table with some of these functions:
//   worker(caster, target)                  a coroutine that runs one cast after another
//   instant(caster, target, level, frame)   a spell that never waits, and so needs no coroutine
//   equip(unit), incoming_damage(unit, amount), damaged(unit, amount, source)
//
// A worker says what it waits for by what it yields:
//   nothing           its next cast
//   frames            that many frames
//   frames, subject   an event about the subject, whose entity it is given, or that many frames; 0 keeps the deadline
//
// start(caster) runs another worker, with no target, as a fork.
#pragma once

#include <array>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "bench/lua/functions.h"
#include "bench/lua/state.h"

namespace spellvm::bench {

class LuaEngine {
 public:
  using Cast = lua_State*;

  explicit LuaEngine(const std::string& name) {
    lua_pushlightuserdata(state_, this);
    lua_pushcclosure(state_, start_fork, 1);
    lua_setglobal(state_, "start");
    lua_.run_file("game/" + name + ".lua");
    for (const char* function : {"worker", "instant", "equip", "incoming_damage", "damaged"}) {
      lua_getfield(state_, kTable, function);
    }
    is_instant_ = lua_isfunction(state_, kInstant);
  }

  static Game& game() { return the_game; }

  Cast cast(uint64_t caster, uint64_t target) {
    if (is_instant_) {
      cast(caster, target, 1);
      return nullptr;
    }
    lua_State* worker = take_worker();
    lua_pushinteger(worker, caster);
    lua_pushinteger(worker, target);
    run(worker, 2);
    return worker;
  }

  void cast(uint64_t caster, uint64_t target, double level) {
    lua_pushvalue(state_, kInstant);
    lua_pushinteger(state_, caster);
    lua_pushinteger(state_, target);
    lua_pushnumber(state_, level);
    lua_pushinteger(state_, frame_);
    lua_call(state_, 4, 0);
  }

  void equip(const char* /*spell*/, uint64_t unit) {
    lua_pushvalue(state_, kEquip);
    lua_pushinteger(state_, unit);
    lua_call(state_, 1, 0);
  }

  void tick() {
    Frame& due = frame_in(1);
    ++frame_;
    for (lua_State* worker : due.sleepers) run(worker, 0);
    due.sleepers.clear();
    for (Waiter* waiter : due.timeouts) {
      if (waiter->worker != nullptr && waiter->deadline == frame_) run(std::exchange(waiter->worker, nullptr), 0);
    }
    due.timeouts.clear();
  }

  double incoming_damage(uint64_t unit, double amount) {
    lua_pushvalue(state_, kIncomingDamage);
    lua_pushinteger(state_, unit);
    lua_pushnumber(state_, amount);
    lua_call(state_, 2, 1);
    const double changed = lua_tonumber(state_, -1);
    lua_pop(state_, 1);
    return changed;
  }

  void damaged(uint64_t unit, double amount, uint64_t source) {
    lua_pushvalue(state_, kDamaged);
    lua_pushinteger(state_, unit);
    lua_pushnumber(state_, amount);
    lua_pushinteger(state_, source);
    lua_call(state_, 3, 0);
  }

  void hit(uint64_t shot, uint64_t other) { wake(shot, other); }
  void interrupt(uint64_t unit) { wake(unit, unit); }
  void dispel(uint64_t unit) { wake(unit, unit); }

  // A coroutine that is halfway through a cast cannot go back to the pool, so it is left to the collector.
  void cancel(const std::vector<Cast>& casts) {
    const std::unordered_set<Cast> ending(casts.begin(), casts.end());
    for (Frame& frame : wheel_) std::erase_if(frame.sleepers, [&](Cast cast) { return ending.contains(cast); });
    for (Cast cast : casts) luaL_unref(state_, LUA_REGISTRYINDEX, anchors_.extract(cast).mapped());
    lua_.bytes_after_collecting();
  }

  double bytes() { return lua_.bytes_after_collecting(); }

 private:
  // The workload's table and its functions stay on the stack, where they are quickest to reach.
  enum StackIndex { kTable = 1, kWorker, kInstant, kEquip, kIncomingDamage, kDamaged };

  struct Waiter {
    lua_State* worker = nullptr;
    uint64_t deadline = 0;
  };

  struct Frame {
    std::vector<lua_State*> sleepers;
    std::vector<Waiter*> timeouts;
  };

  static int start_fork(lua_State* parent) {
    LuaEngine& engine = *static_cast<LuaEngine*>(lua_touserdata(parent, lua_upvalueindex(1)));
    lua_State* worker = engine.take_worker();
    lua_xmove(parent, worker, 1);
    engine.run(worker, 1);
    return 0;
  }

  lua_State* take_worker() {
    if (pool_.empty()) return new_worker();
    lua_State* worker = pool_.back();
    pool_.pop_back();
    return worker;
  }

  lua_State* new_worker() {
    lua_State* worker = lua_newthread(state_);
    anchors_[worker] = luaL_ref(state_, LUA_REGISTRYINDEX);
    lua_pushvalue(state_, kWorker);
    lua_xmove(state_, worker, 1);
    return worker;
  }

  void run(lua_State* worker, int arguments) {
    lua_.resume(worker, arguments);
    const int yielded = lua_gettop(worker);
    if (yielded == 0) {
      pool_.push_back(worker);
      return;
    }
    const lua_Integer frames = lua_tointeger(worker, 1);
    if (yielded == 1) {
      frame_in(frames).sleepers.push_back(worker);
    } else {
      Waiter& waiter = waiter_for(lua_tointeger(worker, 2));
      waiter.worker = worker;
      if (frames > 0) {
        waiter.deadline = frame_ + frames;
        frame_in(frames).timeouts.push_back(&waiter);
      }
    }
    lua_settop(worker, 0);
  }

  void wake(uint64_t subject, uint64_t entity) {
    lua_State* worker = std::exchange(waiter_for(subject).worker, nullptr);
    if (worker == nullptr) return;
    lua_pushinteger(worker, entity);
    run(worker, 1);
  }

  Frame& frame_in(uint64_t frames) { return wheel_[(frame_ + frames) % wheel_.size()]; }

  // The subjects in use at one time have nearby ids, and one waiter each, so an array can stand in for a map.
  Waiter& waiter_for(uint64_t subject) { return waiters_[subject % waiters_.size()]; }

  LuaState lua_;
  lua_State* state_ = lua_.get();
  bool is_instant_ = false;
  uint64_t frame_ = 0;
  std::unordered_map<lua_State*, int> anchors_;  // These keep the workers from the collector.
  std::vector<lua_State*> pool_;
  std::array<Frame, 64> wheel_;
  std::array<Waiter, 2048> waiters_;
};

}  // namespace spellvm::bench
