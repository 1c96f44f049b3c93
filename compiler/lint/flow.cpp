// Loops that never end, and steps that never start.
#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "compiler/lint/families.h"
#include "compiler/source/text.h"

namespace spellvm::compiler {
namespace {

// A loop in which no time passes.
class TimelessLoop {
 public:
  TimelessLoop(const Step& loop, const Activities& activities) : loop_(loop), activities_(activities) {
    visit_steps(loop, [&](const Step& step) {
      if (step.variable != nullptr) changed_.insert(step.variable);
    });
  }

  // Whether it can end in a later pass, having not ended in the first.
  bool can_end() const {
    const Block& body = loop_.blocks[0];
    const Activity pass = activities_.of(body);
    if (!pass.goes_on && !pass.continues) return true;
    if (const Expr* cond = loop_.field("cond"); cond != nullptr && can_change(*cond)) return true;
    return std::any_of(body.begin(), body.end(), [&](const Step& step) { return can_leave_later(step); });
  }

 private:
  bool can_leave_later(const Step& step) const {
    const Activity& activity = activities_.of(step);
    if (!activity.breaks && !activity.returns && !activity.may(kEndsCast)) return false;
    if (step.kind != StepKind::If || can_change(*step.field("cond"))) return true;
    for (const Block& block : step.blocks) {
      const Activity branch = activities_.of(block);
      const bool leaves_at_first = !branch.goes_on && !branch.continues;
      const auto leaves_later = [&](const Step& inner) { return can_leave_later(inner); };
      if (!leaves_at_first && std::any_of(block.begin(), block.end(), leaves_later)) return true;
    }
    return false;
  }

  bool can_change(const Expr& expr) const {
    const auto part_changes = [&](const Expr& part) { return can_change(part); };
    return can_change_itself(expr) || std::any_of(expr.operands.begin(), expr.operands.end(), part_changes);
  }

  bool can_change_itself(const Expr& expr) const {
    const Activity& activity = activities_.of(loop_);
    if (expr.kind == ExprKind::Variable) {
      const Variable& variable = *expr.variable;
      // A function that the loop calls may set it, or a handler that the loop sets off.
      const bool is_set_elsewhere = variable.writes > 0 && (variable.kind == Variable::Kind::Var || variable.shared);
      return changed_.contains(&variable) || (is_set_elsewhere && activity.may(kSetsVars | kChangesGame));
    }
    if (expr.kind == ExprKind::Query) return !expr.query->standard || activity.may(kChangesGame);
    if (expr.kind != ExprKind::Builtin) return expr.kind == ExprKind::Function;
    switch (expr.builtin) {
      case Builtin::Random:
      case Builtin::RandomInt:
      case Builtin::Chance:
      case Builtin::Roll:
      case Builtin::Shuffle: return true;
      case Builtin::Running:
      case Builtin::CooldownLeft: return activity.may(kChangesGame);
      default: return false;
    }
  }

  const Step& loop_;
  const Activities& activities_;
  absl::flat_hash_set<const Variable*> changed_;  // declared or set inside the loop
};

class FlowLint {
 public:
  FlowLint(const LintedSpell& linted, const Activities& activities) : linted_(linted), activities_(activities) {}

  void run() {
    check_reach(linted_.spell().steps);
    for (const Function& function : linted_.spell().functions) check_reach(function.steps);
    for (const Step* step : linted_.steps()) {
      for (const Block& block : step->blocks) check_reach(block);
      if (step->kind == StepKind::Race) check_race(*step);
      if (step->kind == StepKind::Loop || step->kind == StepKind::While) check_loop(*step);
    }
  }

 private:
  void check_reach(const Block& block) {
    const auto last =
        std::find_if(block.begin(), block.end(), [&](const Step& step) { return !activities_.of(step).goes_on; });
    if (last == block.end() || last + 1 == block.end()) return;
    const Step& next = last[1];
    // The checker does not look into calls, and so may have demanded this return.
    if (last->falls_through && next.kind == StepKind::Return) return;
    linted_.warn(Rule::Unreachable, next,
                 "this " + op_of(next) + " is unreachable: the " + op_of(*last) + " before it never goes on",
                 "remove it or move it up; steps for when the spell is ended go in a defer");
  }

  void check_race(const Step& race) {
    const auto winner = std::find_if(race.blocks.begin(), race.blocks.end(),
                                     [&](const Block& branch) { return !activities_.of(branch).may(kPassesTime); });
    if (winner == race.blocks.end()) return;
    const auto loser = std::find_if(winner + 1, race.blocks.end(), [](const Block& branch) { return !branch.empty(); });
    if (loser == race.blocks.end()) return;
    linted_.warn(Rule::Unreachable, loser->front(),
                 "this branch is unreachable: an earlier one never waits, and so wins the race before it starts",
                 "wait in that branch, or move its steps before the race");
  }

  void check_loop(const Step& loop) {
    const Expr* cond = loop.field("cond");
    const bool never_starts = cond != nullptr && cond->kind == ExprKind::Constant && cond->number == 0;
    if (never_starts || activities_.of(loop).may(kPassesTime) || TimelessLoop(loop, activities_).can_end()) return;
    linted_.warn(Rule::BusyLoop, loop,
                 "this " + op_of(loop) + " never waits, and nothing in it can end it, so the cast fails as a runaway",
                 R"(time passes only in a wait: add {"op": "wait", "frames": 1}, or use every)");
  }

  const LintedSpell& linted_;
  const Activities& activities_;
};

}  // namespace

void lint_flow(const LintedSpell& linted, const Activities& activities) { FlowLint(linted, activities).run(); }

}  // namespace spellvm::compiler
