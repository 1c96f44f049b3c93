#include "vm/support/region.h"

#include <cstdint>

namespace spellvm {
namespace {

constexpr size_t kFirstBlock = 1024;
constexpr size_t kLargestSharedBlock = size_t{64} << 10;

}  // namespace

Region::~Region() {
  while (newest_ != nullptr) {
    Block* block = std::exchange(newest_, newest_->older);
    allocator_.free(block, block->size);
  }
}

void* Region::allocate(size_t count, size_t item_size) {
  if (count == 0) return nullptr;
  if (count > SIZE_MAX / 2 / item_size) {
    failed_ = true;
    return nullptr;
  }
  const size_t size = (count * item_size + 7) & ~size_t{7};
  if (size > room_) {
    const size_t usual = newest_ == nullptr ? kFirstBlock : std::min(newest_->size, kLargestSharedBlock / 2) * 2;
    const size_t block_size = std::max(usual, sizeof(Block) + size);
    void* memory = allocator_.allocate(block_size);
    if (memory == nullptr) {
      failed_ = true;
      return nullptr;
    }
    newest_ = new (memory) Block{newest_, block_size};
    next_ = reinterpret_cast<std::byte*>(newest_ + 1);
    room_ = block_size - sizeof(Block);
  }
  room_ -= size;
  return std::exchange(next_, next_ + size);
}

}  // namespace spellvm
