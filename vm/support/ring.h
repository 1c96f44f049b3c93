// A list, oldest first, of items that carry their own links, so that adding one cannot fail. Its head is one pointer.
#pragma once

namespace spellvm {

template <class T>
struct RingLinks {
  T* previous;  // Of the first item, the last.
  T* next;      // Of the last item, null.
};

// An item has `RingLinks<T>& links(Tag)` for each list that it can be in.
struct OnlyList {};

template <class T, class Tag = OnlyList>
class Ring {
 public:
  bool empty() const { return first_ == nullptr; }
  T* first() const { return first_; }
  T* last() const { return empty() ? nullptr : links(first_).previous; }
  static T* after(T* item) { return links(item).next; }
  T* before(T* item) const { return item == first_ ? nullptr : links(item).previous; }

  void push(T* item) {
    T* const newest = empty() ? item : links(first_).previous;
    (empty() ? first_ : links(newest).next) = item;
    links(item) = {newest, nullptr};
    links(first_).previous = item;
  }

  // At the front if `previous` is null.
  void insert_after(T* previous, T* item) {
    if (previous == last()) return push(item);
    T*& link = previous == nullptr ? first_ : links(previous).next;
    links(item) = {links(link).previous, link};
    links(link).previous = item;
    link = item;
  }

  void remove(T* item) {
    const auto [previous, next] = links(item);
    links(next != nullptr ? next : first_).previous = previous;
    (item == first_ ? first_ : links(previous).next) = next;
  }

  // For loops that leave the list as it is.
  struct Iterator {
    T* item;
    T* operator*() const { return item; }
    void operator++() { item = after(item); }
    bool operator!=(const Iterator& other) const { return item != other.item; }
  };
  Iterator begin() const { return {first_}; }
  Iterator end() const { return {nullptr}; }

 private:
  static RingLinks<T>& links(T* item) { return item->links(Tag{}); }

  T* first_ = nullptr;
};

}  // namespace spellvm
