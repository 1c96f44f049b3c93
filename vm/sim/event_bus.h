// Knows who listens to each event, and in what order they hear it. It runs none of them: delivery.h does that.
#pragma once

#include "vm/sim/cast.h"

namespace spellvm {

// Whose events a listener hears.
enum class Audience : uint8_t {
  Entity,  // It hears those of one subject.
  Any,
  Cast,  // It hears `recast`, and the subject is its own cast's id.
};

// A built-in event about casts has a small number for its name, so that it never meets a host's event of the same name.
constexpr Name name_of(CastEvent event) { return (static_cast<Name>(event) + 1) * 4; }

// The listeners of one event and subject.
struct Channel {
  Name topic;  // Names are hashes, so adding the audience to the event's name gives each pair a topic of its own.
  uint64_t subject;

  static Channel of(Name event, Audience audience, uint64_t subject) {
    return {event + static_cast<uint64_t>(audience), audience == Audience::Any ? 0 : subject};
  }
  uint64_t key() const { return topic ^ subject; }
};

// An `on` that is in force, or a `wait_for` in progress.
struct Listener : Exit {
  Listener* chain;
  Channel channel;
  ListLinks<Listener> links;  // It is in its channel's list, in the order of hearing.
  Strand* strand;
  uint64_t order;
  double priority;  // A waiter's is 0.
  Audience audience;
  bool is_running;
  bool is_removed;

  uint64_t key() const { return channel.key(); }
  bool is_before(const Listener& other) const {
    return priority != other.priority ? priority > other.priority : order < other.order;
  }
};

struct EventHandler : Listener {
  // The first and the last of a run of handlers with one priority point to each other, so a search can skip the run.
  EventHandler* other_end;
};

struct Waiter : Listener {
  // One that waits for an entity's event is also in a list for that entity, the oldest first.
  Waiter* subject_chain;
  ListLinks<Waiter> subject_links;
};

// The handlers of all channels, or the waiters of all.
class Listeners {
 public:
  // These give the first that hears, or null.
  SPELLVM_INLINE Listener* first_in(Channel channel) const {
    Listener* first = count_ > 0 ? lists_.find(channel.key()) : nullptr;
    while (first != nullptr && first->channel.topic != channel.topic) first = ListTable<Listener>::find_next(first);
    return first;
  }
  SPELLVM_INLINE Listener* first_for_any_subject(Name event) const {
    return any_count_ > 0 ? first_in(Channel::of(event, Audience::Any, 0)) : nullptr;
  }

  uint64_t size() const { return count_; }

 private:
  friend class EventBus;

  void insert_after(Heap& heap, Listener* first, Listener* previous, Listener& listener);
  void remove(Listener* first, Listener& listener);

  uint64_t count_ = 0;
  uint64_t any_count_ = 0;
  ListTable<Listener> lists_;
};

class EventBus {
 public:
  // Goes through the listeners of two channels together, in the order of hearing. It is safe whatever they do
  // meanwhile, since removing a listener moves every cursor past it.
  class Cursor {
   public:
    Cursor(EventBus& bus, Listener* first, Listener* second)
        : next_{first, second}, bus_(bus), outer_(std::exchange(bus.cursor_, this)) {}
    Cursor(const Cursor&) = delete;
    Cursor& operator=(const Cursor&) = delete;
    ~Cursor() { bus_.cursor_ = outer_; }

    // Gives null after the last.
    SPELLVM_INLINE Listener* take() {
      Listener* taken = next_[0];
      if (SPELLVM_RARELY(next_[1] != nullptr) && (taken == nullptr || next_[1]->is_before(*taken))) {
        return std::exchange(next_[1], next_[1]->links.next);
      }
      if (taken != nullptr) next_[0] = taken->links.next;
      return taken;
    }

   private:
    friend class EventBus;

    Listener* next_[2];
    EventBus& bus_;
    Cursor* outer_;
  };

  const Listeners& handlers() const { return handlers_; }
  const Listeners& waiters() const { return waiters_; }
  uint64_t size() const { return handlers_.size() + waiters_.size(); }

  SPELLVM_INLINE bool has_listeners(Name event, Entity subject) const {
    const Channel channel = Channel::of(event, Audience::Entity, subject);
    return handlers_.first_in(channel) != nullptr || handlers_.first_for_any_subject(event) != nullptr ||
           waiters_.first_in(channel) != nullptr || waiters_.first_for_any_subject(event) != nullptr;
  }

  // Most worlds, most of the time, have no listener for these events.
  bool hears_cast_events() const { return cast_event_listeners_ > 0; }
  bool has_listeners(CastEvent event, Entity subject) const;
  SPELLVM_INLINE bool hears_casting(Entity caster) const {
    return SPELLVM_RARELY(casting_listeners_ > 0) && has_casting_listeners(caster);
  }

  // A new listener's order is higher than any in its channel. For a handler, this says how many lower priorities it
  // had to pass.
  uint64_t add(Heap& heap, EventHandler& handler);
  void add(Heap& heap, Waiter& waiter);
  // These two do nothing the second time.
  void remove(EventHandler& handler);
  void remove(Waiter& waiter);

  // The others follow it by their subject_links.
  Waiter* first_waiting_for(Entity subject) const { return by_subject_.find(subject); }

  void shrink(Heap& heap);

 private:
  struct BySubject {
    static ListLinks<Waiter>& links(Waiter& waiter) { return waiter.subject_links; }
    static Waiter*& chain(Waiter& waiter) { return waiter.subject_chain; }
    static uint64_t key(const Waiter& waiter) { return waiter.channel.subject; }
  };

  bool has_casting_listeners(Entity caster) const;
  void move_cursors_past(const Listener& listener);
  void count(const Listener& listener, int64_t change);

  Cursor* cursor_ = nullptr;  // The innermost.
  Name casting_ = hash_name("casting");
  int64_t casting_listeners_ = 0;
  int64_t cast_event_listeners_ = 0;
  int64_t listeners_by_cast_event_[std::size(kCastEventNames)] = {};
  Listeners handlers_;
  Listeners waiters_;
  ListTable<Waiter, BySubject> by_subject_;
};

}  // namespace spellvm
