#include "vm/format/bytes.h"

#include <cstring>

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "spellvm stores words and lists as they lie in memory, and so needs a little-endian machine"
#endif

namespace spellvm {

void ByteWriter::word(uint64_t value) { std::memcpy(extend(sizeof value), &value, sizeof value); }

void ByteWriter::number(uint64_t value) {
  size_t size = 1;
  for (uint64_t rest = value >> 7; rest != 0; rest >>= 7) ++size;
  uint8_t* out = extend(size);
  for (; value >= 0x80; value >>= 7) *out++ = static_cast<uint8_t>(value | 0x80);
  *out = static_cast<uint8_t>(value);
}

void ByteWriter::raw(Bytes bytes) {
  if (!bytes_.append(bytes)) failed_ = true;
}

void ByteWriter::blob(Bytes bytes) {
  number(bytes.size());
  raw(bytes);
}

void ByteWriter::text(std::string_view text) { blob({reinterpret_cast<const uint8_t*>(text.data()), text.size()}); }

void ByteWriter::clear() {
  bytes_.clear();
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
