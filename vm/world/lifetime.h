// Making, ending and cleaning up casts and their strands.
#pragma once

#include "vm/world/activity.h"

namespace spellvm {

// A proposed cast with a family of its own, and a root frame that is zeroed past its fixed slots. Null, with the
// world's error set, past a guard.
Cast* create_cast(World& world, Program& program);
bool join_family(World& world, Cast& cast, Cast& relative);
// For a cast that never went live.
void free_cast(World& world, Cast& cast);
// Makes it live, once it has its id.
void register_cast(World& world, Cast& cast, Usage& owner);

// A fork, or a branch of `parent`, with a zeroed frame. Null, with the world's error set, past a guard.
Offshoot* create_offshoot(World& world, Cast& cast, const Routine& routine, Strand* parent);
// Cleans it up, and frees it. Its own branches are gone by now.
void finish_offshoot(World& world, Offshoot& offshoot, bool cancelled, CleanUpBudget* clean_up);

// Does nothing to a cast that has ended. Unless a step of it is in progress, it may be freed before this returns.
void end_cast(World& world, Cast& cast, Outcome outcome);
// Reports the world's error, and ends the cast. The caller has it busy.
void fail_cast(World& world, Cast& cast, Frame* frame, const Op* at);

// For a cast that has ended and is not busy. If too much is nested already, that waits until no strand is running.
void clean_up(World& world, Cast& cast);

// Undoes `++cast.busy`. The cast may be freed.
inline void leave_step(World& world, Cast& cast) {
  if (--cast.busy == 0 && cast.has_ended()) clean_up(world, cast);
}

}  // namespace spellvm
