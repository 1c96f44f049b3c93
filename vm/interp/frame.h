// Where a running spell keeps its values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "vm/maths/arithmetic.h"

namespace spellvm {

// A list's items follow it. Several slots of one cast may share it; whoever changes a shared list copies it first. Its
// size is in bytes, so reading it with the wrong item type still stays inside it. A null list is empty.
struct alignas(8) List {
  uint32_t holders;
  uint32_t size;
  uint32_t capacity;  // What the memory guard counts, so it grows by a fixed rule and is saved.
  uint32_t mark = 0;  // Only while a save is written: the number that it gave a shared list.

  uint8_t* bytes() { return reinterpret_cast<uint8_t*>(this + 1); }
  const uint8_t* bytes() const { return reinterpret_cast<const uint8_t*>(this + 1); }
};

inline uint32_t size_of(const List* list) { return list == nullptr ? 0 : list->size; }
// Spelled out, as dividing by a size that is not a constant is slow.
inline uint32_t length_of(const List* list, Type item) {
  if (item == Type::Bool) return size_of(list);
  return item == Type::Vec3 ? size_of(list) / item_size(Type::Vec3) : size_of(list) / item_size(Type::Number);
}

inline List* share(List* list) {
  if (list != nullptr) ++list->holders;
  return list;
}

union Slot {
  uint64_t bits;
  double number;
  List* list;
};

inline maths::Vec3 load_vec3(const Slot* slots) { return {slots[0].number, slots[1].number, slots[2].number}; }

inline void store_vec3(Slot* slots, maths::Vec3 vector) {
  slots[0].number = vector.x;
  slots[1].number = vector.y;
  slots[2].number = vector.z;
}

// Copies a value that is not a list. The two places may overlap.
inline void copy_plain(Slot* to, const Slot* from, Type type) {
  if (type == Type::Vec3) {
    store_vec3(to, load_vec3(from));
  } else if (type != Type::Nothing) {
    *to = *from;
  }
}

// Copies an item out of a list.
inline void load_item(Slot* to, const uint8_t* item, Type type) {
  if (type == Type::Bool) {
    to->bits = *item;
  } else if (type == Type::Vec3) {
    for (size_t i = 0; i < 3; ++i) std::memcpy(to + i, item + i * sizeof(Slot), sizeof(Slot));
  } else {
    std::memcpy(to, item, sizeof(Slot));
  }
}

// Slot by slot, since a wide load of slots that were just written one at a time would stall.
inline void store_item(uint8_t* item, const Slot* from, Type type) {
  if (type == Type::Bool) {
    *item = static_cast<uint8_t>(from->bits);
  } else if (type == Type::Vec3) {
    for (size_t i = 0; i < 3; ++i) std::memcpy(item + i * sizeof(Slot), from + i, sizeof(Slot));
  } else {
    std::memcpy(item, from, sizeof(Slot));
  }
}

// The slots follow it: first the plain ones, then the lists.
struct alignas(8) Frame {
  enum Flags : uint16_t {
    kAtomic = 1,     // Nothing here may wait or pause: it is part of a formula, a handler or a defer.
    kCalled = 2,     // It has a caller to return to.
    kFarResult = 4,  // The caller wants no result, or wants it outside its own frame.
  };

  Frame* link;         // The caller or, for a block, its parent's frame.
  uint32_t called_at;  // The caller's instruction, in bytes from the first.
  uint16_t depth;
  uint16_t flags;

  bool has(Flags flag) const { return (flags & flag) != 0; }
  Slot* slots() { return reinterpret_cast<Slot*>(this + 1); }
  static Frame* of(Slot* slots) { return reinterpret_cast<Frame*>(slots) - 1; }

  Frame* outer(uint32_t hops) {
    Frame* frame = this;
    for (; hops > 0; --hops) frame = frame->link;
    return frame;
  }
};

}  // namespace spellvm
