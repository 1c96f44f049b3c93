// The searches that running spells make in a prepared one.
#include <algorithm>

#include "vm/link/pack.h"

namespace spellvm {

bool PreparedSpell::has_tag(Name tag) const { return std::binary_search(sorted_tags.begin(), sorted_tags.end(), tag); }

const Variable* PreparedSpell::search_params(Name param, Type type) const {
  const auto found = std::partition_point(param_index.begin(), param_index.end(),
                                          [&](const Variable* candidate) { return candidate->name.hash < param; });
  return found != param_index.end() && (*found)->name.hash == param && (*found)->type == type ? *found : nullptr;
}

// A var may hide a value, so two can have the same name.
const Readable* PreparedSpell::find_readable(Name wanted, Type type) const {
  const auto first = std::partition_point(readables.begin(), readables.end(),
                                          [&](const Readable& candidate) { return candidate.name < wanted; });
  for (auto found = first; found != readables.end() && found - first < 2 && found->name == wanted; ++found) {
    if (type == Type::Nothing || found->type == type) return &*found;
  }
  return nullptr;
}

}  // namespace spellvm
