// A world's heap, with the memory guards over it. They count words by fixed rules, never real bytes.
#pragma once

#include <cstdint>

#include "vm/interp/frame.h"
#include "vm/interp/threaded.h"
#include "vm/support/heap.h"
#include "vm/support/message.h"

namespace spellvm {

// What one cast holds.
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

  // For what is known to have room.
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

  // A block that counts as `words`, or null.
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

  SPELLVM_COLD bool run_out();

  // An empty list with room for so many bytes, or null.
  List* create_list(Account* account, uint64_t capacity);
  // A list of its own for another account. False on failure.
  bool copy_list(Account* account, const List* source, List*& copy);
  // Makes the list unshared, with room for `more` bytes.
  bool make_writable(Account* account, List*& list, uint64_t more);

  SPELLVM_INLINE void drop(Account* account, List* list) {
    if (list != nullptr && --list->holders == 0) free_list(account, list);
  }

  SPELLVM_INLINE void replace(Account* account, Slot& slot, List* list) {
    drop(account, std::exchange(slot.list, list));
  }

  // Zeroed, or null. An atomic frame is gone before the strand next stops, so the guards do not count it.
  Frame* create_frame(Account& account, const Routine& routine, const Frame& header);
  void free_frame(Account& account, const Routine& routine, Frame* frame);
  void drop_lists(Account& account, const Routine& routine, Frame* frame);

  Heap heap;
  Heap scratch;  // For what belongs in no snapshot: working space, and tables that rollback leaves alone.
  uint64_t used = 0;
  uint64_t cast_limit = 0;
  uint64_t world_limit = 0;
  Message error;
  bool ran_out = false;  // Whether the latest failure was the allocator's, not a guard's.

 private:
  SPELLVM_COLD bool refuse(const Account* account, uint64_t words);
  void free_list(Account* account, List* list);
};

}  // namespace spellvm
