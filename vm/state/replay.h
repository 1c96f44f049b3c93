// Runs a recording again, in a world of its own, with the recording in the place of the host.
#pragma once

#include "vm/format/bytes.h"
#include "vm/sim/world.h"

namespace spellvm {

spell_status replay(Bytes file, const spell_replay_config& config, Allocator allocator, uint64_t& tick, Message& error,
                    Observer* observer = nullptr);

}  // namespace spellvm
