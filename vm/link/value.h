// Values that travel outside frames: in events, commands and the game's calls.
#pragma once

#include <spellvm/spellvm.h>

#include <span>

#include "vm/format/text.h"
#include "vm/interp/memory.h"
#include "vm/link/texts.h"

namespace spellvm {

struct Value {
  Type type = Type::Nothing;
  bool is_changed = false;  // A handler has given this field of an event another value.
  Slot slots[3] = {};

  List* list() const { return is_list(type) ? slots[0].list : nullptr; }
};

struct NamedValue {
  Name name = 0;
  Value value;
};

inline Value word_value(Type type, uint64_t bits) { return {type, false, {{bits}, {0}, {0}}}; }

inline Value vec3_value(maths::Vec3 vector) {
  Value value{Type::Vec3};
  store_vec3(value.slots, vector);
  return value;
}

// Gives null if there is no field with that name and type.
SPELLVM_INLINE Value* find_field(std::span<NamedValue> fields, Name name, Type type) {
  for (NamedValue& field : fields) {
    if (field.name == name && field.value.type == type) return &field.value;
  }
  return nullptr;
}

bool transfer_list(Memory& memory, Account* account, Slot& to, const List* from);

// Copies a value to another account. A list is never shared between two, so that each cast's memory is its own.
SPELLVM_INLINE bool transfer(Memory& memory, Account* account, Slot* to, const Slot* from, Type type) {
  if (SPELLVM_RARELY(is_list(type))) return transfer_list(memory, account, *to, from->list);
  copy_plain(to, from, type);
  return true;
}

// Does the same from the words in which a pack holds a value. It does nothing if there are none.
bool write_stored(Memory& memory, Account* account, Slot* to, std::span<const uint64_t> words, Type type);

// What copying so many bytes of lists adds to an instruction's work.
constexpr uint64_t work_of_copying(uint64_t bytes) { return bytes / 32; }

// Fields that are borrowed for the length of a scope. Their lists are on the world's account.
class Fields {
 public:
  SPELLVM_INLINE Fields(Memory& memory, size_t count) : memory_(memory), items_(memory.scratch, count) {
    for (NamedValue& field : items_.span()) field = {};
    if (SPELLVM_RARELY(items_.failed())) memory.run_out();
  }
  Fields(const Fields&) = delete;
  Fields& operator=(const Fields&) = delete;
  SPELLVM_INLINE ~Fields() {
    for (const NamedValue& field : items_.span()) {
      if (SPELLVM_RARELY(is_list(field.value.type))) memory_.drop(nullptr, field.value.slots[0].list);
    }
  }

  bool failed() const { return items_.failed(); }
  NamedValue& operator[](size_t index) const { return items_[index]; }
  std::span<NamedValue> span() const { return items_.span(); }

 private:
  Memory& memory_;
  Borrowed<NamedValue> items_;
};

// Room on the C stack for a few fields that hold no lists, and so need no freeing.
class FewFields {
 public:
  SPELLVM_INLINE FewFields() {}  // NOLINT(modernize-use-equals-default): the items are left for set() to fill.

  SPELLVM_INLINE void set(size_t index, Name name, Type type, Slot word) {
    items_[index].name = name;
    items_[index].value.type = type;
    items_[index].value.is_changed = false;
    items_[index].value.slots[0] = word;
  }

  NamedValue& operator[](size_t index) { return items_[index]; }
  std::span<NamedValue> first(size_t count) { return {items_, count}; }

 private:
  union {
    NamedValue items_[kFewFields];
  };
};

// ---- From the game's form ----

inline spell_vec3 export_vec3(const Slot* slots) { return {slots[0].number, slots[1].number, slots[2].number}; }
inline maths::Vec3 import_vec3(const spell_vec3& vector) { return {vector.x, vector.y, vector.z}; }
inline spell_string to_string(const Text& text) { return {text.data, text.size, text.hash}; }

inline bool is_finite(double number) { return is_finite(Slot{.number = number}); }
inline bool is_finite(const spell_vec3& vector) {
  return is_finite(vector.x) && is_finite(vector.y) && is_finite(vector.z);
}

constexpr const char* kNotFinite = "a number is infinite or not a number";

// Checks a value, and notes its texts. A list goes on the account. On a failure, the memory's error says why.
spell_status import_value(Memory& memory, Texts& texts, Account* account, const spell_value& given, Value& value);
// Does the same for a value of a known type that is not a list.
spell_status import_plain(Memory& memory, Texts& texts, const spell_value& given, Slot* slots);

// Most values are a finite number or an entity, which need none of that. This returns false for the rest.
SPELLVM_INLINE bool import_simple_value(const spell_value& given, Slot& slot) {
  if (given.type == SPELL_NUMBER) {
    slot.number = given.number;
    return is_finite(slot);
  }
  slot.bits = given.id;
  return given.type == SPELL_ENTITY;
}

}  // namespace spellvm
