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
  uint32_t capacity;  // The memory guard counts this, so it grows by a fixed rule and is saved.
  uint32_t mark = 0;  // Only while a save is written: the number that it gave a shared list.

  uint8_t* bytes() { return reinterpret_cast<uint8_t*>(this + 1); }
  const uint8_t* bytes() const { return reinterpret_cast<const uint8_t*>(this + 1); }
};

inline uint32_t size_of(const List* list) { return list == nullptr ? 0 : list->size; }
// Each case divides by a constant, since dividing by a variable is slow.
inline uint32_t length_of(const List* list, Type item) {
  if (item == Type::Bool) return size_of(list);
  return item == Type::Vec3 ? size_of(list) / item_size(Type::Vec3) : size_of(list) / item_size(Type::Number);
}

inline List* share(List* list) {
  if (list != nullptr) ++list->holders;
  return list;
}

// One word of a frame. It has no tag: the instruction that reads it knows its type.
union Slot {
  uint64_t bits;
  double number;
  List* list;
};

// Testing the bits is quicker than comparing, and does not depend on the processor's modes.
inline bool is_finite(Slot slot) { return slot.bits << 1 < uint64_t{0x7FF} << 53; }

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

// Whether every number in a value of any type is finite.
inline bool is_finite(const Slot* slots, Type type) {
  if (type == Type::Number) return is_finite(*slots);
  if (item_of(type) != Type::Number && item_of(type) != Type::Vec3) return true;
  const size_t count = is_list(type) ? length_of(slots->list, Type::Number) : width_of(type);
  if (is_list(type) && count > 0) slots = reinterpret_cast<const Slot*>(slots->list->bytes());
  for (size_t i = 0; i < count; ++i) {
    if (!is_finite(slots[i])) return false;
  }
  return true;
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

// It copies slot by slot, since a wide load of slots that were just written one at a time would stall.
inline void store_item(uint8_t* item, const Slot* from, Type type) {
  if (type == Type::Bool) {
    *item = static_cast<uint8_t>(from->bits);
  } else if (type == Type::Vec3) {
    for (size_t i = 0; i < 3; ++i) std::memcpy(item + i * sizeof(Slot), from + i, sizeof(Slot));
  } else {
    std::memcpy(item, from, sizeof(Slot));
  }
}

struct Threaded;

// The header of one function's values. Its slots follow it: first the plain ones, then the lists.
struct alignas(8) Frame {
  enum Flags : uint16_t {
    kAtomic = 1,     // Nothing here may wait or pause: it is part of a formula, a handler or a defer.
    kCalled = 2,     // It has a caller to return to.
    kFarResult = 4,  // The caller wants no result, or wants it outside its own frame.
    kOwnClock = 8,   // Only a root frame has this: its cast does not go by the world's clock.
  };

  // A root frame has no caller and no parent. Every cast has one, so it puts these two fields to other use.
  union {
    Frame* link;               // The caller's frame or, for a block, its parent's.
    const Threaded* threaded;  // A root frame points to its spell's code.
  };
  union {
    uint32_t called_at;   // The caller's instruction, in bytes from the first cell.
    uint32_t stopped_at;  // A root frame can note where its strand stopped, in the same unit.
  };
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
