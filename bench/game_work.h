// A game's own work: starting and ending casts, sending events and answering ops. The same code drives every engine.
//
// An Engine is made from the name of a workload in workloads/game/, and has these members:
//   game()                             the Game that its spells call
//   cast(caster, target)               casts the workload's spell, and gives a Cast; a third argument is its level
//   equip(spell, unit)                 gives the unit a spell that only listens
//   tick()                             runs one frame
//   incoming_damage(), damaged(), hit(), interrupt()   send those events
//   dispel(unit), cancel(casts)        end casts early
//   bytes()                            the memory that it holds
#pragma once

#include <algorithm>
#include <random>
#include <string>
#include <vector>

#include "bench/game.h"
#include "bench/harness.h"
#include "bench/sizes.h"

namespace spellvm::bench {

template <typename Engine>
class GameWork : public Workload {
 public:
  GameWork(const std::string& name, double items) : engine(name), items_(items) {}

  void prepare() override { engine.game().reset(); }

  Figures figures() override {
    const Game& game = engine.game();
    return {{"items", items_}, {"effects", game.effects()}, {"calls", game.calls}, {"releases", game.releases}};
  }

 protected:
  static uint64_t unit_of(uint64_t index) { return index % Game::kUnits + 1; }

  void equip_every_unit(const char* spell) {
    for (uint64_t unit = 1; unit <= Game::kUnits; ++unit) engine.equip(spell, unit);
  }

  Engine engine;

 private:
  double items_;
};

// What the game does in a frame, apart from casting.
enum class Extra { None, Levels, Hits, Interrupts, Dispels, Rage };

// The units take turns to cast. An item is one cast, from its start to its end.
template <typename Engine, Extra kExtra = Extra::None>
class WholeCasts : public GameWork<Engine> {
 public:
  explicit WholeCasts(const std::string& name) : GameWork<Engine>(name, kFrames * kCastsPerFrame) {
    if (kExtra == Extra::Rage) this->equip_every_unit("ignite_rage");
    run_frames();
  }

  void run_slice() override { run_frames(); }

 private:
  using GameWork<Engine>::engine;

  static constexpr uint32_t kFrames = 256;

  static uint64_t caster_of(uint64_t cast) { return Game::kUnits - cast % Game::kUnits; }

  void run_frames() {
    for (uint32_t frame = 0; frame < kFrames; ++frame) {
      for (uint32_t count = 0; count < kCastsPerFrame; ++count) start_one();
      engine.tick();
      if constexpr (kExtra == Extra::Hits) {
        // A quarter of the shots pass an ally, half then hit an enemy, and the rest time out.
        for_some_casts(5, 4, [&](uint64_t cast) { engine.hit(first_shot_ + cast, caster_of(cast + 2)); });
        for_some_casts(12, 2, [&](uint64_t cast) { engine.hit(first_shot_ + cast, caster_of(cast + 1)); });
      } else if constexpr (kExtra == Extra::Interrupts) {
        for_some_casts(9, 4, [&](uint64_t cast) { engine.interrupt(caster_of(cast)); });
      } else if constexpr (kExtra == Extra::Dispels) {
        for_some_casts(9, 4, [&](uint64_t cast) { engine.dispel(caster_of(cast)); });
      }
    }
  }

  void start_one() {
    const uint64_t cast = started_++;
    if constexpr (kExtra == Extra::Levels) {
      engine.cast(caster_of(cast), this->unit_of(cast), static_cast<double>(cast % 3 + 1));
    } else {
      engine.cast(caster_of(cast), this->unit_of(cast));
    }
  }

  // Acts on one in every `stride` of the casts that started `age` frames ago.
  template <typename Action>
  void for_some_casts(uint32_t age, uint32_t stride, Action act) {
    if (started_ < age * kCastsPerFrame) return;
    const uint64_t first = started_ - age * kCastsPerFrame;
    for (uint64_t cast = first; cast < first + kCastsPerFrame; cast += stride) act(cast);
  }

  uint64_t started_ = 0;
  uint64_t first_shot_ = engine.game().latest_object + 1;
};

constexpr uint32_t kCrowd = 100'000;

// Casts that never end, each with a caster of its own, and spread evenly over their period. An item is one wake-up.
template <typename Engine>
class Crowd : public GameWork<Engine> {
 public:
  Crowd(const std::string& name, uint32_t period_in_frames)
      : GameWork<Engine>(name, kCrowd), period_(period_in_frames) {
    for (uint32_t frame = 1; frame <= period_; ++frame) {
      fill_to(kCrowd * frame / period_);
      this->engine.tick();
    }
  }

