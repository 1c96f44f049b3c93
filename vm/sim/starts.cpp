#include "vm/sim/starts.h"

#include <cstring>

namespace spellvm {
namespace {

constexpr size_t kFewestCounts = 8;

}  // namespace

SPELLVM_NOINLINE bool StartCounts::make_room(Heap& heap, Flicks now) {
  if (instant_ != now) {
    // Clearing takes time in proportion to the table, so one that the last instant left mostly empty is dropped.
    if (capacity_ > kFewestCounts && size_ < capacity_ / 16) shrink(heap, now);
    if (counts_ != nullptr) std::memset(counts_, 0, capacity_ * sizeof(Count));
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
    if (count.starts != 0) place_for(count.caster, count.spell) = count;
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
