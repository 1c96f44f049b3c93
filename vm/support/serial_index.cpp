#include "vm/support/serial_index.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace spellvm {
namespace {

constexpr size_t kSmallestWindow = 32;
constexpr size_t kFewestOld = 8;

}  // namespace

bool UntypedSerialIndex::make_room(Heap& heap, uint64_t id) {
  if (window_ == nullptr && !resize_window(heap, kSmallestWindow)) return false;
  while (in_window() > 0) {
    slide_to_oldest();
    // A window that has slid only a little would have to slide again at once.
    if (id + capacity() / 8 < end_) return true;
    const bool is_worth_growing = in_window() * places_for_item_ > capacity();
    if (!(is_worth_growing ? resize_window(heap, capacity() * 2) : move_oldest_out(heap))) return id < end_;
  }
  slide_to(id);
  return true;
}

void UntypedSerialIndex::slide_to(uint64_t first) {
  end_ = first + capacity();
  first_ = first;
}

void UntypedSerialIndex::slide_to_oldest() {
  SPELLVM_ASSERT(in_window() > 0);
  uint64_t oldest = first_;
  while (window_[oldest & mask_] == nullptr) ++oldest;
  slide_to(oldest);
}

// A smaller window must still reach the newest item.
bool UntypedSerialIndex::resize_window(Heap& heap, size_t new_capacity) {
  void** fresh = heap.allocate_array<void*>(new_capacity);
  if (fresh == nullptr) return false;
  std::fill_n(fresh, new_capacity, nullptr);
  for (uint64_t id = first_; id < first_ + std::min(capacity(), new_capacity); ++id) {
    fresh[id & (new_capacity - 1)] = window_[id & mask_];
  }
  heap.free_array(std::exchange(window_, fresh), capacity());
  mask_ = new_capacity - 1;
  end_ = first_ + new_capacity;
  return true;
}

bool UntypedSerialIndex::move_oldest_out(Heap& heap) {
  if (old_count_ == old_capacity_ && !pack_old(heap)) return false;
  old_[old_count_++] = {first_, std::exchange(window_[first_ & mask_], nullptr)};
  ++old_size_;
  slide_to(first_ + 1);
  return true;
}

// Drops the nulls, and leaves enough room to pay for the next time.
bool UntypedSerialIndex::pack_old(Heap& heap) {
  const size_t new_capacity = old_size_ + old_size_ / 2 + kFewestOld;
  auto* fresh = heap.allocate_array<OldItem>(new_capacity);
  if (fresh == nullptr) return false;
  std::copy_if(old_, old_ + old_count_, fresh, [](const OldItem& old) { return old.item != nullptr; });
  heap.free_array(std::exchange(old_, fresh), std::exchange(old_capacity_, new_capacity));
  old_count_ = old_size_;
  return true;
}

void UntypedSerialIndex::shrink(Heap& heap) {
  const size_t enough = std::max(std::bit_ceil(in_window() * places_for_item_), kSmallestWindow);
  if (enough < capacity()) {
    while (in_window() > 0) {
      slide_to_oldest();
      if (!move_oldest_out(heap)) return;
    }
    resize_window(heap, enough);
  }
  if (old_capacity_ > old_size_ * 2 + kFewestOld) pack_old(heap);
}

UntypedSerialIndex::OldItem* UntypedSerialIndex::old_from(uint64_t id) const {
  return std::partition_point(old_, old_ + old_count_, [id](const OldItem& old) { return old.id < id; });
}

void* UntypedSerialIndex::find_old(uint64_t id) const {
  const OldItem* old = old_from(id);
  return old != old_ + old_count_ && old->id == id ? old->item : nullptr;
}

void UntypedSerialIndex::remove_old(uint64_t id) {
  old_from(id)->item = nullptr;
  --old_size_;
}

void* UntypedSerialIndex::first_from(uint64_t id) const {
  for (const OldItem* old = old_from(id); old != old_ + old_count_; ++old) {
    if (old->item != nullptr) return old->item;
  }
  for (id = std::max(id, first_); id < end_; ++id) {
    if (window_[id & mask_] != nullptr) return window_[id & mask_];
  }
  return nullptr;
}

}  // namespace spellvm
