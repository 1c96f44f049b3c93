#include "vm/world/convert.h"

#include <cmath>

#include "vm/world/world.h"

namespace spellvm {
namespace {

spell_status import_plain(World& world, const spell_value& given, Slot* slots) {
  const auto type = static_cast<Type>(given.type);
  if (type == Type::String) {
    if (given.text == nullptr && given.count > 0)
      return world.refuse(SPELL_INVALID, "a string has a length but no text");
    if (given.text != nullptr && given.count == 0 && given.text[0] != '\0')
      return world.refuse(SPELL_INVALID, "a string has text but no length; set its count");
    Text known;
    if (!learn_text(world, {given.text, given.count}, known)) return world.no_memory();
    slots->bits = known.hash;
  } else if (type == Type::Number) {
    slots->number = given.number;
  } else if (type == Type::Vec3) {
    store_vec3(slots, import_vec3(given.vector));
  } else {
    slots->bits = type == Type::Bool && given.id != 0 ? 1 : given.id;
  }
  return is_finite(slots, type) ? SPELL_OK : world.refuse(SPELL_INVALID, "a number is infinite or not a number");
}

spell_status import_items(World& world, const spell_value& given, List& list) {
  const Type item = item_of(static_cast<Type>(given.type));
  for (const spell_value& next : std::span(given.items, given.count)) {
    if (next.type != static_cast<spell_type>(item)) {
      return world.refuse(SPELL_INVALID, "an item of a ", type_name(list_of(item)), " has another type");
    }
    Slot slots[3] = {};
    const spell_status status = import_plain(world, next, slots);
    if (status != SPELL_OK) return status;
    store_item(list.bytes() + list.size, slots, item);
    list.size += item_size(item);
  }
  return SPELL_OK;
}

}  // namespace

spell_status import_value(World& world, Account* account, const spell_value& given, Value& value) {
  if (!is_value_type(given.type))
    return world.refuse(SPELL_INVALID, "a value's type is ", given.type, ", which is none");
  value = {static_cast<Type>(given.type)};
  if (!is_list(value.type)) return import_plain(world, given, value.slots);
  if (given.count == 0) return SPELL_OK;
  if (given.items == nullptr) return world.refuse(SPELL_INVALID, "a list has a count but no items");
  List* list = world.create_list(account, uint64_t{given.count} * item_size(item_of(value.type)));
  if (list == nullptr) return SPELL_NO_MEMORY;
  const spell_status status = import_items(world, given, *list);
  if (status == SPELL_OK) {
    value.slots[0].list = list;
  } else {
    world.drop(account, list);
  }
  return status;
}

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
    case Type::Entity: out.id = slots->bits; break;
    case Type::Handle:
      out.id = slots->bits;
      out.host_value = export_handle(world_, slots->bits).host_value;
      break;
    case Type::String: {
      const Text text = world_.text_of(slots->bits);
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
  void* memory = count <= Heap::kLargest / item_size ? world_.scratch.allocate(size) : nullptr;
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
    world_.scratch.free(block, block->size);
  }
  failed_ = false;
}

spell_handle export_handle(const World& world, uint64_t id) {
  const Thing* thing = id != 0 ? world.handles.find(id) : nullptr;
  return {id, thing != nullptr ? thing->host_value : 0};
}

bool is_finite(const Slot* slots, Type type) {
  if (item_of(type) != Type::Number && item_of(type) != Type::Vec3) return true;
  size_t count = width_of(type);
  if (is_list(type)) {
    count = length_of(slots->list, Type::Number);
    if (count > 0) slots = reinterpret_cast<const Slot*>(slots->list->bytes());
  }
  return std::all_of(slots, slots + count, [](const Slot& slot) { return std::isfinite(slot.number); });
}

}  // namespace spellvm
