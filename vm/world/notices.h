// Telling the listener.
#pragma once

#include "vm/world/host.h"

namespace spellvm {

inline bool wants_notice(const World& world, uint32_t kind) { return (world.notice_kinds & kind) != 0; }

void set_listener(World& world, uint32_t kinds, spell_listener listener, void* user);
void set_tape(World& world, Tape* tape);

// For the kinds that say nothing but whom they are about: START, END and REWIND. The cast may be null.
void notify(World& world, uint32_t kind, Cast* cast);

// These two report the world's error. Without a frame, an error has no call stack.
void notify_error(World& world, Cast* cast, Frame* frame, const Op* at);
void notify_refusal(World& world, const Command& request, spell_status refusal);

void notify_pause(World& world, Strand& strand);
void notify_log(Activity& run, const Step& step);
void notify_name(World& world, Entity entity, Name name);
void notify_op(World& world, const Call& call, const Slot* arguments);
void notify_op_done(World& world, const Call& call, const Slot* result, bool made_thing);
void notify_release(World& world, const Call& call, const spell_release_args& release);

spell_location location_of(const Threaded& threaded, const Op* at);

}  // namespace spellvm
