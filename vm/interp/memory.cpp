#include "vm/interp/memory.h"

#include <algorithm>
#include <cstring>

namespace spellvm {
namespace {

constexpr uint64_t kLargestList = Heap::kLargest - sizeof(List);

constexpr uint64_t whole_words(uint64_t bytes) { return (bytes + 7) & ~uint64_t{7}; }
constexpr uint64_t list_words(uint64_t capacity) { return 2 + capacity / 8; }

// Doubling at first; then by a quarter, so that a long list can use most of the guard.
constexpr uint64_t grown(uint64_t size) { return size < 32768 ? std::max<uint64_t>(size * 2, 64) : size + size / 4; }

}  // namespace

bool Memory::refuse(const Account* account, uint64_t words) {
  ran_out = false;
  if (account != nullptr && account->words + words > cast_limit) {
    return error.set("the cast needs more than its memory limit of ", cast_limit * 8, " bytes");
  }
  return error.set("the world needs more than its memory limit of ", world_limit * 8, " bytes");
}

bool Memory::run_out() {
  ran_out = true;
  return error.set("out of memory");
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

Frame* Memory::create_frame(Account& account, const Routine& routine, const Frame& header) {
  const size_t size = Heap::size_of(routine.frame_class);
  void* block = header.has(Frame::kAtomic) ? heap.allocate(size) : allocate(&account, size, routine.memory);
  if (block == nullptr) {
    if (header.has(Frame::kAtomic)) run_out();
    return nullptr;
  }
  auto* frame = new (block) Frame(header);
  std::memset(frame->slots(), 0, routine.slots * sizeof(Slot));
  return frame;
}

void Memory::drop_lists(Account& account, const Routine& routine, Frame* frame) {
  for (uint32_t i = routine.function->slots; i < routine.slots; ++i) drop(&account, frame->slots()[i].list);
}

void Memory::free_frame(Account& account, const Routine& routine, Frame* frame) {
  drop_lists(account, routine, frame);
  if (!frame->has(Frame::kAtomic)) refund(&account, routine.memory);
  heap.recycle(frame, routine.frame_class);
}

}  // namespace spellvm
