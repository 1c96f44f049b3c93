// The game may ask for a value, or whether a cast is possible, at any time and on one peer only. So the code that
// answers must change nothing, whoever wrote the pack. This part of the verifier proves that.
#pragma once

#include <optional>

#include "vm/format/code.h"

namespace spellvm {

// The built-in event that a listener's signature names, if it names one.
std::optional<CastEvent> cast_event_of(const Signature& signature);

// Whether it names cast_planned or cast_incoming, whose handlers only compute.
bool plans_a_cast(const Signature& signature);

// Gives null, or what is wrong. The rest of the spell must have been verified.
const char* check_purity(const Code& code, Region& region);

}  // namespace spellvm
