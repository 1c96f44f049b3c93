#include "vm/sim/blocks.h"

#include "vm/sim/delivery.h"
#include "vm/sim/lifetime.h"
#include "vm/sim/notices.h"

namespace spellvm {
namespace {

// It frees the exit.
SPELLVM_INLINE void run_defer(World& world, Cast& cast, Strand& strand, Exit* defer, bool cancelled,
                              CleanUpBudget* clean_up) {
  Frame* parent = defer->frame;
  const Decoded& instruction = *defer->instruction;
  world.free(cast.account(), defer, sizeof(Exit), kExitWords);
  if (SPELLVM_RARELY(clean_up != nullptr && clean_up->is_exhausted)) return;
  // Each nested cast or handler may have a defer in progress. Only defers that nest in one another need more.
  if (SPELLVM_RARELY(world.in_progress.defers > world.config.nesting * 2)) {
    world.error.set("defers are nested deeper than the limit of ", world.config.nesting * 2);
    return fail_cast(world, cast, parent, cast.spell().cell_of(instruction));
  }
  const BlockFrame frame(world, cast, *instruction.callee, parent, parent->depth);
  if (SPELLVM_RARELY(frame.get() == nullptr)) return fail_cast(world, cast, parent, cast.spell().cell_of(instruction));
  frame.get()->slots()[0].bits = cancelled ? 1 : 0;
  const Deeper nested(world.in_progress.defers);
  run_block(world, Execution::Mode::Defer, cast, strand, *instruction.callee, frame.get(), clean_up);
}

// Notes where a formula stopped short, and frees the frames that it had called.
SPELLVM_COLD void abandon_formula(World& world, Execution& run) {
  world.refusal = {.place = location_of(run.threaded(), run.ip)};
  Frame* innermost = run.frame();
  unwind(world, *run.strand, innermost, run.ip, false, nullptr);
}

}  // namespace

bool refuse_nesting(World& world) {
  return world.error.set("casts, forks and handlers are nested deeper than the limit of ", world.config.nesting);
}

SPELLVM_NOINLINE void finish_block(World& world, Execution& run) {
  if (run.stop == Stop::Failed) fail_cast(world, run.cast(), run.frame(), run.ip);
  const bool cancelled = run.stop != Stop::Returned && run.cast().was_cut_short();
  Frame* frame = run.frame();
  unwind(world, *run.strand, frame, run.ip, cancelled, run.clean_up);
}

bool run_formula(World& world, Cast& cast, Strand& strand, uint32_t function, Slot& result) {
  const Routine& routine = cast.spell().routines[function];
  Frame* parent = strand.frame();
  const BlockFrame frame(world, cast, routine, parent, parent->depth);
  if (SPELLVM_RARELY(frame.get() == nullptr)) {
    world.refusal = {};
    return false;
  }
  Execution run(world, Execution::Mode::Formula);
  run.begin(cast, strand, frame.get(), routine.entry);
  execute(world, run, Execution::Mode::Formula, &routine);
  result = run.result;
  if (SPELLVM_RARELY(run.stop != Stop::Returned)) {
    result = {};
    abandon_formula(world, run);
  }
  return run.stop != Stop::Failed;
}

SPELLVM_NOINLINE bool run_rare_block(World& world, Execution& run, Cast& cast, Strand& strand, const Routine& block,
                                     Frame* frame) {
  run.begin(cast, strand, frame, block.entry);
  execute(world, run, run.mode, &block);
  if (run.stop != Stop::Returned || block.has_exits) (run.only_computes() ? abandon_formula : finish_block)(world, run);
  return run.stop == Stop::Returned;
}

SPELLVM_NOINLINE void undo_exits(World& world, Strand& strand, Frame* frame, uint32_t count, bool cancelled,
                                 CleanUpBudget* clean_up) {
  if (strand.details == nullptr) return;
  StrandDetails& details = *strand.details;
  uint32_t undone = 0;
  for (; undone < count && details.exits != nullptr && details.exits->frame == frame; ++undone) {
    Exit* top = std::exchange(details.exits, details.exits->below);
    if (top->instruction->opcode == Opcode::On) {
      remove_handler(world, static_cast<EventHandler&>(*top));
    } else {
      run_defer(world, *details.cast, strand, top, cancelled, clean_up);
    }
  }
  // As with the rest of a clean-up, only a great many count again.
  charge_work(world, *details.cast, undone / 8);
}

void unwind(World& world, Strand& strand, Frame*& frame, const Cell* at, bool cancelled, CleanUpBudget* clean_up) {
  Cast& cast = strand.cast();
  for (;;) {
    const Routine& routine = *cast.spell().decoded_at(at).routine;
    if (strand.exits() != nullptr) undo_exits(world, strand, frame, UINT32_MAX, cancelled, clean_up);
    if (!frame->has(Frame::kCalled)) return;
    at = cast.spell().call_of(*frame);
    world.free_frame(*cast.account(), routine, std::exchange(frame, frame->link));
  }
}

bool leave_frame(Run& base) {
  Execution& run = Execution::of(base);
  return let_others_run(run,
                        [&] { undo_exits(run.world(), *run.strand, run.frame(), UINT32_MAX, false, run.clean_up); });
}

}  // namespace spellvm
