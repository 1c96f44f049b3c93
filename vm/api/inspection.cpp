// The C functions that look at a world and change nothing.
#include "vm/api/checks.h"
#include "vm/sim/callbacks.h"
#include "vm/sim/notices.h"
#include "vm/sim/owners.h"
#include "vm/sim/timing.h"
#include "vm/support/sort.h"

using namespace spellvm;

namespace {

spell_status no_such_cast(World& world) { return world.refuse(SPELL_NOT_FOUND, "no live cast has that id"); }

// It is not inlined, so that no compiler can divide before the default modes are in force.
SPELLVM_NOINLINE void describe_time(World& world, Cast& cast, spell_cast_info& info, int64_t* wait_ends) {
  const RatedCast* rated = world.rates.find(cast);
  const Flicks now = world.scheduler.now();
  const Flicks elapsed = elapsed_of(world, cast);
  CastTime time = rated != nullptr ? rated->time.at(now) : CastTime{now, elapsed};
  uint64_t uncounted = 0;
  time.rate = rate_of(world, cast, uncounted);
  info.rate = factor_of(time.rate);
  info.elapsed = to_seconds(elapsed);
  info.wait_ends = wait_ends;
  cast.for_each_strand([&](Strand& strand) {
    *wait_ends++ = has_timed_wait(strand) ? time.instant_of(elapsed + time_left(world, strand)) : kNever;
  });
}

spell_status visit_cast(World& world, Cast& cast, spell_cast_visitor visit, void* user) {
  const Borrowed<spell_location> strands(world.scratch, cast.strands());
  const Borrowed<int64_t> wait_ends(world.scratch, cast.strands());
  if (strands.failed() || wait_ends.failed()) return world.no_memory();
  spell_location* next = strands.data();
  cast.for_each_strand([&](Strand& strand) { *next++ = location_of(cast.spell(), strand.position()); });
  spell_cast_info info = {};
  info.cast = cast.id();
  info.spell = to_string(cast.spell().entry->text);
  info.caster = cast.caster();
  info.target = cast.target();
  info.owner = cast.owner();
  info.host_value = cast.host_value();
  info.started = cast.started;
  info.strands = strands.data();
  info.strand_count = cast.strands();
  info.is_stale = cast.spell().is_stale() ? 1 : 0;
  info.tags = cast.spell().shared->info.tags;
  info.tag_count = cast.spell().shared->info.tag_count;
  {
    const DefaultFloatModes modes;
    describe_time(world, cast, info, wait_ends.data());
  }
  const Deeper visiting(world.in_progress.visitors);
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
    Thing* thing = is_entity ? world.things.find_entity(id) : world.things.find_handle(id);
    while (thing != nullptr && (thing->ordinal != ordinal || thing->strand->cast().id() != cast)) {
      thing = Things::next_with_same_id(thing);
    }
    return thing;
  }
};

bool list_things(const World& world, Vector<ThingId>& ids) {
  if (!ids.reserve(world.things.size())) return false;
  world.things.for_each([&](const Thing* thing) {
    if (thing->has(kThingIsKept) || thing->has(kThingIsPending)) return;
    static_cast<void>(ids.push({thing->strand->cast().id(), thing->id, thing->ordinal, thing->has(kThingIsEntity)}));
  });
  sort_compactly(ids.begin(), ids.end(), [](const ThingId& a, const ThingId& b) {
    return a.cast != b.cast ? a.cast < b.cast : a.ordinal < b.ordinal;
  });
  return true;
}

std::span<spell_latest_op> export_latest_ops(const World& world, const Thing& thing, Exporter& exporter) {
  const LinkedList<LatestOp> ops = world.things.latest_ops_of(thing);
  size_t count = 0;
  for ([[maybe_unused]] const LatestOp* op : ops) ++count;
  const std::span<spell_latest_op> exported = exporter.array<spell_latest_op>(count);
  LatestOp* op = ops.first();
  for (spell_latest_op& next : exported) {
    const std::span<spell_argument> arguments = exporter.arguments(*op->binding, op->arguments());
    next = {to_string(op->binding->name), arguments.data(), static_cast<uint32_t>(arguments.size()),
            world.scheduler.now() - op->performed};
    op = LinkedList<LatestOp>::after(op);
  }
  return exported;
}

spell_status visit_thing(World& world, const ThingId& id, spell_thing_visitor visit, void* user) {
  Thing* thing = id.find(world);
  if (thing == nullptr) return SPELL_OK;
  const Binding& binding = *thing->site->binding;
  Exporter exporter = world.exporter();
  Slot* words = exporter.array<Slot>(binding.words).data();
  if (exporter.failed()) return world.no_memory();
  thing->copy_arguments(words);
  const std::span<spell_argument> arguments = exporter.arguments(binding, words);
  const std::span<spell_latest_op> latest_ops = export_latest_ops(world, *thing, exporter);
  if (exporter.failed()) return world.no_memory();
  spell_thing_info info{id.cast,
                        to_string(binding.name),
                        arguments.data(),
                        static_cast<uint32_t>(arguments.size()),
                        op_key(thing->strand->cast(), thing->position(), thing->ordinal),
                        world.scheduler.now() - thing->born,
                        {id.is_entity ? 0 : id.id, thing->handle_host_value()},
                        id.is_entity ? id.id : 0,
                        latest_ops.data(),
                        static_cast<uint32_t>(latest_ops.size())};
  visit(user, &info);
  thing = id.find(world);
  if (thing != nullptr && !id.is_entity) thing->host_value = info.handle.host_value;
  return SPELL_OK;
}

}  // namespace