  void run_slice() override {
    for (uint32_t frame = 0; frame < period_; ++frame) this->engine.tick();
  }

 protected:
  void fill_to(size_t count) {
    while (casts.size() < count) {
      casts.push_back(this->engine.cast(++latest_caster_, this->unit_of(casts.size())));
    }
  }

  std::vector<typename Engine::Cast> casts;

 private:
  uint32_t period_;
  uint64_t latest_caster_ = 0;
};

// A swarm whose casts lie scattered in memory, as after a long battle: several times, a random half has been replaced.
template <typename Engine>
class ScatteredSwarm : public Crowd<Engine> {
 public:
  ScatteredSwarm() : Crowd<Engine>("swarm", 1) {
    std::mt19937 random(1);
    for (int pass = 0; pass < 6; ++pass) {
      std::shuffle(this->casts.begin(), this->casts.end(), random);
      this->engine.cancel({this->casts.begin() + kCrowd / 2, this->casts.end()});
      this->casts.resize(kCrowd / 2);
      this->fill_to(kCrowd);
    }
  }
};

// Every unit has the spell, and takes blows. With kTellsOfDamage, a blow is two events, as in the arena.
template <typename Engine, bool kTellsOfDamage>
class Blows : public GameWork<Engine> {
 public:
  explicit Blows(const std::string& name) : GameWork<Engine>(name, kBlows) { this->equip_every_unit(name.c_str()); }

  void run_slice() override {
    for (uint32_t blow = 0; blow < kBlows; ++blow) {
      const uint64_t victim = this->unit_of(blow);
      const double amount = this->engine.incoming_damage(victim, 10);
      this->engine.game().hurt(victim, amount);
      if constexpr (kTellsOfDamage) this->engine.damaged(victim, amount, this->unit_of(blow / 3));
    }
  }

 private:
  static constexpr uint32_t kBlows = 20 * Game::kUnits;
};

// One cast calls a query and an op, both bound by name, 100,000 times each. An item is one call.
template <typename Engine>
class OwnOps : public GameWork<Engine> {
 public:
  OwnOps() : GameWork<Engine>("own_ops", 200'000) {}

  void run_slice() override { this->engine.cast(1, 2); }
};

// Measures only memory: that of 100,000 casts which wait.
template <typename Engine>
class Footprint : public Workload {
 public:
  Footprint(const std::string& name, uint32_t casters) {
    Engine engine(name);
    const double before = engine.bytes();
    for (uint32_t cast = 0; cast < kCrowd; ++cast) engine.cast(cast % casters + 1, cast % Game::kUnits + 1);
    engine.tick();
    engine.tick();
    bytes_ = (engine.bytes() - before) / kCrowd;
  }

  void run_slice() override {}
  Figures figures() override { return {{"items", 1}, {"bytes", bytes_}}; }

 private:
  double bytes_;
};

template <typename Engine>
void add_game_work() {
  add<WholeCasts<Engine>>("fireball", "fireball");
  add<WholeCasts<Engine>>("buff", "buff");
  add<Crowd<Engine>>("swarm", "swarm", 1U);
  add<Crowd<Engine>>("pulses", "pulses", 30U);
  add<Blows<Engine, false>>("shield", "shield");
  add<OwnOps<Engine>>("own_ops");

  add<WholeCasts<Engine, Extra::Levels>>("strike", "strike");
  add<WholeCasts<Engine, Extra::Hits>>("bolt", "bolt");
  add<WholeCasts<Engine, Extra::Interrupts>>("drain", "drain");
  add<Blows<Engine, true>>("passives", "passives");
  add<WholeCasts<Engine, Extra::Rage>>("ignite", "ignite");
  add<WholeCasts<Engine, Extra::Dispels>>("stance", "stance");
  add<WholeCasts<Engine>>("nova", "nova");
  add<WholeCasts<Engine>>("familiar", "familiar");

  add<ScatteredSwarm<Engine>>("scattered");
  add<Footprint<Engine>>("bytes/swarm", "swarm", kCrowd);
  add<Footprint<Engine>>("bytes/fireball", "fireball", Game::kUnits);
}

}  // namespace spellvm::bench
