// A world's logical state as bytes, for a save or a checksum. docs/formats.md describes the layout. It holds no
// address, and nothing that can be worked out again: indexes, reference counts, or what the memory guard has counted.
#pragma once

#include "vm/format/bytes.h"
#include "vm/sim/world.h"

namespace spellvm {

enum class SaveSection : uint8_t {
  Spells = 1,
  Texts,
  Ops,
  Clock,
  Casts,
  Queues,
  Cooldowns,
  Commands,
  Clocks,
  Charges,
  CooldownLengths,
  SpellNames,
  LatestOps,
};

// A lean save names the spells that the world has loaded, where a whole one holds them.
enum class SaveForm : uint8_t { Whole, Lean };

void write_save(World& world, ByteWriter& file, SaveForm form = SaveForm::Whole);

// Replaces all of the state, or none.
spell_status load_save(World& world, Bytes file);

}  // namespace spellvm
