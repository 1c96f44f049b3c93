// Running what cannot wait, in the middle of something else: handlers, defers and formulas. And leaving lists of steps.
#pragma once

#include "vm/sim/execution.h"

namespace spellvm {

SPELLVM_COLD bool refuse_nesting(World& world);

// Says whether one more cast, fork or handler may start inside those in progress. If not, it sets the world's error.
SPELLVM_INLINE bool may_nest(World& world) {
  return !SPELLVM_RARELY(world.in_progress.nesting >= world.config.nesting) || refuse_nesting(world);
}

// The frame of a handler, a defer or a formula, for the length of a scope. A small one lies on the C stack.
class BlockFrame {
 public:
  SPELLVM_INLINE BlockFrame(World& world, Cast& cast, const Routine& routine, Frame* parent, uint16_t depth)
      : world_(world), cast_(cast), routine_(routine), frame_(&on_stack_.header) {
    if (SPELLVM_RARELY(!routine.is_small)) {
      frame_ = world.create_any_frame(*cast.account(), routine, {{parent}, {0}, depth, Frame::kAtomic});
      return;
    }
    // It is made in place, since copying a header that was just written field by field would stall.
    new (&on_stack_.header) Frame{{parent}, {0}, depth, Frame::kAtomic};
    constexpr size_t kHalf = kMostSlotsOnStack / 2;
    std::memset(on_stack_.slots, 0, kHalf * sizeof(Slot));
    if (routine.slots > kHalf) std::memset(on_stack_.slots + kHalf, 0, kHalf * sizeof(Slot));
  }
  BlockFrame(const BlockFrame&) = delete;
  BlockFrame& operator=(const BlockFrame&) = delete;
  SPELLVM_INLINE ~BlockFrame() {
    if (SPELLVM_RARELY(frame_ != &on_stack_.header) && frame_ != nullptr)
      world_.free_any_frame(*cast_.account(), routine_, frame_);
  }

  // Past a guard it gives null, and the world's error is set.
  Frame* get() const { return frame_; }

 private:
  World& world_;
  Cast& cast_;
  const Routine& routine_;
  Frame* frame_;
  struct {
    Frame header;
    Slot slots[kMostSlotsOnStack];
  } on_stack_;
};

// Deals with a handler or a defer that failed, was cut short, or has exits of its own.
void finish_block(World& world, Execution& run);

// Runs a handler or a defer. An error fails the cast.
SPELLVM_INLINE void run_block(World& world, Execution::Mode mode, Cast& cast, Strand& strand, const Routine& block,
                              Frame* frame, CleanUpBudget* clean_up) {
  Execution run(world, mode);
  run.clean_up = clean_up;
  run.begin(cast, strand, frame, block.entry);
  execute(world, run, mode, &block);
  if (SPELLVM_RARELY(run.stop != Stop::Returned || block.has_exits)) finish_block(world, run);
}

// Returns false on an error. It leaves that, and its place as the world's refusal, for the caller to report.
bool run_formula(World& world, Cast& cast, Strand& strand, uint32_t function, Slot& result);

// Runs a question as run_formula() would, or a handler as run_block() would, and says whether it came to its end. It is
// for blocks that are too rare to have a copy of that code each.
bool run_rare_block(World& world, Execution& run, Cast& cast, Strand& strand, const Routine& block, Frame* frame);

inline spell_status formula_failed(const World& world) {
  return world.error.is_out_of_memory() ? SPELL_NO_MEMORY : SPELL_REFUSED_ERROR;
}

// Undoes up to `count` of the frame's exits, the latest first.
void undo_exits(World& world, Strand& strand, Frame* frame, uint32_t count, bool cancelled, CleanUpBudget* clean_up);

// Undoes the exits of the frames from `frame` down to their base, and frees all but the base.
void unwind(World& world, Strand& strand, Frame*& frame, const Cell* at, bool cancelled, CleanUpBudget* clean_up);

}  // namespace spellvm
