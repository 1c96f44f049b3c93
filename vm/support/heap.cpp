#include "vm/support/heap.h"

#include <cstring>
#include <utility>

namespace spellvm {
namespace {

constexpr size_t kSmallestChunk = size_t{32} << 10;

}  // namespace

Heap::~Heap() {
  for (const Chunk& chunk : chunks_) {
    ASAN_UNPOISON_MEMORY_REGION(chunk.bytes, chunk.size);
    chunks_.allocator().free(chunk.bytes, chunk.size);
  }
}

void* Heap::cut(size_t size_class) {
  if (size_class == 0) return nullptr;
  const size_t size = size_of(size_class);
  if (size >= kSmallestChunk) return take_chunk(size);
  if (size > static_cast<size_t>(state_.end - state_.next) && !find_room()) return nullptr;
  ASAN_UNPOISON_MEMORY_REGION(state_.next, size);
  return std::exchange(state_.next, state_.next + size);
}

// Prefers a large block that has been freed, such as the old buckets of a table that grew.
bool Heap::find_room() {
  size_t size_class = class_of(kSmallestChunk);
  while (size_class < kClasses && state_.free[size_class] == nullptr) ++size_class;
  const size_t size = size_class < kClasses ? size_of(size_class) : kSmallestChunk;
  std::byte* room = size_class < kClasses ? static_cast<std::byte*>(reuse(size_class)) : take_chunk(size);
  if (room == nullptr) return false;
  state_.next = room;
  state_.end = room + size;
  return true;
}

// Chunks come into use strictly in order, so that those of any snapshot are the first few. After a restore, the next
// one may be of another size than is wanted now; what is not needed of it goes to the free lists.
std::byte* Heap::take_chunk(size_t size) {
  while (state_.chunks_used < chunks_.size()) {
    const Chunk& spare = chunks_[state_.chunks_used++];
    ASAN_UNPOISON_MEMORY_REGION(spare.bytes, spare.size);
    if (spare.size < size) {
      free(spare.bytes, spare.size);
      continue;
    }
    for (size_t half = spare.size / 2; half >= size; half /= 2) free(spare.bytes + half, half);
    return spare.bytes;
  }
  if (!chunks_.reserve(chunks_.size() + 1)) return nullptr;
  auto* bytes = static_cast<std::byte*>(chunks_.allocator().allocate(size));
  if (bytes == nullptr || !chunks_.push({bytes, size})) return nullptr;
  ++state_.chunks_used;
  return bytes;
}

size_t Heap::used_part(const Chunk& chunk) const {
  const bool is_being_cut = state_.end == chunk.bytes + chunk.size;
  return is_being_cut ? static_cast<size_t>(state_.next - chunk.bytes) : chunk.size;
}

size_t Heap::bytes_in_use() const {
  size_t total = 0;
  for (const Chunk& chunk : chunks_.span().first(state_.chunks_used)) total += used_part(chunk);
  return total;
}

const Heap::State& Heap::copy_to(std::byte* bytes) const {
  for (const Chunk& chunk : chunks_.span().first(state_.chunks_used)) {
    const size_t size = used_part(chunk);
    ASAN_UNPOISON_MEMORY_REGION(chunk.bytes, size);
    std::memcpy(bytes, chunk.bytes, size);
    bytes += size;
  }
  return state_;
}

void Heap::restore(const State& state, const std::byte* bytes) {
  state_ = state;
  for (const Chunk& chunk : chunks_.span().first(state_.chunks_used)) {
    const size_t size = used_part(chunk);
    ASAN_UNPOISON_MEMORY_REGION(chunk.bytes, size);
    std::memcpy(chunk.bytes, bytes, size);
    bytes += size;
  }
}

}  // namespace spellvm
