#include "vm/sim/cast_events.h"

#include "vm/sim/delivery.h"
#include "vm/sim/execution.h"
#include "vm/sim/reading.h"

namespace spellvm {
namespace {

// There is nobody to refuse, so if memory is short the listeners get no tags, or in the end no event.
void announce(World& world, Cast& cast, CastEvent kind, Entity subject, const NamedValue& detail) {
  if (!world.events.has_listeners(kind, subject)) return;
  const Fields fields(world, kSpellFields + 2);
  if (fields.failed()) return;
  charge_work(world, cast, cast.code().tags.size() / 2);
  describe_spell(world, cast.spell(), cast.caster(), fields.span());
  fields[kSpellFields] = {world.names.cast, word_value(Type::Cast, cast.id())};
  fields[kSpellFields + 1] = detail;
  Event event{name_of(kind), subject, fields.span()};
  deliver(world, event);
}

}  // namespace

bool describe_spell(World& world, const LinkedSpell& spell, Entity caster, std::span<NamedValue> fields) {
  fields[0] = {world.names.spell, word_value(Type::String, spell.name)};
  fields[1] = {world.names.caster, word_value(Type::Entity, caster)};
  fields[2] = {world.names.tags, {list_of(Type::String)}};
  return write_tags(world, nullptr, fields[2].value.slots[0], spell);
}

SPELLVM_NOINLINE void announce_start(World& world, Cast& cast, uint64_t parent) {
  const NamedValue detail{world.names.parent, word_value(Type::Cast, parent)};
  if (!cast.has_ended()) announce(world, cast, CastEvent::Gained, cast.owner(), detail);
  if (!cast.has_ended()) announce(world, cast, CastEvent::Started, cast.caster(), detail);
  if (!cast.has_ended() && cast.target() != 0) announce(world, cast, CastEvent::Received, cast.target(), detail);
}

SPELLVM_NOINLINE void announce_end(World& world, Cast& cast) {
  const NamedValue detail{world.names.outcome, word_value(Type::String, outcome_of(world, cast))};
  announce(world, cast, CastEvent::Lost, cast.owner(), detail);
  announce(world, cast, CastEvent::Ended, cast.caster(), detail);
}

}  // namespace spellvm
