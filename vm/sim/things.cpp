#include "vm/sim/things.h"

#include "vm/support/sort.h"

namespace spellvm {

void Thing::copy_arguments(Slot* arguments) const {
  const Slot* next = words();
  for (const CallSite::Source& source : site->sources) *arguments++ = source.is_fixed ? source.value : *next++;
}

Thing* Things::create(Memory& memory, Strand& strand, const CallSite& site, uint16_t flags, size_t size,
                      uint64_t words) {
  Cast& cast = strand.cast();
  const bool is_guarded = (flags & kThingIsOutsideGuards) == 0;
  void* block = is_guarded ? memory.allocate(cast.account(), size, words) : memory.heap.allocate(size);
  if (block == nullptr) {
    if (!is_guarded) memory.run_out();
    return nullptr;
  }
  if (is_guarded) {
    ++cast.guarded_things;
  } else if ((flags & kThingIsCosmetic) != 0) {
    ++cast.cosmetic_things;
    cosmetic_words_ += words;
  } else {
    if (cast.extras() != nullptr) ++cast.extras()->kept_handles;
    kept_words_ += words;
  }
  return &begin(block, strand, site, flags, 0);
}

void Things::free(Memory& memory, Thing& thing) {
  Cast& cast = thing.strand->cast();
  size_t size = thing.site->thing_size;
  uint64_t words = thing.site->thing_words;
  if (thing.is_open()) {
    size += sizeof(Thing::OpenThingTail) + thing.tail().list_words * sizeof(Slot);
    words += thing.tail().list_words;
  }
  if (thing.has(kThingIsQueued)) leave_queue(memory.heap, thing);
  if (thing.has(kThingHasLatestOps)) latest_ops_.forget_all_of(memory.heap, thing.id);
  if (thing.id != 0) thing.has(kThingIsEntity) ? entities_.remove(&thing) : handles_.remove(thing.id);
  thing.strand->things.remove(&thing);
  if (!thing.has(kThingIsOutsideGuards)) {
    --cast.guarded_things;
    memory.refund(cast.account(), words);
  } else if (thing.has(kThingIsCosmetic)) {
    --cast.cosmetic_things;
    cosmetic_words_ -= words;
  } else {
    if (cast.extras() != nullptr) --cast.extras()->kept_handles;
    kept_words_ -= words;
  }
  memory.heap.free(&thing, size);
}

void Things::keep(Memory& memory, Thing& thing) {
  SPELLVM_ASSERT(!thing.has(kThingIsKept) && !thing.has(kThingIsEntity));
  Cast& cast = thing.strand->cast();
  if (!thing.has(kThingIsCosmetic)) {
    const uint64_t words = thing.site->thing_words + (thing.is_open() ? thing.tail().list_words : 0);
    --cast.guarded_things;
    memory.refund(cast.account(), words);
    ++cast.extras()->kept_handles;
    kept_words_ += words;
  }
  thing.flags |= kThingIsKept | kThingIsOutsideGuards;
  std::exchange(thing.strand, &cast)->things.remove(&thing);
  cast.things.push(&thing);
}

void Things::add_inner(Heap& heap, Thing& thing, Strand& strand, uint16_t flags, uint64_t id) {
  thing.strand = &strand;
  thing.flags = flags;
  thing.id = id;
  strand.things.push(&thing);
  ++strand.cast().guarded_things;
  inner_.add(heap, &thing);
}

void Things::free_inner(Memory& memory, Thing& thing, size_t size, uint64_t words) {
  Cast& cast = thing.strand->cast();
  inner_.remove(&thing);
  thing.strand->things.remove(&thing);
  --cast.guarded_things;
  memory.free(cast.account(), &thing, size, words);
}

Thing* Things::create_open(Memory& memory, Strand& strand, const Binding& binding, uint16_t flags, uint32_t position,
                           const Slot* arguments) {
  const CallSite& site = *binding.open_site;
  const uint32_t list_words = kept_list_words(binding, arguments);
  const size_t size = site.thing_size + sizeof(Thing::OpenThingTail) + list_words * sizeof(Slot);
  Thing* thing = create(memory, strand, site, flags | kThingIsOpen, size, site.thing_words + list_words);
  if (thing == nullptr) return nullptr;
  thing->tail() = {position, list_words};
  keep_arguments(binding, arguments, thing->words(), reinterpret_cast<Slot*>(&thing->tail() + 1));
  return thing;
}

uint64_t Things::queue_for(const Cast& cast, const Thing& thing) {
  return mix(mix(cast.id(), thing.position()), thing.has(kThingIsCosmetic) ? 1 : 0);
}

// A thing that finds no memory for its place is never pushed out, but the allowance still limits it.
SPELLVM_COLD void Things::start_queues(Memory& memory, Cast& cast) {
  cast.has_thing_queues = true;
  const uint32_t kept = cast.extras() != nullptr ? cast.extras()->kept_handles : 0;
  const Borrowed<Thing*> all(memory.scratch, cast.cosmetic_things + kept);
  size_t count = 0;
  const auto gather = [&](const Strand& strand) {
    for (Thing* thing : strand.things) {
      const bool belongs =
          thing->has(kThingIsOutsideGuards) && !thing->has(kThingIsPending) && !thing->has(kThingIsEntity);
      if (belongs && count < all.span().size()) all[count++] = thing;
    }
  };
  gather(cast);
  for (const ChildStrand* child : cast.children()) gather(*child);
  sort_compactly(all.data(), all.data() + count, [](const Thing* a, const Thing* b) { return a->id < b->id; });
  for (Thing* thing : all.span().first(count)) join_queue(memory.heap, cast, *thing);
}

void Things::join_queue(Heap& heap, const Cast& cast, Thing& thing) {
  auto* entry = thing.has(kThingIsQueued) ? nullptr : heap.create<QueueEntry>();
  if (entry == nullptr) return;
  entry->queue = queue_for(cast, thing);
  entry->id = thing.id;
  thing.flags |= kThingIsQueued;
  // A thing that was made inside another's callback joins before that older one does.
  const LinkedList<QueueEntry> queue(queues_.find(entry->queue));
  QueueEntry* previous = queue.last();
  while (previous != nullptr && previous->id > entry->id) previous = queue.before(previous);
  queues_.insert_after(heap, queue.first(), previous, entry);
  queue_entries_.add(heap, entry);
}

SPELLVM_NOINLINE void Things::leave_queue(Heap& heap, const Thing& thing) {
  QueueEntry* entry = queue_entries_.find(thing.id);
  queue_entries_.remove(entry);
  queues_.remove(queues_.find(entry->queue), entry);
  heap.destroy(entry);
}

Thing* Things::oldest_beside(const Cast& cast, const Thing& thing) const {
  const QueueEntry* first = queues_.find(queue_for(cast, thing));
  return first != nullptr ? find_handle(first->id) : nullptr;
}

SPELLVM_COLD void Things::shrink(Heap& heap) {
  latest_ops_.shrink(heap);
  handles_.shrink(heap);
  entities_.shrink(heap);
  inner_.shrink(heap);
  queues_.shrink(heap);
  queue_entries_.shrink(heap);
}

}  // namespace spellvm
