// What the C functions that submit a command have in common. commands.cpp defines these.
#pragma once

#include "vm/api/checks.h"
#include "vm/sim/submit.h"

namespace spellvm {

// What is to be done with a request.
struct RequestUse {
  Command::Kind kind;
  bool is_queued = false;
  Name asked = 0;
};

// Checks the request, and submits it.
spell_status submit_request(World* world, RequestUse use, const spell_request* request, Value& result);

// Hands the result of a command to the game, if `out` is not null, and frees it. It gives the call's status.
spell_status lend_answer(World& world, spell_status status, const Value& answer, spell_value* out);

}  // namespace spellvm
