// Deadlines in order, as a pairing heap.
#pragma once

#include <cstdint>
#include <utility>

#include "vm/support/hints.h"
#include "vm/support/table.h"

namespace spellvm {

struct Deadline {
  int64_t due;
  uint64_t order;  // It breaks a tie.
  Deadline* child;
  Deadline* sibling;
  Deadline* previous;  // The first child has its parent here.
  uint32_t lane;

  bool is_before(const Deadline& other) const { return due != other.due ? due < other.due : order < other.order; }
};

class DeadlineHeap {
 public:
  Deadline* first() const { return root_; }

  void add(Deadline* deadline) {
    deadline->child = nullptr;
    root_ = meld(root_, deadline);
  }

  // A deadline may hang under any in the heap that is not later.
  static void add_under(Deadline* earlier, Deadline* deadline) {
    deadline->child = nullptr;
    adopt(earlier, deadline);
  }

  void remove(Deadline* deadline) {
    Deadline* child = deadline->child;
    Deadline* orphans = child != nullptr && child->sibling != nullptr ? meld_siblings(child) : child;
    if (deadline == root_) {
      root_ = orphans;
      return;
    }
    Deadline* previous = deadline->previous;
    (previous->child == deadline ? previous->child : previous->sibling) = deadline->sibling;
    if (deadline->sibling != nullptr) deadline->sibling->previous = previous;
    if (orphans != nullptr) adopt(root_, orphans);
  }

 private:
  static void adopt(Deadline* parent, Deadline* child) {
    child->previous = parent;
    child->sibling = std::exchange(parent->child, child);
    if (child->sibling != nullptr) child->sibling->previous = child;
  }

  // A root's `sibling` and `previous` mean nothing.
  static Deadline* meld(Deadline* first, Deadline* second) {
    if (first == nullptr || second == nullptr) return first != nullptr ? first : second;
    if (second->is_before(*first)) std::swap(first, second);
    adopt(first, second);
    return first;
  }

  // Melding in pairs from the left, and then those from the right, is what keeps the heap shallow.
  SPELLVM_NOINLINE static Deadline* meld_siblings(Deadline* next) {
    Deadline* pairs = nullptr;
    while (next != nullptr) {
      Deadline* first = std::exchange(next, next->sibling);
      Deadline* second = next != nullptr ? std::exchange(next, next->sibling) : nullptr;
      Deadline* pair = meld(first, second);
      pair->sibling = std::exchange(pairs, pair);
    }
    Deadline* result = nullptr;
    while (pairs != nullptr) result = meld(result, std::exchange(pairs, pairs->sibling));
    return result;
  }

  Deadline* root_ = nullptr;
};

// Waits of the same length end in the order in which they begin. So a new deadline goes under the newest of its length,
// which a *lane* remembers. Those of one length then form a chain, and cost the same to add and to take however many
// there are.
class Deadlines {
 public:
  Deadline* first() const { return heap_.first(); }

  static uint32_t lane_for(int64_t length) {
    return static_cast<uint32_t>(spread(static_cast<uint64_t>(length)) >> 60);
  }
  Deadline* newest_in(uint32_t lane) const { return newest_[lane]; }

  void add(Deadline* deadline, uint32_t lane) {
    deadline->lane = lane;
    Deadline* newest = std::exchange(newest_[lane], deadline);
    if (newest != nullptr && !deadline->is_before(*newest)) {
      DeadlineHeap::add_under(newest, deadline);
    } else {
      heap_.add(deadline);
    }
  }

  // Adds one that already has a lane's number, and leaves the lanes to the newer ones.
  void put_back(Deadline* deadline) { heap_.add(deadline); }

  void remove(Deadline* deadline) {
    if (newest_[deadline->lane] == deadline) newest_[deadline->lane] = nullptr;
    heap_.remove(deadline);
  }

 private:
  DeadlineHeap heap_;
  Deadline* newest_[16] = {};
};

}  // namespace spellvm
