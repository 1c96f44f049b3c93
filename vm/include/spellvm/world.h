/* Packs and worlds: loading, casting, ticking, events and inspection. See spellvm.h for the rules that hold everywhere.
 */
#ifndef SPELLVM_WORLD_H
#define SPELLVM_WORLD_H

#include <spellvm/engine.h>
#include <spellvm/notices.h>
#include <spellvm/values.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Packs ---- */

/* Compiled spells, verified and ready to run. It never changes. */
typedef struct spell_pack spell_pack;

/* Reads what `spellvm build` or the compiler library wrote. Any bytes are safe to pass: bad ones give SPELL_WRONG_FILE,
 * SPELL_CUT_OFF, SPELL_DAMAGED or SPELL_NEWER_FILE. `allocator` and `error` are optional. The allocator is used until
 * the pack is closed and no world needs it, on whichever thread lets go last. */
SPELL_API spell_status spell_pack_open(const void* bytes, size_t size, const spell_allocator* allocator,
                                       spell_pack** pack, spell_message* error);

/* Lets go of the pack. Worlds that have loaded it keep what they need. Null is ignored. */
SPELL_API void spell_pack_close(spell_pack* pack);

typedef uint32_t spell_owner;
enum { SPELL_OWNER_CASTER = 0, SPELL_OWNER_TARGET = 1, SPELL_OWNER_NONE = 2 };

typedef uint32_t spell_recast;
enum {
  SPELL_RECAST_STACK = 0,
  SPELL_RECAST_IGNORE = 1,
  SPELL_RECAST_RESTART = 2,
  SPELL_RECAST_SIGNAL = 3,
  SPELL_RECAST_REFRESH = 4
};

typedef struct spell_spell_info {
  spell_string name;
  const spell_parameter* params; /* With their defaults. */
  uint32_t param_count;
  const spell_string* tags; /* With its name. */
  uint32_t tag_count;
  spell_string description;
  const spell_string* param_descriptions; /* One for each param. */
  spell_owner owner;
  spell_recast recast;
  uint32_t per_caster;
  const spell_argument* meta;
  uint32_t meta_count;
  const spell_parameter* values; /* The names and types of its `values`. */
  uint32_t value_count;
} spell_spell_info;

/* The pack's spells, in the order that they were given to the compiler; null past the last. Valid until it is closed.
 */
SPELL_API const spell_spell_info* spell_pack_spell(const spell_pack* pack, uint32_t index);

/* The ops and queries that its spells use, each once; null past the last. One can be passed to spell_bind() as it is.
 */
SPELL_API const spell_signature* spell_pack_import(const spell_pack* pack, uint32_t index);

/* ---- Worlds ---- */

typedef struct spell_config {
  uint32_t size;
  const spell_engine* engine; /* Optional. */
  void* user;                 /* Passed to the engine's callbacks. */
  spell_allocator allocator;
  uint64_t seed;
  uint32_t allow_unbound_cosmetics; /* If 1, cosmetic ops without a callback do nothing, as on a server. */
  uint32_t undo_depth;              /* 32 */

  /* The guards, with their defaults; docs/language.md says what happens past each. Every peer needs the same ones.
   * For these four, 0 means no limit. */
  uint64_t family_instructions; /* 100,000 a tick */
  uint64_t world_instructions;  /* 10,000,000 a tick */
  uint64_t cast_memory;         /* 16 MiB */
  uint64_t world_memory;        /* 256 MiB */
  /* These go from 1 to 60,000, and `nesting` to 128. */
  uint32_t runaway_ticks; /* 60 */
  uint32_t call_depth;    /* 200 */
  uint32_t nesting;       /* 32 */
  uint32_t strands;       /* 4,096 */
  uint32_t things;        /* 4,096 */
  uint32_t family_casts;  /* 1,024 */

  /* If 1, the world looks for mistakes of the game, at some cost in speed. It refuses a pack whose ops have other flags
   * than their bindings, or that makes things when the engine has no `release`. The listener hears an ERROR, on which
   * it may not act, for an event or field that no loaded host file declares, and for one of the latest 4,096 removed
   * entities that is alive again. */
  uint32_t strict;
  uint32_t keep_latest_ops; /* If 1, things have their `latest_ops`: see spell_thing_info. */
} spell_config;

SPELL_API spell_status spell_config_init(spell_config* config, size_t size);

/* The config and its engine are copied. `error` is optional. */
SPELL_API spell_status spell_world_create(const spell_config* config, spell_world** world, spell_message* error);

/* Cancels every cast, the oldest first and with its clean-up, and refuses new ones from then on. Whole world. */
SPELL_API spell_status spell_world_close(spell_world* world);

/* Closes the world, so callbacks run, and then frees it. Null is ignored. Whole world. */
SPELL_API spell_status spell_world_destroy(spell_world* world);

