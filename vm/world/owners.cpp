#include "vm/world/owners.h"

#include "vm/world/lifetime.h"
#include "vm/world/things.h"

namespace spellvm {
namespace {

constexpr uint64_t kUsageWords = 8;

template <class Visit>
void for_each_usage(const World& world, Entity entity, Visit visit) {
  for (Usage* usage = world.usages.find(entity); usage != nullptr; usage = Table<Usage>::find_next(usage))
    visit(*usage);
}

// Growing whenever half remain makes each sweep pay for as many additions as it visits.
SPELLVM_COLD void sweep_usages(World& world) {
  const size_t before = world.usages.size();
  const bool was_full = world.usages.is_full();
  world.usages.for_each([&](Usage* usage) {
    if (!usage->is_idle(world.now)) return;
    world.usages.remove(usage);
    world.heap.destroy(usage);
  });
  if (was_full && world.usages.size() > before / 2) world.usages.grow(world.heap);
}

// Only after a hot reload can the casts of one spell differ in what their code says.
bool has_one_version(const Usage& usage) { return &usage.casts.first()->program() == &usage.casts.last()->program(); }

// Cancels those that are live now and whose program is chosen, the oldest first. Clean-ups may start and end others.
template <class Chosen>
void cancel_owned(World& world, Entity owner, const Cast* spared, Chosen is_chosen) {
  const uint64_t newest = world.last_strand;
  for (;;) {
    Cast* oldest = nullptr;
    for_each_usage(world, owner, [&](const Usage& usage) {
      if (usage.casts.empty() || (has_one_version(usage) && !is_chosen(usage.casts.first()->program()))) return;
      Cast* cast = usage.casts.first();
      while (cast != nullptr && (cast == spared || !is_chosen(cast->program()))) cast = Ring<Cast>::after(cast);
      if (cast != nullptr && (oldest == nullptr || cast->id() < oldest->id())) oldest = cast;
    });
    if (oldest == nullptr || oldest->id() > newest) return;
    end_cast(world, *oldest, Outcome::Cancelled);
  }
}

}  // namespace

Usage* find_usage(const World& world, Entity entity, Name spell) {
  Usage* usage = world.usages.find(entity);
  while (usage != nullptr && usage->spell != spell) usage = Table<Usage>::find_next(usage);
  return usage;
}

Usage* obtain_usage(World& world, Entity entity, Name spell) {
  Usage* usage = find_usage(world, entity, spell);
  if (usage != nullptr) return usage;
  // Cooldowns outlast the casts that set them, so they have an allowance of their own. Only those in force may count.
  const auto is_over_allowance = [&] { return world.usages.size() * kUsageWords > world.world_limit * 2; };
  if (world.usages.is_full() || is_over_allowance()) sweep_usages(world);
  if (is_over_allowance()) {
    world.ran_out = world.error.set("the world has more cooldowns than its memory limit allows");
    return nullptr;
  }
  usage = world.heap.create<Usage>();
  if (usage == nullptr) {
    world.run_out();
    return nullptr;
  }
  usage->entity = entity;
  usage->spell = spell;
  world.usages.add(world.heap, usage);
  return usage;
}

double cooldown_left(const World& world, Entity caster, Name spell) {
  const Usage* usage = find_usage(world, caster, spell);
  return usage != nullptr ? to_seconds(usage->cooldown_at(world.now)) : 0;
}

bool set_cooldown(World& world, Entity caster, Name spell, double seconds) {
  const Flicks length = std::max<Flicks>(to_flicks(seconds), 0);
  Usage* usage = length > 0 ? obtain_usage(world, caster, spell) : find_usage(world, caster, spell);
  if (usage != nullptr) usage->ready_at = world.now + length;
  return usage != nullptr || length == 0;
}

uint32_t count_tagged(const World& world, Entity owner, Name tag) {
  uint32_t count = 0;
  for_each_usage(world, owner, [&](const Usage& usage) {
    if (usage.casts.empty()) return;
    if (has_one_version(usage)) {
      count += usage.casts.first()->program().has_tag(tag) ? usage.cast_count : 0;
    } else {
      for (const Cast* cast : usage.casts) count += cast->program().has_tag(tag) ? 1 : 0;
    }
  });
  return count;
}

void cancel_tagged(World& world, Entity owner, Name tag, const Cast* spared) {
  cancel_owned(world, owner, spared, [&](const Program& program) { return program.has_tag(tag); });
}

Cast* find_running(const World& world, const Code& code, Entity owner, Entity caster) {
  const Usage* usage = code.recast != Recast::Stack ? find_usage(world, owner, code.name.hash) : nullptr;
  if (usage == nullptr) return nullptr;
  for (Cast* cast : usage->casts) {
    if (!code.per_caster || cast->caster() == caster) return cast;
  }
  return nullptr;
}

void remove_entity(World& world, Entity entity) {
  ++world.removals;
  forget_thing(world, Type::Entity, entity);
  cancel_owned(world, entity, nullptr, [](const Program& program) { return !program.code->outlives_owner; });
  wake_waiters_of(world, entity);
  for_each_usage(world, entity, [](Usage& usage) { usage.ready_at = 0; });
}

}  // namespace spellvm
