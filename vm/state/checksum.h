// The hash by which peers see that they are in step.
#pragma once

#include "vm/state/state_writer.h"

namespace spellvm {

// It hashes the simulated sections of a save. It keeps a small buffer from one time to the next, and needs no more
// however large the state is.
class Checksummer final : ByteWriter::Overflow {
 public:
  explicit Checksummer(World& world);

  // Returns false if memory ran out.
  bool compute(uint64_t& checksum);

 private:
  void take(Bytes bytes) override;

  StateWriter writer_;
  ByteWriter heading_;
  Hasher* hasher_ = nullptr;  // While it is null, the bytes that overflow are only counted.
  uint64_t overflowed_ = 0;
};

}  // namespace spellvm
