// The records of what casts own: sounds, effects, modifiers and spawned entities. It calls no callback: owning.h does.
#pragma once

#include "vm/sim/cast.h"
#include "vm/sim/latest_ops.h"
#include "vm/support/serial_index.h"

namespace spellvm {

// The handle of a time rate has this bit. It is `none` to the game.
constexpr uint64_t kRateBit = uint64_t{1} << 63;

// The record of one thing that a strand owns. In memory, the words of its op's arguments follow it, less those that its
// site holds as fixed. If that is a binding's open site, they are followed by an OpenThingTail and then by the lists.
struct Thing {
  ListLinks<Thing> links;  // It is in its strand's list, the oldest first.
  Strand* strand;
  const CallSite* site;
  uint64_t id;
  union {
    uint64_t host_value;  // A handle has this,
    Thing* chain;         // and any other thing has this.
  };
  Flicks born;
  uint32_t ordinal;  // How many ops its cast had performed, with its own.
  uint16_t flags;    // ThingFlags

  struct OpenThingTail {
    uint32_t position;
    uint32_t list_words;
  };

  uint64_t key() const { return id; }
  bool has(ThingFlags flag) const { return (flags & flag) != 0; }
  bool is_open() const { return has(kThingIsOpen); }
  Slot* words() const { return reinterpret_cast<Slot*>(const_cast<Thing*>(this)) + kThingBytes / sizeof(Slot); }
  OpenThingTail& tail() const { return *reinterpret_cast<OpenThingTail*>(words() + site->varying.size()); }
  uint32_t position() const { return SPELLVM_RARELY(is_open()) ? tail().position : site->position; }
  uint64_t handle_host_value() const { return has(kThingIsEntity) ? 0 : host_value; }

  // Writes all the words of its op's arguments, in the binding's order.
  void copy_arguments(Slot* arguments) const;
};

static_assert(sizeof(Thing) <= kThingBytes);

// A cast may have this many cosmetic things, and as many kept handles. One more pushes out the oldest from its step.
constexpr uint32_t kMostUnguardedThings = 4096;

// Invariants: a handle can be found by its id from before its op's callback, and an entity from after it. A guarded
// thing is on its cast's account. The others count toward one of the two allowances here instead.
class Things {
 public:
  // Each allowance is in words, as the memory guard would count them.
  explicit Things(uint64_t allowance) : allowance_(allowance), latest_ops_(allowance) {}

  size_t size() const { return handles_.size() + entities_.size(); }
  uint64_t last_handle() const { return last_handle_; }
  uint64_t next_handle() { return ++last_handle_; }
  void set_last_handle(uint64_t handle) { last_handle_ = handle; }

  Thing* find_handle(uint64_t id) const { return handles_.find(id); }
  // The game may give the same entity to several casts.
  Thing* find_entity(Entity entity) const { return entities_.find(entity); }
  static Thing* next_with_same_id(Thing* thing) {
    return thing->has(kThingIsEntity) ? Table<Thing>::find_next(thing) : nullptr;
  }

  // Gives the strand a thing whose id and words are yet to be filled in. The site is an instruction's, and its op takes
  // no lists. Past the memory guard, it gives null and sets the memory's error.
  Thing* create(Memory& memory, Strand& strand, const CallSite& site, uint16_t flags) {
    return create(memory, strand, site, flags, site.thing_size, site.thing_words);
  }

  // Does the same for any op, and copies its arguments, which are in the binding's order.
  Thing* create_open(Memory& memory, Strand& strand, const Binding& binding, uint16_t flags, uint32_t position,
                     const Slot* arguments);

  // From now on the thing can be found by its id. Handles must come in the order of their ids, and may run out of
  // memory.
  [[nodiscard]] SPELLVM_INLINE bool index_handle(Heap& heap, Thing& thing, uint64_t id) {
    if (SPELLVM_RARELY(!handles_.add(heap, id, &thing))) return false;
    thing.id = id;
    return true;
  }
  void index_entity(Heap& heap, Thing& thing, Entity entity) {
    thing.id = entity;
    entities_.add(heap, &thing);
  }

  void free(Memory& memory, Thing& thing);
  // An owned handle becomes a kept one. The cast has extras.
  void keep(Memory& memory, Thing& thing);

  // ---- Ties and rates, which size() and for_each() leave out. A tie's id is a cast's, and a rate's has kRateBit. ----

  Thing* find_inner(uint64_t id) const { return inner_.find(id); }
  size_t inner_count() const { return inner_.size(); }
  // The caller has allocated it on the cast's account.
  void add_inner(Heap& heap, Thing& thing, Strand& strand, uint16_t flags, uint64_t id);
  void free_inner(Memory& memory, Thing& thing, size_t size, uint64_t words);

  // ---- Most things are owned handles with few arguments, far from every limit. These three are quicker for them. ----

