// The section of a save that holds the casts' own clocks and the game's rates. How fast each clock runs is not saved,
// as it follows from the rates.
#pragma once

#include "vm/sim/timing.h"
#include "vm/state/codec.h"

namespace spellvm {

// A rate whose thing has been read. It can only be applied once every cast has been.
struct SavedRate {
  Rate* rate;
  RateTarget target;
};

// A world with no rates writes nothing.
void write_clocks(World& world, ByteWriter& out);
bool read_clocks(World& world, Decoder& decoder, std::span<SavedRate> rates);

}  // namespace spellvm
