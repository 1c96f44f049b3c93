// When strands run: the tick, the queues that they wait in, and going from one branch to the next.
#pragma once

#include "vm/world/activity.h"

namespace spellvm {

// Runs a new strand until it first waits, and with it any branches that it starts. The cast may be freed.
void start_strand(World& world, Strand& strand, bool check_first);

// These three return false, with the world's error set, if memory ran out.
bool wait_for_time(World& world, Strand& strand, Flicks length);
bool wait_for_frames(World& world, Strand& strand, int64_t frames, uint64_t order);

SPELLVM_INLINE bool wait_for_next_frame(World& world, Strand& strand) {
  if (SPELLVM_RARELY(!world.next_frame.push(world.heap, &strand, strand.ticket))) return world.run_out();
  strand.waiting = Waiting::NextFrame;
  return true;
}

// Takes the strand out of whatever it waits in.
void unschedule(World& world, Strand& strand);

// Puts it in the queue for Held, Paused, Woken or Resuming.
void enqueue(World& world, Strand& strand, Waiting waiting);

// Ends a wait_for. The strand goes on when no other is running.
void wake(World& world, Strand& strand);

void run_woken_and_postponed(World& world);

// Does what had to wait until no strand was running.
inline void drain(World& world) {
  if (SPELLVM_RARELY(!world.woken.empty() || !world.postponed.empty())) run_woken_and_postponed(world);
}

void run_tick(World& world, Flicks length);

}  // namespace spellvm
