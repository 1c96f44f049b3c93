#include "vm/format/verifier.h"
#include "vm/state/codec.h"

namespace spellvm {

Text Decoder::known_text() {
  Text known;
  if (!world_.texts.keep(in.text(), known)) out_of_room();
  return known;
}

Name Decoder::name() {
  const Name hash = in.word();
  Name noted = 0;
  if (!world_.texts.note(in.text(), noted)) out_of_room();
  return hash;
}

Type Decoder::type() {
  const uint8_t number = in.byte();
  if (number != 0 && !is_value_type(number)) in.fail();
  return in.failed() ? Type::Nothing : static_cast<Type>(number);
}

void Decoder::value(Type type, Account* account, Slot* slots) {
  if (type == Type::String) {
    slots->bits = name();
    return;
  }
  if (!is_list(type)) {
    for (uint32_t i = 0; i < width_of(type); ++i) slots[i].bits = in.word();
    return;
  }
  const Type item = item_of(type);
  const uint32_t length = in.count();
  List* list = slots->list = length > 0 ? world_.create_list(account, uint64_t{length} * item_size(item)) : nullptr;
  if (list == nullptr && length > 0) out_of_room();
  for (uint32_t i = 0; i < length && list != nullptr; ++i) {
    Slot next[3] = {};
    value(item, account, next);
    store_item(list->bytes() + list->size, next, item);
    list->size += item_size(item);
  }
}

uint32_t Decoder::command(Command& command) {
  command.kind = in.choice(Command::kLastKind);
  const uint32_t flags = in.number_up_to(kIsQueued | kIgnoresCooldown | kIsUnmodified);
  command.is_queued = (flags & kIsQueued) != 0;
  command.ignores_cooldown = (flags & kIgnoresCooldown) != 0;
  command.is_unmodified = (flags & kIsUnmodified) != 0;
  command.name = name();
  if (command.kind == Command::Kind::PreviewValue) command.asked = in.word();
  command.subject = in.number();
  command.target = in.number();
  Slot point[3] = {};
  Slot amount = {};
  if (command.has_point()) value(Type::Vec3, nullptr, point);
  if (command.has_amount()) value(Type::Number, nullptr, &amount);
  command.point = load_vec3(point);
  command.amount = amount.number;
  command.host_value = in.number();
  if (!is_finite(point, Type::Vec3) || !is_finite(amount) || (command.is_queued && !command.can_be_queued())) in.fail();
  if (command.kind == Command::Kind::SetRate && command.amount < 0) in.fail();
  return in.count();
}

void Decoder::fields(const Fields& fields) {
  if (fields.failed()) out_of_room();
  for (NamedValue& field : fields.span()) {
    field.name = name();
    field.value.type = type();
    value(field.value.type, nullptr, field.value.slots);
    if (field.value.type == Type::Nothing || !is_finite(field.value.slots, field.value.type)) in.fail();
  }
}

spell_signature Decoder::binding(Exporter& exporter) {
  const Memory::Unguarded unguarded(world_);
  spell_signature signature = {};
  signature.name = known_text().data;
  signature.returns = static_cast<spell_type>(type());
  signature.flags = in.byte();
  const std::span<spell_parameter> parameters = exporter.array<spell_parameter>(in.number_up_to(kMaxFields));
  for (spell_parameter& parameter : parameters) {
    parameter.name = known_text().data;
    Value fallback{type()};
    parameter.type = static_cast<spell_type>(fallback.type);
    const std::span<spell_value> exported = exporter.array<spell_value>(in.flag() ? 1 : 0);
    parameter.default_value = exported.data();
    if (exported.empty()) continue;
    value(fallback.type, nullptr, fallback.slots);
    exporter.write(exported[0], fallback.type, fallback.slots);
    world_.drop(nullptr, fallback.list());
  }
  if (exporter.failed()) out_of_room();
  signature.parameters = parameters.data();
  signature.parameter_count = static_cast<uint32_t>(parameters.size());
  return signature;
}

}  // namespace spellvm
