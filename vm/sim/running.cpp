#include "vm/sim/running.h"

#include "vm/sim/branches.h"
#include "vm/sim/delivery.h"
#include "vm/sim/lifetime.h"
#include "vm/sim/notices.h"
#include "vm/sim/timing.h"

namespace spellvm {
namespace {

// Looking at a strand that must be held back again counts as an instruction, once a tick has looked at this many.
constexpr uint64_t kStrandsHeldFreely = 1024;

bool pause_strand(World& world, Strand& strand) {
  if (world.budget.is_runaway(strand.cast().family())) {
    return world.error.set("this ", pauses_before(strand.instruction().opcode) ? "call" : "loop",
                           " is a runaway: it has been over the budget of ",
                           static_cast<uint64_t>(world.budget.family_limit()), " instructions for ",
                           world.budget.runaway_ticks(), " ticks in a row; it needs a wait");
  }
  world.scheduler.pause(strand);
  notify_pause(world, strand);
  return true;
}

// Returns false, with the world's error set, if the run failed or the strand cannot wait as it asked.
bool begin_wait(World& world, Strand& strand, const Execution& run) {
  Scheduler& scheduler = world.scheduler;
  const auto length = static_cast<int64_t>(run.result.bits);
  switch (run.stop) {
    case Stop::Sleep: return wait_by_clock(world, strand, length) || world.run_out();
    case Stop::Frames: return wait_for_frames(world, strand, length) || world.run_out();
    case Stop::NextFrame: scheduler.wait_for_next_frame(strand); return true;
    case Stop::Forever: strand.waiting = Waiting::Forever; return true;
    case Stop::Paused: return pause_strand(world, strand);
    case Stop::Listening: return true;
    case Stop::Failed:
    case Stop::Returned:
    case Stop::Ended:
    case Stop::Branching: break;
  }
  return false;
}

NextStrand after_strand_ends(World& world, Cast& cast, Strand& strand) {
  switch (strand.kind()) {
    case StrandKind::Branch: return after_branch_ends(world, static_cast<ChildStrand&>(strand));
    case StrandKind::Fork: finish_child(world, static_cast<ChildStrand&>(strand), false, nullptr); break;
    case StrandKind::Main: strand.waiting = Waiting::Forks; break;
  }
  if (cast.waiting == Waiting::Forks && cast.children().empty()) end_cast(world, cast, Stage::Finished);
  return {};
}

NextStrand after_stop(World& world, Strand& strand, const Execution& run) {
  if (run.stop == Stop::Ended) return {};
  if (run.stop == Stop::Returned) return after_strand_ends(world, run.cast(), strand);
  if (run.stop == Stop::Branching) return start_branches(world, strand);
  if (!begin_wait(world, strand, run)) fail_cast(world, run.cast(), run.frame(), run.ip);
  return strand.kind() == StrandKind::Branch && !run.cast().has_ended() ? after_branch_waits(world, strand)
                                                                        : NextStrand{};
}

SPELLVM_INLINE void note_where_it_stopped(Strand& strand, const Execution& run) {
  if (StrandDetails* details = strand.details) {
    details->frame = run.frame();
    details->stopped_at = run.offset_of(run.ip);
  } else {
    run.cast().instance.root.stopped_at = run.offset_of(run.ip);
  }
}

// Deals with any reason for stopping, and runs the strands whose turn it then is.
SPELLVM_NOINLINE void take_turns(World& world, Execution& run) {
  for (NextStrand turn = after_stop(world, *run.strand, run); turn.strand != nullptr;
       turn = after_stop(world, *run.strand, run)) {
    Strand& strand = *turn.strand;
    const bool is_new = turn.from == strand.position();
    run.begin(run.cast(), strand, strand.frame(), turn.from);
    execute(world, run, Execution::Mode::Strand, is_new ? static_cast<ChildStrand&>(strand).routine : nullptr);
    note_where_it_stopped(strand, run);
  }
}

// A branch that waits for the first time lets its next sibling start.
SPELLVM_INLINE bool has_sibling_to_start(Strand& strand) {
  return strand.kind() == StrandKind::Branch && static_cast<ChildStrand&>(strand).parent->waiting == Waiting::Starting;
}

SPELLVM_NOINLINE void finish_cast(World& world, Cast& cast) {
  world.casts.end(world.heap, world.scheduler.now(), cast, Stage::Finished);
}

// Most strands have stopped to wait, or because their cast is done, and no other has its turn after them.
SPELLVM_INLINE void after_run(World& world, Cast& cast, Strand& strand, Execution& run) {
  note_where_it_stopped(strand, run);
  if (run.stop == Stop::Returned) {
    if (cast.strands() == 1) return finish_cast(world, cast);
  } else if (!SPELLVM_RARELY(has_sibling_to_start(strand))) {
    if (run.stop == Stop::NextFrame) return world.scheduler.wait_for_next_frame(strand);
    if (run.stop == Stop::Sleep && !SPELLVM_RARELY(cast.has_clock()) &&
        world.scheduler.wait_for_time(world.heap, strand, static_cast<Flicks>(run.result.bits)))
      return;
    if (run.stop == Stop::Listening) return;
  }
  take_turns(world, run);
}

// A strand that was paused has not yet made its call, or its jump back.
const Cell* point_after_pause(Strand& strand) {
  const Decoded& instruction = strand.instruction();
  if (pauses_before(instruction.opcode)) return strand.position();
  const Operand* top = target_of(instruction, OperandKind::Back);
  return top != nullptr ? instruction.routine->entry + *top : strand.position() + 1;
}

// The strand is due, and in no queue. No other is running, so one Execution can serve strand after strand.
SPELLVM_INLINE void resume_with(Execution& run, World& world, Strand& strand, bool was_held) {
  Cast& cast = strand.cast();
  Family& family = world.budget.update(cast.family());
  if (SPELLVM_RARELY(!world.budget.may_resume(family))) return world.scheduler.hold(strand);

  SPELLVM_ASSUME(!cast.is_busy);
  const KeepBusy busy(world, cast);
  strand.waiting = Waiting::No;
  run.begin(cast, strand, strand.frame(), was_held ? point_after_pause(strand) : strand.position() + 1);
  give_fuel(run, family, world.budget.left_for_strand(family));
  interpret_and_pay(world, run, Execution::Mode::Strand, nullptr, nullptr);
  after_run(world, cast, strand, run);
}

SPELLVM_NOINLINE void resume(World& world, Strand& strand, bool was_held) {
  Execution run(world, Execution::Mode::Strand);
  resume_with(run, world, strand, was_held);
}

SPELLVM_NOINLINE void run_held(World& world) {
  uint64_t held_again = 0;
  while (Strand* strand = world.scheduler.take_held()) {
    if (world.budget.may_resume(world.budget.update(strand->cast().family()))) {
      resume(world, *strand, true);
      run_put_off_work(world);
      continue;
    }
    world.scheduler.hold(*strand);
    if (++held_again > kStrandsHeldFreely && world.counts_all_work) world.budget.charge_world(1);
  }
}

SPELLVM_NOINLINE void run_timers(World& world, Flicks until) {
  Execution run(world, Execution::Mode::Strand);
  while (Strand* strand = world.scheduler.take_due(world.heap, until)) {
    if (SPELLVM_RARELY(strand->waiting == Waiting::Event)) remove_waiter(world, *strand);
    resume_with(run, world, *strand, false);
    run_put_off_work(world);
  }
}

SPELLVM_NOINLINE void run_frame_waits(World& world) {
  while (Strand* strand = world.scheduler.take_due_after_frames(world.heap)) {
    resume(world, *strand, false);
    run_put_off_work(world);
  }
  Execution run(world, Execution::Mode::Strand);
  while (Strand* strand = world.scheduler.take_due_this_frame()) {
    resume_with(run, world, *strand, false);
    run_put_off_work(world);
  }
}

}  // namespace

SPELLVM_NOINLINE void start_main_strand(World& world, Cast& cast) {
  Execution run(world, Execution::Mode::Strand);
  run.begin(cast, cast, &cast.instance.root, cast.spell().cells);
  execute(world, run, Execution::Mode::Strand, nullptr);
  after_run(world, cast, cast, run);
}

void start_fork(World& world, ChildStrand& fork) {
  Execution run(world, Execution::Mode::Strand);
  Cast& cast = *fork.own_details.cast;
  run.begin(cast, fork, fork.own_details.frame, fork.routine->entry);
  execute(world, run, Execution::Mode::Strand, fork.routine);
  after_run(world, cast, fork, run);
}

SPELLVM_NOINLINE void run_woken_and_postponed(World& world) {
  SPELLVM_ASSERT(world.in_progress.execution == nullptr);
  for (;;) {
    if (Cast* cast = world.scheduler.take_postponed()) {
      clean_up(world, *cast);
    } else if (Strand* strand = world.scheduler.take_woken()) {
      resume(world, *strand, false);
    } else {
      break;
    }
  }
  free_retired_casts(world);
  if (!world.rates.empty()) world.budget.charge_world(static_cast<int64_t>(settle_rates(world)));
}

void run_due_strands(World& world, Flicks length) {
  Scheduler& scheduler = world.scheduler;
  const Flicks end = scheduler.now() + length;
  scheduler.begin_tick(length);
  world.budget.set_tick(scheduler.tick(), 0);
  if (scheduler.has_held()) run_held(world);
  if (scheduler.has_due(end)) run_timers(world, end);
  scheduler.advance_to(end);
  if (SPELLVM_RARELY(!world.rates.empty())) skip_frozen_frames(world);
  if (scheduler.has_due_this_frame() || scheduler.has_due_after_frames()) run_frame_waits(world);
}

}  // namespace spellvm
