// unmatched-name. The names that `peek`, `set_param` and a computed `with` look up as the game runs are matched against
// all the known spells.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <string_view>
#include <vector>

#include "compiler/lint/linted_spell.h"

namespace spellvm::compiler {

struct LateUse {
  LateName name;
  Site site;
};

std::vector<LateUse> find_late_uses(const LintedSpell& linted);

// Give it every use, then call find_holders(), and then ask.
class LateNameLint {
 public:
  explicit LateNameLint(const SpellSet& spells) : spells_(spells) {}

  void add(const LateUse& use) { holders_.try_emplace(use.name.name); }
  void find_holders();

  void check(const LateUse& use, Diagnostics& diagnostics) const;

  // Whether some spell reads or writes the name, so that a param which has it may be there for others.
  bool is_looked_up(std::string_view name) const { return holders_.contains(name); }

 private:
  struct Holder {
    const CheckedSpell* spell = nullptr;
    Type type = Type::Nothing;
    bool is_param = false;
  };

  void add_holder(std::string_view name, const Holder& holder);
  std::string hint_for(const LateName& name, Diagnostics& diagnostics) const;

  const SpellSet& spells_;
  absl::flat_hash_map<std::string_view, std::vector<Holder>> holders_;  // It has the first of each type and kind.
  bool knows_all_names_ = true;
};

}  // namespace spellvm::compiler
