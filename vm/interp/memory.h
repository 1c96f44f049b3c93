// A world's heap, with the memory guards over it. They count words by fixed rules, never real bytes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <utility>

#include "vm/interp/frame.h"
#include "vm/interp/threaded.h"
#include "vm/support/heap.h"
#include "vm/support/message.h"

namespace spellvm {

// Most frames are small, and for those a call of memset would cost more than the stores.
SPELLVM_INLINE void zero_slots(Slot* slots, size_t count) {
  if (count == 0) return;
  slots[0].bits = 0;
  for (size_t end = count; end >= 2; end -= 2) std::memset(slots + end - 2, 0, 2 * sizeof(Slot));
}

// What a list counts toward the memory guard.
constexpr uint64_t list_words(uint64_t capacity) { return 2 + capacity / 8; }

// How much memory one cast holds, as the guard counts it.
struct Account {
  uint32_t words = 0;
};

// Whatever fails here says why in `error`. A null account is the world's own: events and commands in flight.
class Memory {
 public:
  explicit Memory(Allocator allocator) : heap(allocator), scratch(allocator) {}

  SPELLVM_INLINE bool has_room(const Account& account, uint64_t words) const {
    return account.words + words <= cast_limit && used + words <= world_limit;
  }

  // Charges words for which has_room() is true.
  SPELLVM_INLINE void count(Account& account, uint64_t words) {
    account.words += static_cast<uint32_t>(words);
    used += words;
  }

  SPELLVM_INLINE bool charge(Account* account, uint64_t words) {
    if (SPELLVM_RARELY(account != nullptr ? !has_room(*account, words) : used + words > world_limit)) {
      return refuse(account, words);
    }
    if (account != nullptr) account->words += static_cast<uint32_t>(words);
    used += words;
    return true;
  }

  SPELLVM_INLINE void refund(Account* account, uint64_t words) {
    if (account != nullptr) account->words -= static_cast<uint32_t>(words);
    used -= words;
  }

  // Gives a block that counts as `words`, or null.
  SPELLVM_INLINE void* allocate(Account* account, size_t size, uint64_t words) {
    if (!charge(account, words)) return nullptr;
    void* block = heap.allocate(size);
    if (SPELLVM_RARELY(block == nullptr)) {
      refund(account, words);
      run_out();
    }
    return block;
  }

  SPELLVM_INLINE void free(Account* account, void* block, size_t size, uint64_t words) {
    refund(account, words);
    heap.free(block, size);
  }

  bool run_out() { return error.set_out_of_memory(); }

  // Gives an empty list with room for so many bytes, or null.
  List* create_list(Account* account, uint64_t capacity);
  // Makes an unshared copy of a list, for another account. Returns false on failure.
  bool copy_list(Account* account, const List* source, List*& copy);
  // Makes the list unshared, with room for `more` bytes.
  bool make_writable(Account* account, List*& list, uint64_t more);

  SPELLVM_INLINE void drop(Account* account, List* list) {
    if (list != nullptr && --list->holders == 0) free_list(account, list);
  }

  SPELLVM_INLINE void replace(Account* account, Slot& slot, List* list) {
    drop(account, std::exchange(slot.list, list));
  }

  // A callback's answer is not counted until the callback is over, because a replay only learns of it then.
  void stop_counting(Account* account, const List* list) {
    if (list != nullptr) refund(account, list_words(list->capacity));
  }
  // If the list does not fit, this frees it and returns false.
  bool count_again(Account* account, List* list) {
    if (list == nullptr || charge(account, list_words(list->capacity))) return true;
    free_uncounted(list);
    return false;
  }
  void free_uncounted(List* list) {
    if (list != nullptr) heap.free(list, sizeof(List) + list->capacity);
  }

  // Gives a zeroed frame, or null. An atomic frame is gone before the strand next stops, so the guards do not count it.
  SPELLVM_INLINE Frame* create_frame(Account& account, const Routine& routine, const Frame& header) {
    const bool is_counted = !header.has(Frame::kAtomic);
    const size_t size_class = is_counted ? routine.counted_class : routine.atomic_class;
    const bool is_usual = !routine.is_large && (!is_counted || has_room(account, routine.memory));
    void* block = is_usual ? heap.reuse(size_class, size_class * sizeof(Slot)) : nullptr;
    if (SPELLVM_RARELY(block == nullptr)) return create_any_frame(account, routine, header);
    if (is_counted) count(account, routine.memory);
    auto* frame = new (block) Frame(header);
    zero_slots(frame->slots(), routine.slots);
    return frame;
  }

  SPELLVM_INLINE void free_frame(Account& account, const Routine& routine, Frame* frame) {
    if (SPELLVM_RARELY(routine.is_large || routine.slots > routine.plain_slots))
      return free_any_frame(account, routine, frame);
    const bool is_counted = !frame->has(Frame::kAtomic);
    if (is_counted) refund(&account, routine.memory);
    const size_t size_class = is_counted ? routine.counted_class : routine.atomic_class;
    heap.recycle(frame, size_class, size_class * sizeof(Slot));
  }

  // These two do the same for any frame, and are not inline.
  Frame* create_any_frame(Account& account, const Routine& routine, const Frame& header);
  void free_any_frame(Account& account, const Routine& routine, Frame* frame);

  SPELLVM_INLINE void drop_lists(Account& account, const Routine& routine, Frame* frame) {
    for (uint32_t i = routine.plain_slots; i < routine.slots; ++i) drop(&account, frame->slots()[i].list);
  }

  // Lifts the guards for a scope, to read back what was let in once before.
  class Unguarded {
   public:
    explicit Unguarded(Memory& memory)
        : memory_(memory),
          cast_limit_(std::exchange(memory.cast_limit, UINT32_MAX)),
          world_limit_(std::exchange(memory.world_limit, UINT64_MAX / 2)) {}
    Unguarded(const Unguarded&) = delete;
    Unguarded& operator=(const Unguarded&) = delete;
    ~Unguarded() {
      memory_.cast_limit = cast_limit_;
      memory_.world_limit = world_limit_;
    }

   private:
    Memory& memory_;
    uint64_t cast_limit_;
    uint64_t world_limit_;
  };

  Heap heap;
  Heap scratch;  // It holds what belongs in no snapshot: working space, and tables that rollback leaves alone.
  uint64_t used = 0;
  uint64_t cast_limit = 0;
  uint64_t world_limit = 0;
  // Simulation version 1 left some work and some memory uncounted. Only a replay of its recordings sets this to false.
  bool counts_all_work = true;
  Message error;

 private:
  SPELLVM_COLD bool refuse(const Account* account, uint64_t words);
  void free_list(Account* account, List* list);

  uint64_t large_atomic_words_ = 0;
};

}  // namespace spellvm
