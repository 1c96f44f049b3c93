// The peers' side of the workloads. Their casts have no owners, tags or budgets, and release nothing.
#include <array>
#include <vector>

#include "bench/harness.h"
#include "bench/lua/state.h"
#include "bench/sizes.h"

namespace spellvm::bench {
namespace {

class Compute : public Workload {
 public:
  explicit Compute(Computation computation) : lua_(computation.name), items_(computation.items) {}

  void prepare() override { game.reset(); }
  void run_slice() override { result_ = lua_.call(); }
  Figures figures() override { return {{"items", items_}, {"result", result_}, {"effects", game.effects()}}; }

 private:
  LuaState lua_;
  double items_;
  double result_ = 0;
};

class Swarm : public Workload {
 public:
  explicit Swarm(bool scattered) : lua_("swarm") {
    const double before = lua_.bytes_after_collecting();
    fill();
    if (scattered) {
      const auto drop = [&](Coroutine cast) { lua_.drop(cast); };
      scatter(casts_, drop, [&] { fill(); });
    }
    resume_all();
    bytes_ = (lua_.bytes_after_collecting() - before) / kSwarmCasts;
  }

  void prepare() override { game.reset(); }
  void run_slice() override { resume_all(); }
  Figures figures() override { return {{"items", kSwarmCasts}, {"effects", game.effects()}, {"bytes", bytes_}}; }

 private:
  void fill() {
    lua_.bytes_after_collecting();  // So that new coroutines take the memory of those that were dropped.
    while (casts_.size() < kSwarmCasts) {
      const Coroutine cast = lua_.new_coroutine();
      lua_pushinteger(cast.thread, casts_.size() % Game::kUnits + 1);
      lua_.resume(cast.thread, 1);
      casts_.push_back(cast);
    }
  }

  void resume_all() {
    for (const Coroutine& cast : casts_) lua_.resume(cast.thread, 0);
  }

  LuaState lua_;
  std::vector<Coroutine> casts_;
  double bytes_;
};

// A coroutine yields the seconds to wait. One that yields nothing has finished its cast, and goes to the pool.
class CastChurn : public Workload {
 public:
  explicit CastChurn(const char* name) : lua_(name) { run_frames(); }

  void prepare() override { game.reset(); }
  void run_slice() override { run_frames(); }
  Figures figures() override { return {{"items", kChurnFrames * kFireballsPerFrame}, {"effects", game.effects()}}; }

 private:
  void run_frames() {
    for (uint32_t count = 0; count < kChurnFrames; ++count) {
      for (uint32_t index = 0; index < kFireballsPerFrame; ++index) start();
      std::vector<Coroutine>& due = wheel_[++frame_ % wheel_.size()];
      for (const Coroutine& cast : due) resume(cast, 0);
      due.clear();
    }
  }

  void start() {
    if (pool_.empty()) pool_.push_back(lua_.new_coroutine());
    const Coroutine cast = pool_.back();
    pool_.pop_back();
    lua_pushinteger(cast.thread, started_++ % Game::kUnits + 1);
    resume(cast, 1);
  }

  void resume(Coroutine cast, int arguments) {
    if (!lua_.resume(cast.thread, arguments)) {
      lua_.drop(cast);
    } else if (lua_gettop(cast.thread) == 0) {
      pool_.push_back(cast);
    } else {
      const auto frames = static_cast<uint64_t>(lua_tonumber(cast.thread, -1) * kFramesPerSecond);
      lua_pop(cast.thread, 1);
      wheel_[(frame_ + frames) % wheel_.size()].push_back(cast);
    }
  }

  LuaState lua_;
  std::array<std::vector<Coroutine>, 64> wheel_;  // A list for each coming frame: the cheapest timers there are.
  std::vector<Coroutine> pool_;
  uint64_t frame_ = 0;
  uint64_t started_ = 0;
};

}  // namespace

void add_workloads() {
  for (const Computation& computation : kComputations) add<Compute>(computation.name, computation);
  add<Swarm>("swarm", false);
  add<Swarm>("swarm_scattered", true);
  add<CastChurn>("cast_churn", "cast_churn");
  add<CastChurn>("cast_churn_pooled", "cast_churn_pooled");
}

}  // namespace spellvm::bench
