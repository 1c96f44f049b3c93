// unused-param and lost-override, which need all the heirs of a spell.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <string_view>
#include <vector>

#include "compiler/lint/late_names.h"
#include "compiler/lint/linted_spell.h"

namespace spellvm::compiler {

// What one spell does with its params, functions and values.
struct NameUses {
  absl::flat_hash_set<std::string_view> read;
  absl::flat_hash_set<std::string_view> called;

  // These are in its own file, and an heir may still use them.
  std::vector<const Declaration*> unread;
  std::vector<const FunctionDeclaration*> uncalled;  // They override nothing.
};

// It also reports the removal of a handler that no base has.
NameUses find_name_uses(const LintedSpell& linted);

// Give it each spell that has unused names, then each heir, and then call report().
class UnusedLint {
 public:
  explicit UnusedLint(const SpellSet& spells) : spells_(spells) {}

  void add_unused(const CheckedSpell& spell, const NameUses& uses);

  // `uses` is null for a spell with errors, which may use anything of its bases.
  void add_heir(const CheckedSpell& heir, const NameUses* uses);

  void report(const LateNameLint& late_names, Diagnostics& diagnostics) const;

 private:
  void note_uses_of(const CheckedSpell& base, const NameUses* uses);

  const SpellSet& spells_;
  std::vector<std::pair<const CheckedSpell*, const Declaration*>> params_;
  std::vector<std::pair<const CheckedSpell*, const FunctionDeclaration*>> functions_;
  absl::flat_hash_set<const SpellFile*> their_files_;
  absl::flat_hash_set<const void*> used_;
};

}  // namespace spellvm::compiler
