// The clock, and the queues in which strands wait. It says which strand is next, and runs none: running.h does that.
#pragma once

#include "vm/sim/cast.h"
#include "vm/sim/cast_time.h"
#include "vm/sim/deadlines.h"

namespace spellvm {

// Strands in the order of their coming. It points into itself, so a copy is only good for copying back.
class StrandQueue {
 public:
  bool empty() const { return head_.next == &head_; }
  // These two need a queue that is not empty.
  Strand& first() const { return *static_cast<Strand*>(head_.next); }
  Strand& last() const { return *static_cast<Strand*>(head_.previous); }

  QueueLinks* before_first() { return &head_; }

  SPELLVM_INLINE void push(Strand& strand) {
    QueueLinks* newest = std::exchange(head_.previous, &strand);
    strand.previous = newest;
    strand.next = &head_;
    newest->next = &strand;
  }

  SPELLVM_INLINE static void remove(Strand& strand) {
    strand.previous->next = strand.next;
    strand.next->previous = strand.previous;
  }

  // Moves all of another queue's strands to the end of this one.
  SPELLVM_INLINE void take_all(StrandQueue& other) {
    if (other.empty()) return;
    other.head_.next->previous = head_.previous;
    head_.previous->next = other.head_.next;
    other.head_.previous->next = &head_;
    head_.previous = other.head_.previous;
    other.head_ = {&other.head_, &other.head_};
  }

  // The visitor may remove the strand that it is given.
  template <class Visit>
  void for_each(Visit visit) const {
    for (QueueLinks* next = head_.next; next != &head_;) visit(*static_cast<Strand*>(std::exchange(next, next->next)));
  }

 private:
  QueueLinks head_{&head_, &head_};
};

struct CastClock;

// Strands that are due at one instant, the oldest first. Many waits share a timer, so most of them never touch the heap
// of deadlines. Its `order` is at most its first strand's serial. A wait for several frames has a timer to itself.
struct Timer : Deadline {
  StrandQueue strands;
  // If it has this, it is not among the world's timers. A wait in seconds is then due by that clock. A wait for frames
  // is *parked*, as its cast is frozen, and `due` is how many it has left.
  CastClock* clock = nullptr;
};

// The clock of a cast that has its own. Each of the cast's waits in seconds has a timer to itself here. The clock
// stands for the first of them among the world's timers, so a change of rate moves one timer however many strands there
// are.
struct CastClock : Timer {
  CastTime time;
  DeadlineHeap waits;
  bool is_set = false;  // It is among the world's timers.
};

// Invariants: a strand that waits for Seconds or Frames, or for an Event with a timeout, is in its timer's queue. One
// that waits for the NextFrame, or is Held, Paused or Woken, is in one of the queues here. No other is in any queue. No
// timer is empty, except the one that is ringing and the clocks.
class Scheduler {
 public:
  // The time is that of the wait that is being resumed, and between ticks that of the latest tick's end.
  const Flicks& now() const { return now_; }
  Flicks tick_length() const { return tick_length_; }
  uint64_t tick() const { return tick_; }

  // Listeners and waits for several frames are numbered in the order in which they begin.
  uint64_t last_order() const { return last_order_; }
  uint64_t next_order() { return ++last_order_; }

  // A save is loaded into an empty scheduler with this.
  void set_clock(Flicks now, Flicks tick_length, uint64_t tick, uint64_t last_order);

  // ---- Beginning and ending waits. Those that return a bool return false if memory ran out. ----

  SPELLVM_INLINE bool wait_for_time(Heap& heap, Strand& strand, Flicks length) {
    SPELLVM_ASSERT(length > 0);
    const uint32_t lane = Deadlines::lane_for(length);
    auto* timer = static_cast<Timer*>(timers_.newest_in(lane));
    if (timer == nullptr || timer->due != now_ + length || timer->strands.last().serial > strand.serial) {
      timer = add_timer(heap, timers_, now_ + length, strand.serial, lane);
      if (SPELLVM_RARELY(timer == nullptr)) return false;
    }
    timer->strands.push(strand);
    strand.timer = timer;
    strand.waiting = Waiting::Seconds;
    return true;
  }

