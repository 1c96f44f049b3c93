// unknown-tag, and never-equal for the name of a spell. They need the tags and names of all the spells.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <string_view>
#include <vector>

#include "compiler/lint/linted_spell.h"

namespace spellvm::compiler {

// A constant that a spell uses as a tag, or compares with the name of a spell.
struct TagUse {
  const Expr* tag = nullptr;
  Site site;
  bool must_be_name = false;
};

std::vector<TagUse> find_tag_uses(const LintedSpell& linted);

class TagLint {
 public:
  explicit TagLint(const SpellSet& spells);

  void check(const TagUse& use, Diagnostics& diagnostics) const;

 private:
  void report_unknown_name(const TagUse& use, Diagnostics& diagnostics) const;

  const SpellSet& spells_;
  absl::flat_hash_set<std::string_view> tags_;  // It leaves out the spells' names.
  bool knows_all_tags_ = true;
};

}  // namespace spellvm::compiler
