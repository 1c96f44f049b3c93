#include "vm/world/blocks.h"

#include "vm/world/lifetime.h"

namespace spellvm {
namespace {

void run_block(World& world, Activity& run) {
  run_activity(world, run, true);
  if (run.stop == Stop::Failed) fail_cast(world, *run.cast, run.frame(), run.ip);
  const bool cancelled = run.stop != Stop::Returned && run.cast->was_cut_short();
  Frame* frame = run.frame();
  unwind(world, *run.strand, frame, run.ip, cancelled, run.clean_up);
}

void run_defer(World& world, Strand& strand, const Exit& exit, bool cancelled, CleanUpBudget* clean_up) {
  if (clean_up != nullptr && clean_up->is_exhausted) return;
  Cast& cast = *strand.cast;
  const Routine& routine = *exit.step->callee;
  Frame* frame = nullptr;
  // Each nested cast or handler may have a defer in progress. Only defers that nest in one another need more.
  if (world.nested_defers > world.limits.nesting * 2) {
    world.error.set("defers are nested deeper than the limit of ", world.limits.nesting * 2);
  } else {
    frame = world.create_frame(*cast.account(), routine, {exit.frame, 0, exit.frame->depth, Frame::kAtomic});
  }
  if (frame == nullptr) return fail_cast(world, cast, exit.frame, &cast.program().ops[exit.step->index]);

  frame->slots()[0].bits = cancelled ? 1 : 0;
  Activity run(world, strand, Activity::Mode::Defer, frame, routine.entry);
  run.clean_up = clean_up;
  ++world.nested_defers;
  run_block(world, run);
  --world.nested_defers;
  world.free_frame(*cast.account(), routine, frame);
}

}  // namespace

bool may_nest(World& world) {
  return world.nesting < world.limits.nesting ||
         world.error.set("casts, forks and handlers are nested deeper than the limit of ", world.limits.nesting);
}

void run_handler_block(World& world, Strand& strand, const Routine& handler, Frame* frame) {
  Activity run(world, strand, Activity::Mode::Handler, frame, handler.entry);
  run_block(world, run);
}

bool run_formula(World& world, Strand& strand, uint32_t function, Frame* parent, Slot& result) {
  Cast& cast = *strand.cast;
  const Routine& routine = cast.program().routines[function];
  Frame* frame = world.create_frame(*cast.account(), routine, {parent, 0, parent->depth, Frame::kAtomic});
  if (frame == nullptr) return false;
  Activity run(world, strand, Activity::Mode::Formula, frame, routine.entry);
  run_activity(world, run, true);
  result.bits = run.stop == Stop::Returned ? run.result.bits : 0;
  Frame* innermost = run.frame();
  unwind(world, strand, innermost, run.ip, false, nullptr);
  world.free_frame(*cast.account(), routine, frame);
  return run.stop != Stop::Failed;
}

void undo_exits(World& world, Strand& strand, Frame* frame, uint32_t count, bool cancelled, CleanUpBudget* clean_up) {
  for (; count > 0 && strand.exits != nullptr && strand.exits->frame == frame; --count) {
    Exit* top = std::exchange(strand.exits, strand.exits->below);
    if (top->step->opcode == Opcode::On) {
      remove_listener(world, static_cast<Listener*>(top));
      continue;
    }
    const Exit exit = *top;
    world.free(strand.cast->account(), top, sizeof(Exit), kExitWords);
    run_defer(world, strand, exit, cancelled, clean_up);
  }
}

const Routine& unwind(World& world, Strand& strand, Frame*& frame, const Op* at, bool cancelled,
                      CleanUpBudget* clean_up) {
  const Threaded& threaded = strand.cast->program();
  for (;;) {
    const Routine& routine = *threaded.step_of(at).routine;
    if (strand.exits != nullptr) undo_exits(world, strand, frame, UINT32_MAX, cancelled, clean_up);
    if (!frame->has(Frame::kCalled)) return routine;
    at = threaded.call_of(*frame);
    world.free_frame(*strand.cast->account(), routine, std::exchange(frame, frame->link));
  }
}

bool leave_frame(Run& base) {
  Activity& run = Activity::of(base);
  undo_exits(run.world(), *run.strand, run.frame(), UINT32_MAX, false, run.clean_up);
  return may_go_on(run);
}

bool check_hard_limit(Run& base) {
  Activity& run = Activity::of(base);
  World& world = run.world();
  const Limits& limits = world.limits;
  settle(world, run);
  const bool is_world_over = world.spent >= limits.world_instructions * Limits::kHardFactor;
  if (run.clean_up != nullptr) {
    run.clean_up->is_exhausted = run.clean_up->left <= 0 || is_world_over;
    return !run.clean_up->is_exhausted ||
           run.fail("the clean-up is over its budget of ", static_cast<uint64_t>(limits.family_instructions),
                    " instructions, so its other defers are skipped");
  }
  if (!is_past_hard_limit(world, *run.cast)) return true;
  const int64_t limit = (is_world_over ? limits.world_instructions : limits.family_instructions) * Limits::kHardFactor;
  return run.fail("work that cannot pause is over the ", is_world_over ? "world's" : "cast's", " limit of ",
                  static_cast<uint64_t>(limit), " instructions in one tick");
}

}  // namespace spellvm
