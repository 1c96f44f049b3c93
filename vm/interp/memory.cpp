#include "vm/interp/memory.h"

#include <algorithm>
#include <cstring>

namespace spellvm {
namespace {

constexpr uint64_t kLargestList = Heap::kLargest - sizeof(List);

// However low a cast's guard is, the large atomic frames in progress may take this many words together.
constexpr uint64_t kLeastAtomicAllowance = uint64_t{1} << 17;

constexpr uint64_t whole_words(uint64_t bytes) { return (bytes + 7) & ~uint64_t{7}; }

// Doubling at first; then by a quarter, so that a long list can use most of the guard.
constexpr uint64_t grown(uint64_t size) { return size < 32768 ? std::max<uint64_t>(size * 2, 64) : size + size / 4; }

}  // namespace

bool Memory::refuse(const Account* account, uint64_t words) {
  if (account != nullptr && account->words + words > cast_limit) {
    return error.set("the cast needs more than its memory limit of ", cast_limit * 8, " bytes");
  }
  return error.set("the world needs more than its memory limit of ", world_limit * 8, " bytes");
}

List* Memory::create_list(Account* account, uint64_t capacity) {
  capacity = whole_words(capacity);
  if (!charge(account, list_words(capacity))) return nullptr;
  void* block = capacity <= kLargestList ? heap.allocate(sizeof(List) + static_cast<size_t>(capacity)) : nullptr;
  if (block == nullptr) {
    refund(account, list_words(capacity));
    capacity <= kLargestList ? run_out() : error.set("a list cannot be larger than the limit of 1 GiB");
    return nullptr;
  }
  return new (block) List{1, 0, static_cast<uint32_t>(capacity)};
}

void Memory::free_list(Account* account, List* list) {
  free(account, list, sizeof(List) + list->capacity, list_words(list->capacity));
}

bool Memory::copy_list(Account* account, const List* source, List*& copy) {
  copy = nullptr;
  if (size_of(source) == 0) return true;
  copy = create_list(account, source->size);
  if (copy == nullptr) return false;
  copy->size = source->size;
  std::memcpy(copy->bytes(), source->bytes(), source->size);
  return true;
}

bool Memory::make_writable(Account* account, List*& list, uint64_t more) {
  const uint32_t size = size_of(list);
  const bool is_own = list != nullptr && list->holders == 1;
  if (is_own && size + more <= list->capacity) return true;

  // While a list grows, its old block does not count: the guard is on what the cast keeps.
  const uint64_t forgiven = is_own ? list_words(list->capacity) : 0;
  refund(account, forgiven);
  List* copy = create_list(account, more == 0 ? size : std::max(size + more, grown(size)));
  refund(account, 0 - forgiven);
  if (copy == nullptr) return false;
  copy->size = size;
  if (size > 0) std::memcpy(copy->bytes(), list->bytes(), size);
  drop(account, std::exchange(list, copy));
  return true;
}

Frame* Memory::create_any_frame(Account& account, const Routine& routine, const Frame& header) {
  const bool is_atomic = header.has(Frame::kAtomic);
  const uint64_t atomic_words = is_atomic && routine.is_large ? routine.memory : 0;
  const uint64_t allowance = std::max(cast_limit, kLeastAtomicAllowance);
  if (counts_all_work && large_atomic_words_ + atomic_words > allowance) {
    error.set("the formulas, handlers and defers in progress need more than ", allowance * 8, " bytes");
    return nullptr;
  }
  void* block = is_atomic ? heap.allocate(Heap::size_of(routine.atomic_class))
                          : allocate(&account, Heap::size_of(routine.counted_class), routine.memory);
  if (block == nullptr) {
    if (is_atomic) run_out();
    return nullptr;
  }
  large_atomic_words_ += atomic_words;
  auto* frame = new (block) Frame(header);
  zero_slots(frame->slots(), routine.slots);
  return frame;
}

void Memory::free_any_frame(Account& account, const Routine& routine, Frame* frame) {
  drop_lists(account, routine, frame);
  if (!frame->has(Frame::kAtomic)) return free(&account, frame, Heap::size_of(routine.counted_class), routine.memory);
  if (routine.is_large) large_atomic_words_ -= routine.memory;
  heap.free(frame, Heap::size_of(routine.atomic_class));
}

}  // namespace spellvm
