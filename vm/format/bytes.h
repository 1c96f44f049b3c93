// Reading and writing the plain values of every file format. Both sides remember a failure, so that a caller can go
// through a whole structure and check once.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>

#include "vm/support/hints.h"
#include "vm/support/vector.h"

namespace spellvm {

using Bytes = std::span<const uint8_t>;

class ByteWriter {
 public:
  // Takes the bytes that a writer has no more room for.
  class Overflow {
   public:
    virtual void take(Bytes bytes) = 0;

   protected:
    ~Overflow() = default;
  };

  explicit ByteWriter(Allocator allocator = {}) : buffer_(allocator) {}

  SPELLVM_INLINE void byte(uint8_t value) {
    if (has_room(1)) *next_++ = value;
  }

  // Writes eight bytes, little-endian.
  SPELLVM_INLINE void word(uint64_t value) {
    if (has_room(sizeof value)) std::memcpy(std::exchange(next_, next_ + sizeof value), &value, sizeof value);
  }

  // Writes LEB128.
  SPELLVM_INLINE void number(uint64_t value) {
    if (!has_room(kLongestNumber)) return;
    uint8_t* out = next_;
    for (; value >= 0x80; value >>= 7) *out++ = static_cast<uint8_t>(value | 0x80);
    *out = static_cast<uint8_t>(value);
    next_ = out + 1;
  }

  // Gives room for so many bytes, for the caller to fill, or null.
  SPELLVM_INLINE uint8_t* extend(size_t count) {
    return has_room(count) ? std::exchange(next_, next_ + count) : nullptr;
  }

  void raw(Bytes bytes);
  void blob(Bytes bytes);  // Writes its size as a number, then its bytes.
  void text(std::string_view text);

  // From now on the buffer stays at about this size. When it is full, its bytes go to `overflow` and it starts afresh.
  void limit_to(size_t size, Overflow* overflow) {
    limit_ = size;
    overflow_ = overflow;
  }

  void fail() { failed_ = true; }
  bool failed() const { return failed_; }  // Memory ran out.
  size_t size() const { return static_cast<size_t>(next_ - buffer_.data()); }
  Bytes bytes() const { return {buffer_.data(), size()}; }
  const Allocator& allocator() const { return buffer_.allocator(); }
  void clear();

 private:
  static constexpr size_t kLongestNumber = 10;

  SPELLVM_INLINE bool has_room(size_t count) {
    return !SPELLVM_RARELY(static_cast<size_t>(end_ - next_) < count) || make_room(count);
  }
  bool make_room(size_t count);

  uint8_t* next_ = nullptr;
  uint8_t* end_ = nullptr;
  Vector<uint8_t> buffer_;
  size_t limit_ = SIZE_MAX;
  Overflow* overflow_ = nullptr;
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
