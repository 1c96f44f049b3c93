#include "vm/world/scheduler.h"

#include "vm/world/branches.h"
#include "vm/world/lifetime.h"
#include "vm/world/notices.h"

namespace spellvm {
namespace {

// How many strands ahead the tick fetches from memory.
constexpr uint32_t kLookAhead = 16;

bool pause(World& world, Strand& strand) {
  if (strand.cast->family->ticks_over >= world.limits.runaway_ticks) {
    return world.error.set("this ", pauses_before(strand.step().opcode) ? "call" : "loop",
                           " is a runaway: it has been over the budget of ",
                           static_cast<uint64_t>(world.limits.family_instructions), " instructions for ",
                           world.limits.runaway_ticks, " ticks in a row; it needs a wait");
  }
  enqueue(world, strand, Waiting::Paused);
  notify_pause(world, strand);
  return true;
}

// False, with the world's error set, if the strand cannot wait as it asked.
bool begin_wait(World& world, Strand& strand, const Activity& run) {
  const auto length = static_cast<int64_t>(run.result.bits);
  switch (run.stop) {
    case Stop::Sleep: return wait_for_time(world, strand, length);
    case Stop::Frames: return wait_for_frames(world, strand, length, ++world.last_order);
    case Stop::NextFrame: return wait_for_next_frame(world, strand);
    case Stop::Forever: strand.waiting = Waiting::Forever; return true;
    case Stop::Paused: return pause(world, strand);
    case Stop::Listening: return true;
    default: return false;
  }
}

Turn after_strand_ends(World& world, Strand& strand) {
  Cast& cast = *strand.cast;
  if (strand.kind == Strand::Kind::Branch) return after_branch_ends(world, static_cast<Offshoot&>(strand));
  if (strand.kind == Strand::Kind::Fork) {
    finish_offshoot(world, static_cast<Offshoot&>(strand), false, nullptr);
  } else {
    strand.waiting = Waiting::Forks;
  }
  if (cast.main.waiting == Waiting::Forks && cast.offshoots.empty()) end_cast(world, cast, Outcome::Finished);
  return {};
}

SPELLVM_NOINLINE Turn after_stop(World& world, Strand& strand, const Activity& run) {
  if (run.stop == Stop::Ended) return {};
  if (run.stop == Stop::Returned) return after_strand_ends(world, strand);
  if (run.stop == Stop::Branching) return start_branches(world, strand);
  if (!begin_wait(world, strand, run)) fail_cast(world, *run.cast, run.frame(), run.ip);
  return strand.kind == Strand::Kind::Branch && !run.cast->has_ended() ? after_branch_waits(world, strand) : Turn{};
}

// Notes where the strand has stopped, and gives the one to run next, if any.
SPELLVM_INLINE Turn after_run(World& world, Strand& strand, const Activity& run) {
  strand.frame = run.frame();
  strand.offset = run.offset_of(run.ip);
  const bool is_usual = run.stop == Stop::NextFrame && strand.kind != Strand::Kind::Branch;
  if (!SPELLVM_RARELY(!is_usual) && wait_for_next_frame(world, strand)) return {};
  return after_stop(world, strand, run);
}

// The cast is busy.
SPELLVM_NOINLINE void drive(World& world, Turn turn) {
  do {
    Strand& strand = *turn.strand;
    Activity run(world, strand, Activity::Mode::Strand, strand.frame, turn.from);
    run_activity(world, run, turn.is_new);
    turn = after_run(world, strand, run);
  } while (turn.strand != nullptr);
}

SPELLVM_COLD void hold_back(World& world, Strand& strand) {
  // A runaway that the world's budget keeps from running is still a runaway: its row of ticks is not broken.
  Family& family = *strand.cast->family;
  const auto tick = static_cast<uint32_t>(world.tick);
  if (family.tick + 1 == tick && family.spent >= world.limits.family_instructions) family.tick = tick;
  enqueue(world, strand, Waiting::Held);
}

// The strand is due, and in no queue. No other is running, so one Activity can serve strand after strand.
SPELLVM_INLINE void resume_with(Activity& run, World& world, Strand& strand, const Op* from) {
  Cast& cast = *strand.cast;
  const Family& family = current_family(world, cast);
  // A runaway may always use up its budget just before a wait. It is let through, to fail at its next loop turn.
  if (SPELLVM_RARELY(family.spent >= world.limits.family_instructions) &&
      family.ticks_over < world.limits.runaway_ticks) {
    return hold_back(world, strand);
  }
  if (SPELLVM_RARELY(world.spent >= world.limits.world_instructions)) return hold_back(world, strand);

  ++cast.busy;
  run.begin(strand, strand.frame, from);
  world.activity = &run;
  refuel(world, run, world.limits.family_instructions - family.spent);
  interpret(run);
  charge(world, cast, run.counted - run.fuel());
  world.activity = nullptr;
  if (const Turn next = after_run(world, strand, run); SPELLVM_RARELY(next.strand != nullptr)) drive(world, next);
  leave_step(world, cast);
}

// A strand that was paused has not yet made its call, or its jump back.
const Op* resume_point(const Strand& strand) {
  const Step& step = strand.step();
  if (pauses_before(step.opcode)) return strand.op();
  switch (step.opcode) {
    case Opcode::Loop: return step.routine->entry + step.operands[0];
    case Opcode::LoopCount: return step.routine->entry + step.operands[1];
    case Opcode::LoopEach: return step.routine->entry + step.operands[2];
    default: return strand.op() + 1;
  }
}

SPELLVM_NOINLINE void resume(World& world, Strand& strand) {
  const bool was_held = strand.waiting == Waiting::Resuming;
  unschedule(world, strand);
  Activity run(world, Activity::Mode::Strand);
  resume_with(run, world, strand, was_held ? resume_point(strand) : strand.op() + 1);
}

void run_held(World& world) {
  for (const Ring<Strand>* queue : {&world.held, &world.paused}) {
    while (Strand* strand = queue->first()) {
      unschedule(world, *strand);
      enqueue(world, *strand, Waiting::Resuming);
    }
  }
  while (Strand* strand = world.resuming.first()) {
    resume(world, *strand);
    drain(world);
  }
}

// Resumes from the wait's own instant, not the tick's end, so that chained waits never drift.
void run_timers(World& world, Flicks until) {
  while (world.timers.first() != nullptr && world.timers.first()->due <= until) {
    const Timer& timer = *world.timers.first();
    if (timer.child != nullptr) SPELLVM_PREFETCH(timer.child->strand);
    world.now = timer.due;
    resume(world, *timer.strand);
    drain(world);
  }
}

// The lines that a resume touches, if it is a cast's first strand; most are. Any address is harmless.
SPELLVM_INLINE void prefetch(const Strand* strand) {
  const auto address = reinterpret_cast<uintptr_t>(strand);
  SPELLVM_PREFETCH(reinterpret_cast<const void*>(address - 40));
  SPELLVM_PREFETCH(reinterpret_cast<const void*>(address + 24));
  SPELLVM_PREFETCH(reinterpret_cast<const void*>(address + 88));
  SPELLVM_PREFETCH(reinterpret_cast<const void*>(address + 120));
}

// A wait for several frames that is due now began before any wait for one.
void run_frame_waits(World& world) {
  while (world.frame_timers.first() != nullptr && world.frame_timers.first()->due <= static_cast<int64_t>(world.tick)) {
    resume(world, *world.frame_timers.first()->strand);
    drain(world);
  }
  FrameQueue& queue = world.next_frame;
  Activity run(world, Activity::Mode::Strand);
  while (queue.has_due()) {
    prefetch(queue.at(queue.head() + kLookAhead));
    Strand* strand = queue.pop();
    if (strand == nullptr) continue;
    strand->waiting = Waiting::No;
    resume_with(run, world, *strand, strand->op() + 1);
    drain(world);
  }
}

}  // namespace

void start_strand(World& world, Strand& strand, bool check_first) {
  Cast& cast = *strand.cast;
  ++cast.busy;
  drive(world, {&strand, strand.op(), check_first});
  leave_step(world, cast);
}

void run_woken_and_postponed(World& world) {
  for (;;) {
    if (Cast* cast = world.postponed.first()) {
      world.postponed.remove(cast);
      clean_up(world, *cast);
    } else if (Strand* strand = world.woken.first()) {
      resume(world, *strand);
    } else {
      return;
    }
  }
}

void run_tick(World& world, Flicks length) {
  run_queued_commands(world);
  const Flicks end = world.now + length;
  world.next_frame.begin_tick();
  ++world.tick;
  world.tick_length = length;
  world.spent = 0;
  run_held(world);
  run_timers(world, end);
  world.now = end;
  run_frame_waits(world);
}

}  // namespace spellvm