  // These two also move a strand that is already waiting.
  bool wait_on_clock(Heap& heap, CastClock& clock, Strand& strand, Flicks length);
  bool wait_for_frames(Heap& heap, Strand& strand, int64_t frames, uint64_t order);

  // The strands of a long queue are rarely in the cache, and following its links finds each only just in time. So each
  // is told of one that comes some places later, for the tick to fetch beforehand.
  SPELLVM_INLINE void wait_for_next_frame(Strand& strand) {
    enqueue(next_frame_, strand, Waiting::NextFrame);
    strand.ahead = &strand;
    if (SPELLVM_RARELY(places_until_hints_ > 0)) {
      --places_until_hints_;
      return;
    }
    last_hinted_ = last_hinted_->next;
    static_cast<Strand*>(last_hinted_)->ahead = &strand;
  }

  void hold(Strand& strand) { enqueue(held_, strand, Waiting::Held); }
  void pause(Strand& strand) { enqueue(paused_, strand, Waiting::Paused); }
  void wake(Strand& strand) {
    enqueue(woken_, strand, Waiting::Woken);
    has_put_off_work_ = true;
  }

  // Takes the strand out of whatever queue it is in.
  SPELLVM_INLINE void unschedule(Heap& heap, Strand& strand) {
    if (strand.waiting != Waiting::No) leave_queue(heap, strand);
  }

  // The clean-up of this ended cast waits until no strand is running.
  void postpone(Cast& cast) {
    postponed_.push(&cast);
    has_put_off_work_ = true;
  }

  // Notes that other work, such as settling rates, waits until no strand is running.
  void note_put_off_work() { has_put_off_work_ = true; }
  void forget_put_off_work() { has_put_off_work_ = false; }

  // ---- Casts' own clocks ----

  // While a wait that has ended is being resumed, its clock reads that wait's end, so that chained waits never drift.
  Flicks read(const CastClock& clock) const { return &clock == rung_clock_ ? rung_end_ : clock.time.at(now_).elapsed; }
  void set_rate(CastClock& clock, int64_t rate);
  // The clock is about to be freed.
  void forget(const CastClock& clock) {
    if (rung_clock_ == &clock) rung_clock_ = nullptr;
  }

  // If `is_in_tick`, the present tick's frame is the first that the wait skips, or counts again.
  void park(Timer& timer, CastClock& clock, bool is_in_tick);
  void unpark(Timer& timer, bool is_in_tick);

  // ---- The parts of a tick. Each `take` gives a strand that is in no queue any more, or null when none is left. ----

  // What waits for the next frame, and what the budgets held back, is now due. What begins to wait from here on is not.
  SPELLVM_INLINE void begin_tick(Flicks length) {
    ++tick_;
    tick_length_ = length;
    order_before_tick_ = last_order_;
    this_frame_.take_all(next_frame_);
    last_hinted_ = next_frame_.before_first();
    places_until_hints_ = kHintDistance;
    resuming_.take_all(held_);
    resuming_.take_all(paused_);
  }

  Strand* take_held() { return take_first(resuming_); }

  // Sets the clock to the wait's own instant, not the tick's end, so that chained waits never drift.
  SPELLVM_INLINE Strand* take_due(Heap& heap, Flicks until) {
    return SPELLVM_RARELY(!has_next_ringing()) ? ring_next(heap, until) : take_ringing();
  }

  bool has_due(Flicks until) const { return timers_.first() != nullptr && timers_.first()->due <= until; }
  void advance_to(Flicks end) { now_ = end; }

  // A wait for several frames that is due now began before any wait for one, so these come first.
  Strand* take_due_after_frames(Heap& heap);
  bool has_due_after_frames() const {
    return frame_timers_.first() != nullptr && frame_timers_.first()->due <= static_cast<int64_t>(tick_);
  }

