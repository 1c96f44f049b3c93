// What the game is told of a spell and of what it imports.
#pragma once

#include <spellvm/spellvm.h>

#include "vm/format/code.h"

namespace spellvm {

// The results point into the arena and the code. If memory runs out, the arena has failed.
spell_spell_info describe_spell(Arena& arena, const Code& code);
spell_signature describe_import(Arena& arena, const Signature& import);

}  // namespace spellvm
