// A hash table of items that carry their own link, so that adding one cannot fail. An item has `T* chain` and `key()`;
// several may share a key. The table is plain data, and its buckets are in a Heap, so a snapshot copies it as it is.
#pragma once

#include <algorithm>
#include <cstdint>

#include "vm/support/heap.h"

namespace spellvm {

template <class T>
class Table {
 public:
  Table() { buckets_ = first_buckets_; }

  size_t size() const { return size_; }
  bool is_full() const { return size_ >= bucket_count(); }

  // Any item with the key. Which of several comes first differs between a world and its loaded save.
  T* find(uint64_t key) const { return skip_to(bucket(key), key); }

  // The next item with the same key.
  static T* find_next(const T* item) { return skip_to(item->chain, item->key()); }

  void add(Heap& heap, T* item) {
    if (SPELLVM_RARELY(is_full())) grow(heap);
    link(item);
    ++size_;
  }

  void remove(T* item) {
    T** link = &bucket(item->key());
    while (*link != item) link = &(*link)->chain;
    *link = item->chain;
    --size_;
  }

  // In no set order. The visitor may remove the item that it is given.
  template <class Visit>
  void for_each(Visit visit) const {
    visit_buckets(buckets_, bucket_count(), visit);
  }

  // Without memory for more buckets, the chains just get longer.
  SPELLVM_COLD void grow(Heap& heap) {
    const size_t count = bucket_count();
    T** larger = static_cast<T**>(heap.allocate(count * 2 * sizeof(void*)));
    if (larger == nullptr) return;
    std::fill_n(larger, count * 2, nullptr);
    T** old = std::exchange(buckets_, larger);
    --shift_;
    visit_buckets(old, count, [this](T* item) { link(item); });
    if (old != first_buckets_) heap.free(old, count * sizeof(void*));
  }

 private:
  template <class Visit>
  static void visit_buckets(T* const* buckets, size_t count, Visit visit) {
    for (size_t i = 0; i < count; ++i) {
      for (T* item = buckets[i]; item != nullptr;) visit(std::exchange(item, item->chain));
    }
  }

  static T* skip_to(T* item, uint64_t key) {
    while (item != nullptr && item->key() != key) item = item->chain;
    return item;
  }

  size_t bucket_count() const { return size_t{1} << (64 - shift_); }

  // Multiplying by 2^64 over the golden ratio spreads serial numbers evenly.
  T*& bucket(uint64_t key) const { return buckets_[key * 0x9E3779B97F4A7C15 >> shift_]; }

  void link(T* item) { item->chain = std::exchange(bucket(item->key()), item); }

  T** buckets_;  // May point at first_buckets_, so a copy is only good for copying back to the same place.
  size_t size_ = 0;
  uint32_t shift_ = 61;
  T* first_buckets_[8] = {};
};

}  // namespace spellvm
