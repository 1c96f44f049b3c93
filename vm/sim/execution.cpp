#include "vm/sim/execution.h"

namespace spellvm {
namespace {

SPELLVM_COLD bool refuse_past_hard_limit(World& world) {
  const bool is_world = world.budget.is_world_past_hard_limit();
  const int64_t limit = is_world ? world.budget.world_hard_limit() : world.budget.family_hard_limit();
  return world.error.set("work that cannot pause is over the ", is_world ? "world's" : "cast's", " limit of ",
                         static_cast<uint64_t>(limit), " instructions in one tick");
}

}  // namespace

// The work is refused, not done, so it counts only as far as the family's own limit. It could otherwise use up the
// world's, and fail every other family.
SPELLVM_COLD int64_t limit_overdraft(const Execution& run, const Family& family, int64_t spent) {
  const World& world = run.world();
  if (!world.counts_all_work) return spent;
  const int64_t allowed =
      std::max({run.fuel_paid_to / kCellSize, world.budget.family_hard_limit() - family.spent, int64_t{0}});
  return std::min(spent, allowed + kUsualOverdraft);
}

SPELLVM_COLD bool charge_past_allowance(World& world, Cast& cast, uint64_t work) {
  if (!world.counts_all_work) return true;
  Family& family = world.budget.update(cast.family());
  const int64_t to_hard_limit = std::max<int64_t>(world.budget.family_hard_limit() - family.spent, 1);
  const int64_t instructions = std::min(static_cast<int64_t>(work_past_allowance(work)), to_hard_limit);
  world.budget.charge(family, instructions);
  cast.spell().entry->instructions += static_cast<uint64_t>(instructions);
  return !world.budget.is_past_hard_limit(family) || refuse_past_hard_limit(world);
}

SPELLVM_NOINLINE bool go_on(Execution& run) {
  run.call.is_eventful = false;
  if (run.fuel() != run.fuel_paid_to) pay(run.world(), run);
  refuel(run.world(), run, run.mode);
  if (!run.cast().has_ended()) return true;
  return run.mode == Execution::Mode::Defer || run.mode == Execution::Mode::Question || run.halt(Stop::Ended);
}

SPELLVM_NOINLINE bool check_hard_limit(Run& base) {
  Execution& run = Execution::of(base);
  World& world = run.world();
  pay(world, run);
  const Family& family = run.cast().family();
  if (run.clean_up == nullptr) {
    return !world.budget.is_past_hard_limit(family) || refuse_past_hard_limit(world) || run.halt(Stop::Failed);
  }
  if (world.budget.capped(left_for_clean_up(world, *run.clean_up, family)) > 0) return true;
  run.clean_up->is_exhausted = true;
  if (run.clean_up->left > 0 && !world.budget.is_world_past_hard_limit()) {
    return run.fail(
        "the family's clean-ups are over their budget in this tick, so this cast's other defers are skipped");
  }
  return run.fail("the clean-up is over its budget of ", static_cast<uint64_t>(world.budget.family_limit()),
                  " instructions, so its other defers are skipped");
}

uint64_t first_random_state(Run& base) {
  Execution& run = Execution::of(base);
  return mix(run.cast().identity(), run.world().seed);
}

}  // namespace spellvm
