// A doubly linked list of items that carry their own links, so that adding one cannot fail.
#pragma once

#include <cstdint>

#include "vm/support/assert.h"

namespace spellvm {

template <class T>
struct ListLinks {
  T* previous;  // The first item points to the last, so that a list's head needs only one pointer.
  T* next;      // The last item has null.
};

// Tells a list or a table where an item keeps its links, its key and its *chain*: the next item in a table's bucket. An
// item that is in several containers at once has a struct like this for each of the others.
template <class T>
struct UsualMembers {
  static ListLinks<T>& links(T& item) { return item.links; }
  static T*& chain(T& item) { return item.chain; }
  static uint64_t key(const T& item) { return item.key(); }
};

template <class T, class Members = UsualMembers<T>>
class LinkedList {
 public:
  LinkedList() = default;
  // Views the list that begins with this item, for an owner that keeps the head somewhere else.
  explicit LinkedList(T* first) : first_(first) {}

  bool empty() const { return first_ == nullptr; }
  T* first() const { return first_; }
  T* last() const { return empty() ? nullptr : links(first_).previous; }
  static T* after(T* item) { return links(item).next; }
  T* before(T* item) const { return item == first_ ? nullptr : links(item).previous; }

  void push(T* item) {
    if (empty()) {
      first_ = item;
      links(item) = {item, nullptr};
      return;
    }
    T* const newest = links(first_).previous;
    links(newest).next = item;
    links(item) = {newest, nullptr};
    links(first_).previous = item;
  }

  // The item goes at the front if `previous` is null.
  void insert_after(T* previous, T* item) {
    if (previous == last()) return push(item);
    T*& link = previous == nullptr ? first_ : links(previous).next;
    links(item) = {links(link).previous, link};
    links(link).previous = item;
    link = item;
  }

  void remove(T* item) {
    SPELLVM_ASSERT(!empty());
    const auto [previous, next] = links(item);
    links(next != nullptr ? next : first_).previous = previous;
    (item == first_ ? first_ : links(previous).next) = next;
  }

  void remove_last(T* item) {
    SPELLVM_ASSERT(item == last());
    T* const previous = links(item).previous;
    if (previous == item) {
      first_ = nullptr;
      return;
    }
    links(previous).next = nullptr;
    links(first_).previous = previous;
  }

  // A loop that uses these must leave the list as it is.
  struct Iterator {
    T* item;
    T* operator*() const { return item; }
    void operator++() { item = after(item); }
    bool operator!=(const Iterator& other) const { return item != other.item; }
  };
  Iterator begin() const { return {first_}; }
  Iterator end() const { return {nullptr}; }

 private:
  static ListLinks<T>& links(T* item) { return Members::links(*item); }

  T* first_ = nullptr;
};

}  // namespace spellvm
