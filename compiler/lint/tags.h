// unknown-tag, which needs the tags of all the spells.
#pragma once

#include <set>
#include <string_view>

#include "compiler/lint/linted_spell.h"

namespace spellvm::compiler {

class TagLint {
 public:
  explicit TagLint(const Program& program);

  void check(const LintedSpell& linted) const;

 private:
  void check_tag(const Site& site, const Expr& tag) const;

  const Program& program_;
  std::set<std::string_view> tags_;
  bool knows_all_tags_ = true;
};

}  // namespace spellvm::compiler
