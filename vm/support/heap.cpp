#include "vm/support/heap.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <utility>

#include "vm/support/sort.h"

namespace spellvm {
namespace {

constexpr size_t kSmallestChunk = size_t{32} << 10;

// Small blocks are cut several at a time, so that those of one kind lie together.
constexpr size_t kBatchBytes = 2048;

// A shorter stretch costs an image less to copy than to skip.
constexpr size_t kSmallestGap = 512;

constexpr size_t kWordSize = 8;
constexpr size_t kMarksPerWord = 64;

size_t batch_size(size_t block_size, size_t room) {
  return std::max(std::min(room, kBatchBytes) / block_size, size_t{1}) * block_size;
}

// Gives the first mark from `from` on that has the wanted value, or `end`.
size_t find_mark(const uint64_t* marks, size_t from, size_t end, bool wanted) {
  while (from < end) {
    const uint64_t word = marks[from / kMarksPerWord];
    const uint64_t matches = (wanted ? word : ~word) >> from % kMarksPerWord;
    if (matches != 0) return std::min(end, from + static_cast<size_t>(std::countr_zero(matches)));
    from += kMarksPerWord - from % kMarksPerWord;
  }
  return end;
}

}  // namespace

SPELLVM_COLD Heap::~Heap() {
  clear();
  while (!spares_.empty()) give_back(spares_.first());
}

// ---- Finding room ----

SPELLVM_NOINLINE void* Heap::allocate_large(size_t size) {
  return allocate_in(class_of(size), size_of(class_of(size)));
}

SPELLVM_NOINLINE void Heap::free_large(void* block, size_t size) {
  recycle(block, class_of(size), size_of(class_of(size)));
}

void* Heap::cut(size_t size_class) {
  if (size_class == 0) return nullptr;
  const size_t size = size_of(size_class);
  Gap batch = take_from_gap(size_class);
  if (batch.size == 0) batch = take_from_larger_block(size_class);
  // Merging takes time in proportion to the heap, so it waits until a good part of that has been freed.
  if (batch.size == 0 && free_.bytes > free_.bytes_after_merge + kFewBytes + chunk_bytes_ / 16) {
    merge_free_blocks();
    return allocate_in(size_class, size);
  }
  if (batch.size == 0 && add_chunk(std::max(size, kSmallestChunk))) batch = take_from_gap(size_class);
  if (batch.size == 0) return nullptr;

  ASAN_UNPOISON_MEMORY_REGION(batch.start, batch.size);
  for (size_t offset = batch.size - size; offset > 0; offset -= size) recycle(batch.start + offset, size_class, size);
  return batch.start;
}

Heap::Gap Heap::take_from_gap(size_t size_class) {
  const size_t size = size_of(size_class);
  uint32_t& index = first_gap_[size_class];
  while (index < gaps_.size() && gaps_[index].size < size) ++index;
  if (index == gaps_.size()) return {};
  Gap& gap = gaps_[index];
  const Gap batch{gap.start, batch_size(size, gap.size)};
  gap = {gap.start + batch.size, gap.size - batch.size};
  gap_bytes_ -= batch.size;
  return batch;
}

// A block that is only a little larger would leave a useless crumb, so it is passed over.
Heap::Gap Heap::take_from_larger_block(size_t size_class) {
  const size_t size = size_of(size_class);
  size_t larger = size < kLargestExact ? class_of(size * 2) : size_class + 1;
  while (larger < kClasses && free_.first[larger] == nullptr) ++larger;
  if (larger == kClasses) return {};
  const size_t room = size_of(larger);
  const Gap batch{static_cast<std::byte*>(reuse(larger, room)), batch_size(size, room)};
  free_stretch({batch.start + batch.size, room - batch.size});
  return batch;
}

bool Heap::add_chunk(size_t size) {
  if (!chunks_.reserve(chunks_.size() + 1) || !gaps_.reserve(gaps_.size() + 1)) return false;
  Chunk* chunk = obtain_chunk(size);
  if (chunk == nullptr) return false;
  chunk_bytes_ += chunk->size;
  gap_bytes_ += chunk->size;
  return chunks_.push(chunk) && gaps_.push({chunk->bytes(), chunk->size});
}

Heap::Chunk* Heap::obtain_chunk(size_t size) {
  for (Chunk* spare : spares_) {
    if (spare->size < size) continue;
    spares_.remove(spare);
    spare_bytes_ -= spare->size;
    return spare;
  }
  // The spares are all too small, so they make way for the new chunk.
  for (Chunk* next = spares_.first(); next != nullptr && spare_bytes_ > kSpareBytesKept;) {
    Chunk* spare = std::exchange(next, LinkedList<Chunk>::after(next));
    if (spare->images == 0) give_back(spare);
  }
  void* memory = chunks_.allocator().allocate(sizeof(Chunk) + size);
  return memory == nullptr ? nullptr : new (memory) Chunk{{}, size, 0, 0, false};
}

// ---- Giving it up ----

void Heap::free_stretch(Gap stretch) {
  ASAN_UNPOISON_MEMORY_REGION(stretch.start, stretch.size);
  while (stretch.size > 0) {
    size_t size_class = class_of(stretch.size);
    if (size_of(size_class) > stretch.size) --size_class;
    const size_t size = size_of(size_class);
    recycle(stretch.start, size_class, size);
    stretch = {stretch.start + size, stretch.size - size};
  }
}

void Heap::retire(Chunk* chunk) {
  chunk->has_lain_idle = false;
  chunk_bytes_ -= chunk->size;
  spare_bytes_ += chunk->size;
  spares_.insert_after(nullptr, chunk);
}

SPELLVM_COLD void Heap::give_back(Chunk* spare) {
  spares_.remove(spare);
  spare_bytes_ -= spare->size;
  ASAN_UNPOISON_MEMORY_REGION(spare->bytes(), spare->size);
  chunks_.allocator().free(spare, sizeof(Chunk) + spare->size);
}

void Heap::forget_gaps() {
  gaps_.clear();
  gap_bytes_ = 0;
  std::fill_n(first_gap_, kClasses, 0);
}

SPELLVM_COLD void Heap::clear() {
  for (Chunk* chunk : chunks_) retire(chunk);
  chunks_.clear();
  forget_gaps();
  free_ = {};
}

SPELLVM_COLD void Heap::tidy() {
  for (Chunk* next = spares_.first(); next != nullptr && spare_bytes_ > kSpareBytesKept;) {
    Chunk* spare = std::exchange(next, LinkedList<Chunk>::after(next));
    if (std::exchange(spare->has_lain_idle, true) && spare->images == 0) give_back(spare);
  }
  if (is_sparse()) merge_free_blocks();
  if (marks_.size() * sizeof(uint64_t) > kFewBytes + (chunk_bytes_ + spare_bytes_) / 16) marks_.release();
}

// ---- Merging ----

SPELLVM_COLD void Heap::merge_free_blocks() {
  size_t words = 0;
  for (const Chunk* chunk : chunks_) words += chunk->size / kWordSize;
  free_.bytes_after_merge = free_.bytes;
  if (!marks_.resize(words / kMarksPerWord + 1)) return;
  std::fill(marks_.begin(), marks_.end(), 0);

  sort_compactly(chunks_.begin(), chunks_.end());
  words = 0;
  for (Chunk* chunk : chunks_) chunk->first_mark = std::exchange(words, words + chunk->size / kWordSize);
  Chunk* latest = chunks_[0];
  for (const Gap& gap : gaps_) mark_free(gap, latest);
  for (size_t size_class = 1; size_class < kClasses; ++size_class) {
    const size_t size = size_of(size_class);
    while (void* block = reuse(size_class, size)) mark_free({static_cast<std::byte*>(block), size}, latest);
  }
  SPELLVM_ASSERT(free_.bytes == 0);

  forget_gaps();
  size_t kept = 0;
  for (Chunk* chunk : chunks_) {
    if (free_marked_stretches(chunk)) {
      chunks_[kept++] = chunk;
    } else {
      retire(chunk);
    }
  }
  chunks_.truncate(kept);
  free_.bytes_after_merge = free_.bytes;
}

// `latest` is the chunk of the stretch before, which is often this one's too.
void Heap::mark_free(Gap stretch, Chunk*& latest) {
  if (!holds(latest, stretch.start)) {
    const auto is_before = [&](const void* chunk) { return std::less<const void*>()(chunk, stretch.start); };
    latest = std::partition_point(chunks_.begin(), chunks_.end(), is_before)[-1];
  }
  size_t mark = latest->first_mark + static_cast<size_t>(stretch.start - latest->bytes()) / kWordSize;
  for (size_t left = stretch.size / kWordSize; left > 0;) {
    const size_t count = std::min(left, kMarksPerWord - mark % kMarksPerWord);
    marks_[mark / kMarksPerWord] |= ~uint64_t{0} >> (kMarksPerWord - count) << mark % kMarksPerWord;
    mark += count;
    left -= count;
  }
}

// Returns false, and frees nothing, if the whole chunk is marked.
bool Heap::free_marked_stretches(Chunk* chunk) {
  const size_t end = chunk->first_mark + chunk->size / kWordSize;
  for (size_t from = find_mark(marks_.data(), chunk->first_mark, end, true); from < end;) {
    const size_t to = find_mark(marks_.data(), from, end, false);
    const Gap stretch{chunk->bytes() + (from - chunk->first_mark) * kWordSize, (to - from) * kWordSize};
    ASAN_POISON_MEMORY_REGION(stretch.start, stretch.size);
    if (stretch.size == chunk->size) return false;
    if (stretch.size >= kSmallestGap && gaps_.push(stretch)) {
      gap_bytes_ += stretch.size;
    } else {
      free_stretch(stretch);
    }
    from = find_mark(marks_.data(), to, end, true);
  }
  return true;
}

// ---- Images ----

void Heap::Image::clear() {
  for (Chunk* chunk : chunks_) --chunk->images;
  chunks_.clear();
  gaps_.clear();
  bytes_.clear();
}

bool Heap::copy_to(Image& image) const {
  if (!image.chunks_.reserve(chunks_.size()) || !image.gaps_.reserve(gaps_.size()) ||
      !image.bytes_.reserve(image_size())) {
    return false;
  }
  image.clear();
  image.free_ = free_;
  bool is_copied = image.chunks_.append(chunks_.span()) && image.gaps_.append(gaps_.span());
  for (Chunk* chunk : chunks_) ++chunk->images;
  for_each_stretch([&](std::span<std::byte> stretch) { is_copied = image.bytes_.append(stretch) && is_copied; });
  return is_copied;
}

// It needs no memory, as the two arrays never shrink, and once held what the image does.
void Heap::restore(const Image& image) {
  if (!std::equal(chunks_.begin(), chunks_.end(), image.chunks_.begin(), image.chunks_.end())) {
    clear();
    for (Chunk* chunk : image.chunks_) {
      spares_.remove(chunk);
      spare_bytes_ -= chunk->size;
      chunk_bytes_ += chunk->size;
    }
    static_cast<void>(chunks_.append(image.chunks_.span()));
  }
  forget_gaps();
  static_cast<void>(gaps_.append(image.gaps_.span()));
  gap_bytes_ = chunk_bytes_ - image.bytes_.size();
  free_ = image.free_;
  const std::byte* next = image.bytes_.data();
  for_each_stretch([&](std::span<std::byte> stretch) {
    std::memcpy(stretch.data(), next, stretch.size());
    next += stretch.size();
  });
}

}  // namespace spellvm
