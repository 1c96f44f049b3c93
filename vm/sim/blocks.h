// Running what cannot wait, in the middle of something else: handlers, defers and formulas. And leaving lists of steps.
#pragma once

#include "vm/sim/execution.h"

namespace spellvm {

SPELLVM_COLD bool refuse_nesting(World& world);

// Says whether one more cast, fork or handler may start inside those in progress. If not, it sets the world's error.
SPELLVM_INLINE bool may_nest(World& world) {
  return !SPELLVM_RARELY(world.in_progress.nesting >= world.config.nesting) || refuse_nesting(world);
}

// Deals with a handler or a defer that failed, was cut short, or has exits of its own.
void finish_block(World& world, Execution& run, Frame* base);

// The caller owns the frame. An error fails the cast.
SPELLVM_INLINE void run_block(World& world, Execution& run, Strand& strand, const Routine& block, Frame* frame) {
  run.begin(*strand.details->cast, strand, frame, block.entry);
  execute(world, run, &block);
  if (SPELLVM_RARELY(run.stop != Stop::Returned || block.has_exits)) finish_block(world, run, frame);
}

// Returns false on an error, which is left in the world's for the caller to report.
bool run_formula(World& world, Cast& cast, Strand& strand, uint32_t function, Slot& result);

// Undoes up to `count` of the frame's exits, the latest first.
void undo_exits(World& world, Strand& strand, Frame* frame, uint32_t count, bool cancelled, CleanUpBudget* clean_up);

// Undoes the exits of the frames from `frame` down to their base, and frees all but the base. Gives the base's routine.
const Routine& unwind(World& world, Strand& strand, Frame*& frame, const Cell* at, bool cancelled,
                      CleanUpBudget* clean_up);

}  // namespace spellvm
