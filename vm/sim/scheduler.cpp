#include "vm/sim/scheduler.h"

namespace spellvm {

void Scheduler::set_clock(Flicks now, Flicks tick_length, uint64_t tick, uint64_t last_order) {
  SPELLVM_ASSERT(timers_.first() == nullptr && frame_timers_.first() == nullptr);
  now_ = now;
  tick_length_ = tick_length;
  tick_ = tick;
  last_order_ = last_order;
}

SPELLVM_NOINLINE Timer* Scheduler::add_timer(Heap& heap, Deadlines& deadlines, int64_t due, uint64_t order,
                                             uint32_t lane) {
  auto* timer = heap.create<Timer>();
  if (timer == nullptr) return nullptr;
  timer->due = due;
  timer->order = order;
  deadlines.add(timer, lane);
  return timer;
}

bool Scheduler::wait_for_frames(Heap& heap, Strand& strand, int64_t frames, uint64_t order) {
  Timer* timer =
      add_timer(heap, frame_timers_, static_cast<int64_t>(tick_) + frames, order, Deadlines::lane_for(frames));
  if (timer == nullptr) return false;
  unschedule(heap, strand);
  strand.timer = timer;
  enqueue(timer->strands, strand, Waiting::Frames);
  return true;
}

bool Scheduler::wait_on_clock(Heap& heap, CastClock& clock, Strand& strand, Flicks length) {
  auto* timer = heap.create<Timer>();
  if (timer == nullptr) return false;
  const Waiting waiting = strand.waiting == Waiting::Event ? Waiting::Event : Waiting::Seconds;
  unschedule(heap, strand);
  timer->due = read(clock) + length;
  timer->order = strand.serial;
  timer->clock = &clock;
  clock.waits.add(timer);
  strand.timer = timer;
  enqueue(timer->strands, strand, waiting);
  if (clock.waits.first() == timer) reset(clock);
  return true;
}

// Puts the clock among the world's timers for its first wait, if that will ever end.
void Scheduler::reset(CastClock& clock) {
  if (clock.is_set) timers_.remove(&clock);
  const Deadline* first = clock.waits.first();
  clock.due = first != nullptr ? clock.time.at(now_).instant_of(first->due) : kNever;
  clock.is_set = clock.due != kNever;
  if (!clock.is_set) return;
  clock.order = first->order;
  clock.lane = 0;
  timers_.put_back(&clock);
}

void Scheduler::set_rate(CastClock& clock, int64_t rate) {
  clock.time = clock.time.at(now_);
  clock.time.rate = rate;
  reset(clock);
}

SPELLVM_NOINLINE void Scheduler::remove_timer_of_clock(Heap& heap, Timer& timer, Waiting waiting) {
  if (waiting != Waiting::Frames) {
    const bool is_first = timer.clock->waits.first() == &timer;
    timer.clock->waits.remove(&timer);
    if (is_first) reset(*timer.clock);
  }
  heap.destroy(&timer);
}

// A wait never counts the tick in which it began.
int64_t Scheduler::first_counted_tick(const Timer& timer, bool is_in_tick) const {
  return static_cast<int64_t>(tick_) + (is_in_tick && timer.order <= order_before_tick_ ? 0 : 1);
}

void Scheduler::park(Timer& timer, CastClock& clock, bool is_in_tick) {
  frame_timers_.remove(&timer);
  timer.due -= first_counted_tick(timer, is_in_tick) - 1;
  timer.clock = &clock;
}

void Scheduler::unpark(Timer& timer, bool is_in_tick) {
  timer.clock = nullptr;
  timer.due += first_counted_tick(timer, is_in_tick) - 1;
  frame_timers_.put_back(&timer);
}

SPELLVM_NOINLINE void Scheduler::leave_queue(Heap& heap, Strand& strand) {
  const Waiting waiting = std::exchange(strand.waiting, Waiting::No);
  switch (waiting) {
    case Waiting::Seconds:
    case Waiting::Frames:
    case Waiting::Event: {
      Timer* timer = strand.timer;
      if (timer == nullptr) return;
      StrandQueue::remove(strand);
      if (!timer->strands.empty() || timer == ringing_) return;
      if (SPELLVM_RARELY(timer->clock != nullptr)) return remove_timer_of_clock(heap, *timer, waiting);
      (waiting == Waiting::Frames ? frame_timers_ : timers_).remove(timer);
      return heap.destroy(timer);
    }
    case Waiting::NextFrame:
      if (last_hinted_ == &strand) last_hinted_ = strand.previous;
      return StrandQueue::remove(strand);
    case Waiting::Held:
    case Waiting::Paused:
    case Waiting::Woken: return StrandQueue::remove(strand);
    case Waiting::No:
    case Waiting::Forever:
    case Waiting::Branches:
    case Waiting::Forks:
    case Waiting::Starting: return;
  }
}

Strand* Scheduler::ring_clock(Heap& heap, CastClock& clock) {
  Timer& wait = *static_cast<Timer*>(clock.waits.first());
  Strand& strand = wait.strands.first();
  rung_clock_ = &clock;
  rung_end_ = wait.due;
  remove_timer_of_clock(heap, wait, Waiting::Seconds);
  return &strand;
}

// Timers that are due at the same instant take turns, so that their strands resume by age.
SPELLVM_NOINLINE Strand* Scheduler::ring_next(Heap& heap, Flicks until) {
  rung_clock_ = nullptr;
  do {
    if (Timer* timer = std::exchange(ringing_, nullptr); timer != nullptr && timer->strands.empty()) {
      heap.destroy(timer);
    } else if (timer != nullptr) {
      timer->order = timer->strands.first().serial;
      timers_.put_back(timer);
    }
    if (!has_due(until)) return nullptr;
    auto* next = static_cast<Timer*>(timers_.first());
    SPELLVM_ASSERT(next->due >= now_);
    now_ = next->due;
    if (SPELLVM_RARELY(next->clock != nullptr)) return ring_clock(heap, *next->clock);
    ringing_ = next;
    timers_.remove(next);
  } while (!has_next_ringing());
  return take_ringing();
}

Strand* Scheduler::take_due_after_frames(Heap& heap) {
  if (!has_due_after_frames()) return nullptr;
  Strand& strand = static_cast<Timer*>(frame_timers_.first())->strands.first();
  leave_queue(heap, strand);
  return &strand;
}

Cast* Scheduler::take_postponed() {
  Cast* cast = postponed_.first();
  if (cast != nullptr) postponed_.remove(cast);
  return cast;
}

const StrandQueue& Scheduler::queue_of(Waiting waiting) const {
  SPELLVM_ASSERT(this_frame_.empty() && resuming_.empty());
  if (waiting == Waiting::NextFrame) return next_frame_;
  return waiting == Waiting::Held ? held_ : paused_;
}

}  // namespace spellvm
