// Reading and writing the plain values of every file format. Both sides remember a failure, so that a caller can go
// through a whole structure and check once.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "vm/support/vector.h"

namespace spellvm {

using Bytes = std::span<const uint8_t>;

class ByteWriter {
 public:
  explicit ByteWriter(Allocator allocator = {}) : bytes_(allocator) {}

  void byte(uint8_t value) { *extend(1) = value; }
  void word(uint64_t value);    // Eight bytes, little-endian.
  void number(uint64_t value);  // LEB128.
  void raw(Bytes bytes);
  void blob(Bytes bytes);  // Its size as a number, then its bytes.
  void text(std::string_view text);

  void fail() { failed_ = true; }
  bool failed() const { return failed_; }  // Memory ran out.
  size_t size() const { return bytes_.size(); }
  Bytes bytes() const { return bytes_.span(); }
  const Allocator& allocator() const { return bytes_.allocator(); }
  void clear();

 private:
  // Room for up to ten more bytes. After a failure they go nowhere.
  uint8_t* extend(size_t count) {
    if (bytes_.resize(bytes_.size() + count)) return bytes_.end() - count;
    failed_ = true;
    return discarded_;
  }

  Vector<uint8_t> bytes_;
  uint8_t discarded_[10] = {};
  bool failed_ = false;
};

// Past the end, or after a failure, everything reads as zero or empty.
class ByteReader {
 public:
  explicit ByteReader(Bytes bytes = {}) : rest_(bytes) {}

  uint8_t byte();
  uint64_t word();
  uint64_t number();
  uint32_t number_up_to(uint32_t most);
  uint32_t number32() { return number_up_to(UINT32_MAX); }
  bool flag() { return number_up_to(1) != 0; }
  // How many items follow. Each takes at least a byte, so a false count cannot make the caller allocate much.
  uint32_t count();
  Bytes raw(uint64_t size);
  Bytes blob() { return raw(number()); }
  std::string_view text();

  template <class Enum>
  Enum choice(Enum last) {
    return static_cast<Enum>(number_up_to(static_cast<uint32_t>(last)));
  }

  // Returns false, for `return in.fail()`.
  bool fail();
  bool failed() const { return failed_; }
  bool at_end() const { return rest_.empty(); }
  size_t remaining() const { return rest_.size(); }

 private:
  Bytes rest_;
  bool failed_ = false;
};

}  // namespace spellvm
