// Values that travel outside frames: in events, commands and the host's calls.
#pragma once

#include <span>

#include "vm/format/text.h"
#include "vm/interp/memory.h"

namespace spellvm {

struct Value {
  Type type = Type::Nothing;
  Slot slots[3] = {};

  List* list() const { return is_list(type) ? slots[0].list : nullptr; }
};

struct NamedValue {
  Name name = 0;
  Value value;
};

inline Value word_value(Type type, uint64_t bits) { return {type, {{bits}, {0}, {0}}}; }

inline Value vec3_value(maths::Vec3 vector) {
  Value value{Type::Vec3};
  store_vec3(value.slots, vector);
  return value;
}

// Null if there is no field with that name and type.
inline Value* find_field(std::span<NamedValue> fields, Name name, Type type) {
  for (NamedValue& field : fields) {
    if (field.name == name && field.value.type == type) return &field.value;
  }
  return nullptr;
}

// Copies a value to another account. A list is never shared between two, so that each cast's memory is its own.
inline bool transfer(Memory& memory, Account* account, Slot* to, const Slot* from, Type type) {
  if (!is_list(type)) {
    copy_plain(to, from, type);
    return true;
  }
  List* copy = nullptr;
  if (!memory.copy_list(account, from->list, copy)) return false;
  memory.replace(account, *to, copy);
  return true;
}

// The same from the words in which a pack holds a value. It does nothing if there are none.
inline bool write_stored(Memory& memory, Account* account, Slot* to, std::span<const uint64_t> words, Type type) {
  if (!is_list(type)) {
    for (size_t i = 0; i < words.size(); ++i) to[i].bits = words[i];
    return true;
  }
  if (words.empty()) return true;
  const Type word_type = item_of(type) == Type::Bool ? Type::Bool : Type::Number;
  List* list = memory.create_list(account, uint64_t{words.size()} * item_size(word_type));
  if (list == nullptr) return false;
  for (const uint64_t word : words) {
    const Slot slot{word};
    store_item(list->bytes() + list->size, &slot, word_type);
    list->size += item_size(word_type);
  }
  memory.replace(account, *to, list);
  return true;
}

// Fields for the length of a scope. Their lists are on the world's account.
class Fields {
 public:
  Fields(Memory& memory, size_t count) : memory_(memory), items_(memory.scratch, count) {
    for (NamedValue& field : items_.span()) field = {};
    if (items_.failed()) memory.run_out();
  }
  Fields(const Fields&) = delete;
  Fields& operator=(const Fields&) = delete;
  ~Fields() {
    for (const NamedValue& field : items_.span()) memory_.drop(nullptr, field.value.list());
  }

  bool failed() const { return items_.failed(); }
  NamedValue& operator[](size_t index) const { return items_[index]; }
  std::span<NamedValue> span() const { return items_.span(); }

 private:
  Memory& memory_;
  Borrowed<NamedValue> items_;
};

}  // namespace spellvm
