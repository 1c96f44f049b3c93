// Writes casts, with their strands, frames and things. cast_reader.h reads them back.
#pragma once

#include "vm/state/codec.h"

namespace spellvm {

// It keeps its working space from one use to the next, so that checksums stop allocating.
class CastWriter {
 public:
  CastWriter(World& world, Encoder& encoder);

  void write(Cast& cast);
  // Writes the op's index among `bindings`, and its arguments, which are in the binding's order.
  void write_op(const Binding& binding, const Slot* arguments);

  // A save must carry these beside the casts, which refer to the first two by index. A checksum leaves them empty.
  Vector<const LinkedSpell*> spells;
  Vector<const Binding*> bindings;
  Vector<Name> texts;

 private:
  struct Level {
    Frame* frame;
    const Decoded* instruction;
  };

  void need(bool succeeded);
  void write_slots(const Slot* first, size_t count);
  void note_texts(const Slot* first, size_t count);

  void write_spell_index(LinkedSpell& spell);
  void write_family(Cast& cast);
  void write_strand(Cast& cast, Strand& strand);
  void write_frames_with_calls(Cast& cast, Strand& strand);
  void write_frame(const Cast& cast, const Level& level);
  void write_list(List* list);
  void write_exits(Strand& strand);
  void write_listener(const Listener& listener);
  void write_wait(Strand& strand);
  void write_things(const Strand& strand);
  void write_rate(const Rate& rate);
  void write_op_of(const Thing& thing);

  World& world_;
  Encoder& encoder_;
  ByteWriter& out_;
  Vector<Level> levels_;  // These are the frames of the strand being written, the innermost first.
  Vector<List*> shared_;  // These are the shared lists of the cast being written.
};

}  // namespace spellvm
