// Finds items by ids that count up, and visits them in that order.
#pragma once

#include <cstdint>

#include "vm/support/heap.h"

namespace spellvm {

// Most items are young, so the index is a window over the latest ids, in which an id's low bits give its place. An item
// that outlives most of its neighbours moves to a sorted array, so that the window can slide on.
//
// Invariants: the window holds the items with ids from first_ up to end_, and is null elsewhere. All others have lower
// ids and are in the array, where a removed one stays as a null until the array is next full.
class UntypedSerialIndex {
 public:
  // The window grows, instead of moving items out, while it has fewer than this many places for each.
  explicit UntypedSerialIndex(uint32_t places_for_item) : places_for_item_(places_for_item) {}

  size_t size() const { return size_; }

  // The id must be higher than any before it. Returns false if memory ran out.
  [[nodiscard]] bool add(Heap& heap, uint64_t id, void* item) {
    if (SPELLVM_RARELY(!has_room_for(id)) && !make_room(heap, id)) return false;
    add_with_room(id, item);
    return true;
  }

  bool has_room_for(uint64_t id) const { return id < end_; }
  void add_with_room(uint64_t id, void* item) {
    SPELLVM_ASSERT(id >= first_ && id < end_ && window_[id & mask_] == nullptr);
    window_[id & mask_] = item;
    ++size_;
  }

  void remove(uint64_t id) {
    SPELLVM_ASSERT(find(id) != nullptr);
    --size_;
    if (SPELLVM_RARELY(id < first_)) return remove_old(id);
    window_[id & mask_] = nullptr;
  }

  // Gives back the room that a burst has left empty.
  void shrink(Heap& heap);

 protected:
  void* find(uint64_t id) const {
    if (SPELLVM_RARELY(id < first_)) return find_old(id);
    return id < end_ ? window_[id & mask_] : nullptr;
  }

  void* first_from(uint64_t id) const;

  template <class Visit>
  void for_each(Visit visit) const {
    for (const OldItem& old : std::span(old_, old_count_)) {
      if (old.item != nullptr) visit(old.item);
    }
    uint64_t id = first_;
    for (size_t left = in_window(); left > 0; ++id) {
      void* item = window_[id & mask_];
      if (item == nullptr) continue;
      visit(item);
      --left;
    }
  }

 private:
  struct OldItem {
    uint64_t id;
    void* item;
  };

  size_t in_window() const { return size_ - old_size_; }
  size_t capacity() const { return static_cast<size_t>(end_ - first_); }

  bool make_room(Heap& heap, uint64_t id);
  void slide_to(uint64_t first);
  void slide_to_oldest();
  bool resize_window(Heap& heap, size_t capacity);
  bool move_oldest_out(Heap& heap);
  bool pack_old(Heap& heap);
  OldItem* old_from(uint64_t id) const;
  void* find_old(uint64_t id) const;
  void remove_old(uint64_t id);

  void** window_ = nullptr;
  uint64_t mask_ = 0;
  uint64_t first_ = 0;
  uint64_t end_ = 0;
  size_t size_ = 0;
  OldItem* old_ = nullptr;
  size_t old_size_ = 0;   // This leaves out the nulls,
  size_t old_count_ = 0;  // and this includes them.
  size_t old_capacity_ = 0;
  size_t places_for_item_;
};

template <class T>
class SerialIndex : public UntypedSerialIndex {
 public:
  explicit SerialIndex(uint32_t places_for_item = 4) : UntypedSerialIndex(places_for_item) {}

  T* find(uint64_t id) const { return static_cast<T*>(UntypedSerialIndex::find(id)); }

  // Gives the item with the lowest id that is at least this one, or null.
  T* first_from(uint64_t id) const { return static_cast<T*>(UntypedSerialIndex::first_from(id)); }

  // The visitor must leave the index as it is.
  template <class Visit>
  void for_each(Visit visit) const {
    UntypedSerialIndex::for_each([&](void* item) { visit(static_cast<T*>(item)); });
  }
};

}  // namespace spellvm
