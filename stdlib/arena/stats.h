// Every entity's stats, with the modifiers in force.
#pragma once

#include <spellvm/values.h>

#include <map>
#include <unordered_map>
#include <utility>
#include <vector>

namespace spellvm::arena {

struct Modifier {
  double add = 0;
  double multiply = 1;
};

// The joint effect of any number of modifiers. Taking one away by subtracting and dividing would drift, and fail for a
// multiplier of 0; adding them all up again would be slow for many. So they are the leaves of a tree of subtotals.
class Modifiers {
 public:
  size_t insert(Modifier modifier);
  void erase(size_t leaf);
  Modifier total() const { return nodes_.empty() ? Modifier{} : nodes_[1]; }

 private:
  void grow();
  void set(size_t leaf, Modifier modifier);

  std::vector<Modifier> nodes_;  // node n joins 2n and 2n + 1; the second half are the leaves
  std::vector<size_t> free_leaves_;
};

class Stats {
 public:
  // (base + the sum of the adds) × the multipliers.
  double value(spell_entity entity, spell_name stat) const;

  void add_to_base(spell_entity entity, spell_name stat, double amount);
  void add_modifier(spell_handle_id handle, spell_entity entity, spell_name stat, Modifier modifier);

  // Any other handle is ignored.
  void remove_modifier(spell_handle_id handle);

 private:
  using Key = std::pair<spell_entity, spell_name>;

  struct Stat {
    double base = 0;
    Modifiers modifiers;
  };

  struct Placement {
    Key stat;
    size_t leaf = 0;
  };

  std::map<Key, Stat> stats_;
  std::unordered_map<spell_handle_id, Placement> placements_;
};

}  // namespace spellvm::arena
