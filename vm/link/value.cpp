#include "vm/link/value.h"

namespace spellvm {
namespace {

template <class... Parts>
spell_status refuse(Memory& memory, Parts... parts) {
  memory.error.set(parts...);
  return SPELL_INVALID;
}

spell_status import_string(Memory& memory, Texts& texts, const spell_value& given, Slot& slot) {
  if (given.text == nullptr && given.count > 0) return refuse(memory, "a string has a length but no text");
  if (given.text != nullptr && given.count == 0 && given.text[0] != '\0') {
    return refuse(memory, "a string has text but no length; set its count");
  }
  if (texts.note({given.text, given.count}, slot.bits)) return SPELL_OK;
  memory.run_out();
  return SPELL_NO_MEMORY;
}

spell_status import_items(Memory& memory, Texts& texts, const spell_value& given, List& list) {
  const Type item = item_of(static_cast<Type>(given.type));
  for (const spell_value& next : std::span(given.items, given.count)) {
    if (next.type != static_cast<spell_type>(item)) {
      return refuse(memory, "an item of a ", type_name(list_of(item)), " has another type");
    }
    Slot slots[3] = {};
    const spell_status status = import_plain(memory, texts, next, slots);
    if (status != SPELL_OK) return status;
    store_item(list.bytes() + list.size, slots, item);
    list.size += item_size(item);
  }
  return SPELL_OK;
}

}  // namespace

bool transfer_list(Memory& memory, Account* account, Slot& to, const List* from) {
  List* copy = nullptr;
  if (!memory.copy_list(account, from, copy)) return false;
  memory.replace(account, to, copy);
  return true;
}

bool write_stored(Memory& memory, Account* account, Slot* to, std::span<const uint64_t> words, Type type) {
  if (!is_list(type)) {
    for (size_t i = 0; i < words.size(); ++i) to[i].bits = words[i];
    return true;
  }
  if (words.empty()) return true;
  const bool holds_bools = item_of(type) == Type::Bool;
  const size_t size = holds_bools ? words.size() : words.size_bytes();
  List* list = memory.create_list(account, size);
  if (list == nullptr) return false;
  list->size = static_cast<uint32_t>(size);
  if (holds_bools) {
    std::transform(words.begin(), words.end(), list->bytes(), [](uint64_t word) { return static_cast<uint8_t>(word); });
  } else {
    std::memcpy(list->bytes(), words.data(), size);
  }
  memory.replace(account, *to, list);
  return true;
}

spell_status import_plain(Memory& memory, Texts& texts, const spell_value& given, Slot* slots) {
  const auto type = static_cast<Type>(given.type);
  if (type == Type::String) return import_string(memory, texts, given, *slots);
  if (type == Type::Number) {
    slots->number = given.number;
  } else if (type == Type::Vec3) {
    store_vec3(slots, import_vec3(given.vector));
  } else {
    slots->bits = type == Type::Bool && given.id != 0 ? 1 : given.id;
  }
  return is_finite(slots, type) ? SPELL_OK : refuse(memory, kNotFinite);
}

spell_status import_value(Memory& memory, Texts& texts, Account* account, const spell_value& given, Value& value) {
  if (!is_value_type(given.type)) return refuse(memory, "a value's type is ", given.type, ", which is none");
  value = {static_cast<Type>(given.type)};
  if (!is_list(value.type)) return import_plain(memory, texts, given, value.slots);
  if (given.count == 0) return SPELL_OK;
  if (given.items == nullptr) return refuse(memory, "a list has a count but no items");
  List* list = memory.create_list(account, uint64_t{given.count} * item_size(item_of(value.type)));
  if (list == nullptr) return SPELL_NO_MEMORY;
  const spell_status status = import_items(memory, texts, given, *list);
  if (status == SPELL_OK) {
    value.slots[0].list = list;
  } else {
    memory.drop(account, list);
  }
  return status;
}

}  // namespace spellvm
