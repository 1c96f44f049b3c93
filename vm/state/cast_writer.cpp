#include "vm/state/cast_writer.h"

#include "vm/sim/timing.h"

namespace spellvm {

SPELLVM_COLD CastWriter::CastWriter(World& world, Encoder& encoder)
    : spells(world.allocator),
      bindings(world.allocator),
      texts(world.allocator),
      world_(world),
      encoder_(encoder),
      out_(encoder.out),
      levels_(world.allocator),
      shared_(world.allocator) {}

void CastWriter::need(bool succeeded) {
  if (!succeeded) out_.fail();
}

// Slots have no types, so any word that is a known text's hash is taken to be that string.
void CastWriter::note_texts(const Slot* first, size_t count) {
  for (const Slot& slot : std::span(first, count)) {
    const bool is_new = world_.texts.find(slot.bits).hash != 0 && (texts.empty() || texts.back() != slot.bits);
    if (is_new) need(texts.push(slot.bits));
  }
}

SPELLVM_INLINE void CastWriter::write_slots(const Slot* first, size_t count) {
  encoder_.slots(first, count);
  if (encoder_.keeps()) note_texts(first, count);
}

void CastWriter::write_spell_index(LinkedSpell& spell) {
  if (spell.index_in_save >= spells.size() || spells[spell.index_in_save] != &spell) {
    spell.index_in_save = spells.size();
    need(spells.push(&spell));
  }
  out_.number(spell.index_in_save);
}

void CastWriter::write(Cast& cast) {
  LinkedSpell& spell = cast.spell();
  if (encoder_.keeps()) {
    write_spell_index(spell);
  } else {
    out_.word(spell.digest);
  }
  out_.number(cast.id());
  out_.number(static_cast<uint64_t>(world_.scheduler.now() - cast.started));
  out_.number(cast.rank);
  out_.word(spell.draws_random_numbers ? cast.slots()[spell.random_slot()].bits : 0);
  out_.number(cast.instance.ops_performed);
  write_family(cast);
  write_strand(cast, cast);
  out_.number(cast.strands() - 1);
  for (ChildStrand* child : cast.children()) {
    out_.number(child->serial);
    out_.number(child->parent != nullptr ? child->parent->serial : 0);
    out_.number(child->branch);
    write_strand(cast, *child);
  }
  for (List* list : shared_) list->mark = 0;
  shared_.clear();
}

// The oldest cast of a family carries it, and the others name that cast. Casts are written from the oldest on, so if
// the one that the family remembers has gone, this one takes its place.
void CastWriter::write_family(Cast& cast) {
  SharedFamily* shared = cast.shared_family();
  if (shared != nullptr && world_.casts.find(shared->oldest_cast) == nullptr) shared->oldest_cast = cast.id();
  const uint64_t oldest = shared != nullptr ? shared->oldest_cast : cast.id();
  out_.number(cast.id() - oldest);
  if (oldest != cast.id()) return;
  if (encoder_.keeps()) out_.number(cast.host_value());
  const Family& family = cast.family();
  const uint32_t age = static_cast<uint32_t>(world_.scheduler.tick()) - family.tick;
  const bool still_matters = age == 0 || (age == 1 && family.spent >= world_.budget.family_limit());
  out_.number(still_matters ? age : 2);
  out_.number(still_matters ? static_cast<uint64_t>(family.spent) : 0);
  out_.number(still_matters ? family.ticks_over : 0);
}

void CastWriter::write_strand(Cast& cast, Strand& strand) {
  if (strand.frame()->has(Frame::kCalled)) {
    write_frames_with_calls(cast, strand);
  } else {
    write_frame(cast, {strand.frame(), &strand.instruction()});
    out_.number(0);
  }
  write_exits(strand);
  write_wait(strand);
  write_things(strand);
}

// The outermost frame comes first, then the count of those that it called.
void CastWriter::write_frames_with_calls(Cast& cast, Strand& strand) {
  const Threaded& spell = cast.spell();
  levels_.clear();
  Level level{strand.frame(), &strand.instruction()};
  for (; level.frame->has(Frame::kCalled);
       level = {level.frame->link, &spell.decoded_at(spell.call_of(*level.frame))}) {
    need(levels_.push(level));
  }
  write_frame(cast, level);
  out_.number(levels_.size());
  for (size_t left = levels_.size(); left > 0; --left) write_frame(cast, levels_[left - 1]);
}

void CastWriter::write_frame(const Cast& cast, const Level& level) {
  const Routine& routine = *level.instruction->routine;
  const Slot* slots = level.frame->slots();
  out_.number(level.instruction->index);
  if (level.frame == &cast.instance.root && !cast.spell().reads_point) {
    Slot fixed[kFixedRootSlots] = {slots[kCasterSlot], slots[kTargetSlot]};
    store_vec3(fixed + kPointSlot, cast.point());
    write_slots(fixed, kFixedRootSlots);
    write_slots(slots + kPointSlot, routine.plain_slots - kPointSlot);
  } else {
    write_slots(slots, routine.plain_slots);
  }
  for (uint32_t i = routine.plain_slots; i < routine.slots; ++i) write_list(slots[i].list);
}

// It writes 0 for none, 1 before a list that one slot holds, 2 before a shared one, and 2 + n for the cast's nth shared
// list again.
void CastWriter::write_list(List* list) {
  if (list == nullptr) return out_.number(0);
  if (list->mark != 0) return out_.number(2 + uint64_t{list->mark});
  out_.number(list->holders > 1 ? 2 : 1);
  if (list->holders > 1) {
    need(shared_.push(list));
    if (!out_.failed()) list->mark = static_cast<uint32_t>(shared_.size());
  }
  out_.number(list->capacity);
  encoder_.list_bytes(list);
  if (encoder_.keeps()) note_texts(reinterpret_cast<const Slot*>(list->bytes()), list->size / sizeof(Slot));
}

// The latest comes first, each with how many frames it is from the innermost.
void CastWriter::write_exits(Strand& strand) {
  size_t count = 0;
  for (const Exit* exit = strand.exits(); exit != nullptr; exit = exit->below) ++count;
  out_.number(count);
  size_t level = 0;
  const Frame* frame = strand.frame();
  for (const Exit* exit = strand.exits(); exit != nullptr; exit = exit->below) {
    for (; frame != exit->frame; frame = frame->link) ++level;
    out_.number(level);
    out_.number(exit->instruction->index);
    if (exit->instruction->opcode == Opcode::On) write_listener(*static_cast<const Listener*>(exit));
  }
}

void CastWriter::write_listener(const Listener& listener) {
  out_.number(listener.audience == Audience::Entity ? listener.channel.subject : 0);
  out_.number(listener.order);
}

void CastWriter::write_wait(Strand& strand) {
  out_.number(static_cast<uint8_t>(strand.waiting));
  if (strand.waiting == Waiting::Frames) {
    const bool is_parked = strand.timer->clock != nullptr;
    out_.number(static_cast<uint64_t>(strand.timer->due) - (is_parked ? 0 : world_.scheduler.tick()));
    out_.number(strand.timer->order);
  } else if (strand.waiting == Waiting::Seconds || strand.waiting == Waiting::Event) {
    out_.number(static_cast<uint64_t>(time_left(world_, strand)));
    if (strand.waiting == Waiting::Event) write_listener(*strand.details->waiter);
  }
}

void CastWriter::write_things(const Strand& strand) {
  const auto is_written = [&](const Thing* thing) { return encoder_.keeps() || !thing->has(kThingIsOutsideGuards); };
  size_t count = 0;
  for (const Thing* thing : strand.things) count += is_written(thing) ? 1 : 0;
  out_.number(count);
  if (count == 0) return;
  for (const Thing* thing : strand.things) {
    if (!is_written(thing)) continue;
    out_.number(thing->flags & kSavedThingFlags);
    out_.number(thing->id);
    if (thing->has(kThingIsRate)) write_rate(*static_cast<const Rate*>(thing));
    if (thing->has(kThingIsInner)) continue;
    out_.number(static_cast<uint64_t>(world_.scheduler.now() - thing->born));
    out_.number(thing->position());
    out_.number(thing->ordinal);
    // A checksum leaves out the rest, as peers may have bound the op's parameters in different orders.
    if (encoder_.keeps()) write_op_of(*thing);
  }
}

void CastWriter::write_rate(const Rate& rate) {
  const RateTarget target = target_of(rate);
  out_.word(Slot{.number = rate.factor}.bits);
  out_.number(target.is_entity ? 1 : 0);
  out_.number(target.subject);
  out_.word(target.tag);
}

void CastWriter::write_op_of(const Thing& thing) {
  out_.number(thing.handle_host_value());
  const Borrowed<Slot> arguments(world_.scratch, thing.site->binding->words);
  if (arguments.failed()) return out_.fail();
  thing.copy_arguments(arguments.data());
  write_op(*thing.site->binding, arguments.data());
}

void CastWriter::write_op(const Binding& binding, const Slot* arguments) {
  const auto index = static_cast<size_t>(std::find(bindings.begin(), bindings.end(), &binding) - bindings.begin());
  if (index == bindings.size()) need(bindings.push(&binding));
  out_.number(index);
  for (const Parameter& parameter : binding.parameters) {
    encoder_.value(parameter.type, arguments);
    arguments += width_of(parameter.type);
  }
}

}  // namespace spellvm
