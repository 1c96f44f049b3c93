// The general path: every instruction, with any operands and all of its errors. The handlers of the dispatch loop are
// only short cuts for the usual cases, and come here for the rest.
#pragma once

#include "vm/interp/run.h"

namespace spellvm {

// Runs the instruction at `ip` and moves on. False if the run has stopped.
bool run_general(Run& run);

// Those from MakeList to Largest, and Move, MoveList and Drop of a list. They leave `ip` where it is.
bool run_list_step(Run& run, const Step& step);

bool are_equal(const Slot* left, const Slot* right, Type type);

double draw(Run& run);

}  // namespace spellvm
