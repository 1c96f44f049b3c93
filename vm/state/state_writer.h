// Writes a world's logical state, for a save or a checksum.
#pragma once

#include "vm/state/cast_writer.h"
#include "vm/state/save.h"

namespace spellvm {

// It keeps its working space from one use to the next, so that checksums stop allocating.
class StateWriter {
 public:
  // A checksum covers these sections, in this order.
  static constexpr SaveSection kSimulated[] = {SaveSection::Clock, SaveSection::Casts, SaveSection::Queues,
                                               SaveSection::Cooldowns, SaveSection::Commands};
  // A save has these after them. They hold what writing the casts has called for.
  static constexpr SaveSection kCarried[] = {SaveSection::Spells, SaveSection::Texts, SaveSection::Ops};

  StateWriter(World& world, Purpose purpose);

  // Replaces what `out` holds with one section's contents. Cooldowns must come after Casts.
  void write(SaveSection section);

  ByteWriter out;

 private:
  // A caster's dealings with a spell, or a part of them.
  struct CooldownRow {
    Entity caster;
    Name spell;
    uint32_t starts;
    Flicks left;
  };

  void add_row(const CooldownRow& row);

  void write_clock();
  void write_casts();
  void write_queues();
  void write_cooldowns();
  void write_commands();
  void write_spells();
  void write_texts();
  void write_ops();

  World& world_;
  Encoder encoder_;
  CastWriter casts_;
  Vector<CooldownRow> rows_;
};

}  // namespace spellvm
