#include "tools/play/trace/strands.h"

#include <absl/strings/str_cat.h>

#include <set>

namespace spellvm::tools {

TracedStrands::Record& TracedStrands::of(Strand& strand) {
  Cast& cast = strand.cast();
  const auto [entry, is_new] = casts_[cast.id()].try_emplace(strand.serial);
  if (!is_new) return entry->second;

  std::string name(cast.code().name.view());
  name = cast.id() == 0 ? "attempt at " + name : absl::StrCat(narrator_.number_of(cast), " ", name);
  if (strand.kind() == StrandKind::Fork) name += ": fork";
  if (strand.kind() == StrandKind::Branch)
    absl::StrAppend(&name, ": branch ", static_cast<ChildStrand&>(strand).branch);
  Trace& trace = narrator_.trace();
  narrator_.charge(sizeof(TracedStrand) + name.size());
  entry->second.index = trace.strands.size();
  trace.strands.push_back({std::move(name), trace.moments.size()});
  return entry->second;
}

void TracedStrands::end(const Record& record) {
  narrator_.trace().strands[record.index].end_moment = narrator_.trace().moments.size();
}

void TracedStrands::prune(Cast& cast) {
  std::map<uint64_t, Record>& known = casts_[cast.id()];
  if (known.size() <= 1) return;
  std::set<uint64_t> live = {cast.serial};
  for (const ChildStrand* child : cast.children()) live.insert(child->serial);
  std::erase_if(known, [&](const auto& entry) {
    if (!live.contains(entry.first)) end(entry.second);
    return !live.contains(entry.first);
  });
}

void TracedStrands::end_cast(uint64_t id) {
  for (const auto& [serial, record] : casts_[id]) end(record);
  casts_.erase(id);
}

void TracedStrands::end_all() {
  while (!casts_.empty()) end_cast(casts_.begin()->first);
}

}  // namespace spellvm::tools
