// The checker knows only spell files. Stand-ins let it check against a pack's spells too.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/check/inherit.h"
#include "vm/format/type.h"

namespace spellvm::compiler {

// What another spell can know of one that is in a pack.
struct PackedSpell {
  std::string name;
  std::vector<std::string> tags;
  std::vector<std::pair<std::string, Type>> params;
  std::map<std::string, Type> peekable;  // Its vars and values, but for any with a param's name.
};

struct PackContents {
  std::vector<PackedSpell> spells;
  std::string error;  // If the pack is not sound, this says why, and there are no spells.
};

bool is_pack(std::string_view bytes);

PackContents contents_of_pack(std::string_view bytes);

// The text of a spell with this one's name, tags, params and vars, which does nothing.
std::string stand_in_for(const PackedSpell& spell);

}  // namespace spellvm::compiler
