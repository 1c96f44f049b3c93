// The memory that a world's state lives in. Blocks are cut from chunks and never move, so a pointer into the heap stays
// true when its bytes are copied out and later back, which is all that a snapshot is.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <new>

#include "vm/support/allocator.h"
#include "vm/support/assert.h"
#include "vm/support/hints.h"
#include "vm/support/linked_list.h"
#include "vm/support/vector.h"

#ifdef SPELLVM_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) static_cast<void>(size)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) static_cast<void>(size)
#endif

namespace spellvm {

// A freed block goes on a list for its size, which makes the usual allocation a few instructions. Only when those lists
// hold much of the heap does it merge their blocks, so that they can serve any size.
//
// Invariants: each byte of a chunk in use is in one allocated block, one free block or one gap. The gaps are in the
// order of the chunks and, within a chunk, of their addresses. A chunk that an Image covers is never given back.
class Heap {
  struct FreeBlock {
    FreeBlock* next;
  };

  // The chunk's bytes follow this header, which no image includes.
  struct alignas(8) Chunk {
    ListLinks<Chunk> links;  // A spare chunk is in spares_.
    size_t size;
    size_t images;       // How many cover it.
    size_t first_mark;   // Its place in marks_, while blocks are merged.
    bool has_lain_idle;  // It has been spare since the last tidy().

    std::byte* bytes() { return reinterpret_cast<std::byte*>(this + 1); }
  };

  // A stretch of a chunk that is free, and that an image skips.
  struct Gap {
    std::byte* start;
    size_t size;
  };

 public:
  // Sizes up to this are exact to 8 bytes. Above it there are four sizes for each doubling.
  static constexpr size_t kLargestExact = 512;
  static constexpr size_t kLargest = size_t{1} << 30;
  static constexpr size_t kExactClasses = kLargestExact / 8;
  static constexpr size_t kClasses = kExactClasses + 4 * std::countr_zero(kLargest / kLargestExact) + 1;

 private:
  struct FreeLists {
    FreeBlock* first[kClasses] = {};
    size_t bytes = 0;
    size_t bytes_after_merge = 0;  // These were too scattered to merge, so they do not call for another try.
  };

 public:
  // A copy of a heap, which can be restored to that heap alone.
  class Image {
   public:
    explicit Image(Allocator allocator) : chunks_(allocator), gaps_(allocator), bytes_(allocator) {}

    std::span<const std::byte> bytes() const { return bytes_.span(); }
    // Lets go of the chunks. The heap must still exist.
    void clear();

   private:
    friend class Heap;

    FreeLists free_;
    Vector<Chunk*> chunks_;
    Vector<Gap> gaps_;
    Vector<std::byte> bytes_;
  };

  explicit Heap(Allocator allocator) : chunks_(allocator), gaps_(allocator), marks_(allocator) {}
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap();

  // Each way to allocate gives null if memory has run out. A size is never 0.
  SPELLVM_INLINE void* allocate(size_t size) {
    if (SPELLVM_RARELY(size > kLargestExact)) return allocate_large(size);
    const size_t size_class = class_of(size);
    return allocate_in(size_class, size_of(size_class));
  }

  SPELLVM_INLINE void free(void* block, size_t size) {
    if (SPELLVM_RARELY(size > kLargestExact)) return free_large(block, size);
    const size_t size_class = class_of(size);
    recycle(block, size_class, size_of(size_class));
  }

  template <class T>
  T* create() {
    void* block = allocate(sizeof(T));
    return block == nullptr ? nullptr : new (block) T;
  }

  template <class T>
  void destroy(T* object) {
    free(object, sizeof(T));
  }

  // The items are left for the caller to fill.
  template <class T>
  T* allocate_array(size_t count) {
    return count <= kLargest / sizeof(T[1]) ? static_cast<T*>(allocate(count * sizeof(T[1]))) : nullptr;
  }

  template <class T>
  void free_array(T* items, size_t count) {
    if (items != nullptr) free(items, count * sizeof(T[1]));
  }

  // These three are for callers that have worked out the class and its size beforehand.
  SPELLVM_INLINE void* allocate_in(size_t size_class, size_t size) {
    void* block = reuse(size_class, size);
    return SPELLVM_RARELY(block == nullptr) ? cut(size_class) : block;
  }

  bool can_reuse(size_t size_class) const { return free_.first[size_class] != nullptr; }

  // Gives null if no freed block is at hand.
  SPELLVM_INLINE void* reuse(size_t size_class, size_t size) {
    SPELLVM_ASSERT(size == size_of(size_class));
    FreeBlock* block = free_.first[size_class];
    if (SPELLVM_RARELY(block == nullptr)) return nullptr;
    ASAN_UNPOISON_MEMORY_REGION(block, size);
    free_.first[size_class] = block->next;
    free_.bytes -= size;
    return block;
  }

