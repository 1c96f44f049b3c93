#include "vm/sim/event_fields.h"

#include "vm/sim/execution.h"

namespace spellvm {
namespace {

std::span<NamedValue*> indexed_namesakes(const Event& event, Name name) {
  const std::span<NamedValue*> index(event.index, event.fields.size());
  const auto first = std::partition_point(index.begin(), index.end(), [&](auto* field) { return field->name < name; });
  return {first, std::partition_point(first, index.end(), [&](auto* field) { return field->name == name; })};
}

SPELLVM_COLD Value* find_indexed(const Event& event, const Field& field) {
  for (NamedValue* sent : indexed_namesakes(event, field.name.hash)) {
    if (sent->value.type == field.type) return &sent->value;
  }
  return nullptr;
}

SPELLVM_INLINE Value* find_sent(const Event& event, const Field& field) {
  return SPELLVM_RARELY(event.index != nullptr) ? find_indexed(event, field)
                                                : find_field(event.fields, field.name.hash, field.type);
}

bool copy_list(World& world, Cast& payer, Account* account, Slot& to, const List* from) {
  return charge_work(world, payer, work_of_copying(size_of(from))) && transfer_list(world, account, to, from);
}

// An event's listeners run before its sender goes on, so what is in progress now is what was when it was sent.
uint64_t cause_of_event(const World& world) {
  const InProgress& now = world.in_progress;
  if (now.ending_strand.cast != 0 && now.ending_strand.within == now.execution) return now.ending_strand.cast;
  return now.execution != nullptr ? now.execution->cast().id() : 0;
}

// Gives a changeable field back to the event, for the later listeners and the sender.
SPELLVM_NOINLINE bool pass_on(World& world, Event& event, Cast& cast, const Field& field, const Slot* slots) {
  Value* value = find_sent(event, field);
  if (value == nullptr) return true;
  if (!is_finite(slots, field.type))
    return world.error.set("\"", field.name.view(), "\" of the event is infinite or not a number");
  if (is_list(field.type)) {
    value->is_changed |= value->slots[0].list != nullptr || size_of(slots->list) > 0;
    return copy_list(world, cast, nullptr, value->slots[0], slots->list);
  }
  for (uint32_t i = 0; i < width_of(field.type); ++i) {
    value->is_changed |= std::exchange(value->slots[i].bits, slots[i].bits) != slots[i].bits;
  }
  return true;
}

}  // namespace

SPELLVM_NOINLINE bool receive_field(World& world, Event& event, Cast& cast, const Field& field, Slot* slots) {
  if (const Value* value = find_sent(event, field)) {
    if (is_list(field.type)) return copy_list(world, cast, cast.account(), *slots, value->slots[0].list);
    copy_plain(slots, value->slots, field.type);
    return true;
  }
  if (field.name.hash == world.names.cause && field.type == Type::Cast) {
    slots->bits = cause_of_event(world);
    return true;
  }
  const auto is_namesake = [&](const NamedValue& sent) { return sent.name == field.name.hash; };
  const bool is_mistyped = event.index == nullptr ? std::any_of(event.fields.begin(), event.fields.end(), is_namesake)
                                                  : !indexed_namesakes(event, field.name.hash).empty();
  if (is_mistyped) event.mistyped = &field;
  const Value empty;
  return charge_work(world, cast, work_of_copying(field.initial.size_bytes())) &&
         transfer(world, cast.account(), slots, empty.slots, field.type) &&
         write_stored(world, cast.account(), slots, field.initial, field.type);
}

SPELLVM_NOINLINE bool move_fields(World& world, Event& event, Cast& cast, const Decoded& on, Frame* frame,
                                  bool is_back) {
  if (!is_back && !charge_work(world, cast, on.signature->fields.size() * 2)) return false;
  Slot* plain = frame->slots() + 1;
  Slot* lists = frame->slots() + on.callee->plain_slots;
  for (const Field& field : on.signature->fields) {
    Slot* slots = is_list(field.type) ? lists++ : std::exchange(plain, plain + width_of(field.type));
    const bool is_moved = is_back ? !field.changeable || pass_on(world, event, cast, field, slots)
                                  : receive_field(world, event, cast, field, slots);
    if (!is_moved) return false;
  }
  return true;
}

}  // namespace spellvm
