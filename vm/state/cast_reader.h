// Rebuilds casts from a save, which may hold any bytes. It accepts only what the bytecode could have led to, as far as
// safety depends on that: each frame was called by the one below it, and each strand waits as its instruction would.
// After a failure the world is half built, and the caller must restore it.
#pragma once

#include "vm/state/saved_clocks.h"
#include "vm/state/saved_ops.h"

namespace spellvm {

class CastReader {
 public:
  CastReader(World& world, Decoder& decoder, std::span<LinkedSpell* const> spells, std::span<const SavedOp> ops);

  bool read_casts();
  // The caller must first turn the decoder to the section that holds the queues.
  bool read_queues();

  std::span<SavedRate> rates() { return {rates_.begin(), rates_.size()}; }

 private:
  struct Level {
    Frame* frame;
    const Decoded* instruction;
  };

  struct Unqueued {
    Strand* strand;
    Waiting waiting;
  };

  struct Unindexed {
    uint64_t id;
    Thing* thing;
  };

  uint64_t number_in(uint64_t least, uint64_t most);
  Flicks past_instant();
  const Decoded* read_position(const Cast& cast);

  bool read_cast();
  bool read_family(Cast& cast);
  bool read_child(Cast& cast);
  bool read_strand(Strand& strand, const Decoded* base);
  bool read_slots(Cast& cast, const Level& level);
  bool read_list(Cast& cast, Slot& slot);
  bool read_exits(Strand& strand);
  Listener* read_listener(Strand& strand, Frame* frame, const Decoded& instruction);
  void add_listeners();
  bool read_wait(Strand& strand);
  bool read_thing(Strand& strand);
  bool read_tie(Strand& strand);
  bool read_rate(Strand& strand);
  bool mark_tied_casts();
  Thing* create_thing(Strand& strand, const SavedOp& op, uint16_t flags, uint32_t position);
  bool index_handles();

  World& world_;
  Decoder& decoder_;
  ByteReader& in_;
  std::span<LinkedSpell* const> spells_;
  std::span<const SavedOp> ops_;
  const uint64_t last_serial_;
  uint64_t previous_cast_ = 0;
  Vector<Strand*> strands_;  // These belong to the cast that is being read,
  Vector<List*> shared_;     // and so do these.
  Vector<Level> levels_;     // These are the frames of the strand being read, its base first.
  Vector<Listener*> listeners_;
  Vector<Unqueued> unqueued_;
  Vector<Unindexed> handles_;
  Vector<uint64_t> tied_casts_;
  Vector<SavedRate> rates_;
};

}  // namespace spellvm
