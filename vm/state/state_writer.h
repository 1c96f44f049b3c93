// Writes a world's logical state, for a save or a checksum.
#pragma once

#include "vm/state/cast_writer.h"
#include "vm/state/save.h"

namespace spellvm {

// It keeps its working space from one use to the next, so that checksums stop allocating.
class StateWriter {
 public:
  // A checksum covers these sections, in this order. Both it and a save leave out a section that is empty.
  static constexpr SaveSection kSimulated[] = {SaveSection::Clock,     SaveSection::Casts,    SaveSection::Queues,
                                               SaveSection::Cooldowns, SaveSection::Commands, SaveSection::Clocks,
                                               SaveSection::Charges};
  // A save has these after them. The spells, texts and ops are those that the sections before them have called for.
  static constexpr SaveSection kCarried[] = {SaveSection::LatestOps, SaveSection::SpellNames,
                                             SaveSection::Spells,    SaveSection::Texts,
                                             SaveSection::Ops,       SaveSection::CooldownLengths};

  StateWriter(World& world, Purpose purpose, SaveForm form = SaveForm::Whole);

  // Replaces what `out` holds with one section's contents. Sections must be written in the order above.
  void write(SaveSection section);

  ByteWriter out;

 private:
  // A caster's dealings with a spell, or a part of them.
  struct CooldownRow {
    Entity caster;
    Name spell;
    uint32_t starts;
    const Cooldown* cooldown;  // It is null unless one is running.
  };

  bool is_only_named(const LinkedSpell& spell) const {
    return form_ == SaveForm::Lean && !spell.is_stale() && !spell.entry->current->is_native;
  }
  void add_row(const CooldownRow& row);

  void write_clock();
  void write_casts();
  void write_queues();
  void write_cooldowns();
  void write_charges();
  void write_cooldown_lengths();
  void write_commands();
  void write_latest_ops();
  void write_spell_names();
  void write_spells();
  void write_texts();
  void write_ops();

  World& world_;
  SaveForm form_;
  Encoder encoder_;
  CastWriter casts_;
  Vector<CooldownRow> rows_;
};

}  // namespace spellvm
