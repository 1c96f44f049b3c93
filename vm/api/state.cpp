// The C functions of state.h.
#include "vm/api/checks.h"
#include "vm/state/history.h"
#include "vm/state/recorder.h"
#include "vm/state/replay.h"
#include "vm/state/save.h"

using namespace spellvm;

namespace {

Bytes bytes_at(const void* bytes, size_t size) { return {static_cast<const uint8_t*>(bytes), size}; }

spell_status check_snapshot(World* world, const Snapshot* snapshot) {
  const spell_status status = check_idle(world);
  if (status != SPELL_OK) return status;
  return snapshot != nullptr && snapshot->world == world ? SPELL_OK
                                                         : invalid(world, "the snapshot is not one of this world's");
}

spell_status save_to(World* world, SaveForm form, spell_writer write, void* user) {
  const spell_status status = check_idle(world);
  if (status != SPELL_OK) return status;
  if (write == nullptr) return invalid(world);
  ByteWriter file(world->allocator);
  write_save(*world, file, form);
  if (file.failed()) return world->no_memory();
  return write(user, file.bytes().data(), file.size()) != 0
             ? SPELL_OK
             : world->refuse(SPELL_IO_ERROR, "the save could not be written");
}

}  // namespace

spell_status spell_snapshot_create(spell_world* world, spell_snapshot** snapshot) {
  if (world == nullptr || snapshot == nullptr) return invalid(world);
  History* history = history_of(*world);
  *snapshot = history != nullptr ? world->allocator.create<Snapshot>(*world) : nullptr;
  if (*snapshot == nullptr) return world->no_memory();
  history->snapshots.push(*snapshot);
  return SPELL_OK;
}

void spell_snapshot_destroy(spell_snapshot* snapshot) {
  if (snapshot == nullptr) return;
  if (snapshot->world != nullptr) {
    snapshot->forget();
    snapshot->world->history->snapshots.remove(snapshot);
  }
  snapshot->allocator.destroy(snapshot);
}

spell_status spell_snapshot_take(spell_world* world, spell_snapshot* snapshot) {
  const spell_status status = check_snapshot(world, snapshot);
  if (status != SPELL_OK) return status;
  return snapshot->take() ? SPELL_OK : world->no_memory();
}

spell_status spell_snapshot_restore(spell_world* world, const spell_snapshot* snapshot) {
  const spell_status status = check_snapshot(world, snapshot);
  if (status != SPELL_OK) return status;
  if (!snapshot->is_taken()) return invalid(world, "the snapshot has not been taken");
  snapshot->restore();
  forget_marks(*world);
  report_rewind(*world);
  return SPELL_OK;
}

spell_status spell_checksum(spell_world* world, uint64_t* checksum) {
  const spell_status status = check_idle(world);
  if (status != SPELL_OK) return status;
  if (checksum == nullptr) return invalid(world);
  return compute_checksum(*world, *checksum) ? SPELL_OK : world->no_memory();
}

spell_status spell_save(spell_world* world, spell_writer write, void* user) {
  return save_to(world, SaveForm::Whole, write, user);
}

spell_status spell_save_lean(spell_world* world, spell_writer write, void* user) {
  return save_to(world, SaveForm::Lean, write, user);
}

spell_status spell_load(spell_world* world, const void* bytes, size_t size) {
  spell_status status = check_idle(world);
  if (status != SPELL_OK) return status;
  if (bytes == nullptr && size > 0) return invalid(world);
  status = load_save(*world, bytes_at(bytes, size));
  if (status != SPELL_OK) return status;
  forget_marks(*world);
  report_rewind(*world);
  return SPELL_OK;
}

spell_status spell_mark(spell_world* world) {
  const spell_status status = check_idle(world);
  return status == SPELL_OK ? add_mark(*world) : status;
}

spell_status spell_remember(spell_call* call, const void* bytes, size_t size) {
  if (call == nullptr || call->current == nullptr || (bytes == nullptr && size > 0)) return SPELL_INVALID;
  return remember(*call->world, bytes_at(bytes, size));
}

spell_status spell_undo(spell_world* world, spell_undo_callback undo, void* user) {
  const spell_status status = check_idle(world);
  return status == SPELL_OK ? spellvm::undo(*world, undo, user) : status;
}

spell_status spell_record_start(spell_world* world, uint32_t checksum_ticks, spell_writer write, void* user) {
  const spell_status status = check_idle(world);
  if (status != SPELL_OK) return status;
  if (write == nullptr) return invalid(world);
  return start_recording(*world, checksum_ticks, write, user);
}

spell_status spell_record_stop(spell_world* world) {
  const spell_status status = check_idle(world);
  return status == SPELL_OK ? stop_recording(*world) : status;
}

spell_status spell_replay_config_init(spell_replay_config* config, size_t size) {
  spell_replay_config defaults = {};
  defaults.kinds = SPELL_NOTICES_ALL;
  return set_up(config, size, defaults);
}

spell_status spell_replay(const void* bytes, size_t size, const spell_replay_config* config, uint64_t* tick,
                          spell_message* error) {
  Message message;
  Allocator allocator;
  uint64_t last_tick = 0;
  spell_status status = SPELL_INVALID;
  if ((bytes == nullptr && size > 0) || !is_set_up(config) || !read_allocator(&config->allocator, allocator)) {
    message.set("an argument is null, or was not set up by its init function");
  } else {
    status = replay(bytes_at(bytes, size), *config, allocator, last_tick, message);
  }
  if (tick != nullptr) *tick = last_tick;
  return pass_on(status, message, error);
}
