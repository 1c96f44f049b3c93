#include "compiler/lower/hoisting.h"

#include <absl/container/flat_hash_set.h>

namespace spellvm::compiler {
namespace {

struct Search {
  std::span<const InlinePlan> plans;
  std::vector<const CheckedVariable*> found = {};
  absl::flat_hash_set<const void*> seen = {};

  void look_in(const CheckedStep& step) {
    visit_exprs(step, [&](const Expr& part) { look_at(part); });
  }

  void look_at(const Expr& expr) {
    if (expr.kind == ExprKind::Function && plans[expr.function->id].is_inlined && seen.insert(expr.function).second) {
      for (const CheckedStep& step : expr.function->steps) look_in(step);
    }
    if (expr.kind != ExprKind::Variable) return;
    const CheckedVariable& variable = *expr.variable;
    if (variable.is_global() && variable.writes == 0 && !is_list(variable.type) && seen.insert(&variable).second)
      found.push_back(&variable);
  }
};

}  // namespace

// A frame that waits should stay small, and a block cannot reach the copies.
std::vector<const CheckedVariable*> hoistable_in(const CheckedStep& loop, std::span<const InlinePlan> plans) {
  bool runs_straight_through = true;
  visit_steps(loop, [&](const CheckedStep& step) { runs_straight_through &= !waits_or_has_block(step.kind); });
  Search search{plans};
  if (runs_straight_through) search.look_in(loop);
  return std::move(search.found);
}

}  // namespace spellvm::compiler
