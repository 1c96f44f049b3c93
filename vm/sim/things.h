// The records of what casts own: sounds, effects, modifiers and spawned entities. It calls no callback: owning.h does.
#pragma once

#include "vm/sim/cast.h"
#include "vm/support/serial_index.h"

namespace spellvm {

// A thing keeps this many items of each list that its op was given.
constexpr uint32_t kMostKeptItems = 256;

// The words of its op's arguments follow it, less those that its site holds as fixed. If that is a binding's open
// site, they are followed by an OpenThingTail and then by the lists.
struct Thing {
  ListLinks<Thing> links;  // It is in its strand's list, the oldest first.
  Strand* strand;
  const CallSite* site;
  uint64_t id;
  union {
    uint64_t host_value;  // A handle has this,
    Thing* chain;         // and an entity has this.
  };
  Flicks born;
  uint32_t ordinal;  // How many ops its cast had performed, with its own.
  uint8_t flags;     // ThingFlags

  struct OpenThingTail {
    uint32_t position;
    uint32_t list_words;
  };

  uint64_t key() const { return id; }
  bool has(ThingFlags flag) const { return (flags & flag) != 0; }
  bool is_open() const { return site->instruction == nullptr; }
  Slot* words() const { return reinterpret_cast<Slot*>(const_cast<Thing*>(this) + 1); }
  OpenThingTail& tail() const { return *reinterpret_cast<OpenThingTail*>(words() + site->varying.size()); }
  uint32_t position() const { return SPELLVM_RARELY(is_open()) ? tail().position : site->position; }
  uint64_t handle_host_value() const { return has(kThingIsEntity) ? 0 : host_value; }

  // Writes all the words of its op's arguments, in the binding's order.
  void copy_arguments(Slot* arguments) const;
};

// Invariants: a handle can be found by its id from before its op's callback, and an entity from after it. A guarded
// thing is on its cast's account. The others count toward one of the two allowances here instead.
class Things {
 public:
  // Each allowance is in words, as the memory guard would count them.
  explicit Things(uint64_t allowance) : allowance_(allowance) {}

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
  SPELLVM_INLINE Thing* create(Memory& memory, Cast& cast, Strand& strand, const CallSite& site, uint8_t flags) {
    return create(memory, cast, strand, site, flags, sizeof(Thing) + site.varying.size() * sizeof(Slot),
                  words_of(site));
  }

  // Does the same for any op, and copies its arguments, which are in the binding's order.
  Thing* create_open(Memory& memory, Strand& strand, const Binding& binding, uint8_t flags, uint32_t position,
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

  SPELLVM_INLINE void free(Memory& memory, Cast& cast, Thing& thing) {
    const CallSite& site = *thing.site;
    size_t size = sizeof(Thing) + site.varying.size() * sizeof(Slot);
    uint64_t words = words_of(site);
    if (SPELLVM_RARELY(thing.is_open())) {
      size += sizeof(Thing::OpenThingTail) + thing.tail().list_words * sizeof(Slot);
      words += thing.tail().list_words;
    }
    if (SPELLVM_RARELY(thing.has(kThingIsQueued))) leave_queue(memory.heap, thing);
    if (thing.id != 0) thing.has(kThingIsEntity) ? entities_.remove(&thing) : handles_.remove(thing.id);
    thing.strand->things.remove(&thing);
    if (thing.has(kThingIsCosmetic)) {
      --cast.cosmetic_things;
      cosmetic_words_ -= words;
    } else if (!thing.has(kThingIsOutsideGuards)) {
      --cast.guarded_things;
      memory.refund(cast.account(), words);
    } else {
      if (cast.extras() != nullptr) --cast.extras()->kept_handles;
      kept_words_ -= words;
    }
    memory.heap.free(&thing, size);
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

  static uint64_t words_of(const CallSite& site) { return kThingWords + site.sources.size(); }
  static uint64_t queue_for(const Cast& cast, const Thing& thing);
  void leave_queue(Heap& heap, const Thing& thing);

  SPELLVM_INLINE Thing* create(Memory& memory, Cast& cast, Strand& strand, const CallSite& site, uint8_t flags,
                               size_t size, uint64_t words) {
    const bool is_guarded = (flags & kThingIsOutsideGuards) == 0;
    if (is_guarded && !memory.charge(cast.account(), words)) return nullptr;
    void* block = memory.heap.allocate(size);
    if (SPELLVM_RARELY(block == nullptr)) {
      if (is_guarded) memory.refund(cast.account(), words);
      memory.run_out();
      return nullptr;
    }
    if ((flags & kThingIsCosmetic) != 0) {
      ++cast.cosmetic_things;
      cosmetic_words_ += words;
    } else if (is_guarded) {
      ++cast.guarded_things;
    } else {
      if (cast.extras() != nullptr) ++cast.extras()->kept_handles;
      kept_words_ += words;
    }
    auto* thing = new (block) Thing;
    thing->strand = &strand;
    thing->site = &site;
    thing->id = 0;
    thing->host_value = 0;
    thing->flags = flags;
    strand.things.push(thing);
    return thing;
  }

  uint64_t last_handle_ = 0;
  uint64_t allowance_;
  uint64_t cosmetic_words_ = 0;
  uint64_t kept_words_ = 0;
  SerialIndex<Thing> handles_;
  Table<Thing> entities_;
  ListTable<QueueEntry> queues_;
  Table<QueueEntry, ById> queue_entries_;
};

}  // namespace spellvm
