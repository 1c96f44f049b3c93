#include "vm/world/things.h"

#include <cstring>

#include "vm/world/notices.h"

namespace spellvm {
namespace {

Table<Thing>& table_for(World& world, bool entities) { return entities ? world.entities : world.handles; }

uint32_t kept_size(const List* list, Type type) {
  return std::min(length_of(list, item_of(type)), kMostKeptItems) * item_size(item_of(type));
}

uint32_t kept_words(const List* list, Type type) {
  return sizeof(List) / sizeof(Slot) + (kept_size(list, type) + 7) / 8;
}

uint32_t words_for_lists(const Binding& binding, const Slot* arguments) {
  uint32_t words = 0;
  for (const Parameter& parameter : binding.parameters) {
    if (is_list(parameter.type)) words += kept_words(arguments->list, parameter.type);
    arguments += width_of(parameter.type);
  }
  return words;
}

// Sharing the cast's lists would let a cosmetic thing change what the memory guard counts.
void copy_lists(const Binding& binding, Slot* arguments) {
  Slot* room = arguments + binding.words;
  for (const Parameter& parameter : binding.parameters) {
    if (is_list(parameter.type)) {
      const uint32_t size = kept_size(arguments->list, parameter.type);
      auto* copy = new (room) List{1, size, size};
      if (size > 0) std::memcpy(copy->bytes(), arguments->list->bytes(), size);
      room += kept_words(arguments->list, parameter.type);
      arguments->list = copy;
    }
    arguments += width_of(parameter.type);
  }
}

SPELLVM_INLINE void free_thing(World& world, Thing& thing) {
  Cast& cast = *thing.strand->cast;
  if (thing.id != 0) table_for(world, thing.has(Thing::kEntity)).remove(&thing);
  thing.strand->things.remove(&thing);
  if (thing.has(Thing::kLoose)) {
    --cast.loose_things;
  } else {
    --cast.things;
    world.refund(cast.account(), kThingWords + thing.words);
  }
  world.heap.free(&thing, sizeof(Thing) + thing.words * sizeof(Slot));
}

SPELLVM_COLD void report_failed_release(World& world, Call& call) {
  take_failure(world, call);
  notify_error(world, call.cast, nullptr, nullptr);
}

// It is forgotten before the host hears of it, so nothing that the callback does can release it again.
void release(World& world, Thing& thing, spell_reason reason) {
  if (SPELLVM_RARELY(thing.has(Thing::kKept))) return discard_thing(world, thing);
  const bool is_entity = thing.has(Thing::kEntity);
  const spell_release_args args{
      to_string(thing.binding->name), {is_entity ? 0 : thing.id, thing.host_value}, is_entity ? thing.id : 0, reason};
  Call call(thing.strand->cast, thing.binding);
  call.step = thing.step;
  call.ordinal = thing.ordinal;
  free_thing(world, thing);

  if (SPELLVM_RARELY(wants_notice(world, SPELL_NOTICE_RELEASE))) notify_release(world, call, args);
  call_back(world, call, [&] {
    const bool host_made_it = call.binding->invoke != nullptr;
    if (world.engine.release != nullptr && host_made_it) world.engine.release(world.user, &world.call_handle, &args);
  });
  if (SPELLVM_RARELY(call.has_failed)) report_failed_release(world, call);
}

}  // namespace

void refuse_thing(World& world) {
  world.error.set("the cast owns more things than the limit of ", world.limits.things);
}

Thing* create_thing(World& world, Strand& strand, const Binding& binding, uint8_t flags, const Slot* arguments) {
  const uint32_t words = binding.words + (binding.takes_lists ? words_for_lists(binding, arguments) : 0);
  Thing* thing = add_thing(world, strand, binding, flags, words);
  if (thing == nullptr) return nullptr;
  for (uint32_t i = 0; i < binding.words; ++i) thing->arguments()[i].bits = arguments[i].bits;
  if (binding.takes_lists) copy_lists(binding, thing->arguments());
  return thing;
}

void index_thing(World& world, Thing& thing) { table_for(world, thing.has(Thing::kEntity)).add(world.heap, &thing); }

SPELLVM_NOINLINE void discard_thing(World& world, Thing& thing) { free_thing(world, thing); }

void release_things(World& world, Strand& strand, bool cancelled) {
  while (Thing* thing = strand.things.last()) {
    release(world, *thing,
            cancelled && !thing->has(Thing::kParting) ? SPELL_RELEASE_CANCELLED : SPELL_RELEASE_FINISHED);
  }
}

void release_oldest_loose(World& world, Cast& cast, uint32_t step, uint64_t newest) {
  Thing* oldest = nullptr;
  const auto search = [&](const Strand& strand) {
    for (Thing* thing : strand.things) {
      if (thing->step != step || !thing->has(Thing::kLoose) || thing->has(Thing::kPending)) continue;
      if (oldest == nullptr || thing->id < oldest->id) oldest = thing;
      return;
    }
  };
  search(cast.main);
  for (const Offshoot* offshoot : cast.offshoots) search(*offshoot);
  if (oldest != nullptr && oldest->id != newest) release(world, *oldest, SPELL_RELEASE_FINISHED);
}

void stop_thing(World& world, Cast& cast, Type type, uint64_t id) {
  Thing* newest = nullptr;
  for (Thing* thing = table_for(world, type == Type::Entity).find(id); thing != nullptr;
       thing = Table<Thing>::find_next(thing)) {
    if (thing->strand->cast != &cast || thing->has(Thing::kKept) || thing->has(Thing::kPending)) continue;
    if (newest == nullptr || thing->ordinal > newest->ordinal) newest = thing;
  }
  if (newest != nullptr) release(world, *newest, SPELL_RELEASE_STOPPED);
}

void forget_thing(World& world, Type type, uint64_t id) {
  Thing* next = table_for(world, type == Type::Entity).find(id);
  while (next != nullptr) {
    Thing* thing = std::exchange(next, Table<Thing>::find_next(next));
    if (thing->has(Thing::kPending)) {
      thing->flags |= Thing::kGone;
    } else {
      discard_thing(world, *thing);
    }
  }
}

}  // namespace spellvm