/* Why the latest call that failed on this world did so. Never null; valid until the next call. */
SPELL_API const char* spell_last_error(const spell_world* world);

/* Adds the pack's spells, and replaces those with the same names: all of them or none. Running casts finish on the
 * version that they began with. SPELL_UNBOUND lists, in spell_last_error(), what is missing or does not match. Whole
 * world. */
SPELL_API spell_status spell_load_pack(spell_world* world, spell_pack* pack);

/* Takes a spell away, so that new casts are refused as `unknown`. Its running casts, of any version, are cancelled if
 * `cancel_running` is 1, and otherwise go on. SPELL_NOT_FOUND if there was nothing to take away or cancel. Whole world.
 */
SPELL_API spell_status spell_unload(spell_world* world, spell_name spell, uint32_t cancel_running);

/* A hash of what the loaded spells do, for peers to compare. Their paths, layout, descriptions, `meta` and order of
 * loading do not count, nor do native spells. */
SPELL_API spell_status spell_content_hash(spell_world* world, uint64_t* hash);

/* Runs the queued commands, then advances time by `seconds`, which may be 0, and runs all that is due. Whole world. */
SPELL_API spell_status spell_tick(spell_world* world, double seconds);

/* ---- Casts ---- */

/* Gives the id of a loaded spell, or of one of its params, or SPELL_NOT_FOUND. They are spell_name_of() with a check.
 * `type` is optional. */
SPELL_API spell_status spell_find(spell_world* world, const char* name, spell_name* spell);
SPELL_API spell_status spell_find_param(spell_world* world, spell_name spell, const char* name, spell_name* param,
                                        spell_type* type);

typedef struct spell_request {
  uint32_t size;
  spell_name spell;
  spell_entity caster;
  spell_entity target;
  spell_vec3 point;
  const spell_field* params; /* Those that differ from the spell's defaults. */
  uint32_t param_count;
  uint64_t host_value;      /* Yours: every callback of this cast and its descendants can read it. */
  uint32_t ignore_cooldown; /* If 1, the cooldown is neither checked nor started. */
  uint32_t unmodified; /* If 1, a question is answered without `cast_planned` and `cast_incoming`. A cast ignores it. */
} spell_request;

SPELL_API spell_status spell_request_init(spell_request* request, size_t size);

/* Starts a cast and runs it until it first waits, or gives a SPELL_REFUSED_ status. A cast that starts and then fails
 * is SPELL_OK: the listener hears how it ends. `cast` is optional, and gets its id, or that of the cast which was
 * signalled. */
SPELL_API spell_status spell_cast(spell_world* world, const spell_request* request, spell_cast_id* cast);

/* Whether the handlers of `cast_planned` and `cast_incoming`, the owner, `recast`, the cooldown and `requires` allow
 * the cast. It calls queries, and changes nothing. */
SPELL_API spell_status spell_can_cast(spell_world* world, const spell_request* request);

/* Ends a cast. Its clean-up runs now or, if one of its steps is in progress, as soon as none is. */
SPELL_API spell_status spell_cancel(spell_world* world, spell_cast_id cast);

/* Cancels the casts that `owner` owns and that have the tag, the oldest first. A spell's name is one of its tags. */
SPELL_API spell_status spell_cancel_tagged(spell_world* world, spell_entity owner, spell_name tag);

/* How many casts spell_cancel_tagged() would cancel. */
SPELL_API spell_status spell_count_tagged(spell_world* world, spell_entity owner, spell_name tag, uint32_t* count);

/* The seconds until a caster's next charge of a spell is back. Setting it to zero or less gives that charge back now.
 */
SPELL_API spell_status spell_get_cooldown(spell_world* world, spell_entity caster, spell_name spell, double* seconds);
SPELL_API spell_status spell_set_cooldown(spell_world* world, spell_entity caster, spell_name spell, double seconds);

/* Sets the game's own rate for the clocks of all the casts that an entity owns, now or later, until it is removed. It
 * is 0 or more: 0 freezes them, and 1 leaves them alone. */
SPELL_API spell_status spell_set_time_rate(spell_world* world, spell_entity entity, double rate);

/* ---- What happens in the game ---- */

/* Sends an event: runs its handlers, then wakes the strands that wait for it. A field that is left out reads as its
 * constant default in the host file, or as empty. So does one of the wrong type, and if a listener read it, the status
 * afterwards is SPELL_INVALID. What the handlers change is written back to `fields`; the items of a changed list are
 * valid until the next spell_send(), spell_get_var() or spell_perform(). */
SPELL_API spell_status spell_send(spell_world* world, spell_name event, spell_entity from, spell_field* fields,
                                  uint32_t count);

/* Reports that an entity is gone; your `alive` should already say so. It will not be released, the casts that it owns
 * are cancelled, the strands that wait for its events go on, and its cooldowns and its time rate are dropped. */
SPELL_API spell_status spell_entity_removed(spell_world* world, spell_entity entity);