const spell_world_info* spell_inspect(spell_world* world) {
  if (world == nullptr) return nullptr;
  world->info = {world->scheduler.now(),
                 world->scheduler.tick(),
                 world->casts.size(),
                 world->casts.strands(),
                 world->things.size(),
                 world->events.size(),
                 world->commands.size(),
                 world->used * sizeof(Slot),
                 world->heap.image_size() + sizeof(State) + sizeof(Heap::Image),
                 static_cast<uint64_t>(world->budget.spent())};
  return &world->info;
}

spell_status spell_cast_status(spell_world* world, spell_cast_id cast) {
  if (world == nullptr) return SPELL_INVALID;
  return world->casts.find_live(cast) != nullptr ? SPELL_OK : no_such_cast(*world);
}

spell_status spell_visit_cast(spell_world* world, spell_cast_id cast, spell_cast_visitor visit, void* user) {
  if (world == nullptr || visit == nullptr) return invalid(world);
  Cast* found = world->casts.find_live(cast);
  return found != nullptr ? visit_cast(*world, *found, visit, user) : no_such_cast(*world);
}

spell_status spell_visit_casts(spell_world* world, spell_cast_visitor visit, void* user) {
  if (world == nullptr || visit == nullptr) return invalid(world);
  // Those that a visitor starts are not visited.
  const uint64_t newest = world->casts.last_serial();
  for (Cast* cast = world->casts.first_from(0); cast != nullptr && cast->id() <= newest;) {
    const uint64_t id = cast->id();
    const spell_status status = cast->has_ended() ? SPELL_OK : visit_cast(*world, *cast, visit, user);
    if (status != SPELL_OK) return status;
    cast = world->casts.first_from(id + 1);
  }
  return SPELL_OK;
}

spell_status spell_visit_owned(spell_world* world, spell_entity owner, spell_name tag, spell_cast_visitor visit,
                               void* user) {
  if (world == nullptr || visit == nullptr) return invalid(world);
  uint64_t uncounted = 0;
  const OwnedCasts owned(*world, owner, tag != 0 ? std::optional(tag) : std::nullopt, uncounted);
  if (owned.failed()) return world->no_memory();
  for (const uint64_t id : owned.ids()) {
    Cast* cast = world->casts.find_live(id);
    const spell_status status = cast != nullptr ? visit_cast(*world, *cast, visit, user) : SPELL_OK;
    if (status != SPELL_OK) return status;
  }
  return SPELL_OK;
}

spell_status spell_visit_things(spell_world* world, spell_thing_visitor visit, void* user) {
  if (world == nullptr || visit == nullptr) return invalid(world);
  Vector<ThingId> ids(world->allocator);
  if (!list_things(*world, ids)) return world->no_memory();
  const Deeper visiting(world->in_progress.visitors);
  for (const ThingId& id : ids) {
    const spell_status status = visit_thing(*world, id, visit, user);
    if (status != SPELL_OK) return status;
  }
  return SPELL_OK;
}

spell_status spell_get_var(spell_world* world, spell_cast_id cast, spell_name var, spell_value* value) {
  if (world == nullptr || value == nullptr) return invalid(world);
  const Cast* found = world->casts.find(cast);
  if (found == nullptr || (found->has_ended() && !found->is_in_end_notice)) return no_such_cast(*world);
  const Readable* variable = found->spell().find_readable(var);
  if (variable == nullptr || variable->is_value) {
    return world->refuse(SPELL_NOT_FOUND, found->code().name.view(), " has no var or param of that name");
  }
  world->loan.clear();
  world->loan.write(*value, variable->type, found->slots() + variable->place);
  return world->loan.failed() ? world->no_memory() : SPELL_OK;
}

spell_status spell_count_tagged(spell_world* world, spell_entity owner, spell_name tag, uint32_t* count) {
  if (world == nullptr || count == nullptr) return invalid(world);
  uint64_t uncounted = 0;
  *count = count_tagged(*world, owner, tag, uncounted);
  return SPELL_OK;
}

spell_status spell_instructions_spent(spell_world* world, spell_name spell, uint64_t* instructions) {
  if (world == nullptr || instructions == nullptr) return invalid(world);
  const SpellName* entry = world->spells.find_name(spell);
  *instructions = entry != nullptr ? entry->instructions : 0;
  return entry != nullptr ? SPELL_OK : world->refuse(SPELL_NOT_FOUND, "no such spell has been loaded");
}
