// The C functions that look at a world and change nothing.
#include "vm/api/checks.h"
#include "vm/world/casting.h"
#include "vm/world/lifetime.h"
#include "vm/world/notices.h"

using namespace spellvm;

namespace {

spell_status no_such_cast(World& world) { return world.refuse(SPELL_NOT_FOUND, "no live cast has that id"); }

spell_status visit_cast(World& world, Cast& cast, spell_cast_visitor visit, void* user) {
  const Borrowed<spell_location> strands(world.scratch, cast.strands);
  if (strands.failed()) return world.no_memory();
  spell_location* next = strands.data();
  *next++ = location_of(cast.program(), cast.main.op());
  for (const Offshoot* offshoot : cast.offshoots) *next++ = location_of(cast.program(), offshoot->op());
  const spell_cast_info info{cast.id(),     to_string(world.text_of(cast.code().name.hash)),
                             cast.caster(), cast.target(),
                             cast.owner(),  cast.family->host_value,
                             cast.started,  strands.data(),
                             cast.strands};
  const Visiting visiting(world);
  visit(user, &info);
  return SPELL_OK;
}

// A visitor may end casts and things, so what is to be visited is remembered by id, and looked up again.
struct ThingId {
  uint64_t cast;
  uint64_t id;
  uint32_t ordinal;
  bool is_entity;

  Thing* find(const World& world) const {
    Thing* thing = (is_entity ? world.entities : world.handles).find(id);
    while (thing != nullptr && (thing->ordinal != ordinal || thing->strand->cast->id() != cast))
      thing = Table<Thing>::find_next(thing);
    return thing;
  }
};

bool list_things(const World& world, Vector<ThingId>& ids) {
  if (!ids.reserve(world.handles.size() + world.entities.size())) return false;
  const auto add = [&](const Thing* thing) {
    if (thing->has(Thing::kKept) || thing->has(Thing::kPending)) return;
    static_cast<void>(ids.push({thing->strand->cast->id(), thing->id, thing->ordinal, thing->has(Thing::kEntity)}));
  };
  world.handles.for_each(add);
  world.entities.for_each(add);
  std::sort(ids.begin(), ids.end(), [](const ThingId& a, const ThingId& b) {
    return a.cast != b.cast ? a.cast < b.cast : a.ordinal < b.ordinal;
  });
  return true;
}

}  // namespace

const spell_world_info* spell_inspect(spell_world* world) {
  if (world == nullptr) return nullptr;
  world->info = {world->now,
                 world->tick,
                 world->casts.size(),
                 world->strands,
                 world->handles.size() + world->entities.size(),
                 world->listeners,
                 world->command_count,
                 world->used * sizeof(Slot),
                 world->heap.bytes_in_use() + sizeof(State) + sizeof(Heap::State),
                 static_cast<uint64_t>(world->spent)};
  return &world->info;
}

spell_status spell_cast_status(spell_world* world, spell_cast_id cast) {
  if (world == nullptr) return SPELL_INVALID;
  return world->find_live_cast(cast) != nullptr ? SPELL_OK : no_such_cast(*world);
}

spell_status spell_visit_cast(spell_world* world, spell_cast_id cast, spell_cast_visitor visit, void* user) {
  if (world == nullptr || visit == nullptr) return invalid(world);
  Cast* found = world->find_live_cast(cast);
  return found != nullptr ? visit_cast(*world, *found, visit, user) : no_such_cast(*world);
}

spell_status spell_visit_casts(spell_world* world, spell_cast_visitor visit, void* user) {
  if (world == nullptr || visit == nullptr) return invalid(world);
  const Borrowed<uint64_t> ids(world->scratch, world->casts.size());
  if (ids.failed()) return world->no_memory();
  uint64_t* next = ids.data();
  world->casts.for_each([&](const Cast* cast) { *next++ = cast->id(); });
  std::sort(ids.data(), next);
  for (const uint64_t id : ids.span()) {
    Cast* cast = world->find_live_cast(id);
    const spell_status status = cast != nullptr ? visit_cast(*world, *cast, visit, user) : SPELL_OK;
    if (status != SPELL_OK) return status;
  }
  return SPELL_OK;
}

spell_status spell_visit_things(spell_world* world, spell_thing_visitor visit, void* user) {
  if (world == nullptr || visit == nullptr) return invalid(world);
  Vector<ThingId> ids(world->allocator);
  if (!list_things(*world, ids)) return world->no_memory();
  const Visiting visiting(*world);
  for (const ThingId& id : ids) {
    Thing* thing = id.find(*world);
    if (thing == nullptr) continue;
    Exporter exporter(*world);
    const std::span<spell_argument> arguments = exporter.arguments(*thing->binding, thing->arguments());
    if (exporter.failed()) return world->no_memory();
    spell_thing_info info{id.cast,
                          to_string(thing->binding->name),
                          arguments.data(),
                          static_cast<uint32_t>(arguments.size()),
                          op_key(*thing->strand->cast, thing->step, thing->ordinal),
                          world->now - thing->born,
                          {id.is_entity ? 0 : id.id, thing->host_value},
                          id.is_entity ? id.id : 0};
    visit(user, &info);
    thing = id.find(*world);
    if (thing != nullptr && !id.is_entity) thing->host_value = info.handle.host_value;
  }
  return SPELL_OK;
}

spell_status spell_get_var(spell_world* world, spell_cast_id cast, spell_name var, spell_value* value) {
  if (world == nullptr || value == nullptr) return invalid(world);
  Cast* found = world->find_live_cast(cast);
  if (found == nullptr) return no_such_cast(*world);
  for (const std::span<const Variable> variables : {found->code().vars, found->code().params}) {
    for (const Variable& variable : variables) {
      if (variable.name.hash != var) continue;
      world->loan.clear();
      world->loan.write(*value, variable.type, slots_of(*found, variable));
      return world->loan.failed() ? world->no_memory() : SPELL_OK;
    }
  }
  return world->refuse(SPELL_NOT_FOUND, found->code().name.view(), " has no var or param of that name");
}

spell_status spell_count_tagged(spell_world* world, spell_entity owner, spell_name tag, uint32_t* count) {
  if (world == nullptr || count == nullptr) return invalid(world);
  *count = count_tagged(*world, owner, tag);
  return SPELL_OK;
}

spell_status spell_get_cooldown(spell_world* world, spell_entity caster, spell_name spell, double* seconds) {
  if (world == nullptr || seconds == nullptr) return invalid(world);
  *seconds = cooldown_left(*world, caster, spell);
  return SPELL_OK;
}

spell_status spell_instructions_spent(spell_world* world, spell_name spell, uint64_t* instructions) {
  if (world == nullptr || instructions == nullptr) return invalid(world);
  const SpellEntry* entry = world->spells.find(spell);
  *instructions = entry != nullptr ? entry->instructions : 0;
  return entry != nullptr ? SPELL_OK : world->refuse(SPELL_NOT_FOUND, "no such spell has been loaded");
}
