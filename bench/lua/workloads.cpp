// The peers' side of the workloads.
#include "bench/game_work.h"
#include "bench/harness.h"
#include "bench/lua/engine.h"
#include "bench/sizes.h"

namespace spellvm::bench {
namespace {

class Compute : public Workload {
 public:
  explicit Compute(Computation computation) : items_(computation.items) {
    lua_.run_file("compute/" + std::string(computation.name) + ".lua");
  }

  void prepare() override { the_game.reset(); }

  void run_slice() override {
    lua_pushvalue(lua_.get(), 1);
    lua_call(lua_.get(), 0, 1);
    result_ = lua_tonumber(lua_.get(), -1);
    lua_pop(lua_.get(), 1);
  }

  Figures figures() override { return {{"items", items_}, {"result", result_}, {"effects", the_game.effects()}}; }

 private:
  LuaState lua_;
  double items_;
  double result_ = 0;
};

}  // namespace

void add_workloads() {
  add_game_work<LuaEngine>();
  for (const Computation& computation : kComputations) add<Compute>(computation.name, computation);
}

}  // namespace spellvm::bench
