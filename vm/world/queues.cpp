// Putting strands into the queues that they wait in, and taking them out.
#include "vm/world/scheduler.h"

namespace spellvm {
namespace {

Ring<Strand>& queue_for(World& world, Waiting waiting) {
  switch (waiting) {
    case Waiting::Held: return world.held;
    case Waiting::Paused: return world.paused;
    case Waiting::Woken: return world.woken;
    default: return world.resuming;
  }
}

bool add_timer(World& world, TimerQueue& queue, Strand& strand, int64_t now, int64_t length, uint64_t order) {
  auto* timer = world.heap.create<Timer>();
  if (timer == nullptr) return world.run_out();
  timer->due = now + length;
  timer->order = order;
  timer->strand = &strand;
  queue.add(timer, static_cast<uint64_t>(length));
  strand.alarm = {timer, nullptr};
  return true;
}

void remove_timer(World& world, TimerQueue& queue, Timer* timer) {
  queue.remove(timer);
  world.heap.destroy(timer);
}

}  // namespace

bool wait_for_time(World& world, Strand& strand, Flicks length) {
  if (!add_timer(world, world.timers, strand, world.now, length, strand.serial)) return false;
  strand.waiting = Waiting::Seconds;
  return true;
}

bool wait_for_frames(World& world, Strand& strand, int64_t frames, uint64_t order) {
  if (!add_timer(world, world.frame_timers, strand, static_cast<int64_t>(world.tick), frames, order)) return false;
  strand.waiting = Waiting::Frames;
  return true;
}

void unschedule(World& world, Strand& strand) {
  const Waiting waiting = std::exchange(strand.waiting, Waiting::No);
  switch (waiting) {
    case Waiting::Seconds: return remove_timer(world, world.timers, strand.alarm.timer);
    case Waiting::Frames: return remove_timer(world, world.frame_timers, strand.alarm.timer);
    case Waiting::NextFrame: world.next_frame.at(strand.ticket) = nullptr; return;
    case Waiting::Event:
      if (strand.alarm.timer != nullptr) remove_timer(world, world.timers, strand.alarm.timer);
      return remove_listener(world, strand.alarm.listener);
    case Waiting::Held:
    case Waiting::Paused:
    case Waiting::Woken:
    case Waiting::Resuming: return queue_for(world, waiting).remove(&strand);
    default: return;
  }
}

void enqueue(World& world, Strand& strand, Waiting waiting) {
  strand.waiting = waiting;
  queue_for(world, waiting).push(&strand);
}

void wake(World& world, Strand& strand) {
  unschedule(world, strand);
  enqueue(world, strand, Waiting::Woken);
}

}  // namespace spellvm
