// The strands that wait for the next frame, in order. It is an array, not a list, so that the tick can see ahead and
// fetch strands from memory before it needs them.
#pragma once

#include <cstdint>

#include "vm/support/heap.h"

namespace spellvm {

struct Strand;

// A ticket is a place in the queue. Tickets count up for ever, and wrap around. A push may change those of other
// strands.
class FrameQueue {
 public:
  uint32_t head() const { return head_; }
  uint32_t tail() const { return tail_; }

  // Null where a strand has left the queue.
  Strand*& at(uint32_t ticket) const { return items_[ticket & (capacity_ - 1)]; }

  // False if memory ran out.
  bool push(Heap& heap, Strand* strand, uint32_t& ticket) {
    if (SPELLVM_RARELY(tail_ - head_ == capacity_) && !make_room(heap)) return false;
    at(tail_) = strand;
    ticket = tail_++;
    return true;
  }

  // Those in the queue now are due in this tick; those that join later are not.
  void begin_tick() { due_end_ = tail_; }
  bool has_due() const { return head_ != due_end_; }
  Strand* pop() { return at(head_++); }

 private:
  SPELLVM_COLD bool make_room(Heap& heap);
  void close_gaps();
  bool grow(Heap& heap);

  Strand** items_ = nullptr;
  uint32_t capacity_ = 0;
  uint32_t head_ = 0;
  uint32_t due_end_ = 0;
  uint32_t tail_ = 0;
};

}  // namespace spellvm
