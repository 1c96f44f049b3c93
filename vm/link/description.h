// What the game is told of a spell and of what it imports.
#pragma once

#include <spellvm/spellvm.h>

#include "vm/format/code.h"

namespace spellvm {

// The results point into the region and the code. If memory runs out, the region has failed.
spell_spell_info describe_spell(Region& region, const Code& code);
spell_signature describe_import(Region& region, const Signature& import);

}  // namespace spellvm
