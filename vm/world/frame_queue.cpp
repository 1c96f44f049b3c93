#include "vm/world/frame_queue.h"

#include <algorithm>

#include "vm/world/cast.h"

namespace spellvm {

// Closing the gaps visits every place, so it must leave enough room to pay for the next time.
bool FrameQueue::make_room(Heap& heap) {
  close_gaps();
  const uint32_t room = capacity_ - (tail_ - head_);
  return room > capacity_ / 8 || grow(heap) || room > 0;
}

void FrameQueue::close_gaps() {
  uint32_t next = head_;
  const auto move_up = [&](uint32_t from, uint32_t end) {
    for (uint32_t ticket = from; ticket != end; ++ticket) {
      Strand* strand = at(ticket);
      if (strand == nullptr) continue;
      strand->ticket = next++;
      at(strand->ticket) = strand;
    }
    return next;
  };
  const uint32_t first_later = due_end_;
  due_end_ = move_up(head_, first_later);
  tail_ = move_up(first_later, tail_);
}

bool FrameQueue::grow(Heap& heap) {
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

}  // namespace spellvm
