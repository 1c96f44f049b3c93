#include "vm/sim/owners.h"

#include "vm/sim/delivery.h"
#include "vm/sim/lifetime.h"
#include "vm/sim/owning.h"
#include "vm/sim/strictness.h"
#include "vm/sim/timing.h"

namespace spellvm {
namespace {

constexpr uint64_t kWorkOfGroup = 2;
constexpr uint64_t kWorkOfCancel = 2;

template <class IsChosen>
uint32_t count_owned(const World& world, Entity owner, uint64_t& work, IsChosen is_chosen) {
  uint32_t count = 0;
  work += kWorkOfGroup * world.casts.for_each_group(owner, [&](Cast& first) {
    if (is_chosen(first.spell())) count += first.group_size;
  });
  return count;
}

// There is room for exactly the ids of the chosen casts.
template <class IsChosen>
void list_owned(const World& world, Entity owner, std::span<uint64_t> ids, IsChosen is_chosen) {
  uint64_t* next = ids.data();
  world.casts.for_each_group(owner, [&](Cast& first) {
    if (!is_chosen(first.spell())) return;
    for (const Cast* cast : LinkedList<Cast>(&first)) *next++ = cast->id();
  });
  if (!std::is_sorted(ids.data(), next)) std::sort(ids.data(), next);
}

auto with_tag(std::optional<Name> tag) {
  return [tag](const LinkedSpell& spell) { return !tag.has_value() || spell.has_tag(*tag); };
}

// It needs no memory, but looks through all the groups for each cast.
template <class IsChosen>
SPELLVM_COLD void cancel_one_by_one(World& world, Entity owner, const Cast* spared, IsChosen is_chosen) {
  const uint64_t newest = world.casts.last_serial();
  for (;;) {
    Cast* oldest = nullptr;
    world.casts.for_each_group(owner, [&](Cast& first) {
      Cast* cast = &first == spared ? first.links.next : &first;
      if (cast != nullptr && is_chosen(cast->spell()) && (oldest == nullptr || cast->id() < oldest->id()))
        oldest = cast;
    });
    if (oldest == nullptr || oldest->id() > newest) return;
    end_cast(world, *oldest, Stage::Cancelled);
  }
}

// Cancels the casts that are live now and whose spell is chosen, the oldest first. Their clean-ups may start and end
// others, so they are remembered by id.
template <class IsChosen>
void cancel_owned(World& world, Entity owner, const Cast* spared, uint64_t& work, IsChosen is_chosen) {
  const size_t count = count_owned(world, owner, work, is_chosen);
  work += kWorkOfCancel * count;
  if (count == 0) return;
  const Borrowed<uint64_t> ids(world.scratch, count);
  if (ids.failed()) return cancel_one_by_one(world, owner, spared, is_chosen);
  list_owned(world, owner, ids.span(), is_chosen);
  for (const uint64_t id : ids.span()) {
    Cast* cast = world.casts.find(id);
    if (cast != nullptr && cast != spared) end_cast(world, *cast, Stage::Cancelled);
  }
}

}  // namespace

OwnedCasts::OwnedCasts(World& world, Entity owner, std::optional<Name> tag, uint64_t& work)
    : ids_(world.scratch, count_owned(world, owner, work, with_tag(tag))) {
  if (!ids_.span().empty()) list_owned(world, owner, ids_.span(), with_tag(tag));
}

uint32_t count_tagged(const World& world, Entity owner, Name tag, uint64_t& work) {
  return count_owned(world, owner, work, with_tag(tag));
}

void cancel_tagged(World& world, Entity owner, Name tag, const Cast* spared, uint64_t& work) {
  cancel_owned(world, owner, spared, work, with_tag(tag));
}

Cast* find_running(const World& world, const LinkedSpell& spell, Entity owner, Entity caster, uint64_t& work) {
  SPELLVM_ASSERT(spell.recast != Recast::Stack);
  Cast* oldest = nullptr;
  uint64_t casts_passed = 0;
  work += world.casts.for_each_group(owner, [&](Cast& first) {
    if (first.spell().name != spell.name) return;
    Cast* cast = &first;
    for (; cast != nullptr && spell.code->per_caster && cast->caster() != caster; cast = cast->links.next)
      ++casts_passed;
    if (cast != nullptr && (oldest == nullptr || cast->id() < oldest->id())) oldest = cast;
  });
  work += casts_passed / 4;
  return oldest;
}

void remove_entity(World& world, Entity entity) {
  ++world.in_progress.removals;
  if (SPELLVM_RARELY(world.config.strict != 0)) remember_removal(world, entity);
  forget_thing(world, Type::Entity, entity);
  uint64_t uncounted = 0;
  cancel_owned(world, entity, nullptr, uncounted, [](const LinkedSpell& spell) { return !spell.code->outlives_owner; });
  wake_waiters_of(world, entity);
  world.cooldowns.drop_all_of(world.heap, entity);
  set_game_rate(world, entity, 1);
}

// The spell goes first, so that no clean-up can cast it again.
SPELLVM_COLD bool unload_spell(World& world, Name spell, bool cancels_running) {
  bool has_found_any = world.spells.unload(spell);
  for (Cast* cast = cancels_running ? world.casts.first_from(0) : nullptr; cast != nullptr;) {
    const uint64_t id = cast->id();
    if (cast->spell().name == spell && !cast->has_ended()) {
      has_found_any = true;
      end_cast(world, *cast, Stage::Cancelled);
    }
    cast = world.casts.first_from(id + 1);
  }
  return has_found_any;
}

void close_world(World& world) {
  world.is_closed = true;
  for (uint64_t next = 0; Cast* cast = world.casts.first_from(next);) {
    next = cast->id() + 1;
    end_cast(world, *cast, Stage::Cancelled);
  }
}

}  // namespace spellvm
