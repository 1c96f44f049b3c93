// The strands that wait for the next frame, in order. It is an array, not a list, so that the tick can see ahead and
// fetch strands from memory before it needs them.
#pragma once

#include <algorithm>
#include <cstdint>

#include "vm/support/heap.h"

namespace spellvm {

struct Strand;

// A ticket is a place in the queue. Tickets count up for ever, and wrap around.
class FrameQueue {
 public:
  uint32_t head() const { return head_; }
  uint32_t tail() const { return tail_; }

  // Null where a strand has left the queue.
  Strand*& at(uint32_t ticket) const { return items_[ticket & (capacity_ - 1)]; }

  // False if memory ran out.
  bool push(Heap& heap, Strand* strand, uint32_t& ticket) {
    if (SPELLVM_RARELY(tail_ - head_ == capacity_) && !grow(heap)) return false;
    at(tail_) = strand;
    ticket = tail_++;
    return true;
  }

  Strand* pop() { return at(head_++); }

 private:
  SPELLVM_COLD bool grow(Heap& heap) {
    FrameQueue larger = *this;
    larger.capacity_ = capacity_ == 0 ? 16 : capacity_ * 2;
    larger.items_ = static_cast<Strand**>(heap.allocate(larger.capacity_ * sizeof(void*)));
    if (larger.items_ == nullptr) return false;
    std::fill_n(larger.items_, larger.capacity_, nullptr);
    for (uint32_t ticket = head_; ticket != tail_; ++ticket) larger.at(ticket) = at(ticket);
    if (items_ != nullptr) heap.free(items_, capacity_ * sizeof(void*));
    *this = larger;
    return true;
  }

  Strand** items_ = nullptr;
  uint32_t capacity_ = 0;
  uint32_t head_ = 0;
  uint32_t tail_ = 0;
};

}  // namespace spellvm
