#include "vm/state/checksum.h"

namespace spellvm {
namespace {

constexpr size_t kLargestBuffer = size_t{1} << 20;

}  // namespace

Checksummer::Checksummer(World& world) : writer_(world, Purpose::Checksum), heading_(world.allocator) {
  writer_.out.limit_to(kLargestBuffer, this);
}

void Checksummer::take(Bytes bytes) {
  overflowed_ += bytes.size();
  if (hasher_ != nullptr) hasher_->add(bytes);
}

// A section's size comes before its bytes. So one that does not fit the buffer is written twice: first to measure it.
bool Checksummer::compute(uint64_t& checksum) {
  Hasher hasher;
  for (const SaveSection section : StateWriter::kSimulated) {
    overflowed_ = 0;
    writer_.write(section);
    heading_.clear();
    heading_.number(static_cast<uint8_t>(section));
    heading_.number(overflowed_ + writer_.out.size());
    if (writer_.out.failed() || heading_.failed()) return false;
    if (overflowed_ + writer_.out.size() == 0) continue;
    hasher.add(heading_.bytes());
    if (overflowed_ > 0) {
      hasher_ = &hasher;
      writer_.write(section);
      hasher_ = nullptr;
      if (writer_.out.failed()) return false;
    }
    hasher.add(writer_.out.bytes());
  }
  checksum = hasher.hash();
  return true;
}

}  // namespace spellvm
