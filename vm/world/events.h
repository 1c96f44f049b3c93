// Events: who listens, and delivering one.
#pragma once

#include "vm/world/cast.h"
#include "vm/world/value.h"

namespace spellvm {

struct Channel;

// An `on`, or a `wait_for` in progress.
struct Listener : Exit {
  RingLinks<Listener> in_channel;
  Channel* channel;
  Strand* strand;
  uint64_t order;
  double priority;
  bool is_running;

  RingLinks<Listener>& links(OnlyList /*unused*/) { return in_channel; }

  bool is_before(const Listener& other) const {
    return priority != other.priority ? priority > other.priority : order < other.order;
  }
};

enum class Audience : uint8_t {
  Entity,  // Those that listen to one subject.
  Any,
  Cast,  // The subject is a cast's id: for `recast`.
};

// The listeners of one event and subject, each list in the order in which they hear it.
struct Channel {
  Channel* chain = nullptr;
  Name event = 0;
  uint64_t subject =
      0;  // For Audience::Any, the event again. An entity's channels share a key, so a removal finds them.
  Audience audience = Audience::Entity;
  Ring<Listener> handlers;
  Ring<Listener> waiters;

  uint64_t key() const { return subject; }
};

// How far an event has come through its subject's listeners and through those of any subject. Whoever removes a
// listener moves these past it.
struct Delivery {
  Listener* next[2];
  Delivery* outer;
};

struct Event {
  Name name;
  Entity from;
  std::span<NamedValue> fields;  // Handlers change them in place.
  uint64_t to_cast = 0;
  const Field* mistyped = nullptr;  // One that a listener wanted, and that was sent with another type.
};

void deliver(World& world, Event& event);
bool has_listeners(const World& world, Name event, Entity from);

// The signature of an On or a WaitFor.
const Signature& signature_of(const Cast& cast, const Step& step);

// Makes the listener of an On or a WaitFor. Null, with the world's error set, past a guard. It hears nothing until it
// has been inserted, which is quickest in the order of hearing.
Listener* create_listener(World& world, Strand& strand, Frame* frame, const Step& step, Entity subject, uint64_t order);
void insert_listener(World& world, Listener* listener);
void remove_listener(World& world, Listener* listener);

// The entity is gone, so their `else` runs.
void wake_waiters_of(World& world, Entity entity);

}  // namespace spellvm
