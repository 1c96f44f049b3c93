/* The compiler: JSON in, a pack and diagnostics out. Link libspellvm-compiler, which does not need the runtime. A game
 * that ships packs built by `spellvm build` needs none of this.
 *
 *   spell_compiler* compiler;
 *   const void* pack;
 *   size_t size;
 *   spell_compiler_create(&compiler);
 *   spell_compiler_add_file(compiler, "spells/fireball.json");
 *   if (spell_compile(compiler, &pack, &size) != SPELL_OK) fputs(spell_compiler_report(compiler), stderr);
 *   ... open the pack, or write it to a file ...
 *   spell_compiler_destroy(compiler);
 *
 * A compiler makes one pack: add host files and spells in any order, then compile. To reload, make a new one. It copies
 * what it is given, and owns what it hands out. It belongs to one thread at a time; different compilers share nothing.
 *
 * A null pointer gives SPELL_INVALID, or a null or empty result. After SPELL_NO_MEMORY a compiler answers only that,
 * and should be destroyed.
 */
#ifndef SPELLVM_COMPILER_H
#define SPELLVM_COMPILER_H

#include <spellvm/values.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct spell_compiler spell_compiler;

/* The new compiler knows standard.host.json. */
SPELL_API spell_status spell_compiler_create(spell_compiler** compiler);

/* Null is ignored. */
SPELL_API void spell_compiler_destroy(spell_compiler* compiler);

/* Each adds `size` bytes of JSON, which need not end in a zero byte. `file` is the name that diagnostics and run-time
 * errors show; without its folder and ".json", it also names a spell that has no "name". Mistakes in the JSON are
 * reported by spell_compile(), after which adding gives SPELL_INVALID. */
SPELL_API spell_status spell_compiler_add_spell(spell_compiler* compiler, const char* file, const char* json,
                                                size_t size);
SPELL_API spell_status spell_compiler_add_host(spell_compiler* compiler, const char* file, const char* json,
                                               size_t size);

/* Adds a host file if the path ends in ".host.json", a tuning table if in ".tuning.csv", and otherwise a spell. Paths
 * are UTF-8, and a file that is added twice counts once. One that cannot be read gives SPELL_IO_ERROR, and makes
 * spell_compile() fail with a diagnostic that says why. */
SPELL_API spell_status spell_compiler_add_file(spell_compiler* compiler, const char* path);

/* Adds each *.json and *.tuning.csv in and below a folder, in the order of their paths, as `spellvm build` would. It
 * follows links, and passes over scenes, project files and names that start with a dot. */
SPELL_API spell_status spell_compiler_add_folder(spell_compiler* compiler, const char* path);

/* Adds a file that you have read, such as one in an archive, as if spell_compiler_add_folder() had come upon it. So its
 * name says what it is, and you may pass every file of the archive: the others are ignored. */
SPELL_API spell_status spell_compiler_add_contents(spell_compiler* compiler, const char* file, const void* bytes,
                                                   size_t size);

/* Each adds references: spells that yours may extend or cast, but that stay out of the pack. The path is a file, a
 * folder or a pack, and the bytes are a pack's or as above. A spell in a pack can be cast, but not extended. Host files
 * and tuning tables among them apply. A spell of yours hides a reference with its name, and an earlier reference a
 * later one. Only the references that are needed are checked, and their warnings are not reported. */
SPELL_API spell_status spell_compiler_add_reference(spell_compiler* compiler, const char* path);
SPELL_API spell_status spell_compiler_add_reference_contents(spell_compiler* compiler, const char* file,
                                                             const void* bytes, size_t size);

/* Checks all that was added, and gives the bytes of a pack with every spell that is not abstract or a reference.
 * They are valid until the compiler is destroyed. If there are errors it gives SPELL_FAILED, null and 0. Another call
 * gives the same again. */
SPELL_API spell_status spell_compile(spell_compiler* compiler, const void** pack, size_t* size);

typedef uint32_t spell_severity;
enum { SPELL_SEVERITY_ERROR = 0, SPELL_SEVERITY_WARNING = 1, SPELL_SEVERITY_NOTE = 2 };

/* Its strings are zero-terminated and never null. It may gain fields at the end. */
typedef struct spell_diagnostic {
  const char* file;
  uint32_t line;   /* From 1. */
  uint32_t column; /* From 1, in characters. */
  uint32_t length; /* In characters. */
  spell_severity severity;
  const char* code; /* A fixed word, such as "unknown-key". */
  const char* message;
  const char* hint; /* What to do about it, or "". */
} spell_diagnostic;

/* After spell_compile(): the diagnostics, file by file and in the order of their places; null past the last. A file
 * gives at most 100, and then a note that counts the rest. Valid until the compiler is destroyed. */
SPELL_API const spell_diagnostic* spell_compiler_diagnostic(const spell_compiler* compiler, uint32_t index);

/* The same as one text for people, with source lines and carets, and safe to print; "" if there are none. */
SPELL_API const char* spell_compiler_report(const spell_compiler* compiler);

#ifdef __cplusplus
}
#endif

#endif
