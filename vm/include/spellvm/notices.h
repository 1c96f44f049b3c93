/* The listener, which hears what happens in a world. See spellvm.h for the rules that hold everywhere. */
#ifndef SPELLVM_NOTICES_H
#define SPELLVM_NOTICES_H

#include <spellvm/engine.h>
#include <spellvm/values.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each kind is a bit, so that a listener can choose. Beside each: the fields of spell_notice that it fills. */
enum {
  SPELL_NOTICE_START = 1 << 0,
  SPELL_NOTICE_END = 1 << 1,     /* outcome. It comes after the clean-up, but spell_get_var() still works. */
  SPELL_NOTICE_REFUSED = 1 << 2, /* refusal, reasons, and text if it is SPELL_REFUSED_ERROR */
  SPELL_NOTICE_LOG = 1 << 3,     /* text and value, each if the step has it; stack */
  SPELL_NOTICE_ERROR = 1 << 4,   /* text, stack. It comes before the clean-up. */
  SPELL_NOTICE_PAUSE = 1 << 5,   /* stack: the budget paused a strand there. */

  /* A trace of all that the spells do, for timelines. It slows every op. The context names the op. */
  SPELL_NOTICE_OP = 1 << 6,      /* arguments. Just before an op's callback; not for queries. */
  SPELL_NOTICE_OP_DONE = 1 << 7, /* value: its result, if any; made_thing. Every OP has one, and the pairs nest. */
  SPELL_NOTICE_RELEASE = 1 << 8, /* value: the thing; reason. Just before the release callback. */
  SPELL_NOTICE_NAME = 1 << 9,    /* value: an entity; text: the name that spell_name_entity() gave it. */
  SPELL_NOTICE_REWIND = 1 << 10, /* A restore, undo or load has replaced the world's state. */

  SPELL_NOTICES_USUAL = (1 << 6) - 1,
  SPELL_NOTICES_ALL = (1 << 11) - 1
};

typedef uint32_t spell_outcome;
enum { SPELL_OUTCOME_FINISHED = 0, SPELL_OUTCOME_CANCELLED = 1, SPELL_OUTCOME_FAILED = 2 };

/* A place in a spell's source. Its layout is fixed for good. */
typedef struct spell_location {
  const char* file;
  const char* function;
  uint32_t line;
  uint32_t column;
} spell_location;

/* A value with the text of its name. Its layout is fixed for good. */
typedef struct spell_argument {
  const char* name;
  spell_value value;
} spell_argument;

/* Why a cast was refused. */
typedef struct spell_refusal {
  spell_status status;
  spell_string why;        /* The `reason` that `requires` or a handler gave. It may be empty. */
  spell_string blocked_by; /* The spell whose handler refused it, or empty. */
  spell_location place;    /* That handler, the entry of `requires`, or the error. Its file is null if there is none. */
} spell_refusal;

typedef struct spell_notice {
  uint32_t kind;
  const spell_context* context;
  spell_outcome outcome;
  spell_status refusal;
  spell_reason reason;
  uint32_t made_thing; /* Whether the op's result is a new handle, or an entity from an `owned` op. */
  const char* text;    /* Null if there is none. */
  uint32_t text_length;
  const spell_value* value; /* Null if there is none. */
  const spell_argument* arguments;
  uint32_t argument_count;
  const spell_location* stack; /* The innermost first; at most 32. */
  uint32_t stack_count;
  const spell_refusal* reasons;
} spell_notice;

/* A callback like any other: it may cast, cancel, send and report removals. */
typedef void (*spell_listener)(void* user, const spell_notice* notice);

/* Sets the world's one listener, and the kinds that it hears. A null listener removes it. Whole world. */
SPELL_API spell_status spell_listen(spell_world* world, uint32_t kinds, spell_listener listener, void* user);

#ifdef __cplusplus
}
#endif

#endif
