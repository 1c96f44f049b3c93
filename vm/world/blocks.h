// Running what cannot wait, in the middle of something else: handlers, defers and formulas. And leaving lists of steps.
#pragma once

#include "vm/world/activity.h"

namespace spellvm {

// Whether one more cast, fork or handler may start inside those in progress. If not, it sets the world's error.
bool may_nest(World& world);

// The caller owns the frame. An error fails the cast.
void run_handler_block(World& world, Strand& strand, const Routine& handler, Frame* frame);

// False on an error, which is left in the world's for the caller to report.
bool run_formula(World& world, Strand& strand, uint32_t function, Frame* parent, Slot& result);

// Undoes up to `count` of the frame's exits, the latest first.
void undo_exits(World& world, Strand& strand, Frame* frame, uint32_t count, bool cancelled, CleanUpBudget* clean_up);

// Undoes the exits of the frames from `frame` down to their base, and frees all but that one. Returns its routine.
const Routine& unwind(World& world, Strand& strand, Frame*& frame, const Op* at, bool cancelled,
                      CleanUpBudget* clean_up);

}  // namespace spellvm
