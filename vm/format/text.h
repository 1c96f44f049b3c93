// Strings and names. At run time each is the hash of its text, and so the same in every world, pack and save.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "vm/support/region.h"

namespace spellvm {

using Name = uint64_t;

// XXH64 with seed 0.
uint64_t hash_bytes(std::span<const uint8_t> bytes);

// The same hash, of bytes that come a piece at a time.
class Hasher {
 public:
  Hasher();
  void add(std::span<const uint8_t> bytes);
  uint64_t hash() const;

 private:
  uint64_t state_[11];  // xxHash's own, whose header stays out of ours.
};

// The empty string is 0, so that a zeroed slot holds the empty value of every type.
Name hash_name(std::string_view text);

// A string whose bytes are known. It does not own them.
struct Text {
  const char* data = "";  // Followed by a zero byte.
  uint32_t size = 0;
  Name hash = 0;

  std::string_view view() const { return {data, size}; }
};

Text make_text(Region& region, std::string_view text);

}  // namespace spellvm
