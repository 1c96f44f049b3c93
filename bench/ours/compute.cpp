// Spells that mostly compute.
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
      : world_("compute/" + std::string(computation.name)),
        spell_(spell_name_of(computation.name)),
        items_(computation.items) {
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

}  // namespace

void add_compute_workloads() {
  for (const Computation& computation : kComputations) add<Compute>(computation.name, computation);
}

}  // namespace spellvm::bench
