// Memory for things that are built once and freed together.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

#include "vm/support/allocator.h"

namespace spellvm {

class Region {
 public:
  explicit Region(Allocator allocator = {}) : allocator_(allocator) {}
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;
  ~Region();

  // Value-initialised items. If memory runs out the span is empty, and failed() is true from then on.
  template <class T>
  std::span<T> array(size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= 8);
    T* items = static_cast<T*>(allocate(count, sizeof(T[1])));
    if (items == nullptr) return {};
    std::uninitialized_value_construct_n(items, count);
    return {items, count};
  }

  template <class Container>
  auto copy(const Container& source) {
    auto items = array<typename Container::value_type>(source.size());
    std::copy_n(source.begin(), items.size(), items.begin());
    return items;
  }

  bool failed() const { return failed_; }
  const Allocator& allocator() const { return allocator_; }

 private:
  struct alignas(8) Block {
    Block* older;
    size_t size;
  };

  void* allocate(size_t count, size_t item_size);

  Allocator allocator_;
  Block* newest_ = nullptr;
  std::byte* next_ = nullptr;
  size_t room_ = 0;
  bool failed_ = false;
};

}  // namespace spellvm
