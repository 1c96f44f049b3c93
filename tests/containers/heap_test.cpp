// The heap's model is a map from each block to the byte that it was filled with.
#include "vm/support/heap.h"

#include <doctest/doctest.h>

#include <cstring>
#include <map>
#include <optional>
#include <vector>

#include "tests/containers/support.h"

namespace spellvm::test {
namespace {

constexpr size_t kMiB = size_t{1} << 20;

class HeapAndModel {
 public:
  explicit HeapAndModel(Supply& supply) : heap(supply.allocator()), image_(supply.allocator()) {}
  HeapAndModel(const HeapAndModel&) = delete;
  HeapAndModel& operator=(const HeapAndModel&) = delete;
  ~HeapAndModel() { image_.clear(); }

  bool allocate(size_t size) {
    auto* start = static_cast<char*>(heap.allocate(size));
    if (start == nullptr) return false;
    REQUIRE(reinterpret_cast<uintptr_t>(start) % 8 == 0);
    const auto next = blocks_.lower_bound(start);
    if (next != blocks_.end()) REQUIRE(start + size <= next->first);
    if (next != blocks_.begin()) REQUIRE(std::prev(next)->first + std::prev(next)->second.size <= start);
    blocks_[start] = {size, static_cast<char>(++fillings_)};
    std::memset(start, blocks_[start].filling, size);
    return true;
  }

  void free_any(Dice& dice) {
    if (!blocks_.empty()) free(dice.any_of(blocks_));
  }

  void free_all() {
    while (!blocks_.empty()) free(blocks_.begin());
  }

  void take_image() {
    if (heap.copy_to(image_)) in_image_ = blocks_;
  }

  void restore_image() {
    if (!in_image_) return;
    heap.restore(image_);
    blocks_ = *in_image_;
    for (const auto& [start, block] : blocks_) check_filling(start, block);
  }

  Heap heap;

 private:
  struct Block {
    size_t size;
    char filling;
  };
  using Blocks = std::map<char*, Block>;

  static void check_filling(const char* start, Block block) {
    REQUIRE(*start == block.filling);
    REQUIRE(std::memcmp(start, start + 1, block.size - 1) == 0);
  }

  void free(Blocks::iterator block) {
    check_filling(block->first, block->second);
    heap.free(block->first, block->second.size);
    blocks_.erase(block);
  }

  Blocks blocks_;
  Heap::Image image_;
  std::optional<Blocks> in_image_;
  uint8_t fillings_ = 0;
};

TEST_CASE("a block's size class has room for it, and wastes at most a quarter") {
  for (size_t size = 1; size <= Heap::kLargest; size += 1 + size / 100) {
    const size_t room = Heap::size_of(Heap::class_of(size));
    REQUIRE(room >= size);
    REQUIRE(room - size <= std::max<size_t>(7, size / 4));
    REQUIRE(Heap::class_of(room) == Heap::class_of(size));
  }
  CHECK(Heap::class_of(Heap::kLargest) == Heap::kClasses - 1);
  CHECK(Heap(Allocator()).allocate(Heap::kLargest + 1) == nullptr);
}

TEST_CASE("blocks never overlap and keep their bytes, through merges, images and a lack of memory") {
  for (uint64_t seed = 0; seed < kSeeds; ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    Supply supply;
    {
      HeapAndModel both(supply);
      for (size_t turn = 0; turn < 6000; ++turn) {
        supply.is_dry = dice.one_in(20);
        if (dice.adds_at(turn)) {
          const bool has_block = both.allocate(1 + dice.below(size_t{8} << dice.below(15)));
          REQUIRE((has_block || supply.is_dry));
        } else {
          both.free_any(dice);
        }
        if (dice.one_in(100)) both.heap.tidy();
        if (dice.one_in(300)) both.take_image();
        if (dice.one_in(600)) both.restore_image();
      }
      both.free_all();
    }
    CHECK(supply.held == 0);
  }
}

TEST_CASE("small blocks that have been freed serve large ones") {
  Supply supply;
  HeapAndModel both(supply);
  for (size_t bytes = 0; bytes < 2 * kMiB; bytes += 128) REQUIRE(both.allocate(128));
  const size_t held = supply.held;
  both.free_all();
  for (size_t bytes = 0; bytes < 2 * kMiB; bytes += 8192) REQUIRE(both.allocate(8192));
  CHECK(supply.held <= held + held / 16);
}

TEST_CASE("an idle chunk is given back, unless an image covers it") {
  Supply supply;
  HeapAndModel both(supply);
  const auto settle = [&] {
    for (int time = 0; time < 3; ++time) both.heap.tidy();
  };
  for (size_t bytes = 0; bytes < 8 * kMiB; bytes += 4096) REQUIRE(both.allocate(4096));
  SUBCASE("with no image") {
    both.free_all();
    settle();
    CHECK(both.heap.image_size() == 0);
    CHECK(supply.held < 2 * kMiB);
  }
  SUBCASE("with one") {
    both.take_image();
    both.free_all();
    settle();
    supply.is_dry = true;
    both.restore_image();
    both.free_all();
  }
}

}  // namespace
}  // namespace spellvm::test