  SPELLVM_INLINE bool has_room_for_usual(const Memory& memory, Cast& cast, const CallSite& site,
                                         uint32_t most_guarded) const {
    if (!memory.heap.can_reuse(site.thing_size / sizeof(Slot)) || !handles_.has_room_for(last_handle_ + 1))
      return false;
    if (!site.is_cosmetic)
      return cast.guarded_things < most_guarded && memory.has_room(*cast.account(), site.thing_words);
    return cast.cosmetic_things < kMostUnguardedThings && !cast.has_thing_queues &&
           cosmetic_words_ + site.thing_words <= allowance_ / 2;
  }

  // Its words, its age and its ordinal are left for the caller to fill.
  SPELLVM_INLINE Thing& create_usual(Memory& memory, Cast& cast, Strand& strand, const CallSite& site, uint16_t flags,
                                     uint64_t id) {
    void* block = memory.heap.reuse(site.thing_size / sizeof(Slot), site.thing_size);
    SPELLVM_ASSUME(block != nullptr);
    if (site.is_cosmetic) {
      ++cast.cosmetic_things;
      cosmetic_words_ += site.thing_words;
    } else {
      ++cast.guarded_things;
      memory.count(*cast.account(), site.thing_words);
    }
    Thing& thing = begin(block, strand, site, flags, id);
    handles_.add_with_room(id, &thing);
    return thing;
  }

  static bool is_usual(const Thing& thing) {
    constexpr uint16_t kUnusual =
        kThingIsEntity | kThingIsKept | kThingIsQueued | kThingIsOpen | kThingIsInner | kThingHasLatestOps;
    return (thing.flags & kUnusual) == 0;
  }

  // The thing is the strand's newest.
  SPELLVM_INLINE void free_usual(Memory& memory, Cast& cast, Strand& strand, Thing& thing) {
    const CallSite& site = *thing.site;
    strand.things.remove_last(&thing);
    if (thing.has(kThingIsCosmetic)) {
      --cast.cosmetic_things;
      cosmetic_words_ -= site.thing_words;
    } else {
      --cast.guarded_things;
      memory.refund(cast.account(), site.thing_words);
    }
    handles_.remove(thing.id);
    memory.heap.free(&thing, site.thing_size);
  }

  // ---- The latest cosmetic ops that were given a handle. They go when the thing does. ----

  LinkedList<LatestOp> latest_ops_of(const Thing& thing) const {
    return thing.has(kThingHasLatestOps) ? latest_ops_.of(thing.id) : LinkedList<LatestOp>();
  }
  bool keep_latest_op(Heap& heap, Thing& thing, const Binding& binding, const Slot* arguments, Flicks performed) {
    thing.flags |= kThingHasLatestOps;
    return latest_ops_.keep(heap, thing.id, binding, arguments, performed);
  }

  // ---- Things outside the guards ----

  uint64_t allowance() const { return allowance_; }
  uint64_t words_held(bool is_cosmetic) const { return is_cosmetic ? cosmetic_words_ : kept_words_; }

  // A cast with very many of them keeps a queue for each step, so that the oldest from that step is found at once.
  void start_queues(Memory& memory, Cast& cast);
  void join_queue(Heap& heap, const Cast& cast, Thing& thing);
  // Gives the oldest in the queue that this thing is in, or null.
  Thing* oldest_beside(const Cast& cast, const Thing& thing) const;

  template <class Visit>
  void for_each(Visit visit) const {
    handles_.for_each(visit);
    entities_.for_each(visit);
  }

  void shrink(Heap& heap);

 private:
  struct QueueEntry {
    QueueEntry* chain;
    ListLinks<QueueEntry> links;
    QueueEntry* id_chain;
    uint64_t queue;
    uint64_t id;

    uint64_t key() const { return queue; }
  };

  struct ById {
    static QueueEntry*& chain(QueueEntry& entry) { return entry.id_chain; }
    static uint64_t key(const QueueEntry& entry) { return entry.id; }
  };

  static uint64_t queue_for(const Cast& cast, const Thing& thing);
  void leave_queue(Heap& heap, const Thing& thing);

  Thing* create(Memory& memory, Strand& strand, const CallSite& site, uint16_t flags, size_t size, uint64_t words);

  SPELLVM_INLINE static Thing& begin(void* block, Strand& strand, const CallSite& site, uint16_t flags, uint64_t id) {
    auto* thing = new (block) Thing;
    thing->strand = &strand;
    thing->site = &site;
    thing->id = id;
    thing->host_value = 0;
    thing->flags = flags;
    strand.things.push(thing);
    return *thing;
  }

  uint64_t last_handle_ = 0;
  uint64_t allowance_;
  uint64_t cosmetic_words_ = 0;
  uint64_t kept_words_ = 0;
  SerialIndex<Thing> handles_;
  Table<Thing> entities_;
  Table<Thing> inner_;
  ListTable<QueueEntry> queues_;
  Table<QueueEntry, ById> queue_entries_;
  LatestOps latest_ops_;
};

}  // namespace spellvm
