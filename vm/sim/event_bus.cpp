#include "vm/sim/event_bus.h"

namespace spellvm {
namespace {

EventHandler* as_handler(Listener* listener) { return static_cast<EventHandler*>(listener); }

void join_ends(EventHandler& first, EventHandler& last) {
  first.other_end = &last;
  last.other_end = &first;
}

bool is_in_same_run(const Listener* neighbour, const Listener& handler) {
  return neighbour != nullptr && neighbour->priority == handler.priority;
}

}  // namespace

void Listeners::insert_after(Heap& heap, Listener* first, Listener* previous, Listener& listener) {
  SPELLVM_ASSERT(previous == nullptr || !listener.is_before(*previous));
  lists_.insert_after(heap, first, previous, &listener);
  ++count_;
  if (listener.audience == Audience::Any) ++any_count_;
}

void Listeners::remove(Listener* first, Listener& listener) {
  lists_.remove(first, &listener);
  --count_;
  if (listener.audience == Audience::Any) --any_count_;
}

SPELLVM_INLINE void EventBus::count(const Listener& listener, int64_t change) {
  if (listener.channel.topic - static_cast<uint64_t>(listener.audience) == casting_) casting_listeners_ += change;
  const uint64_t event = listener.channel.topic / name_of(CastEvent::Planned) - 1;
  if (!SPELLVM_RARELY(event < std::size(listeners_by_cast_event_))) return;
  cast_event_listeners_ += change;
  listeners_by_cast_event_[event] += change;
}

SPELLVM_NOINLINE bool EventBus::has_listeners(CastEvent event, Entity subject) const {
  return listeners_by_cast_event_[static_cast<size_t>(event)] > 0 && has_listeners(name_of(event), subject);
}

SPELLVM_NOINLINE bool EventBus::has_casting_listeners(Entity caster) const { return has_listeners(casting_, caster); }

uint64_t EventBus::add(Heap& heap, EventHandler& handler) {
  count(handler, 1);
  const LinkedList<Listener> list(handlers_.first_in(handler.channel));
  uint64_t runs_passed = 0;
  Listener* previous = list.last();
  for (; previous != nullptr && previous->priority < handler.priority; ++runs_passed) {
    previous = list.before(as_handler(previous)->other_end);
  }
  join_ends(is_in_same_run(previous, handler) ? *as_handler(previous)->other_end : handler, handler);
  handlers_.insert_after(heap, list.first(), previous, handler);
  return runs_passed;
}

void EventBus::add(Heap& heap, Waiter& waiter) {
  count(waiter, 1);
  const LinkedList<Listener> list(waiters_.first_in(waiter.channel));
  waiters_.insert_after(heap, list.first(), list.last(), waiter);
  if (waiter.audience == Audience::Entity) by_subject_.push(heap, first_waiting_for(waiter.channel.subject), &waiter);
}

void EventBus::remove(EventHandler& handler) {
  if (SPELLVM_RARELY(std::exchange(handler.is_removed, true))) return;
  count(handler, -1);
  move_cursors_past(handler);
  const LinkedList<Listener> list(handlers_.first_in(handler.channel));
  Listener* previous = list.before(&handler);
  Listener* next = handler.links.next;
  const bool begins_run = !is_in_same_run(previous, handler);
  const bool ends_run = !is_in_same_run(next, handler);
  if (begins_run != ends_run) join_ends(*as_handler(begins_run ? next : previous), *handler.other_end);
  handlers_.remove(list.first(), handler);
}

void EventBus::remove(Waiter& waiter) {
  if (SPELLVM_RARELY(std::exchange(waiter.is_removed, true))) return;
  count(waiter, -1);
  move_cursors_past(waiter);
  waiters_.remove(waiters_.first_in(waiter.channel), waiter);
  if (waiter.audience == Audience::Entity) by_subject_.remove(first_waiting_for(waiter.channel.subject), &waiter);
}

void EventBus::move_cursors_past(const Listener& listener) {
  for (Cursor* cursor = cursor_; cursor != nullptr; cursor = cursor->outer_) {
    for (Listener*& next : cursor->next_) {
      if (next == &listener) next = listener.links.next;
    }
  }
}

void EventBus::shrink(Heap& heap) {
  handlers_.lists_.shrink(heap);
  waiters_.lists_.shrink(heap);
  by_subject_.shrink(heap);
}

}  // namespace spellvm
