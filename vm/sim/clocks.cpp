#include "vm/sim/clocks.h"

namespace spellvm {

// A wait that finds no memory for the move goes on by the world's clock.
RatedCast* create_clock(World& world, Cast& cast, CastTime time) {
  RatedCast* rated = world.rates.create(world, cast, time);
  if (rated == nullptr) return nullptr;
  cast.for_each_strand([&](Strand& strand) {
    if (has_timed_wait(strand)) world.scheduler.wait_on_clock(world.heap, *rated, strand, time_left(world, strand));
  });
  return rated;
}

RatedCast* obtain_clock(World& world, Cast& cast) {
  if (RatedCast* rated = world.rates.find(cast)) return rated;
  const Flicks now = world.scheduler.now();
  return create_clock(world, cast, {now, now - cast.started});
}

SPELLVM_NOINLINE Flicks elapsed_by_own_clock(const World& world, const Cast& cast) {
  return world.scheduler.read(*world.rates.find(cast));
}

SPELLVM_NOINLINE bool wait_by_clock(World& world, Strand& strand, Flicks length) {
  RatedCast* rated = world.rates.find(strand.cast());
  return rated != nullptr ? world.scheduler.wait_on_clock(world.heap, *rated, strand, length)
                          : world.scheduler.wait_for_time(world.heap, strand, length);
}

bool wait_for_frames(World& world, Strand& strand, int64_t frames) {
  Scheduler& scheduler = world.scheduler;
  if (!scheduler.wait_for_frames(world.heap, strand, frames, scheduler.next_order())) return false;
  RatedCast* rated = world.rates.find(strand.cast());
  if (rated != nullptr && rated->skips_frames) scheduler.park(*strand.timer, *rated, false);
  return true;
}

Flicks time_left(const World& world, Strand& strand) {
  if (!has_timed_wait(strand)) return 0;
  const CastClock* clock = strand.timer->clock;
  return strand.timer->due - (clock != nullptr ? world.scheduler.read(*clock) : world.scheduler.now());
}

void set_skipping(World& world, RatedCast& rated, bool skips_frames, bool is_in_tick) {
  world.rates.set_skipping(rated, skips_frames);
  rated.cast->for_each_strand([&](Strand& strand) {
    if (strand.waiting != Waiting::Frames || (strand.timer->clock != nullptr) == skips_frames) return;
    if (skips_frames) return world.scheduler.park(*strand.timer, rated, is_in_tick);
    world.scheduler.unpark(*strand.timer, is_in_tick);
  });
}

SPELLVM_NOINLINE void skip_frozen_frames(World& world) {
  while (RatedCast* rated = world.rates.first_toggling()) {
    world.budget.charge_world(rated->cast->strands() - 1);
    set_skipping(world, *rated, !rated->skips_frames, true);
  }
  if (!world.rates.does_any_skip()) return;
  // A wait for one frame has no timer until it is first skipped. Without memory for one, it ends all the same.
  world.scheduler.for_each_due_this_frame([&](Strand& strand) {
    const RatedCast* rated = world.rates.find(strand.cast());
    if (rated != nullptr && rated->skips_frames) wait_for_frames(world, strand, 1);
  });
}

}  // namespace spellvm
