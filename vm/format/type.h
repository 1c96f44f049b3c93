// The types of the language. Packs and the C API hold these numbers, so they never change.
#pragma once

#include <cstdint>

namespace spellvm {

// A list's type is its item's type with kListBit set; see list_of().
// A cast is one word: its number, or 0 for none.
enum class Type : uint8_t { Nothing = 0, Number = 1, Bool = 2, String = 3, Vec3 = 4, Entity = 5, Handle = 6, Cast = 7 };

constexpr uint8_t kListBit = 8;

constexpr bool is_list(Type type) { return (static_cast<uint8_t>(type) & kListBit) != 0; }
constexpr Type list_of(Type item) { return static_cast<Type>(static_cast<uint8_t>(item) | kListBit); }
constexpr Type item_of(Type list) { return static_cast<Type>(static_cast<uint8_t>(list) & ~kListBit); }

// Whether the number is the type of a value: not Nothing, and not out of range.
constexpr bool is_value_type(uint64_t number) {
  const uint64_t item = number & ~uint64_t{kListBit};
  return item >= static_cast<uint64_t>(Type::Number) && item <= static_cast<uint64_t>(Type::Cast);
}

// How many 64-bit slots a value takes.
constexpr uint32_t width_of(Type type) {
  if (type == Type::Nothing) return 0;
  return type == Type::Vec3 ? 3 : 1;
}

// How many bytes an item of this type takes in a list.
constexpr uint32_t item_size(Type item) { return item == Type::Bool ? 1 : 8 * width_of(item); }

// As spell files spell it.
constexpr const char* type_name(Type type) {
  constexpr const char* kPlain[] = {"nothing", "number", "bool", "string", "vec3", "entity", "handle", "cast"};
  constexpr const char* kLists[] = {"list",       "list<number>", "list<bool>",   "list<string>",
                                    "list<vec3>", "list<entity>", "list<handle>", "list<cast>"};
  return (is_list(type) ? kLists : kPlain)[static_cast<uint8_t>(item_of(type))];
}

}  // namespace spellvm
