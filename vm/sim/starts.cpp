#include "vm/sim/starts.h"

#include <cstring>

namespace spellvm {
namespace {

constexpr size_t kFewestCounts = 8;

}  // namespace

SPELLVM_NOINLINE bool StartCounts::make_room(Heap& heap, Flicks now) {
  if (instant_ != now) {
    // A checksum looks through the whole table, so one that the last instant left nearly empty is dropped.
    if (++stamp_ == 0 || size_ < capacity_ / 64) shrink(heap, now);
    stamp_ = std::max(stamp_, 1U);
    size_ = 0;
    instant_ = now;
  }
  return size_ < capacity_ / 2 || resize(heap, std::max(capacity_ * 2, kFewestCounts));
}

bool StartCounts::resize(Heap& heap, size_t capacity) {
  auto* fresh = heap.allocate_array<Count>(capacity);
  if (fresh == nullptr) return false;
  std::memset(fresh, 0, capacity * sizeof(Count));
  const std::span<Count> old(std::exchange(counts_, fresh), std::exchange(capacity_, capacity));
  shift_ = 64 - static_cast<uint32_t>(std::countr_zero(capacity));
  for (const Count& count : old) {
    if (count.stamp == stamp_) place_for(count.caster, count.spell) = count;
  }
  heap.free_array(old.data(), old.size());
  return true;
}

void StartCounts::shrink(Heap& heap, Flicks now) {
  if (!is_empty_at(now)) return;
  heap.free_array(std::exchange(counts_, nullptr), std::exchange(capacity_, 0));
  size_ = 0;
}

}  // namespace spellvm
