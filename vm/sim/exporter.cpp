#include "vm/sim/exporter.h"

namespace spellvm {

void Exporter::write(spell_value& out, Type type, const Slot* slots) {
  out = {};
  out.type = static_cast<spell_type>(type);
  if (is_list(type)) {
    const Type item = item_of(type);
    const std::span<spell_value> items = array<spell_value>(length_of(slots->list, item));
    for (size_t i = 0; i < items.size(); ++i) {
      Slot next[3];
      load_item(next, slots->list->bytes() + i * item_size(item), item);
      write(items[i], item, next);
    }
    out.items = items.data();
    out.count = static_cast<uint32_t>(items.size());
    return;
  }
  switch (type) {
    case Type::Number: out.number = slots->number; break;
    case Type::Bool: out.id = slots->bits != 0 ? 1 : 0; break;
    case Type::Vec3: out.vector = export_vec3(slots); break;
    case Type::Entity:
    case Type::Cast: out.id = slots->bits; break;
    case Type::Handle: {
      const spell_handle handle = export_handle(things_, slots->bits);
      out.id = handle.id;
      out.host_value = handle.host_value;
      break;
    }
    case Type::String: {
      const Text text = texts_.hand_out(slots->bits);
      out.text = text.data;
      out.count = text.size;
      out.id = text.hash;
      break;
    }
    case Type::Nothing: break;
  }
}

std::span<spell_argument> Exporter::arguments(const Binding& binding, const Slot* slots) {
  const std::span<spell_argument> all = array<spell_argument>(binding.parameters.size());
  for (size_t i = 0; i < all.size(); ++i) {
    const Parameter& parameter = binding.parameters[i];
    all[i].name = parameter.name.data;
    write(all[i].value, parameter.type, slots);
    slots += width_of(parameter.type);
  }
  return all;
}

void* Exporter::allocate(size_t count, size_t item_size) {
  if (count == 0) return nullptr;
  const size_t size = sizeof(Block) + count * item_size;
  void* memory = count <= Heap::kLargest / item_size ? scratch_.allocate(size) : nullptr;
  if (memory == nullptr) {
    failed_ = true;
    return nullptr;
  }
  newest_ = new (memory) Block{newest_, size};
  return newest_ + 1;
}

void Exporter::clear() {
  while (newest_ != nullptr) {
    Block* block = std::exchange(newest_, newest_->older);
    scratch_.free(block, block->size);
  }
  failed_ = false;
}

}  // namespace spellvm
