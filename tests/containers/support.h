// What the model tests share. Each does random things to a container and to a plain model of it, and compares the two.
#pragma once

#include <cstdlib>
#include <iterator>
#include <random>

#include "vm/support/allocator.h"

namespace spellvm::test {

constexpr uint64_t kSeeds = 8;

class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}

  size_t below(size_t limit) { return engine_() % limit; }
  bool one_in(size_t count) { return below(count) == 0; }

  template <class Container>
  auto any_of(Container& items) {
    return std::next(items.begin(), static_cast<ptrdiff_t>(below(items.size())));
  }

  // Whether to add an item or to remove one. Bursts alternate with lulls, so that a container both grows and shrinks.
  bool adds_at(size_t turn) { return below(4) < (turn / 1000 % 2 == 0 ? 3U : 1U); }

 private:
  std::mt19937_64 engine_;
};

// An allocator that keeps count, and can run out.
struct Supply {
  Allocator allocator() {
    const auto allocate = [](void* user, size_t size) -> void* {
      Supply& supply = *static_cast<Supply*>(user);
      if (supply.is_dry) return nullptr;
      supply.held += size;
      return std::malloc(size);
    };
    const auto free = [](void* user, void* memory, size_t size) {
      static_cast<Supply*>(user)->held -= size;
      std::free(memory);
    };
    return {allocate, free, this};
  }

  size_t held = 0;
  bool is_dry = false;
};

}  // namespace spellvm::test
