/* What the game supplies: the ops and queries that spells use. See spellvm.h for the rules that hold everywhere.
 *
 * Spells may come from mods, so check each entity id and asset path that a callback is given. Numbers are always
 * finite.
 */
#ifndef SPELLVM_ENGINE_H
#define SPELLVM_ENGINE_H

#include <spellvm/values.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Inside a callback ---- */

/* The callback in progress. Used after the outermost callback has returned, it gives SPELL_INVALID. */
typedef struct spell_call spell_call;

/* On whose behalf a callback runs. Outside any cast, as when the game's own cast is checked for a living owner, the
 * fields about the cast are 0. */
typedef struct spell_context {
  spell_world* world;
  spell_cast_id cast; /* 0 until the cast has started. */
  spell_string spell;
  spell_entity caster;
  spell_entity target;
  uint64_t host_value;    /* What the game attached to the cast that began this family. */
  int64_t time;           /* The exact instant, in flicks. */
  uint64_t tick;          /* How many ticks have begun. */
  spell_string op;        /* The op or query being called, or the op whose thing is being released. */
  uint64_t key;           /* Names this call of an op, and is the same when a rollback simulates it again. */
  spell_handle_id handle; /* For an op that returns a handle: its id, for spell_handle_ended(). */
} spell_context;

/* Null outside a callback. Valid until the callback returns or calls the VM again. */
SPELL_API const spell_context* spell_call_context(spell_call* call);

/* Gives the result of a callback that was bound by name, or of a standard query that returns a list. It is copied at
 * once, and must have the declared type. Without it, the result is that type's empty value, but for a handle, which is
 * made with the host value 0. For a handle, only `host_value` is read. */
SPELL_API spell_status spell_return(spell_call* call, const spell_value* result);

/* The same, for a list<entity>. */
SPELL_API spell_status spell_return_entities(spell_call* call, const spell_entity* entities, uint32_t count);

/* Says that an op which returns a handle made nothing, so there is nothing to release. The spell gets `none`; from a
 * cosmetic op it gets a handle all the same, so that what is heard and seen cannot change the simulation. */
SPELL_API spell_status spell_decline(spell_call* call);

/* Fails the cast with this message once the callback returns; the op's result is ignored. From a cosmetic op, `release`
 * or `alive`, the error is only reported. */
SPELL_API spell_status spell_fail(spell_call* call, const char* message);

/* ---- The standard engine: standard.host.json as typed callbacks ---- */

typedef struct spell_sfx_args {
  spell_string path;
} spell_sfx_args;

typedef struct spell_spawn_fx_args {
  spell_string model;
  spell_vec3 at;
} spell_spawn_fx_args;

typedef struct spell_move_fx_args {
  spell_handle fx;
  spell_vec3 to;
} spell_move_fx_args;

typedef struct spell_attach_fx_args {
  spell_handle fx;
  spell_entity to;
} spell_attach_fx_args;

typedef struct spell_deal_damage_args {
  double amount;
  spell_entity target;
  spell_string kind;
} spell_deal_damage_args;

typedef struct spell_heal_args {
  double amount;
  spell_entity target;
} spell_heal_args;

typedef struct spell_spawn_args {
  spell_string kind;
  spell_vec3 at;
  spell_vec3 velocity;
  double radius;
} spell_spawn_args;

typedef struct spell_move_args {
  spell_entity entity;
  spell_vec3 to;
} spell_move_args;

typedef struct spell_set_velocity_args {
  spell_entity entity;
  spell_vec3 velocity;
} spell_set_velocity_args;

typedef struct spell_add_stat_args {
  spell_string stat;
  double amount;
  spell_entity target;
} spell_add_stat_args;

typedef struct spell_modify_stat_args {
  spell_string stat;
  double add;
  double multiply;
  spell_entity target;
} spell_modify_stat_args;

typedef struct spell_entity_args {
  spell_entity entity;
} spell_entity_args;

typedef struct spell_stat_args {
  spell_entity entity;
  spell_string stat;
} spell_stat_args;

typedef struct spell_near_args {
  spell_vec3 at;
  double radius;
} spell_near_args;

typedef uint32_t spell_reason;
enum {
  SPELL_RELEASE_FINISHED = 0,  /* A one-shot sound or effect should play out, and a looping one stop. */
  SPELL_RELEASE_CANCELLED = 1, /* Everything stops. */
  SPELL_RELEASE_STOPPED = 2    /* By a `stop` step. Everything stops. */
};

typedef struct spell_release_args {
  spell_string op;     /* The op that made the thing. */
  spell_handle handle; /* The thing, if that op returns a handle. */
  spell_entity entity; /* The thing, if it returns an entity. */
  spell_reason reason;
} spell_release_args;

