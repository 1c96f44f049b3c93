// missing-asset and asset-case. A path may reach its op through variables, arguments and the params of another spell.
#pragma once

#include <absl/container/flat_hash_map.h>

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
  void add_step(const Step& step, const Site& site);
  void add_value(const void* holder, const Expr& expr, const Site& site);
  void follow(const Value& value);

  std::vector<Value> paths_;
  // The text that each Variable may be given, or each Function may return.
  absl::flat_hash_map<const void*, std::vector<Value>> values_;
};

}  // namespace spellvm::compiler
