// What a world keeps of its past: the host's snapshots, the undo marks and the recording.
#pragma once

#include "vm/state/snapshot.h"

namespace spellvm {

class Recorder;

// The start of an undoable action, and what the host has asked to remember since.
struct Mark {
  explicit Mark(World& world) : snapshot(world), notes(world.allocator), note_ends(world.allocator) {}

  Snapshot snapshot;
  Vector<uint8_t> notes;
  Vector<size_t> note_ends;
};

struct History {
  explicit History(Allocator allocator) : marks(allocator) {}

  Ring<Snapshot> snapshots;
  Vector<Mark*> marks;  // The oldest first. Those past `mark_count` are kept for their memory.
  size_t mark_count = 0;
  Recorder* recorder = nullptr;
};

// Makes it on first use. Null if memory ran out.
History* history_of(World& world);
void destroy_history(World& world);

spell_status add_mark(World& world);
spell_status remember(World& world, Bytes note);
spell_status undo(World& world, spell_undo_callback callback, void* user);
void forget_marks(World& world);

// Tells the recording and the listener that the state has been replaced.
void report_rewind(World& world);

}  // namespace spellvm
