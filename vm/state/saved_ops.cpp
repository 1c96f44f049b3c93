#include "vm/state/saved_ops.h"

namespace spellvm {

SavedArguments::SavedArguments(World& world, Decoder& decoder, const SavedOp& op)
    : world_(world), saved_(world, op.signature.fields.size()), arranged_(world.scratch, op.binding->words) {
  const std::span<const Field> fields = op.signature.fields;
  if (saved_.failed() || arranged_.failed()) decoder.out_of_room();
  for (size_t i = 0; i < fields.size() && !decoder.in.failed(); ++i) {
    const Memory::Unguarded unguarded(world);
    NamedValue& field = saved_[i] = {fields[i].name.hash, {fields[i].type}};
    decoder.value(field.value.type, nullptr, field.value.slots);
    if (!is_finite(field.value.slots, field.value.type)) decoder.in.fail();
    world.stop_counting(nullptr, field.value.list());
  }
  if (decoder.in.failed()) return;
  Slot* next = arranged_.data();
  for (const Parameter& parameter : op.binding->parameters) {
    const Value* given = find_field(saved_.span(), parameter.name.hash, parameter.type);
    next = std::copy_n(given != nullptr ? given->slots : parameter.default_value, width_of(parameter.type), next);
  }
}

SavedArguments::~SavedArguments() {
  for (NamedValue& field : saved_.span()) world_.free_uncounted(std::exchange(field.value, {}).list());
}

bool read_latest_ops(World& world, Decoder& decoder, std::span<const SavedOp> ops) {
  ByteReader& in = decoder.in;
  const Flicks now = world.scheduler.now();
  while (!in.at_end()) {
    Thing* thing = world.things.find_handle(in.number());
    const uint64_t age = in.number();
    const uint64_t index = in.number();
    if (in.failed() || thing == nullptr || age > static_cast<uint64_t>(now) || index >= ops.size()) return in.fail();
    const SavedArguments arguments(world, decoder, ops[index]);
    if (in.failed()) return false;
    if (!world.things.keep_latest_op(world.heap, *thing, *ops[index].binding, arguments.words(),
                                     now - static_cast<Flicks>(age)))
      return decoder.out_of_room();
  }
  return true;
}

}  // namespace spellvm
