// What the game asks without changing anything. A question has one budget of its own, and an error is its answer.
#pragma once

#include "vm/sim/world.h"

namespace spellvm {

// Obeys a command for which is_question() is true. A list in the answer is on the world's account. For PreviewCooldown,
// the answer's first slot has the seconds, and its second the count of charges.
spell_status answer_question(World& world, const Command& question, Value& answer);

}  // namespace spellvm
