// Listening for events, and delivering one.
#pragma once

#include "vm/sim/world.h"

namespace spellvm {

struct Event {
  Name name;
  Entity from;
  std::span<NamedValue> fields;     // Handlers change them in place.
  uint64_t to_cast = 0;             // Only `recast` has this.
  const Field* mistyped = nullptr;  // A listener wanted this field, which was sent with another type.

  // Delivery keeps these.
  NamedValue** index = nullptr;   // If there are many fields, this has them all by name, and then by position.
  uint32_t work_passed_over = 0;  // The work of skipping the listeners that could not hear the event.
  int32_t moved_to_sender = 0;    // The instructions that its sender has paid for its listeners.
};

// Runs the event's handlers, and then wakes the strands that wait for it. Any execution in progress has paid.
void deliver(World& world, Event& event);

// An attempt to cast, while the handlers of an event about it run.
struct HeardAttempt {
  const LinkedSpell& spell;
  // If they may be changed, these are all of the spell's params, in order. Otherwise they are those that were given.
  std::span<NamedValue> params;
  const bool* is_copied = nullptr;  // Each param that may be changed has one of these, which is true if `like` gave it.
  Family* question = nullptr;       // The game only asks, and the handlers run at this budget's expense.
  const uint64_t* is_refused = nullptr;

  Refusal refusal = {};     // It says which handler last refused the attempt, or where the question failed.
  bool has_failed = false;  // A question has met an error, which is the world's.
};

void deliver_attempt(World& world, Event& event, HeardAttempt& attempt);

// These two make the listener of an On or a WaitFor, which hears nothing until it is added to the world's EventBus.
// Past a guard, they give null and set the world's error.
EventHandler* create_handler(World& world, Strand& strand, Frame* frame, const Decoded& on, Entity subject,
                             uint64_t order);
Waiter* create_waiter(World& world, Strand& strand, Frame* frame, const Decoded& wait_for, Entity subject,
                      uint64_t order);

void remove_handler(World& world, EventHandler& handler);
void remove_waiter(World& world, Strand& strand);

// Takes the strand out of whatever it waits for.
SPELLVM_INLINE void stop_waiting(World& world, Strand& strand) {
  if (strand.waiting == Waiting::Event) remove_waiter(world, strand);
  world.scheduler.unschedule(world.heap, strand);
}

// The entity is gone, so the strands that wait for its events go on with their `else`.
void wake_waiters_of(World& world, Entity entity);

}  // namespace spellvm
