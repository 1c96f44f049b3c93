#include "vm/sim/blocks.h"

#include "vm/sim/delivery.h"
#include "vm/sim/lifetime.h"

namespace spellvm {
namespace {

// Each nested cast or handler may have a defer in progress. Only defers that nest in one another need more.
Frame* create_defer_frame(World& world, Cast& cast, const Exit& exit) {
  if (SPELLVM_RARELY(world.in_progress.defers > world.config.nesting * 2)) {
    world.error.set("defers are nested deeper than the limit of ", world.config.nesting * 2);
    return nullptr;
  }
  return world.create_frame(*cast.account(), *exit.instruction->callee,
                            {{exit.frame}, {0}, exit.frame->depth, Frame::kAtomic});
}

// It frees the exit.
void run_defer(World& world, Strand& strand, Exit* defer, bool cancelled, CleanUpBudget* clean_up) {
  Cast& cast = strand.cast();
  const Exit exit = *defer;
  world.free(cast.account(), defer, sizeof(Exit), kExitWords);
  if (clean_up != nullptr && clean_up->is_exhausted) return;
  Frame* frame = create_defer_frame(world, cast, exit);
  if (frame == nullptr) return fail_cast(world, cast, exit.frame, cast.spell().cell_of(*exit.instruction));

  frame->slots()[0].bits = cancelled ? 1 : 0;
  const Routine& routine = *exit.instruction->callee;
  const Deeper nested(world.in_progress.defers);
  Execution run(world, Execution::Mode::Defer);
  run.clean_up = clean_up;
  run_block(world, run, strand, routine, frame);
  world.free_frame(*cast.account(), routine, frame);
}

}  // namespace

bool refuse_nesting(World& world) {
  return world.error.set("casts, forks and handlers are nested deeper than the limit of ", world.config.nesting);
}

SPELLVM_NOINLINE void finish_block(World& world, Execution& run, [[maybe_unused]] Frame* base) {
  if (run.stop == Stop::Failed) fail_cast(world, run.cast(), run.frame(), run.ip);
  const bool cancelled = run.stop != Stop::Returned && run.cast().was_cut_short();
  Frame* frame = run.frame();
  unwind(world, *run.strand, frame, run.ip, cancelled, run.clean_up);
  SPELLVM_ASSERT(frame == base);
}

bool run_formula(World& world, Cast& cast, Strand& strand, uint32_t function, Slot& result) {
  const Routine& routine = cast.spell().routines[function];
  Frame* parent = strand.frame();
  Frame* frame = world.create_frame(*cast.account(), routine, {{parent}, {0}, parent->depth, Frame::kAtomic});
  if (frame == nullptr) return false;
  Execution run(world, Execution::Mode::Formula);
  run.begin(cast, strand, frame, routine.entry);
  execute(world, run, &routine);
  result = run.result;
  if (SPELLVM_RARELY(run.stop != Stop::Returned)) {
    result = {};
    Frame* innermost = run.frame();
    unwind(world, strand, innermost, run.ip, false, nullptr);
  }
  world.free_frame(*cast.account(), routine, frame);
  return run.stop != Stop::Failed;
}

SPELLVM_NOINLINE void undo_exits(World& world, Strand& strand, Frame* frame, uint32_t count, bool cancelled,
                                 CleanUpBudget* clean_up) {
  uint64_t undone = 0;
  for (; undone < count && strand.exits() != nullptr && strand.exits()->frame == frame; ++undone) {
    Exit* top = std::exchange(strand.details->exits, strand.exits()->below);
    if (top->instruction->opcode == Opcode::On) {
      remove_handler(world, static_cast<EventHandler&>(*top));
    } else {
      run_defer(world, strand, top, cancelled, clean_up);
    }
  }
  // As with the rest of a clean-up, only a great many count again.
  charge_work(world, strand.cast(), undone / 8);
}

const Routine& unwind(World& world, Strand& strand, Frame*& frame, const Cell* at, bool cancelled,
                      CleanUpBudget* clean_up) {
  Cast& cast = strand.cast();
  for (;;) {
    const Routine& routine = *cast.spell().decoded_at(at).routine;
    if (strand.exits() != nullptr) undo_exits(world, strand, frame, UINT32_MAX, cancelled, clean_up);
    if (!frame->has(Frame::kCalled)) return routine;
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
