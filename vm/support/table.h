// A hash table of items that carry their own link, so that adding one cannot fail. An item has `T* chain` and `key()`;
// several may share a key. The table is plain data, and its buckets are in a Heap, so a snapshot copies it as it is.
#pragma once

#include <algorithm>
#include <cstdint>

#include "vm/support/heap.h"

namespace spellvm {

// Serial keys count up. Those that are live together then lie side by side, and seldom share a bucket.
enum class Keys : uint8_t { Any, Serial };

template <class T>
class Table {
 public:
  Table() : Table(Keys::Any) {}
  explicit Table(Keys keys) : keys_(keys) {
    buckets_ = first_buckets_;
    set_shift(61);
  }

  size_t size() const { return size_; }
  bool is_full() const { return size_ >= bucket_count_; }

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
    visit_buckets(buckets_, bucket_count_, visit);
  }

  // Without memory for more buckets, the chains just get longer.
  SPELLVM_COLD void grow(Heap& heap) {
    const size_t count = bucket_count_;
    T** larger = static_cast<T**>(heap.allocate(count * 2 * sizeof(void*)));
    if (larger == nullptr) return;
    std::fill_n(larger, count * 2, nullptr);
    T** old = std::exchange(buckets_, larger);
    set_shift(shift_ - 1);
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

  // Multiplying by 2^64 over the golden ratio spreads any keys evenly. For serial ones, it only moves each lap of the
  // buckets along, so that keeping every nth does not crowd them.
  void set_shift(uint32_t shift) {
    constexpr uint64_t kGolden = 0x9E3779B97F4A7C15;
    const uint32_t bits = 64 - shift;
    shift_ = shift;
    bucket_count_ = size_t{1} << bits;
    multiplier_ = keys_ == Keys::Serial ? (uint64_t{1} << shift) + (kGolden >> bits >> bits) : kGolden;
  }

  T*& bucket(uint64_t key) const { return buckets_[key * multiplier_ >> shift_]; }

  void link(T* item) { item->chain = std::exchange(bucket(item->key()), item); }

  T** buckets_;  // May point at first_buckets_, so a copy is only good for copying back to the same place.
  size_t size_ = 0;
  size_t bucket_count_ = 0;
  uint64_t multiplier_ = 0;
  uint32_t shift_ = 0;
  Keys keys_;
  T* first_buckets_[8] = {};
};

}  // namespace spellvm
