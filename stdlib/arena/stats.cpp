#include "stdlib/arena/stats.h"

#include <algorithm>

namespace spellvm::arena {
namespace {

Modifier joined(const Modifier& a, const Modifier& b) { return {a.add + b.add, a.multiply * b.multiply}; }

}  // namespace

size_t Modifiers::insert(Modifier modifier) {
  if (free_leaves_.empty()) grow();
  const size_t leaf = free_leaves_.back();
  free_leaves_.pop_back();
  set(leaf, modifier);
  return leaf;
}

void Modifiers::erase(size_t leaf) {
  set(leaf, {});
  free_leaves_.push_back(leaf);
}

void Modifiers::grow() {
  const size_t old_leaves = nodes_.size() / 2;
  const size_t leaves = std::max<size_t>(2 * old_leaves, 1);
  std::vector<Modifier> nodes(2 * leaves);
  std::copy_n(nodes_.data() + old_leaves, old_leaves, nodes.data() + leaves);
  for (size_t node = leaves - 1; node > 0; --node) nodes[node] = joined(nodes[2 * node], nodes[2 * node + 1]);
  nodes_ = std::move(nodes);
  for (size_t leaf = leaves; leaf > old_leaves; --leaf) free_leaves_.push_back(leaf - 1);
}

void Modifiers::set(size_t leaf, Modifier modifier) {
  size_t node = nodes_.size() / 2 + leaf;
  nodes_[node] = modifier;
  for (node /= 2; node > 0; node /= 2) nodes_[node] = joined(nodes_[2 * node], nodes_[2 * node + 1]);
}

double Stats::value(spell_entity entity, spell_name stat) const {
  const auto found = stats_.find({entity, stat});
  if (found == stats_.end()) return 0;
  const Modifier total = found->second.modifiers.total();
  return (found->second.base + total.add) * total.multiply;
}

void Stats::add_to_base(spell_entity entity, spell_name stat, double amount) { stats_[{entity, stat}].base += amount; }

void Stats::add_modifier(spell_handle_id handle, spell_entity entity, spell_name stat, Modifier modifier) {
  const Key key{entity, stat};
  placements_[handle] = {key, stats_[key].modifiers.insert(modifier)};
}

void Stats::remove_modifier(spell_handle_id handle) {
  const auto found = placements_.find(handle);
  if (found == placements_.end()) return;
  stats_[found->second.stat].modifiers.erase(found->second.leaf);
  placements_.erase(found);
}

}  // namespace spellvm::arena