  SPELLVM_INLINE Strand* take_due_this_frame() {
    Strand* strand = take_first(this_frame_);
    if (strand != nullptr) prefetch(strand->ahead);
    return strand;
  }

  template <class Visit>
  void for_each_due_this_frame(Visit visit) const {
    this_frame_.for_each(visit);
  }

  bool has_held() const { return !resuming_.empty(); }
  bool has_due_this_frame() const { return !this_frame_.empty(); }
  SPELLVM_INLINE bool has_put_off_work() const { return has_put_off_work_; }
  Cast* take_postponed();
  // The postponed clean-ups have all been taken.
  Strand* take_woken() {
    has_put_off_work_ = !woken_.empty();
    return take_first(woken_);
  }

  // The strands that wait for the NextFrame, are Held, or are Paused.
  const StrandQueue& queue_of(Waiting waiting) const;

 private:
  static constexpr uint32_t kHintDistance = 12;

  SPELLVM_INLINE static void enqueue(StrandQueue& queue, Strand& strand, Waiting waiting) {
    strand.waiting = waiting;
    queue.push(strand);
  }

  SPELLVM_INLINE static Strand* take_first(StrandQueue& queue) {
    if (queue.empty()) return nullptr;
    Strand& strand = queue.first();
    StrandQueue::remove(strand);
    return &strand;
  }

  // Fetches what a resume touches, if this is a cast's first strand. Most are, and any address is harmless.
  SPELLVM_INLINE static void prefetch(const QueueLinks* strand) {
    const auto address = reinterpret_cast<uintptr_t>(strand);
    SPELLVM_PREFETCH(reinterpret_cast<const void*>(address + 8));
    SPELLVM_PREFETCH(reinterpret_cast<const void*>(address + 72));
    SPELLVM_PREFETCH(reinterpret_cast<const void*>(address + sizeof(Cast) + 8));
  }

  // Whether the first strand of the ringing timer is the oldest of all that are due now.
  SPELLVM_INLINE bool has_next_ringing() const {
    if (ringing_ == nullptr || ringing_->strands.empty()) return false;
    const Deadline* other = timers_.first();
    return other == nullptr || other->due != now_ || other->order > ringing_->strands.first().serial;
  }

  SPELLVM_INLINE Strand* take_ringing() {
    Strand& strand = ringing_->strands.first();
    prefetch(strand.next);
    StrandQueue::remove(strand);
    return &strand;
  }

  Strand* ring_next(Heap& heap, Flicks until);
  Strand* ring_clock(Heap& heap, CastClock& clock);
  void reset(CastClock& clock);
  void remove_timer_of_clock(Heap& heap, Timer& timer, Waiting waiting);
  int64_t first_counted_tick(const Timer& timer, bool is_in_tick) const;
  static Timer* add_timer(Heap& heap, Deadlines& deadlines, int64_t due, uint64_t order, uint32_t lane);
  void leave_queue(Heap& heap, Strand& strand);

  Flicks now_ = 0;
  Flicks tick_length_ = 0;
  uint64_t tick_ = 0;
  uint64_t last_order_ = 0;
  Timer* ringing_ = nullptr;  // A timer *rings* while its strands are being resumed. It is then out of timers_.
  // The wait that is being resumed went by this clock, if any, and ended at rung_end_ by it.
  const CastClock* rung_clock_ = nullptr;
  Flicks rung_end_ = 0;
  uint64_t order_before_tick_ = 0;
  StrandQueue next_frame_;
  QueueLinks* last_hinted_ = next_frame_.before_first();  // It is in next_frame_, or is its head.
  uint32_t places_until_hints_ = kHintDistance;
  bool has_put_off_work_ = false;  // It is true whenever anything waits until no strand is running.
  StrandQueue this_frame_;
  StrandQueue held_;
  StrandQueue paused_;
  StrandQueue resuming_;
  StrandQueue woken_;
  LinkedList<Cast> postponed_;
  Deadlines timers_;
  Deadlines frame_timers_;  // These are due at a tick's number.
};

}  // namespace spellvm
