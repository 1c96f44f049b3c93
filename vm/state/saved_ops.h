// Reads the calls of ops that a save holds: those that made things, and the latest that were given them.
#pragma once

#include "vm/state/codec.h"

namespace spellvm {

// An op as the save knew it, joined to the game's.
struct SavedOp {
  Signature signature;
  const Binding* binding;
};

// Reads the arguments of one call, and puts them in the binding's order. Its lists count toward no guard, as they are
// only there to be copied. The words mean nothing if the decoder has failed.
class SavedArguments {
 public:
  SavedArguments(World& world, Decoder& decoder, const SavedOp& op);
  SavedArguments(const SavedArguments&) = delete;
  SavedArguments& operator=(const SavedArguments&) = delete;
  ~SavedArguments();

  const Slot* words() const { return arranged_.data(); }

 private:
  World& world_;
  const Fields saved_;
  const Borrowed<Slot> arranged_;
};

// The things have been read.
bool read_latest_ops(World& world, Decoder& decoder, std::span<const SavedOp> ops);

}  // namespace spellvm
