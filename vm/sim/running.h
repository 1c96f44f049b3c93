// Running strands: new ones, those that a tick finds due, and those that were woken meanwhile.
#pragma once

#include "vm/sim/execution.h"

namespace spellvm {

// These run a new strand until it first waits, and with it any branches that it starts. The cast is busy.
void start_main_strand(World& world, Cast& cast);
void start_fork(World& world, ChildStrand& fork);

void run_woken_and_postponed(World& world);

// Does what had to wait until no strand was running.
SPELLVM_INLINE void run_put_off_work(World& world) {
  if (SPELLVM_RARELY(world.scheduler.has_put_off_work())) run_woken_and_postponed(world);
}

// Moves the clock on, and runs all that is due.
void run_due_strands(World& world, Flicks length);

}  // namespace spellvm
