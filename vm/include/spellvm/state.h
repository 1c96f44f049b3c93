/* Snapshots, checksums, saves, undo, recording and replay. See spellvm.h for the rules that hold everywhere.
 *
 * Restore, load and undo replace the VM's state and release nothing: the game turns its own state back, and can then
 * call spell_visit_things() to see which sounds and effects should be playing.
 */
#ifndef SPELLVM_STATE_H
#define SPELLVM_STATE_H

#include <spellvm/engine.h>
#include <spellvm/notices.h>
#include <spellvm/values.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Rollback ---- */

/* A copy of one world's state. Take it again and again: it allocates only when the world has grown. */
typedef struct spell_snapshot spell_snapshot;

SPELL_API spell_status spell_snapshot_create(spell_world* world, spell_snapshot** snapshot);

/* Before or after its world is destroyed, on the thread that has the world. Null is ignored. */
SPELL_API void spell_snapshot_destroy(spell_snapshot* snapshot);

/* If this fails, the snapshot holds what it held. Whole world. */
SPELL_API spell_status spell_snapshot_take(spell_world* world, spell_snapshot* snapshot);

/* It allocates nothing, undoes no loading or unloading, and forgets the undo marks. A snapshot that was never taken, or
 * that belongs to another world, is SPELL_INVALID. Whole world. */
SPELL_API spell_status spell_snapshot_restore(spell_world* world, const spell_snapshot* snapshot);

/* A hash of the state, less cosmetic things and your own values. Peers that are in step have the same one. Whole world.
 */
SPELL_API spell_status spell_checksum(spell_world* world, uint64_t* checksum);

/* A cosmetic op that was given a thing's handle. Its layout is fixed for good. */
typedef struct spell_latest_op {
  spell_string op;
  const spell_argument* arguments;
  uint32_t argument_count;
  int64_t age; /* In flicks. */
} spell_latest_op;

typedef struct spell_thing_info {
  spell_cast_id cast;
  spell_string op;
  const spell_argument* arguments; /* Of a list, the first 256 items are kept. */
  uint32_t argument_count;
  uint64_t key;        /* The op call's: see spell_context. */
  int64_t age;         /* In flicks. */
  spell_handle handle; /* The thing, if the op returns a handle. A visitor may change its host_value. */
  spell_entity entity; /* The thing, if it returns an entity. */
  /* With the config's keep_latest_ops: of each cosmetic op that had this handle as an argument, the latest call. The
   * oldest comes first. */
  const spell_latest_op* latest_ops;
  uint32_t latest_op_count;
} spell_thing_info;

typedef void (*spell_thing_visitor)(void* user, spell_thing_info* thing);

/* Visits all that the live casts own, cast by cast. The visitor counts as a callback; it might call
 * spell_handle_ended() for a sound that is not worth starting again. */
SPELL_API spell_status spell_visit_things(spell_world* world, spell_thing_visitor visit, void* user);

/* ---- Saves ---- */

/* Takes the next bytes of a file, and returns 0 if it could not. It may not call the VM. */
typedef int32_t (*spell_writer)(void* user, const void* bytes, size_t size);

/* Writes the state, with the bytecode of the live casts, in a form that loads on any platform and in any later release.
 * The writer is called once, with the whole file. Whole world. */
SPELL_API spell_status spell_save(spell_world* world, spell_writer write, void* user);

/* The same for a peer that has the same spells loaded: it names those in place of holding them. Where one is missing or
 * differs, spell_load() gives SPELL_NOT_FOUND. Whole world. */
SPELL_API spell_status spell_save_lean(spell_world* world, spell_writer write, void* user);

/* Replaces the whole state, with the seed, or changes nothing. The loaded spells, the guards and the callbacks stay,
 * and the undo marks go. Any bytes are safe to pass: it fails as spell_pack_open() and spell_load_pack() do. Whole
 * world. */
SPELL_API spell_status spell_load(spell_world* world, const void* bytes, size_t size);

/* ---- Undo ---- */

/* Marks the start of an undoable action. Past the config's undo_depth, the oldest mark is forgotten. Whole world. */
SPELL_API spell_status spell_mark(spell_world* world);

/* Inside a callback: keeps a few bytes, such as the position before a move, with the latest mark, if there is one. */
SPELL_API spell_status spell_remember(spell_call* call, const void* bytes, size_t size);

/* `bytes` may have any alignment. It may not change the world, which is about to be restored. */
typedef void (*spell_undo_callback)(void* user, const void* bytes, size_t size);

/* Gives back what was remembered since the latest mark, the newest first, then restores the VM to that mark and forgets
 * it. SPELL_NOT_FOUND if there is no mark. `undo` is optional. Whole world. */
SPELL_API spell_status spell_undo(spell_world* world, spell_undo_callback undo, void* user);

/* ---- Recording and replay ---- */

/* Writes the loaded spells and a save, and from then on every call of the game and every answer of its callbacks, with
 * a checksum every `checksum_ticks` ticks (0: none). The writer is called as each tick starts and ends, so a crash
 * loses little. If it fails, the recording stops and the game goes on. Whole world. */
SPELL_API spell_status spell_record_start(spell_world* world, uint32_t checksum_ticks, spell_writer write, void* user);

/* Ends the recording, as destroying the world does. SPELL_IO_ERROR or SPELL_NO_MEMORY if any was lost. Whole world. */
SPELL_API spell_status spell_record_stop(spell_world* world);

/* Gives an entity a name for timelines. The VM does not keep it: it goes to the listener and the recording. */
SPELL_API spell_status spell_name_entity(spell_world* world, spell_entity entity, const char* name);

typedef struct spell_replay_config {
  uint32_t size;
  spell_allocator allocator;
  spell_listener listener; /* Optional. It hears what the game's did, and may inspect the world but not change it. */
  uint32_t kinds;          /* SPELL_NOTICES_ALL */
  void* user;
  /* If not 0, a recording whose guards allow more than this is refused as SPELL_INVALID. Set them for one from a
   * stranger, which could otherwise lift its own guards. */
  uint64_t most_world_instructions;
  uint64_t most_world_memory;
} spell_replay_config;

SPELL_API spell_status spell_replay_config_init(spell_replay_config* config, size_t size);

/* Runs a recording again in a world of its own, with no game. SPELL_OUT_OF_STEP if it differs; SPELL_CUT_OFF if it has
 * no proper end, after replaying all that is there; otherwise it fails as spell_pack_open() does. `tick` gets the tick
 * at which it ended or first differed. `tick` and `error` are optional. */
SPELL_API spell_status spell_replay(const void* bytes, size_t size, const spell_replay_config* config, uint64_t* tick,
                                    spell_message* error);

#ifdef __cplusplus
}
#endif

#endif