/* Fill in what your spells use, and leave the rest null. Each gets the config's user pointer. An op that makes a handle
 * returns any value of yours, such as a pointer or an index, which comes back in spell_handle. */
typedef struct spell_engine {
  uint32_t size;

  /* Ends a thing that an `owned` op made: exactly once, unless you have reported it gone. */
  void (*release)(void* user, spell_call* call, const spell_release_args* args);
  /* Answers the `alive` query and the VM's own checks. Without it, every entity is alive. `none` never is, unasked. */
  int32_t (*alive)(void* user, spell_call* call, const spell_entity_args* args);

  uint64_t (*play_sfx)(void* user, spell_call* call, const spell_sfx_args* args);
  uint64_t (*loop_sfx)(void* user, spell_call* call, const spell_sfx_args* args);
  uint64_t (*spawn_fx)(void* user, spell_call* call, const spell_spawn_fx_args* args);
  void (*move_fx)(void* user, spell_call* call, const spell_move_fx_args* args);
  void (*attach_fx)(void* user, spell_call* call, const spell_attach_fx_args* args);
  double (*deal_damage)(void* user, spell_call* call, const spell_deal_damage_args* args);
  double (*heal)(void* user, spell_call* call, const spell_heal_args* args);
  spell_entity (*spawn)(void* user, spell_call* call, const spell_spawn_args* args);
  void (*move)(void* user, spell_call* call, const spell_move_args* args);
  void (*set_velocity)(void* user, spell_call* call, const spell_set_velocity_args* args);
  void (*add_stat)(void* user, spell_call* call, const spell_add_stat_args* args);
  uint64_t (*modify_stat)(void* user, spell_call* call, const spell_modify_stat_args* args);

  void (*position)(void* user, spell_call* call, const spell_entity_args* args, spell_vec3* result);
  double (*health)(void* user, spell_call* call, const spell_entity_args* args);
  double (*max_health)(void* user, spell_call* call, const spell_entity_args* args);
  double (*stat)(void* user, spell_call* call, const spell_stat_args* args);
  int32_t (*is_enemy)(void* user, spell_call* call, const spell_entity_args* args);
  /* These two answer by spell_return_entities(). */
  void (*enemies_near)(void* user, spell_call* call, const spell_near_args* args);
  void (*allies_near)(void* user, spell_call* call, const spell_near_args* args);
} spell_engine;

SPELL_API spell_status spell_engine_init(spell_engine* engine, size_t size);

/* ---- Ops and queries of your own ---- */

/* Its layout is fixed for good. */
typedef struct spell_parameter {
  const char* name;
  spell_type type;
  /* Optional. Used for packs and saves that were built before the parameter was added. */
  const spell_value* default_value;
} spell_parameter;

enum { SPELL_OP_QUERY = 1, SPELL_OP_OWNED = 2, SPELL_OP_COSMETIC = 4 };

/* An op or query, as its host file declares it. */
typedef struct spell_signature {
  uint32_t size;
  const char* name;
  const spell_parameter* parameters; /* In any order: they are matched by name. */
  uint32_t parameter_count;
  spell_type returns;
  uint32_t flags; /* SPELL_OP_... For spell_perform(); a spell goes by the host file that it was compiled with. */
} spell_signature;

SPELL_API spell_status spell_signature_init(spell_signature* signature, size_t size);

/* The arguments come in the order of the signature that was bound. */
typedef void (*spell_callback)(void* user, spell_call* call, const spell_value* args, uint32_t count);

/* Supplies an op or query for the packs and saves that are loaded from now on. It takes the place of an earlier one
 * with that name, a standard one too. What was loaded before goes on calling the earlier one, so a callback and its
 * user pointer must stay valid as long as the world. Whole world. */
SPELL_API spell_status spell_bind(spell_world* world, const spell_signature* signature, spell_callback callback,
                                  void* user);

/* The same for a callback like those of spell_engine, cast to this type. It is for the code that `spellvm bindings`
 * writes, as nothing checks the callback against its signature.
 *
 * The struct of arguments has them in the signature's order, each as a double, a spell_string, a spell_vec3, a
 * spell_handle, a spell_value for a list, or else a uint64_t. A bool is returned as an int32_t, a vec3 through a fourth
 * parameter, a string or a list by spell_return(), a number as a double, and anything else as a uint64_t. */
typedef void (*spell_typed_callback)(void);
SPELL_API spell_status spell_bind_typed(spell_world* world, const spell_signature* signature,
                                        spell_typed_callback callback, void* user);

#ifdef __cplusplus
}
#endif

#endif
