// Two teams fight in the arena with every spell of the library. The time includes the arena's own.
#include <optional>
#include <stdexcept>

#include "bench/harness.h"
#include "bench/ours/workloads.h"
#include "bench/ours/world.h"
#include "stdlib/arena/runner.h"

namespace spellvm::bench {
namespace {

constexpr uint32_t kFighters = 40;
constexpr uint32_t kFramesBetweenCasts = 20;
constexpr uint32_t kFrames = 3 * kFramesPerSecond;

// Two blocks that face each other, with the teams taking turns in the list. Nobody dies or runs out of mana.
arena::Scene battlefield() {
  arena::Scene scene;
  for (uint32_t index = 0; index < kFighters; ++index) {
    const bool blue = index % 2 == 0;
    const uint32_t rank = index / 10;
    const uint32_t file = index / 2 % 5;
    scene.units.push_back({.name = "unit" + std::to_string(index),
                           .team = blue ? "blue" : "red",
                           .position = {(blue ? -1 : 1) * (1.0 + rank), 2.0 * file, 0},
                           .health = 50'000,
                           .max_health = 100'000,
                           .stats = {{spell_name_of("mana"), 1e6}}});
  }
  return scene;
}

class Battle : public Workload {
 public:
  Battle() {
    while (const spell_spell_info* spell = spell_pack_spell(pack_.get(), spells_.size())) {
      spells_.push_back(spell->name.hash);
    }
  }

  // Every slice is the same stretch of a battle that is under way.
  void prepare() override {
    runner_.emplace(scene_, pack_.get());
    const auto count_error = [](void* user, const spell_notice*) { ++*static_cast<int*>(user); };
    runner_->listen(SPELL_NOTICE_ERROR, count_error, &errors_);
    frame_ = 0;
    run_slice();
    started_ = 0;
  }

  void run_slice() override {
    for (uint32_t count = 0; count < kFrames; ++count, ++frame_) {
      runner_->step();
      for (uint32_t unit = frame_ % kFramesBetweenCasts; unit < kFighters; unit += kFramesBetweenCasts) act(unit);
    }
  }

  Figures figures() override {
    if (errors_ != 0) throw std::runtime_error("battle: a spell failed");
    return {{"items", kFrames},
            {"units", kFighters},
            {"spells", spells_.size()},
            {"started", started_},
            {"live", spell_inspect(runner_->world())->casts}};
  }

 private:
  // Casts the unit's next spell on the enemy across from it or, if that is refused, on itself.
  void act(uint32_t unit) {
    spell_request request;
    spell_request_init(&request, sizeof request);
    request.spell = spells_[(unit * 7 + frame_ / kFramesBetweenCasts) % spells_.size()];
    request.caster = arena::entity_of_unit(unit);
    for (const uint32_t target : {unit ^ 1, unit}) {
      request.target = arena::entity_of_unit(target);
      request.point = runner_->arena().body(request.target).position;
      if (spell_cast(runner_->world(), &request, nullptr) == SPELL_OK) {
        ++started_;
        return;
      }
    }
  }

  Pack pack_ = open_pack(files_in("stdlib/spells"));
  arena::Scene scene_ = battlefield();
  std::vector<spell_name> spells_;
  int errors_ = 0;
  std::optional<arena::Runner> runner_;
  uint32_t frame_ = 0;
  uint32_t started_ = 0;
};

}  // namespace

void add_battle_workloads() { add<Battle>("battle"); }

}  // namespace spellvm::bench
