#include "vm/state/history.h"

#include "vm/sim/notices.h"
#include "vm/sim/running.h"
#include "vm/sim/validate.h"
#include "vm/state/recorder.h"

namespace spellvm {
namespace {

template <class Visit>
void for_each_snapshot(const World& world, Visit visit) {
  if (world.history == nullptr) return;
  for (Snapshot* snapshot : world.history->snapshots) visit(*snapshot);
  for (UndoMark* mark : world.history->marks) visit(mark->snapshot);
}

}  // namespace

History* history_of(World& world) {
  if (world.history == nullptr) world.history = world.allocator.create<History>(world);
  return world.history;
}

void destroy_history(World& world) {
  if (world.history == nullptr) return;
  stop_recording(world);
  for_each_snapshot(world, [](Snapshot& snapshot) {
    snapshot.forget();
    snapshot.world = nullptr;
  });
  for (UndoMark* mark : world.history->marks) world.allocator.destroy(mark);
  world.allocator.destroy(std::exchange(world.history, nullptr));
}

bool compute_checksum(World& world, uint64_t& checksum) {
  History* history = history_of(world);
  return history != nullptr && history->checksummer.compute(checksum);
}

SPELLVM_NOINLINE void collect_texts_if_due(World& world) {
  if (world.callback.current != nullptr || world.in_progress.visitors > 0 || world.in_progress.is_read_only) return;
  size_t searched = world.heap.image_size();
  for_each_snapshot(world, [&](const Snapshot& snapshot) { searched += snapshot.bytes().size(); });
  if (!world.texts.is_collection_due(searched)) return;
  world.heap.for_each_stretch([&](std::span<const std::byte> stretch) { world.texts.mark_in(stretch); });
  for_each_snapshot(world, [&](const Snapshot& snapshot) { world.texts.mark_in(snapshot.bytes()); });
  world.texts.free_unmarked();
}

spell_status add_mark(World& world) {
  if (world.config.undo_depth == 0) return world.refuse(SPELL_INVALID, "the world's undo_depth is 0");
  History* history = history_of(world);
  if (history == nullptr) return world.no_memory();
  Vector<UndoMark*>& marks = history->marks;
  const bool is_full = history->mark_count == world.config.undo_depth;
  if (!is_full && history->mark_count == marks.size()) {
    UndoMark* mark = marks.reserve(marks.size() + 1) ? world.allocator.create<UndoMark>(world) : nullptr;
    if (mark == nullptr || !marks.push(mark)) return world.no_memory();
  }

  UndoMark& mark = *marks[is_full ? 0 : history->mark_count];
  if (!mark.snapshot.take()) return world.no_memory();
  mark.notes.clear();
  mark.note_ends.clear();
  if (is_full) {
    std::rotate(marks.begin(), marks.begin() + 1, marks.end());
  } else {
    ++history->mark_count;
  }
  return SPELL_OK;
}

spell_status remember(World& world, Bytes note) {
  if (world.history == nullptr || world.history->mark_count == 0) return SPELL_OK;
  UndoMark& mark = *world.history->marks[world.history->mark_count - 1];
  const bool kept = mark.note_ends.reserve(mark.note_ends.size() + 1) && mark.notes.append(note) &&
                    mark.note_ends.push(mark.notes.size());
  return kept ? SPELL_OK : world.no_memory();
}

spell_status undo(World& world, spell_undo_callback callback, void* user) {
  if (world.history == nullptr || world.history->mark_count == 0)
    return world.refuse(SPELL_NOT_FOUND, "there is nothing to undo");
  UndoMark& mark = *world.history->marks[--world.history->mark_count];
  world.in_progress.is_read_only = true;
  for (size_t left = mark.note_ends.size(); left > 0 && callback != nullptr; --left) {
    const size_t start = left > 1 ? mark.note_ends[left - 2] : 0;
    callback(user, mark.notes.data() + start, mark.note_ends[left - 1] - start);
  }
  world.in_progress.is_read_only = false;
  mark.snapshot.restore();
  mark.snapshot.forget();
  report_rewind(world);
  return SPELL_OK;
}

void forget_marks(World& world) {
  if (world.history == nullptr) return;
  for (UndoMark* mark : world.history->marks) mark->snapshot.forget();
  world.history->mark_count = 0;
}

void report_rewind(World& world) {
  const Game::OurModes modes(world.game);
  if (world.history != nullptr && world.history->recorder != nullptr) world.history->recorder->rewound();
  notify(world, SPELL_NOTICE_REWIND, nullptr);
  run_put_off_work(world);
  validate_if_checked(world);
}

}  // namespace spellvm
