// The memory that a world's state lives in: blocks of a few sizes, cut from chunks that are never moved or given back.
// A pointer into it therefore stays true when the chunks' bytes are copied out and later back, which is all a snapshot
// is.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>

#include "vm/support/allocator.h"
#include "vm/support/hints.h"
#include "vm/support/vector.h"

#ifdef SPELLVM_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) static_cast<void>(size)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) static_cast<void>(size)
#endif

namespace spellvm {

class Heap {
  struct FreeBlock {
    FreeBlock* next;
  };

 public:
  // Sizes up to this are exact to 8 bytes; larger ones are rounded up to a power of two.
  static constexpr size_t kLargestExact = 512;
  static constexpr size_t kLargest = size_t{1} << 30;
  static constexpr size_t kClasses = kLargestExact / 8 + 22;

  // With the bytes of the chunks in use, this is all that a snapshot needs.
  struct State {
    FreeBlock* free[kClasses] = {};
    std::byte* next = nullptr;  // What is left of the block that small ones are being cut from.
    std::byte* end = nullptr;
    size_t chunks_used = 0;
  };

  explicit Heap(Allocator allocator) : chunks_(allocator) {}
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap();

  // Null if memory has run out. The size is not 0.
  void* allocate(size_t size) {
    const size_t size_class = class_of(size);
    void* block = reuse(size_class);
    return block != nullptr ? block : cut(size_class);
  }

  void free(void* block, size_t size) { recycle(block, class_of(size)); }

  template <class T>
  T* create() {
    void* block = allocate(sizeof(T));
    return block == nullptr ? nullptr : new (block) T;
  }

  template <class T>
  void destroy(T* object) {
    free(object, sizeof(T));
  }

  // For callers that have worked out the class beforehand. Null if no freed block is at hand.
  SPELLVM_INLINE void* reuse(size_t size_class) {
    FreeBlock* block = state_.free[size_class];
    if (SPELLVM_RARELY(block == nullptr)) return nullptr;
    ASAN_UNPOISON_MEMORY_REGION(block, size_of(size_class));
    state_.free[size_class] = block->next;
    return block;
  }

  SPELLVM_INLINE void recycle(void* block, size_t size_class) {
    state_.free[size_class] = new (block) FreeBlock{state_.free[size_class]};
    ASAN_POISON_MEMORY_REGION(block, size_of(size_class));
  }

  // Class 0, which is always empty, stands for all that is too large.
  static constexpr size_t class_of(size_t size) {
    if (size <= kLargestExact) return (size + 7) / 8;
    if (size > kLargest) return 0;
    size_t size_class = kLargestExact / 8 + 1;
    while (size_of(size_class) < size) ++size_class;
    return size_class;
  }

  static constexpr size_t size_of(size_t size_class) {
    return size_class <= kLargestExact / 8 ? size_class * 8 : kLargestExact << (size_class - kLargestExact / 8);
  }

  // Frees every block at once.
  void clear() { state_ = {}; }

  size_t bytes_in_use() const;
  const State& copy_to(std::byte* bytes) const;  // Writes bytes_in_use() bytes.
  void restore(const State& state, const std::byte* bytes);

 private:
  struct Chunk {
    std::byte* bytes;
    size_t size;
  };

  void* cut(size_t size_class);
  bool find_room();
  std::byte* take_chunk(size_t size);
  size_t used_part(const Chunk& chunk) const;

  State state_;
  Vector<Chunk> chunks_;
};

// An array borrowed from a heap for the length of a scope.
template <class T>
class Borrowed {
 public:
  Borrowed(Heap& heap, size_t count) : heap_(heap), count_(count) {
    if (count > 0 && count <= Heap::kLargest / kItemSize) items_ = static_cast<T*>(heap.allocate(count * kItemSize));
  }
  Borrowed(const Borrowed&) = delete;
  Borrowed& operator=(const Borrowed&) = delete;
  ~Borrowed() {
    if (items_ != nullptr) heap_.free(items_, count_ * kItemSize);
  }

  bool failed() const { return items_ == nullptr && count_ > 0; }
  T* data() const { return items_; }
  T& operator[](size_t index) const { return items_[index]; }
  std::span<T> span() const { return {items_, failed() ? 0 : count_}; }

 private:
  static constexpr size_t kItemSize = sizeof(T[1]);

  Heap& heap_;
  size_t count_;
  T* items_ = nullptr;
};

}  // namespace spellvm