  SPELLVM_INLINE void recycle(void* block, size_t size_class, size_t size) {
    SPELLVM_ASSERT(size_class != 0 && size == size_of(size_class));
    free_.first[size_class] = new (block) FreeBlock{free_.first[size_class]};
    free_.bytes += size;
    ASAN_POISON_MEMORY_REGION(block, size);
  }

  // Class 0, which is always empty, stands for all that is too large.
  static constexpr size_t class_of(size_t size) {
    if (!SPELLVM_RARELY(size > kLargestExact)) return (size + 7) / 8;
    if (size > kLargest) return 0;
    const auto doublings = static_cast<size_t>(std::bit_width((size - 1) / kLargestExact)) - 1;
    const size_t quarter = kLargestExact / 4 << doublings;
    return kExactClasses + 4 * doublings + (size + quarter - 1) / quarter - 4;
  }

  static constexpr size_t size_of(size_t size_class) {
    if (!SPELLVM_RARELY(size_class > kExactClasses)) return size_class * 8;
    const size_t steps = size_class - kExactClasses;
    return (4 + steps % 4) * (kLargestExact / 4) << steps / 4;
  }

  // Frees every block at once.
  void clear();

  // Whether enough lies unused for tidy() to be worth its time.
  bool is_untidy() const { return is_sparse() || spare_bytes_ > kSpareBytesKept; }
  bool is_sparse() const { return free_.bytes > free_.bytes_after_merge + kFewBytes + image_size() / 4; }
  // Merges the free blocks, and gives back the chunks that have not been needed since the last time.
  void tidy();

  size_t image_size() const { return chunk_bytes_ - gap_bytes_; }
  // Returns false if memory ran out, and then the image holds what it held.
  bool copy_to(Image& image) const;
  void restore(const Image& image);

  // Visits the stretches of bytes that an image would hold.
  template <class Visit>
  void for_each_stretch(Visit visit) const {
    const Gap* gap = gaps_.begin();
    for (Chunk* chunk : chunks_) {
      std::byte* from = chunk->bytes();
      for (; gap != gaps_.end() && holds(chunk, gap->start); ++gap) {
        visit_stretch(from, gap->start, visit);
        from = gap->start + gap->size;
      }
      visit_stretch(from, chunk->bytes() + chunk->size, visit);
    }
  }

 private:
  static constexpr size_t kFewBytes = size_t{64} << 10;
  static constexpr size_t kSpareBytesKept = size_t{1} << 20;

  // A gap that has been used up lies at its chunk's very end.
  static bool holds(Chunk* chunk, const std::byte* address) {
    return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(chunk->bytes()) <= chunk->size;
  }

  template <class Visit>
  static void visit_stretch(std::byte* from, std::byte* to, Visit& visit) {
    const std::span<std::byte> stretch(from, to);
    ASAN_UNPOISON_MEMORY_REGION(from, stretch.size());
    if (!stretch.empty()) visit(stretch);
  }

  void* allocate_large(size_t size);
  void free_large(void* block, size_t size);
  void* cut(size_t size_class);
  Gap take_from_gap(size_t size_class);
  Gap take_from_larger_block(size_t size_class);
  bool add_chunk(size_t size);
  Chunk* obtain_chunk(size_t size);
  void free_stretch(Gap stretch);
  void retire(Chunk* chunk);
  void give_back(Chunk* spare);
  void forget_gaps();

  void merge_free_blocks();
  void mark_free(Gap stretch, Chunk*& latest);
  bool free_marked_stretches(Chunk* chunk);

  FreeLists free_;
  Vector<Chunk*> chunks_;  // These are in use.
  Vector<Gap> gaps_;
  uint32_t first_gap_[kClasses] = {};  // The gaps before this one are too small for the class.
  size_t chunk_bytes_ = 0;
  size_t gap_bytes_ = 0;
  LinkedList<Chunk> spares_;
  size_t spare_bytes_ = 0;
  Vector<uint64_t> marks_;  // While blocks are merged, it has a bit for each word, which is set if that is free.
};

// An array that is borrowed from a heap for the length of a scope. Its items are left for the caller to fill.
template <class T>
class Borrowed {
 public:
  SPELLVM_INLINE Borrowed(Heap& heap, size_t count)
      : heap_(heap), count_(count), items_(count > 0 ? heap.allocate_array<T>(count) : nullptr) {}
  Borrowed(const Borrowed&) = delete;
  Borrowed& operator=(const Borrowed&) = delete;
  SPELLVM_INLINE ~Borrowed() { heap_.free_array(items_, count_); }

  bool failed() const { return items_ == nullptr && count_ > 0; }
  T* data() const { return items_; }
  T& operator[](size_t index) const { return items_[index]; }
  std::span<T> span() const { return {items_, items_ == nullptr ? 0 : count_}; }

 private:
  Heap& heap_;
  size_t count_;
  T* items_;
};

}  // namespace spellvm
