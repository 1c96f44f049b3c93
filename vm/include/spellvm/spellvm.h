/* spellvm: an embeddable virtual machine for game abilities. Include this header, and link libspellvm.
 *
 *   values.h     statuses, names and values
 *   engine.h     what the game supplies: callbacks for the ops and queries that spells use
 *   world.h      packs and worlds: loading, casting, ticking, events, inspection
 *   questions.h  what an ability bar, a buff bar or an AI asks: values, refusals, cooldowns
 *   notices.h    the listener, which hears starts, ends, logs and errors
 *   state.h      snapshots, checksums, saves, undo, recording and replay
 *
 * A game fills in a spell_engine, creates a world with it and loads a pack. Then it casts when a player acts, and ticks
 * once a frame.
 *
 * These rules hold for every function:
 *
 * Ownership. The VM copies what it keeps, so nothing that you pass needs to outlive the call, apart from user pointers.
 * What it passes to a callback is valid until that callback returns. Structs that it hands out may gain fields at the
 * end.
 *
 * Failure. A function returns a spell_status, and never aborts. A null pointer (unless it is said to be optional), a
 * wrong type or a number that is not finite gives SPELL_INVALID; an id that has ended gives SPELL_NOT_FOUND. Whatever
 * allocates can give SPELL_NO_MEMORY, and the world stays sound. spell_last_error() says more. Only pointers to objects
 * that you have destroyed cannot be checked.
 *
 * Structs that start with `size` can grow without breaking your build. Set one up by passing sizeof the struct to its
 * init function. Zeroed with `size` set is enough for all but spell_config and spell_replay_config, whose defaults are
 * not zero.
 *
 * Callbacks. Inside one you may call anything, and it acts at once, but for the functions marked "Whole world", which
 * give SPELL_BUSY there. A callback must return: it may not throw or longjmp.
 *
 * Threads. A world belongs to one thread at a time. A pack may be shared by any number of worlds and threads. There is
 * no global state.
 */
#ifndef SPELLVM_SPELLVM_H
#define SPELLVM_SPELLVM_H

#include <spellvm/engine.h>
#include <spellvm/notices.h>
#include <spellvm/questions.h>
#include <spellvm/state.h>
#include <spellvm/values.h>
#include <spellvm/world.h>

#endif
