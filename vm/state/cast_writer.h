// Writes casts, with their strands, frames and things. cast_reader.h reads them back.
#pragma once

#include "vm/state/codec.h"

namespace spellvm {

class CastWriter {
 public:
  CastWriter(World& world, Encoder& encoder);

  void write_all();

  // What a save must carry beside the casts. They refer to the first two by index.
  Vector<const Program*> programs;
  Vector<const Binding*> bindings;
  Vector<Name> texts;

 private:
  struct Relative {
    uintptr_t family;
    uint64_t cast;

    bool operator<(const Relative& other) const {
      return family != other.family ? family < other.family : cast < other.cast;
    }
  };

  struct Level {
    Frame* frame;
    const Step* step;
  };

  void need(bool succeeded);
  void note_text(Slot slot);
  template <class T>
  void write_index(Vector<const T*>& table, const T* item);

  void write_cast(Cast& cast);
  void write_family(const Cast& cast);
  void write_strand(Strand& strand);
  void write_frame(const Level& level);
  void write_list(List* list);
  void write_exits(const Strand& strand);
  void write_listener(const Listener& listener);
  void write_wait(const Strand& strand);
  void write_things(const Strand& strand);

  World& world_;
  Encoder& encoder_;
  ByteWriter& out_;
  Vector<Relative> relatives_;
  Vector<Level> levels_;  // Of the strand being written, the innermost first.
  Vector<List*> shared_;  // Of the cast being written.
};

}  // namespace spellvm
