// unused-param, which needs all the heirs of a spell.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <string_view>
#include <vector>

#include "compiler/lint/linted_spell.h"

namespace spellvm::compiler {

// What one spell does with its params.
struct ParamUses {
  absl::flat_hash_set<std::string_view> read;
  std::vector<const Declaration*> unread;  // These are the ones in its own file, which an heir may still read.
};

ParamUses find_param_uses(const LintedSpell& linted);

// Give it each spell that has unread params, then each heir, and then call report().
class ParamLint {
 public:
  explicit ParamLint(const SpellSet& spells) : spells_(spells) {}

  void add_unread(const CheckedSpell& spell, const ParamUses& uses);

  // `uses` is null for a spell with errors, which may read any param of its bases.
  void add_heir(const CheckedSpell& heir, const ParamUses* uses);

  void report(Diagnostics& diagnostics) const;

 private:
  const SpellSet& spells_;
  std::vector<std::pair<const CheckedSpell*, const Declaration*>> candidates_;
  absl::flat_hash_set<const SpellFile*> their_files_;
  absl::flat_hash_set<const Declaration*> used_;
};

}  // namespace spellvm::compiler
