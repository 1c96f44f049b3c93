// What a world keeps of its past: the game's snapshots, the undo marks and the recording.
#pragma once

#include "vm/state/checksum.h"
#include "vm/state/snapshot.h"

namespace spellvm {

class Recorder;

// The start of an undoable action, and what the game has asked to remember since.
struct UndoMark {
  explicit UndoMark(World& world) : snapshot(world), notes(world.allocator), note_ends(world.allocator) {}

  Snapshot snapshot;
  Vector<uint8_t> notes;
  Vector<size_t> note_ends;
};

struct History {
  explicit History(World& world) : marks(world.allocator), checksummer(world) {}

  LinkedList<Snapshot> snapshots;
  Vector<UndoMark*> marks;  // The oldest first. Those past `mark_count` are kept for their memory.
  size_t mark_count = 0;
  Recorder* recorder = nullptr;
  Checksummer checksummer;
};

// Makes it on first use. Gives null if memory ran out.
History* history_of(World& world);
void destroy_history(World& world);

// Returns false if memory ran out.
bool compute_checksum(World& world, uint64_t& checksum);

void collect_texts_if_due(World& world);

// Frees the texts that the game has sent and that neither the state nor a snapshot holds, if there are enough of them.
// It does nothing inside a callback, where a text may be on its way to a spell.
SPELLVM_INLINE void collect_texts(World& world) {
  if (SPELLVM_RARELY(world.texts.has_many_passing())) collect_texts_if_due(world);
}

spell_status add_mark(World& world);
spell_status remember(World& world, Bytes note);
spell_status undo(World& world, spell_undo_callback callback, void* user);
void forget_marks(World& world);

// Tells the recording and the listener that the state has been replaced.
void report_rewind(World& world);

}  // namespace spellvm
