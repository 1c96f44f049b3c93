// Hash tables of items that carry their own links, so that adding one cannot fail.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>

#include "vm/support/heap.h"
#include "vm/support/linked_list.h"

namespace spellvm {

// Multiplying by 2^64 over the golden ratio spreads any keys evenly over the top bits.
constexpr uint64_t spread(uint64_t key) { return key * 0x9E3779B97F4A7C15; }

// Several items may share a key. The table is plain data with its buckets in a Heap, so a snapshot copies it as it is.
// It may point into itself, so a copy is only good for copying back to the same place.
template <class T, class Members = UsualMembers<T>>
class Table {
 public:
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }

  // Gives any item with the key. Which of several comes first differs between a world and its loaded save.
  T* find(uint64_t key) const { return skip_to(bucket(key), key); }
  static T* find_next(T* item) { return skip_to(Members::chain(*item), Members::key(*item)); }

  void add(Heap& heap, T* item) {
    if (SPELLVM_RARELY(size_ >= bucket_count_)) resize(heap, bucket_count_ * 2);
    link(item);
    ++size_;
  }

  void remove(T* item) {
    link_to(item) = Members::chain(*item);
    --size_;
  }

  // The two items have the same key.
  void replace(T* old_item, T* new_item) {
    SPELLVM_ASSERT(Members::key(*old_item) == Members::key(*new_item));
    Members::chain(*new_item) = Members::chain(*old_item);
    link_to(old_item) = new_item;
  }

  // Visits the items in no set order. The visitor may remove the item that it is given.
  template <class Visit>
  void for_each(Visit visit) const {
    visit_buckets(buckets_, bucket_count_, visit);
  }

  // Gives back the buckets that a burst has left empty.
  void shrink(Heap& heap) {
    const size_t enough = std::max(std::bit_ceil(size_ * 2), kFirstBuckets);
    if (enough < bucket_count_) resize(heap, enough);
  }

 private:
  static constexpr size_t kFirstBuckets = 8;

  template <class Visit>
  static void visit_buckets(T* const* buckets, size_t count, Visit visit) {
    for (size_t i = 0; i < count; ++i) {
      for (T* item = buckets[i]; item != nullptr;) visit(std::exchange(item, Members::chain(*item)));
    }
  }

  static T* skip_to(T* item, uint64_t key) {
    while (item != nullptr && Members::key(*item) != key) item = Members::chain(*item);
    return item;
  }

  // Without memory for the new buckets, the old ones go on serving, with longer chains.
  SPELLVM_COLD void resize(Heap& heap, size_t count) {
    T** fresh = count == kFirstBuckets ? first_buckets_ : heap.allocate_array<T*>(count);
    if (fresh == nullptr) return;
    std::fill_n(fresh, count, nullptr);
    T** const old = std::exchange(buckets_, fresh);
    const size_t old_count = std::exchange(bucket_count_, count);
    shift_ = 64 - static_cast<uint32_t>(std::countr_zero(count));
    visit_buckets(old, old_count, [this](T* item) { link(item); });
    if (old != first_buckets_) heap.free_array(old, old_count);
  }

  T*& bucket(uint64_t key) const { return buckets_[spread(key) >> shift_]; }

  void link(T* item) { Members::chain(*item) = std::exchange(bucket(Members::key(*item)), item); }

  T*& link_to(T* item) const {
    T** link = &bucket(Members::key(*item));
    while (*link != item) {
      SPELLVM_ASSERT(*link != nullptr);
      link = &Members::chain(**link);
    }
    return *link;
  }

  T** buckets_ = first_buckets_;
  size_t size_ = 0;
  size_t bucket_count_ = kFirstBuckets;
  uint32_t shift_ = 64 - std::countr_zero(kFirstBuckets);
  T* first_buckets_[kFirstBuckets] = {};
};

// A table of lists. Only the first item of each list is in the hash table, so a list needs no record of its own, and a
// long one slows no look-up. To change a list, the caller gives its first item, or null if it is empty.
template <class T, class Members = UsualMembers<T>>
class ListTable {
 public:
  using List = LinkedList<T, Members>;

  bool empty() const { return firsts_.empty(); }

  // These give the first items of the lists that have the key.
  T* find(uint64_t key) const { return firsts_.find(key); }
  static T* find_next(T* first) { return Table<T, Members>::find_next(first); }

  void push(Heap& heap, T* first, T* item) {
    List(first).push(item);
    if (first == nullptr) firsts_.add(heap, item);
  }

  // The item goes at the front if `previous` is null.
  void insert_after(Heap& heap, T* first, T* previous, T* item) {
    if (first == nullptr) return push(heap, first, item);
    List(first).insert_after(previous, item);
    if (previous == nullptr) firsts_.replace(first, item);
  }

  void remove(T* first, T* item) {
    List list(first);
    list.remove(item);
    if (list.empty()) {
      firsts_.remove(item);
    } else if (item == first) {
      firsts_.replace(item, list.first());
    }
  }

  template <class Visit>
  void for_each_list(Visit visit) const {
    firsts_.for_each([&](T* first) { visit(List(first)); });
  }

  void shrink(Heap& heap) { firsts_.shrink(heap); }

 private:
  Table<T, Members> firsts_;
};

}  // namespace spellvm
