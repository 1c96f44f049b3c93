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
  Site(const CheckedSpell& spell, const SpellFile& file, Diagnostics& diagnostics);

  // The same, inside a step or file with this "allow".
  Site allowing(const std::vector<NameNode>& codes) const;

  // The same, for a warning that is given later than the others.
  Site reporting_to(Diagnostics& diagnostics) const;

  bool allows(Rule rule) const { return (allowed_ >> static_cast<uint32_t>(rule) & 1U) != 0; }
  bool is_inherited() const { return heir_ != nullptr; }
  Diagnostics& diagnostics() const { return *diagnostics_; }

  void warn(Rule rule, const Place& place, std::string message, std::string hint) const;

 private:
  void allow(const std::vector<NameNode>& codes);

  Diagnostics* diagnostics_;
  const CheckedSpell* heir_;  // null in the spell's own file
  uint32_t allowed_ = 0;
};

class LintedSpell {
 public:
  struct Formula {
    const Expr* expr;
    const CheckedStep* step;  // null for `requires`, `cooldown` and `charges`
    std::string_view field;
    Site site;
  };

  // Reports the codes in "allow" that are unknown.
  LintedSpell(const SpellSet& spells, const CheckedSpell& spell, Diagnostics& diagnostics);

  const SpellSet& spells() const { return spells_; }
  const CheckedSpell& spell() const { return spell_; }

  // At any depth and in every function, each before those that follow it or lie inside it.
  const std::vector<const CheckedStep*>& steps() const { return steps_; }
  const std::vector<Formula>& formulas() const { return formulas_; }

  // Every list of steps, at any depth.
  const std::vector<const Block*>& lists() const { return lists_; }

  Site site_of(const SpellFile& file) const { return {spell_, file, diagnostics_}; }
  const Site& site_of(const CheckedStep& step) const { return sites_.at(&step); }

  void warn(Rule rule, const CheckedStep& step, std::string message, std::string hint) const {
    site_of(step).warn(rule, step.place, std::move(message), std::move(hint));
  }

 private:
  void add_settings();
  void add_functions();
  void add_block(std::span<const CheckedStep> block, const Site& outer);

  const SpellSet& spells_;
  const CheckedSpell& spell_;
  Diagnostics& diagnostics_;
  std::vector<const CheckedStep*> steps_;
  std::vector<const Block*> lists_;
  std::vector<Formula> formulas_;
  absl::flat_hash_map<const CheckedStep*, Site> sites_;
};

// The step's "op", as the file spells it.
const std::string& op_of(const CheckedStep& step);

// An argument of a host op, or one in `with`. Gives null if there is none, or it is left at a constant default.
const Expr* argument_of(const CheckedStep& step, std::string_view name);

// Whether the step is that op of the standard host.
bool is_standard_op(const CheckedStep& step, std::string_view name);

// Whether the formula itself is that query of the standard host.
bool is_standard_query(const Expr& expr, std::string_view name);

// Whether the formula is `owner`, or the name of whichever of the caster and the target owns the spell.
bool is_owner(const CheckedSpell& spell, const Expr& entity);

// Whether two formulas are written alike.
bool same_formula(const Expr& a, const Expr& b);

// For ==, != or `in` a written list, the constant strings that `side` is compared with. Otherwise there are none.
std::vector<const Expr*> texts_compared_with(const Expr& comparison, size_t side);

// The result is empty unless the formula is there, and a constant number.
std::optional<double> constant_number(const Expr* expr);

// Whether the formula or a part of it passes the test.
template <typename Test>
bool any_part(const Expr& whole, const Test& test) {
  bool found = false;
  visit_exprs(whole, [&](const Expr& part) { found = found || test(part); });
  return found;
}

}  // namespace spellvm::compiler
