// missing-asset and asset-case. A path may reach its op through variables, arguments and the params of another spell.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <deque>
#include <filesystem>
#include <vector>

#include "compiler/lint/linted_spell.h"

namespace spellvm::compiler {

class AssetLint {
 public:
  void add(const LintedSpell& linted);
  void report(const std::filesystem::path& folder);

 private:
  struct Value {
    const Expr* expr;
    Site site;
  };

  void add_defaults(const LintedSpell& linted);
  void add_call(const SpellSet& spells, const Expr& call, const Site& site);
  void add_step(const SpellSet& spells, const CheckedStep& step, const Site& site);
  void add_value(const void* holder, const Expr& expr, const Site& site);
  const Expr& placed(const Expr& argument, const Place& call);
  void follow(const Value& value);

  std::vector<Value> paths_;
  std::deque<Expr> defaults_;  // Copies of constant defaults, each at the place of a call that leaves it out.
  // The text that each Variable may be given, or each Function may return.
  absl::flat_hash_map<const void*, std::vector<Value>> values_;
};

}  // namespace spellvm::compiler
