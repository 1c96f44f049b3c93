#include <cstring>

#include "vm/state/codec.h"

namespace spellvm {

// Slots have no types, so an id with the bits of a NaN is read as one too. That only makes a checksum a little less
// keen.
void Encoder::slots(const Slot* first, size_t count) {
  constexpr uint64_t kInfinity = 0x7FF0000000000000;
  constexpr uint64_t kOneNan = 0x7FF8000000000000;
  // A long list goes in pieces, so that a checksum's buffer can stay small.
  constexpr size_t kLongestPiece = 512;
  const uint64_t most_kept = keeps() ? UINT64_MAX : kInfinity << 1;
  while (count > 0) {
    const size_t piece = std::min(count, kLongestPiece);
    uint8_t* next = out.extend(piece * sizeof(Slot));
    if (next == nullptr) return;
    for (const Slot& slot : std::span(first, piece)) {
      const uint64_t word = slot.bits << 1 > most_kept ? kOneNan : slot.bits;
      std::memcpy(std::exchange(next, next + sizeof word), &word, sizeof word);
    }
    first += piece;
    count -= piece;
  }
}

void Encoder::list_bytes(const List* list) {
  const uint32_t size = size_of(list);
  out.number(size);
  if (size == 0) return;
  slots(reinterpret_cast<const Slot*>(list->bytes()), size / sizeof(Slot));
  out.raw(Bytes(list->bytes(), size).last(size % sizeof(Slot)));
}

void Encoder::name(Name name) {
  out.word(name);
  if (keeps()) out.text(world_.texts.find(name).view());
}

void Encoder::value(Type type, const Slot* first) {
  if (type == Type::String) return name(first->bits);
  if (!is_list(type)) return slots(first, width_of(type));
  const Type item = item_of(type);
  const uint32_t length = length_of(first->list, item);
  out.number(length);
  for (size_t i = 0; i < length; ++i) {
    Slot next[3] = {};
    load_item(next, first->list->bytes() + i * item_size(item), item);
    value(item, next);
  }
}

void Encoder::command(const Command& command) {
  out.number(static_cast<uint8_t>(command.kind));
  out.number((command.is_queued ? kIsQueued : 0) | (command.ignores_cooldown ? kIgnoresCooldown : 0) |
             (command.is_unmodified ? kIsUnmodified : 0));
  name(command.name);
  if (command.kind == Command::Kind::PreviewValue) out.word(command.asked);
  out.number(command.subject);
  out.number(command.target);
  Slot numbers[3];
  store_vec3(numbers, command.point);
  if (command.has_point()) value(Type::Vec3, numbers);
  numbers[0].number = command.amount;
  if (command.has_amount()) value(Type::Number, numbers);
  if (keeps()) out.number(command.host_value);
  out.number(command.fields.size());
  for (const NamedValue& field : command.fields) {
    name(field.name);
    out.byte(static_cast<uint8_t>(field.value.type));
    value(field.value.type, field.value.slots);
  }
}

void Encoder::binding(const Binding& binding) {
  out.text(binding.name.view());
  out.byte(static_cast<uint8_t>(binding.returns));
  out.byte(binding.flags);
  out.number(binding.parameters.size());
  for (const Parameter& parameter : binding.parameters) {
    out.text(parameter.name.view());
    out.byte(static_cast<uint8_t>(parameter.type));
    out.number(parameter.has_default ? 1 : 0);
    if (parameter.has_default) value(parameter.type, parameter.default_value);
  }
}

}  // namespace spellvm
