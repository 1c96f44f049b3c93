/* Statuses, names and values. See spellvm.h for the rules that hold everywhere. */
#ifndef SPELLVM_VALUES_H
#define SPELLVM_VALUES_H

#include <stddef.h>
#include <stdint.h>

/* The release of these headers; spell_version() gives the library's. Those of 1.0.0 define none of these. */
#define SPELL_VERSION_MAJOR 1
#define SPELL_VERSION_MINOR 1
#define SPELL_VERSION_PATCH 0
#define SPELL_VERSION_STRING "1.1.0"

#if defined(_WIN32) && defined(SPELL_BUILDING_SHARED)
#define SPELL_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define SPELL_API __attribute__((visibility("default")))
#else
#define SPELL_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t spell_status;
enum {
  SPELL_OK = 0,
  SPELL_INVALID = 1,   /* A bad argument. */
  SPELL_NOT_FOUND = 2, /* No such cast, name or mark. */
  SPELL_BUSY = 3,      /* Not allowed inside a callback. */
  SPELL_NO_MEMORY = 4,
  SPELL_UNBOUND = 5,      /* The spells use ops or queries that the game does not supply. */
  SPELL_FAILED = 6,       /* A spell or a callback has errors. */
  SPELL_IO_ERROR = 7,     /* A file could not be read, or a spell_writer failed. */
  SPELL_WRONG_FILE = 8,   /* The bytes are not the kind of file that was expected. */
  SPELL_CUT_OFF = 9,      /* The file ends too soon. */
  SPELL_DAMAGED = 10,     /* The file's checksum or contents are wrong. */
  SPELL_NEWER_FILE = 11,  /* The file needs a later release. */
  SPELL_OUT_OF_STEP = 12, /* A replay differs from its recording. */

  /* Why a cast was refused. Every status from SPELL_REFUSED_OWNER up is a refusal. */
  SPELL_REFUSED_OWNER = 100,   /* Its owner is missing or not alive. */
  SPELL_REFUSED_RUNNING = 101, /* It already runs on that owner. */
  SPELL_REFUSED_COOLDOWN = 102,
  SPELL_REFUSED_REQUIRES = 103,
  SPELL_REFUSED_ERROR = 104,   /* Its `requires`, `cooldown` or `charges` failed, or a param does not match. */
  SPELL_REFUSED_BLOCKED = 105, /* A handler set `refuse`. */
  SPELL_REFUSED_LIMIT = 106,   /* A guard. */
  SPELL_REFUSED_UNKNOWN = 107, /* No spell has that name. */
  SPELL_REFUSED_CLOSING = 108
};

/* A short, fixed word such as "ok", "busy" or, for a refusal, its reason: "cooldown". Never null. */
SPELL_API const char* spell_status_name(spell_status status);

/* This library's release, as "1.2.3". */
SPELL_API const char* spell_version(void);

/* Builds with the same simulation version and the same packs give the same checksums, on every platform. */
SPELL_API uint32_t spell_simulation_version(void);

/* The id of a spell, param, var, tag, event, field or op: a 64-bit hash of its name. It is the same in every world, on
 * every machine and after every reload, so compute it once and keep it, or send it over the network. */
typedef uint64_t spell_name;

/* The id of a zero-terminated UTF-8 name. Null and "" give 0. */
SPELL_API spell_name spell_name_of(const char* text);

/* The game's own id of a unit or object, which it must never use again for another. 0 is `none`. */
typedef uint64_t spell_entity;

/* Ids that the VM mints. 0 is `none`. None is used twice, unless a restore, undo or load turns time back. */
typedef uint64_t spell_cast_id;
typedef uint64_t spell_handle_id;

/* Exact time is a count of flicks. */
#define SPELL_FLICKS_PER_SECOND 705600000

typedef struct spell_vec3 {
  double x, y, z;
} spell_vec3;

/* A string from the VM: UTF-8, followed by a zero byte, and valid until the world is destroyed. */
typedef struct spell_string {
  const char* text;
  uint32_t length;
  spell_name hash;
} spell_string;

/* A sound, effect or modifier. `host_value` is what the game returned when it made the thing, or 0 once that has ended.
 */
typedef struct spell_handle {
  spell_handle_id id;
  uint64_t host_value;
} spell_handle;

typedef uint32_t spell_type;
enum {
  SPELL_NOTHING = 0,
  SPELL_NUMBER = 1,
  SPELL_BOOL = 2,
  SPELL_STRING = 3,
  SPELL_VEC3 = 4,
  SPELL_ENTITY = 5,
  SPELL_HANDLE = 6,
  SPELL_CAST = 7,
  SPELL_LIST = 8 /* With one of the above: SPELL_LIST | SPELL_ENTITY. */
};

/* A value of any type. Zero it, then set `type` and the fields that the type uses:
 *
 *   number   number             string   text, count (bytes); the VM also gives its hash in id
 *   bool     id (0 or 1)        handle   id, host_value
 *   entity   id                 list     items, count
 *   vec3     vector             cast     id
 *
 * If a string's count is 0, its text must be null or "", so that a forgotten count is caught.
 *
 * Its layout is fixed for good. */
typedef struct spell_value {
  spell_type type;
  uint32_t count;
  double number;
  uint64_t id;
  uint64_t host_value;
  spell_vec3 vector;
  const char* text;
  const struct spell_value* items;
} spell_value;

/* A param of a cast, a field of an event or an argument of an op. Its layout is fixed for good. */
typedef struct spell_field {
  spell_name name;
  spell_value value;
} spell_field;

/* Where memory comes from: both functions, or neither for malloc and free. `allocate` returns memory aligned to 8
 * bytes, or null. Neither may call the VM. */
typedef struct spell_allocator {
  void* (*allocate)(void* user, size_t size);
  void (*free)(void* user, void* memory, size_t size);
  void* user;
} spell_allocator;

/* Why a function that has no world failed: zero-terminated text. */
typedef struct spell_message {
  char text[1024];
} spell_message;

typedef struct spell_world spell_world;

#ifdef __cplusplus
}
#endif

#endif
