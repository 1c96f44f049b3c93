// A growing array of plain data that takes its memory from the host, and reports failure without throwing.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

#include "vm/support/allocator.h"
#include "vm/support/hints.h"

namespace spellvm {

template <class T>
class Vector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  using value_type = T;

  explicit Vector(Allocator allocator = {}) : allocator_(allocator) {}
  Vector(const Vector&) = delete;
  Vector& operator=(const Vector&) = delete;
  ~Vector() { allocator_.free(items_, capacity_ * kItemSize); }

  [[nodiscard]] bool reserve(size_t count) { return count <= capacity_ || grow(count); }

  [[nodiscard]] bool push(const T& item) { return append({&item, 1}); }

  [[nodiscard]] bool append(std::span<const T> items) {
    if (!reserve(size_ + items.size())) return false;
    std::copy(items.begin(), items.end(), end());
    size_ += items.size();
    return true;
  }

  // New items are left for the caller to fill.
  [[nodiscard]] bool resize(size_t count) {
    if (!reserve(count)) return false;
    size_ = count;
    return true;
  }

  void truncate(size_t count) { size_ = std::min(size_, count); }
  void clear() { size_ = 0; }

  // Clears it, and gives its memory back.
  void release() {
    allocator_.free(std::exchange(items_, nullptr), std::exchange(capacity_, 0) * kItemSize);
    size_ = 0;
  }

  size_t size() const { return size_; }
  size_t capacity() const { return capacity_; }
  bool empty() const { return size_ == 0; }
  T* data() const { return items_; }
  T* begin() const { return items_; }
  T* end() const { return items_ + size_; }
  T& back() const { return items_[size_ - 1]; }
  T& operator[](size_t index) const { return items_[index]; }
  std::span<T> span() const { return {items_, size_}; }
  const Allocator& allocator() const { return allocator_; }

 private:
  static constexpr size_t kItemSize = sizeof(T[1]);

  SPELLVM_COLD bool grow(size_t count) {
    if (count > SIZE_MAX / 4 / kItemSize) return false;
    const size_t capacity = std::max({count, capacity_ * 2, size_t{8}});
    T* items = static_cast<T*>(allocator_.allocate(capacity * kItemSize));
    if (items == nullptr) return false;
    std::copy(begin(), end(), items);
    allocator_.free(items_, capacity_ * kItemSize);
    items_ = items;
    capacity_ = capacity;
    return true;
  }

  Allocator allocator_;
  T* items_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
};

}  // namespace spellvm
