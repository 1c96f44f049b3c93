// A spell as the rules see it: its steps and formulas in flat lists, and which warnings each may be given.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>
#include <vector>

#include "compiler/check/tree.h"
#include "compiler/lint/rules.h"

namespace spellvm::compiler {

// Where a warning may be given: a step, or a part of a file outside the steps.
class Site {
 public:
  // The part of `spell` that `file`, one of its lineage, holds.
  Site(const Spell& spell, const SpellFile& file, Diagnostics& diagnostics);

  // The same, inside a step or file with this "allow".
  Site allowing(const std::vector<std::string>& codes) const;

  bool allows(Rule rule) const { return (allowed_ >> static_cast<uint32_t>(rule) & 1U) != 0; }
  bool is_inherited() const { return heir_ != nullptr; }
  Diagnostics& diagnostics() const { return *diagnostics_; }

  void warn(Rule rule, const Place& place, std::string message, std::string hint) const;

 private:
  void allow(const std::vector<std::string>& codes);

  Diagnostics* diagnostics_;
  const Spell* heir_;  // null in the spell's own file
  uint32_t allowed_ = 0;
};

class LintedSpell {
 public:
  struct Formula {
    const Expr* expr;
    const Step* step;  // null for `requires` and `cooldown`
    std::string_view field;
    Site site;
  };

  // Reports the codes in "allow" that are unknown.
  LintedSpell(const Spell& spell, Diagnostics& diagnostics);

  const Spell& spell() const { return spell_; }

  // At any depth and in every function, each before those that follow it or lie inside it.
  const std::vector<const Step*>& steps() const { return steps_; }
  const std::vector<Formula>& formulas() const { return formulas_; }

  Site site_of(const SpellFile& file) const { return {spell_, file, diagnostics_}; }
  const Site& site_of(const Step& step) const { return sites_.at(&step); }

  void warn(Rule rule, const Step& step, std::string message, std::string hint) const {
    site_of(step).warn(rule, step.place, std::move(message), std::move(hint));
  }

 private:
  void add_settings();
  void add_functions();
  void add_block(const Block& block, const Site& outer);

  const Spell& spell_;
  Diagnostics& diagnostics_;
  std::vector<const Step*> steps_;
  std::vector<Formula> formulas_;
  absl::flat_hash_map<const Step*, Site> sites_;
};

// The step's "op", as the file spells it.
const std::string& op_of(const Step& step);

// An argument of a host op, or one in `with`. Null if there is none.
const Expr* argument_of(const Step& step, std::string_view name);

// Empty unless the formula is there, and a constant number.
std::optional<double> constant_number(const Expr* expr);

bool is_loop(const Step& step);

// Whether the formula or a part of it passes the test.
template <typename Test>
bool any_part(const Expr& whole, const Test& test) {
  bool found = false;
  visit_exprs(whole, [&](const Expr& part) { found = found || test(part); });
  return found;
}

}  // namespace spellvm::compiler
