// Telling the listener. Each of these does nothing unless the listener or a tape wants its kind of notice.
#pragma once

#include "vm/sim/execution.h"

namespace spellvm {

// This is for the kinds that say nothing but whom they are about: START, END and REWIND. The cast may be null.
void notify(World& world, uint32_t kind, Cast* cast);

// These two report the world's error. Without a frame, an error has no call stack.
void notify_error(World& world, Cast* cast, Frame* frame, const Cell* at);
void notify_refusal(World& world, const Command& request, spell_status refusal);

// Says why the latest attempt was refused.
spell_refusal describe_refusal(World& world, spell_status status);

void notify_pause(World& world, Strand& strand);
void notify_log(Execution& run, const Decoded& log);
void notify_name(World& world, Entity entity, Name name);

// The caller of these three has seen that they are wanted.
void notify_op(World& world, const Call& call, const Slot* arguments);
void notify_op_done(World& world, const Call& call, bool made_thing);
void notify_release(World& world, const Call& call, const spell_release_args& release);

spell_location location_of(const Threaded& threaded, const Cell* at);

}  // namespace spellvm