/* Reports that a sound, effect or modifier has ended by itself, so it will not be released. An unknown id is SPELL_OK.
 */
SPELL_API spell_status spell_handle_ended(spell_world* world, spell_handle_id handle);

/* ---- Commands: the same calls, kept as plain data until the next tick starts ---- */

/* They run in order, as if called just before that tick; one queued meanwhile waits for the tick after. They are part
 * of snapshots and saves. The listener hears if a queued cast is refused. */
SPELL_API spell_status spell_queue_cast(spell_world* world, const spell_request* request);
SPELL_API spell_status spell_queue_cancel(spell_world* world, spell_cast_id cast);
SPELL_API spell_status spell_queue_cancel_tagged(spell_world* world, spell_entity owner, spell_name tag);
SPELL_API spell_status spell_queue_send(spell_world* world, spell_name event, spell_entity from,
                                        const spell_field* fields, uint32_t count);
SPELL_API spell_status spell_queue_entity_removed(spell_world* world, spell_entity entity);
SPELL_API spell_status spell_queue_set_time_rate(spell_world* world, spell_entity entity, double rate);

/* ---- Abilities written in the game's own code; ability.hpp wraps these ---- */

/* Adds a spell, owned by its caster, that only waits until it is ended. Cast it like any other, then act in its name.
 * Defining it again does nothing; the name of a compiled spell is SPELL_INVALID. */
SPELL_API spell_status spell_define_native(spell_world* world, const char* name);

/* Calls a bound op or query as a step of a live cast would, so the cast owns what an `owned` op makes. Every parameter
 * without a constant default must be given. `result` is optional; a list's items are valid as for spell_send(). If the
 * callback fails, so does the cast, and the status is SPELL_FAILED. */
SPELL_API spell_status spell_perform(spell_world* world, spell_cast_id cast, spell_name op, const spell_field* args,
                                     uint32_t count, spell_value* result);

/* What the steps `stop` and `finish` do. `thing` is a handle or an entity. */
SPELL_API spell_status spell_stop(spell_world* world, spell_cast_id cast, const spell_value* thing);
SPELL_API spell_status spell_finish(spell_world* world, spell_cast_id cast);

/* ---- Inspection. What a visitor is given is valid until it returns, and it counts as a callback. ---- */

typedef struct spell_world_info {
  int64_t time; /* In flicks. */
  uint64_t tick;
  uint64_t casts; /* With those whose clean-up is not done. */
  uint64_t strands;
  uint64_t things;    /* With the handles that spells made with `keep` and can still name. */
  uint64_t listeners; /* `on` and `wait_for` steps in force. */
  uint64_t commands;
  uint64_t memory;       /* As the memory guard counts it: 0 when no cast or command is left. */
  uint64_t state_bytes;  /* What a snapshot copies. */
  uint64_t instructions; /* Since the latest tick began. */
} spell_world_info;

/* Null only for a null world. Valid until this is called again. */
SPELL_API const spell_world_info* spell_inspect(spell_world* world);

typedef struct spell_cast_info {
  spell_cast_id cast;
  spell_string spell;
  spell_entity caster;
  spell_entity target;
  spell_entity owner;
  uint64_t host_value;
  int64_t started;               /* In flicks. */
  const spell_location* strands; /* Where each waits, or last waited; the oldest first. */
  uint32_t strand_count;
  const spell_string* tags; /* With its spell's name. */
  uint32_t tag_count;
  double rate;
  double elapsed; /* In seconds, by its own clock. */
  /* For each strand, the instant in flicks at which its wait or timeout ends if the rate stays as it is, or else -1. */
  const int64_t* wait_ends;
  uint32_t is_stale; /* Whether its spell is not loaded, or is loaded in a version that does something else. */
} spell_cast_info;

typedef void (*spell_cast_visitor)(void* user, const spell_cast_info* cast);

/* SPELL_OK while the cast is live, and SPELL_NOT_FOUND once it has ended. */
SPELL_API spell_status spell_cast_status(spell_world* world, spell_cast_id cast);

/* Visits one live cast, or all of them, the oldest first. */
SPELL_API spell_status spell_visit_cast(spell_world* world, spell_cast_id cast, spell_cast_visitor visit, void* user);
SPELL_API spell_status spell_visit_casts(spell_world* world, spell_cast_visitor visit, void* user);

/* Reads one of the `vars` or `params` of a live cast, or of the one whose END notice is being heard. A list's items are
 * valid as for spell_send(). */
SPELL_API spell_status spell_get_var(spell_world* world, spell_cast_id cast, spell_name var, spell_value* value);

/* The instructions that all casts of a spell have spent in this world. Rollback does not turn it back. */
SPELL_API spell_status spell_instructions_spent(spell_world* world, spell_name spell, uint64_t* instructions);

#ifdef __cplusplus
}
#endif

#endif
