// Permanent changes of a stat that hit the wrong entity, or that stay by accident.
#include <absl/algorithm/container.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "compiler/lint/families.h"
#include "compiler/source/text.h"

namespace spellvm::compiler {
namespace {

// Only this many earlier changes are compared with each one, so that a long list stays cheap.
constexpr size_t kMostChangesCompared = 32;

struct StatChange {
  const CheckedStep* step;
  const Expr* stat;
  const Expr* amount;
  const Expr* target;
};

std::optional<StatChange> stat_change_of(const CheckedStep& step) {
  if (!is_standard_op(step, "add_stat")) return std::nullopt;
  return StatChange{&step, argument_of(step, "stat"), argument_of(step, "amount"), argument_of(step, "target")};
}

bool is_negation_of(const Expr& negated, const Expr& amount);

// As `0 - n` is of `n`.
bool is_zero_less(const Expr& negated, const Expr& amount) {
  return negated.links.size() == 1 && negated.links[0].op == Operator::Subtract &&
         constant_number(negated.operands.data()) == 0.0 && same_formula(negated.operands[1], amount);
}

// As `-n * 2` is of `n * 2`.
bool is_negated_product(const Expr& negated, const Expr& amount) {
  const auto scale_alike = [](const Link& a, const Link& b) {
    return a.op == b.op && (a.op == Operator::Multiply || a.op == Operator::Divide);
  };
  return amount.kind == ExprKind::Arithmetic && absl::c_equal(negated.links, amount.links, scale_alike) &&
         is_negation_of(negated.operands[0], amount.operands[0]) &&
         std::equal(negated.operands.begin() + 1, negated.operands.end(), amount.operands.begin() + 1, same_formula);
}

bool is_negation_of(const Expr& negated, const Expr& amount) {
  if (negated.kind == ExprKind::Negate) return same_formula(negated.operands[0], amount);
  if (negated.kind == ExprKind::Arithmetic) return is_zero_less(negated, amount) || is_negated_product(negated, amount);
  const std::optional<double> number = constant_number(&amount);
  return number && *number != 0 && constant_number(&negated) == -*number;
}

bool undoes(const CheckedSpell& spell, const StatChange& later, const StatChange& earlier) {
  const bool has_same_target = same_formula(*later.target, *earlier.target) ||
                               (is_owner(spell, *later.target) && is_owner(spell, *earlier.target));
  return same_formula(*later.stat, *earlier.stat) && has_same_target &&
         (is_negation_of(*later.amount, *earlier.amount) || is_negation_of(*earlier.amount, *later.amount));
}

// A defer that changes stats may well be undoing the change for a cast that is cut short.
bool has_defer_for_stats(const LintedSpell& linted, const Behaviours& behaviours) {
  return absl::c_any_of(linted.steps(), [&](const CheckedStep* step) {
    return step->kind == StepKind::Defer && behaviours.of(*step).may(kPrepares | kCallsGame | kRunsSpells);
  });
}

// `outer` are the changes that were made before the list began, if it is a fork's.
void check_undoing(const LintedSpell& linted, const Behaviours& behaviours, const Block& list,
                   std::span<const StatChange> outer) {
  std::vector<StatChange> changes(outer.begin(), outer.end());
  size_t before_wait = 0;
  for (const CheckedStep& step : list) {
    if (step.kind == StepKind::Fork) {
      check_undoing(linted, behaviours, step.blocks[0],
                    std::span(changes).last(std::min(changes.size(), kMostChangesCompared)));
    }
    if (behaviours.of(step).may(kPassesTime)) before_wait = changes.size();
    const std::optional<StatChange> change = stat_change_of(step);
    if (!change) continue;
    const auto candidates = std::span(changes).first(before_wait).last(std::min(before_wait, kMostChangesCompared));
    if (absl::c_any_of(candidates,
                       [&](const StatChange& earlier) { return undoes(linted.spell(), *change, earlier); })) {
      linted.warn(
          Rule::UndoAfterWait, step,
          "this add_stat undoes one from before a wait, so a cast that is cancelled meanwhile leaves the stat changed",
          "use modify_stat, or put this step in a defer ahead of the wait");
    } else {
      changes.push_back(*change);
    }
  }
}

bool is_cost(const Expr& amount) {
  if (amount.kind == ExprKind::Arithmetic && amount.links[0].op == Operator::Multiply)
    return is_cost(amount.operands[0]);
  return amount.kind == ExprKind::Negate || constant_number(&amount).value_or(0) < 0;
}

void check_payer(const LintedSpell& linted) {
  absl::flat_hash_set<std::string_view> unpaid;  // The stats that the spell checks on the caster alone.
  absl::flat_hash_set<std::string_view> excused;
  const auto note_stat = [&](const Expr& part) {
    if (is_standard_query(part, "stat") && part.operands[1].kind == ExprKind::Constant)
      (part.operands[0].is_call_of(Builtin::Caster) ? unpaid : excused).insert(part.operands[1].text);
  };
  absl::flat_hash_set<const CheckedFunction*> helpers;  // The functions and values that the conditions use.
  for (const LintedSpell::Formula& formula : linted.formulas()) {
    if (formula.field != "requires" && formula.field != "cond") continue;
    visit_exprs(*formula.expr, [&](const Expr& part) {
      note_stat(part);
      if (part.kind == ExprKind::Function) helpers.insert(part.function);
    });
  }
  for (const CheckedFunction* helper : helpers) {
    for (const CheckedStep& step : helper->steps) visit_exprs(step, note_stat);
  }
  std::vector<StatChange> costs;
  for (const CheckedStep* step : linted.steps()) {
    const std::optional<StatChange> change = stat_change_of(*step);
    if (!change || change->stat->kind != ExprKind::Constant || !is_cost(*change->amount)) continue;
    if (change->target->is_call_of(Builtin::Caster)) excused.insert(change->stat->text);
    if (change->target->is_default) costs.push_back(*change);
  }
  for (const StatChange& cost : costs) {
    if (!unpaid.contains(cost.stat->text) || excused.contains(cost.stat->text)) continue;
    linted.warn(Rule::WrongPayer, *cost.step,
                "the spell checks the caster's " + in_quotes(cost.stat->text) +
                    ", but this add_stat takes it from the owner, which is the target",
                R"(add "target": "caster", or write out whom you mean)");
  }
}

}  // namespace

void lint_stats(const LintedSpell& linted, const Behaviours& behaviours) {
  if (absl::c_none_of(linted.steps(), [](const CheckedStep* step) { return is_standard_op(*step, "add_stat"); }))
    return;
  if (linted.spell().owner == Owner::Target) check_payer(linted);
  if (has_defer_for_stats(linted, behaviours)) return;
  absl::flat_hash_set<const Block*> forks;
  for (const CheckedStep* step : linted.steps()) {
    if (step->kind == StepKind::Fork) forks.insert(step->blocks.data());
  }
  for (const Block* list : linted.lists()) {
    if (!forks.contains(list)) check_undoing(linted, behaviours, *list, {});
  }
}

}  // namespace spellvm::compiler
