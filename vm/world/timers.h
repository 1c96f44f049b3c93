// Timed waits in order, as a pairing heap. A new timer may hang under any earlier one, so it goes under the latest of
// the same length. Waits of one length then form a chain, and cost the same to add and to take however many there are.
#pragma once

#include <cstdint>
#include <utility>

#include "vm/support/hints.h"

namespace spellvm {

struct Strand;

struct Timer {
  int64_t due;
  uint64_t order;  // Breaks a tie.
  Strand* strand;
  Timer* child;
  Timer* sibling;
  Timer* previous;  // Its parent, if it is the first child.
  uint32_t lane;

  bool is_before(const Timer& other) const { return due != other.due ? due < other.due : order < other.order; }
};

class TimerQueue {
 public:
  Timer* first() const { return root_; }

  void add(Timer* timer, uint64_t length) {
    timer->child = nullptr;
    timer->lane = static_cast<uint32_t>(length * 0x9E3779B97F4A7C15 >> 60);
    Timer* latest = std::exchange(latest_[timer->lane], timer);
    if (latest != nullptr && latest->is_before(*timer)) {
      adopt(latest, timer);
    } else {
      root_ = meld(root_, timer);
    }
  }

  void remove(Timer* timer) {
    if (latest_[timer->lane] == timer) latest_[timer->lane] = nullptr;
    Timer* child = timer->child;
    Timer* orphans = child != nullptr && child->sibling != nullptr ? meld_siblings(child) : child;
    if (timer == root_) {
      root_ = orphans;
      return;
    }
    (timer->previous->child == timer ? timer->previous->child : timer->previous->sibling) = timer->sibling;
    if (timer->sibling != nullptr) timer->sibling->previous = timer->previous;
    root_ = meld(root_, orphans);
  }

 private:
  static void adopt(Timer* parent, Timer* child) {
    child->previous = parent;
    child->sibling = std::exchange(parent->child, child);
    if (child->sibling != nullptr) child->sibling->previous = child;
  }

  // Of a root, `sibling` and `previous` mean nothing.
  static Timer* meld(Timer* first, Timer* second) {
    if (first == nullptr || second == nullptr) return first != nullptr ? first : second;
    if (second->is_before(*first)) std::swap(first, second);
    adopt(first, second);
    return first;
  }

  // In pairs from the left, and then those from the right, which is what keeps the heap shallow.
  SPELLVM_NOINLINE static Timer* meld_siblings(Timer* next) {
    Timer* pairs = nullptr;
    while (next != nullptr) {
      Timer* first = std::exchange(next, next->sibling);
      Timer* second = next != nullptr ? std::exchange(next, next->sibling) : nullptr;
      Timer* pair = meld(first, second);
      pair->sibling = std::exchange(pairs, pair);
    }
    Timer* result = nullptr;
    while (pairs != nullptr) result = meld(result, std::exchange(pairs, pairs->sibling));
    return result;
  }

  Timer* root_ = nullptr;
  Timer* latest_[16] = {};
};

}  // namespace spellvm
