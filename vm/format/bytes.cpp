#include "vm/format/bytes.h"

#include <algorithm>
#include <cstring>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "spellvm stores words and lists as they lie in memory, and so needs a little-endian machine"
#endif

namespace spellvm {

bool ByteWriter::make_room(size_t count) {
  if (buffer_.size() >= limit_) {
    overflow_->take(bytes());
    next_ = buffer_.data();
  }
  const size_t used = size();
  buffer_.truncate(used);
  const bool has_grown = buffer_.reserve(used + count);
  failed_ = !buffer_.resize(buffer_.capacity()) || !has_grown || failed_;
  next_ = buffer_.data() + used;
  end_ = buffer_.end();
  return has_grown;
}

void ByteWriter::raw(Bytes bytes) {
  if (!bytes.empty() && has_room(bytes.size())) next_ = std::copy(bytes.begin(), bytes.end(), next_);
}

void ByteWriter::blob(Bytes bytes) {
  number(bytes.size());
  raw(bytes);
}

void ByteWriter::text(std::string_view text) { blob({reinterpret_cast<const uint8_t*>(text.data()), text.size()}); }

void ByteWriter::clear() {
  next_ = buffer_.data();
  failed_ = false;
}

uint8_t ByteReader::byte() {
  const Bytes bytes = raw(1);
  return bytes.empty() ? 0 : bytes[0];
}

uint64_t ByteReader::word() {
  uint64_t value = 0;
  const Bytes bytes = raw(sizeof value);
  if (!bytes.empty()) std::memcpy(&value, bytes.data(), sizeof value);
  return value;
}

uint64_t ByteReader::number() {
  uint64_t value = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const uint8_t next = byte();
    value |= uint64_t{next & 0x7FU} << shift;
    if (next < 0x80) return failed_ ? 0 : value;
  }
  fail();
  return 0;
}

uint32_t ByteReader::number_up_to(uint32_t most) {
  const uint64_t value = number();
  if (value > most) fail();
  return failed_ ? 0 : static_cast<uint32_t>(value);
}

uint32_t ByteReader::count() {
  const uint32_t value = number32();
  if (value > rest_.size()) fail();
  return failed_ ? 0 : value;
}

Bytes ByteReader::raw(uint64_t size) {
  if (size > rest_.size()) {
    fail();
    return {};
  }
  const Bytes bytes = rest_.first(static_cast<size_t>(size));
  rest_ = rest_.subspan(bytes.size());
  return bytes;
}

std::string_view ByteReader::text() {
  const Bytes bytes = raw(number32());
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

bool ByteReader::fail() {
  failed_ = true;
  rest_ = {};
  return false;
}

}  // namespace spellvm
