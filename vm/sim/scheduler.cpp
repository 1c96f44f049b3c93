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
  strand.timer = timer;
  enqueue(timer->strands, strand, Waiting::Frames);
  return true;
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

// Timers that are due at the same instant take turns, so that their strands resume by age.
SPELLVM_NOINLINE bool Scheduler::ring_next(Heap& heap, Flicks until) {
  do {
    if (Timer* timer = std::exchange(ringing_, nullptr); timer != nullptr && timer->strands.empty()) {
      heap.destroy(timer);
    } else if (timer != nullptr) {
      timer->order = timer->strands.first().serial;
      timers_.put_back(timer);
    }
    if (!has_due(until)) return false;
    ringing_ = static_cast<Timer*>(timers_.first());
    timers_.remove(ringing_);
    SPELLVM_ASSERT(ringing_->due >= now_);
    now_ = ringing_->due;
  } while (!has_next_ringing());
  return true;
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
