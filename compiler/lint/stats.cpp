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

bool is_negation_of(const Expr& negated, const Expr& amount) {
  if (negated.kind == ExprKind::Negate) return same_formula(negated.operands[0], amount);
  const std::optional<double> number = constant_number(&amount);
  return number && *number != 0 && constant_number(&negated) == -*number;
}

bool undoes(const StatChange& later, const StatChange& earlier) {
  return same_formula(*later.stat, *earlier.stat) && same_formula(*later.target, *earlier.target) &&
         (is_negation_of(*later.amount, *earlier.amount) || is_negation_of(*earlier.amount, *later.amount));
}

// A defer that changes stats may well be undoing the change for a cast that is cut short.
bool has_defer_for_stats(const LintedSpell& linted, const Behaviours& behaviours) {
  return absl::c_any_of(linted.steps(), [&](const CheckedStep* step) {
    return step->kind == StepKind::Defer && behaviours.of(*step).may(kPrepares | kCallsGame | kRunsSpells);
  });
}

void check_undoing(const LintedSpell& linted, const Behaviours& behaviours, const Block& list) {
  std::vector<StatChange> changes;
  size_t before_wait = 0;
  for (const CheckedStep& step : list) {
    if (behaviours.of(step).may(kPassesTime)) before_wait = changes.size();
    const std::optional<StatChange> change = stat_change_of(step);
    if (!change) continue;
    const auto candidates = std::span(changes).first(before_wait).last(std::min(before_wait, kMostChangesCompared));
    if (absl::c_any_of(candidates, [&](const StatChange& earlier) { return undoes(*change, earlier); })) {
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
  absl::flat_hash_set<std::string_view> unpaid;  // The stats that `requires` checks on the caster alone.
  absl::flat_hash_set<std::string_view> excused;
  for (const Expr& requirement : linted.spell().requirements) {
    visit_exprs(requirement, [&](const Expr& part) {
      if (part.kind != ExprKind::Query || !part.query->standard || part.query->name != "stat") return;
      if (part.operands[1].kind == ExprKind::Constant)
        (part.operands[0].is_call_of(Builtin::Caster) ? unpaid : excused).insert(part.operands[1].text);
    });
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
                R"("requires" checks the caster's )" + in_quotes(cost.stat->text) +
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
  for (const Block* list : linted.lists()) check_undoing(linted, behaviours, *list);
}

}  // namespace spellvm::compiler
