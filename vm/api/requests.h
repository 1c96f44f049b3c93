// What the C functions that submit a command have in common. commands.cpp defines these.
#pragma once

#include "vm/api/checks.h"
#include "vm/sim/submit.h"

namespace spellvm {

// Checks the request, and submits it with the kind of `purpose`, which also says what is asked and whether it is
// queued.
spell_status submit_request(World* world, const Command& purpose, const spell_request* request, Value& result);

// Hands the result of a command to the game, if `out` is not null, and frees it. It gives the call's status.
spell_status lend_answer(World& world, spell_status status, const Value& answer, spell_value* out);

}  // namespace spellvm
