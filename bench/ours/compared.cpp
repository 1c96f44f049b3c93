// The workloads that the peers run too.
#include <stdexcept>

#include "bench/harness.h"
#include "bench/ours/workloads.h"
#include "bench/ours/world.h"

namespace spellvm::bench {
namespace {

// A slice is one cast, which logs its result. A spell that has data to set up waits after that, and does a slice in
// each frame.
class Compute : public Workload {
 public:
  explicit Compute(Computation computation)
      : world_(computation.name), spell_(spell_name_of(computation.name)), items_(computation.items) {
    waits_ = spell_cast_status(world_.get(), world_.cast(spell_, 1, kTarget)) == SPELL_OK;
  }

  void prepare() override {
    world_.game.reset();
    world_.logged = 0;
  }

  void run_slice() override {
    if (waits_) {
      world_.tick();
    } else {
      world_.cast(spell_, 1, kTarget);
    }
  }

  Figures figures() override {
    return {{"items", items_}, {"result", world_.logged}, {"effects", world_.game.effects()}};
  }

 private:
  World world_;
  spell_name spell_;
  double items_;
  bool waits_;
};

class Swarm : public Workload {
 public:
  Swarm(uint32_t casters, bool scattered) : world_("swarm"), casters_(casters) {
    const size_t before = world_.bytes_held;
    fill();
    if (scattered) {
      const auto cancel = [&](spell_cast_id cast) { world_.check(spell_cancel(world_.get(), cast)); };
      scatter(casts_, cancel, [&] { fill(); });
    }
    world_.tick();
    world_.tick();
    bytes_ = static_cast<double>(world_.bytes_held - before) / kSwarmCasts;
  }

  void prepare() override { world_.game.reset(); }
  void run_slice() override { world_.tick(); }
  Figures figures() override { return {{"items", kSwarmCasts}, {"effects", world_.game.effects()}, {"bytes", bytes_}}; }

 private:
  void fill() {
    const spell_name swarm = spell_name_of("swarm");
    for (size_t index = casts_.size(); index < kSwarmCasts; ++index) {
      casts_.push_back(world_.cast(swarm, index % casters_ + 1, index % Game::kUnits + 1));
    }
  }

  World world_;
  uint32_t casters_;
  std::vector<spell_cast_id> casts_;
  double bytes_;
};

class CastChurn : public Workload {
 public:
  CastChurn() { run_frames(); }

  void prepare() override { world_.game.reset(); }
  void run_slice() override { run_frames(); }

  Figures figures() override {
    const Game& game = world_.game;
    if (game.things_released != game.things_made) throw std::runtime_error("cast_churn: things were not released");
    return {{"items", kChurnFrames * kFireballsPerFrame}, {"effects", game.effects()}};
  }

 private:
  void run_frames() {
    for (uint32_t frame = 0; frame < kChurnFrames; ++frame) {
      for (uint32_t index = 0; index < kFireballsPerFrame; ++index) {
        const spell_entity target = started_++ % Game::kUnits + 1;
        world_.cast(fireball_, Game::kUnits + 1 - target, target);
      }
      world_.tick();
    }
  }

  World world_{"cast_churn"};
  spell_name fireball_ = spell_name_of("cast_churn");
  uint64_t started_ = 0;
};

}  // namespace

void add_compared_workloads() {
  for (const Computation& computation : kComputations) add<Compute>(computation.name, computation);
  add<Swarm>("swarm", Game::kUnits, false);
  add<Swarm>("swarm_scattered", Game::kUnits, true);
  add<Swarm>("swarm_distinct", kSwarmCasts, false);
  add<CastChurn>("cast_churn");
}

}  // namespace spellvm::bench
