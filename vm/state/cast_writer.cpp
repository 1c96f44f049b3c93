#include "vm/state/cast_writer.h"

#include "vm/world/all_casts.h"

namespace spellvm {

CastWriter::CastWriter(World& world, Encoder& encoder)
    : programs(world.allocator),
      bindings(world.allocator),
      texts(world.allocator),
      world_(world),
      encoder_(encoder),
      out_(encoder.out),
      relatives_(world.allocator),
      levels_(world.allocator),
      shared_(world.allocator) {}

void CastWriter::need(bool succeeded) {
  if (!succeeded) out_.fail();
}

// Slots have no types, so any word that is a known text's hash is taken to be that string.
void CastWriter::note_text(Slot slot) {
  if (!encoder_.keeps() || world_.text_of(slot.bits).hash == 0) return;
  if (texts.empty() || texts.back() != slot.bits) need(texts.push(slot.bits));
}

template <class T>
void CastWriter::write_index(Vector<const T*>& table, const T* item) {
  const auto index = static_cast<size_t>(std::find(table.begin(), table.end(), item) - table.begin());
  if (index == table.size()) need(table.push(item));
  out_.number(index);
}

void CastWriter::write_all() {
  Vector<Cast*> casts(world_.allocator);
  need(list_casts(world_, casts));
  for (const Cast* cast : casts) {
    if (cast->family != &cast->own_family)
      need(relatives_.push({reinterpret_cast<uintptr_t>(cast->family), cast->id()}));
  }
  std::sort(relatives_.begin(), relatives_.end());
  out_.number(casts.size());
  for (size_t i = 0; i < casts.size() && !out_.failed(); ++i) write_cast(*casts[i]);
}

void CastWriter::write_cast(Cast& cast) {
  if (encoder_.keeps()) {
    write_index<Program>(programs, &cast.program());
  } else {
    out_.word(cast.program().digest);
  }
  out_.number(cast.id());
  out_.number(static_cast<uint64_t>(world_.now - cast.started));
  out_.number(cast.rank);
  out_.word(cast.instance.random);
  out_.number(cast.instance.ops_performed);
  write_family(cast);
  write_strand(cast.main);
  out_.number(cast.strands - 1U);
  for (Offshoot* offshoot : cast.offshoots) {
    out_.number(offshoot->serial);
    out_.number(offshoot->parent != nullptr ? offshoot->parent->serial : 0);
    out_.number(offshoot->branch);
    write_strand(*offshoot);
  }
  for (List* list : shared_) list->mark = 0;
  shared_.clear();
}

// The oldest cast of a family carries it, and the others name that cast.
void CastWriter::write_family(const Cast& cast) {
  const Family& family = *cast.family;
  const Relative first{reinterpret_cast<uintptr_t>(&family), 0};
  const uint64_t oldest =
      &family == &cast.own_family ? cast.id() : std::lower_bound(relatives_.begin(), relatives_.end(), first)->cast;
  out_.number(cast.id() - oldest);
  if (oldest != cast.id()) return;
  if (encoder_.keeps()) out_.number(family.host_value);
  const uint32_t age = static_cast<uint32_t>(world_.tick) - family.tick;
  const bool still_matters = age == 0 || (age == 1 && family.spent >= world_.limits.family_instructions);
  out_.number(still_matters ? age : 2);
  out_.number(still_matters ? static_cast<uint64_t>(family.spent) : 0);
  out_.number(still_matters ? family.ticks_over : 0);
}

void CastWriter::write_strand(Strand& strand) {
  const Threaded& threaded = strand.cast->program();
  levels_.clear();
  for (Level level{strand.frame, &strand.step()};;
       level = {level.frame->link, &threaded.step_of(threaded.call_of(*level.frame))}) {
    need(levels_.push(level));
    if (!level.frame->has(Frame::kCalled)) break;
  }
  if (out_.failed()) return;
  write_frame(levels_.back());
  out_.number(levels_.size() - 1);
  for (size_t left = levels_.size() - 1; left > 0; --left) write_frame(levels_[left - 1]);
  write_exits(strand);
  write_wait(strand);
  write_things(strand);
}

void CastWriter::write_frame(const Level& level) {
  const Routine& routine = *level.step->routine;
  const std::span<const Slot> slots(level.frame->slots(), routine.slots);
  out_.number(level.step->index);
  for (const Slot& slot : slots.first(routine.function->slots)) {
    encoder_.slot(slot);
    note_text(slot);
  }
  for (const Slot& slot : slots.subspan(routine.function->slots)) write_list(slot.list);
}

// 0 for none, 1 before a list that one slot holds, 2 before a shared one, and 2 + n for the cast's nth shared list
// again.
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
  if (!encoder_.keeps()) return;
  for (const Slot& slot : std::span(reinterpret_cast<const Slot*>(list->bytes()), list->size / sizeof(Slot)))
    note_text(slot);
}

// The latest first, each with how many frames it is from the innermost.
void CastWriter::write_exits(const Strand& strand) {
  size_t count = 0;
  for (const Exit* exit = strand.exits; exit != nullptr; exit = exit->below) ++count;
  out_.number(count);
  size_t level = 0;
  for (const Exit* exit = strand.exits; exit != nullptr; exit = exit->below) {
    while (levels_[level].frame != exit->frame) ++level;
    out_.number(level);
    out_.number(exit->step->index);
    if (exit->step->opcode == Opcode::On) write_listener(*static_cast<const Listener*>(exit));
  }
}

void CastWriter::write_listener(const Listener& listener) {
  out_.number(listener.channel->audience == Audience::Entity ? listener.channel->subject : 0);
  out_.number(listener.order);
}

void CastWriter::write_wait(const Strand& strand) {
  out_.number(static_cast<uint8_t>(strand.waiting));
  if (strand.waiting == Waiting::Frames) {
    out_.number(static_cast<uint64_t>(strand.alarm.timer->due) - world_.tick);
    out_.number(strand.alarm.timer->order);
  } else if (strand.waiting == Waiting::Seconds || strand.waiting == Waiting::Event) {
    out_.number(strand.alarm.timer != nullptr ? static_cast<uint64_t>(strand.alarm.timer->due - world_.now) : 0);
    if (strand.waiting == Waiting::Event) write_listener(*strand.alarm.listener);
  }
}

void CastWriter::write_things(const Strand& strand) {
  const auto is_written = [&](const Thing* thing) { return encoder_.keeps() || !thing->has(Thing::kLoose); };
  size_t count = 0;
  for (const Thing* thing : strand.things) count += is_written(thing) ? 1 : 0;
  out_.number(count);
  for (Thing* thing : strand.things) {
    if (!is_written(thing)) continue;
    out_.number(thing->flags & Thing::kSavedFlags);
    out_.number(thing->id);
    out_.number(static_cast<uint64_t>(world_.now - thing->born));
    out_.number(thing->step);
    out_.number(thing->ordinal);
    if (!encoder_.keeps()) continue;  // Peers may have bound the op's parameters in different orders.
    out_.number(thing->host_value);
    write_index<Binding>(bindings, thing->binding);
    const Slot* argument = thing->arguments();
    for (const Parameter& parameter : thing->binding->parameters) {
      encoder_.value(parameter.type, argument);
      argument += width_of(parameter.type);
    }
  }
}

}  // namespace spellvm
