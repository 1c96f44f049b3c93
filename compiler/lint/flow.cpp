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
  TimelessLoop(const CheckedStep& loop, const Behaviours& behaviours) : loop_(loop), behaviours_(behaviours) {
    visit_steps(loop, [&](const CheckedStep& step) {
      if (step.variable != nullptr) changed_.insert(step.variable);
    });
  }

  // Whether it can end in a later pass, having not ended in the first.
  bool can_end() const {
    const Block& body = loop_.blocks[0];
    const Behaviour pass = behaviours_.of(body);
    if (!pass.goes_on && !pass.continues) return true;
    if (const Expr* cond = loop_.field(FieldId::Cond); cond != nullptr && can_change(*cond)) return true;
    return std::any_of(body.begin(), body.end(), [&](const CheckedStep& step) { return can_leave_later(step); });
  }

 private:
  bool can_leave_later(const CheckedStep& step) const {
    const Behaviour& behaviour = behaviours_.of(step);
    if (!behaviour.breaks && !behaviour.returns && !behaviour.may(kEndsCast)) return false;
    if (step.kind != StepKind::If || can_change(*step.field(FieldId::Cond))) return true;
    for (const Block& block : step.blocks) {
      const Behaviour branch = behaviours_.of(block);
      const bool leaves_at_first = !branch.goes_on && !branch.continues;
      const auto leaves_later = [&](const CheckedStep& inner) { return can_leave_later(inner); };
      if (!leaves_at_first && std::any_of(block.begin(), block.end(), leaves_later)) return true;
    }
    return false;
  }

  bool can_change(const Expr& expr) const {
    const auto part_changes = [&](const Expr& part) { return can_change(part); };
    return can_change_itself(expr) || std::any_of(expr.operands.begin(), expr.operands.end(), part_changes);
  }

  bool can_change_itself(const Expr& expr) const {
    const Behaviour& behaviour = behaviours_.of(loop_);
    if (expr.kind == ExprKind::Variable) {
      const CheckedVariable& variable = *expr.variable;
      // A function that the loop calls may set it, or a handler that the loop sets off.
      const bool is_set_elsewhere =
          variable.writes > 0 && (variable.kind == CheckedVariable::Kind::Var || variable.shared);
      return changed_.contains(&variable) || (is_set_elsewhere && behaviour.may(kSetsVars | kChangesGame));
    }
    if (expr.kind == ExprKind::Query) return !expr.query->standard || behaviour.may(kChangesGame);
    if (expr.kind != ExprKind::Builtin) return expr.kind == ExprKind::Function;
    const bool asks_the_world = expr.builtin == Builtin::Running || expr.builtin == Builtin::CooldownLeft;
    return is_random(expr.builtin) || (asks_the_world && behaviour.may(kChangesGame));
  }

  const CheckedStep& loop_;
  const Behaviours& behaviours_;
  absl::flat_hash_set<const CheckedVariable*> changed_;  // declared or set inside the loop
};

class FlowLint {
 public:
  FlowLint(const LintedSpell& linted, const Behaviours& behaviours) : linted_(linted), behaviours_(behaviours) {}

  void run() {
    for (const Block* list : linted_.lists()) check_reach(*list);
    for (const CheckedStep* step : linted_.steps()) {
      if (step->kind == StepKind::Race) check_race(*step);
      if (step->kind == StepKind::Loop || step->kind == StepKind::While) check_loop(*step);
    }
  }

 private:
  void check_reach(const Block& block) {
    const auto last = std::find_if(block.begin(), block.end(),
                                   [&](const CheckedStep& step) { return !behaviours_.of(step).goes_on; });
    if (last == block.end() || last + 1 == block.end()) return;
    const CheckedStep& next = last[1];
    // The checker does not look into calls, and so may have demanded this return.
    if (last->falls_through && next.kind == StepKind::Return) return;
    linted_.warn(Rule::Unreachable, next,
                 "this " + op_of(next) + " is unreachable: the " + op_of(*last) + " before it never goes on",
                 "remove it or move it up; steps for when the spell is ended go in a defer");
  }

  void check_race(const CheckedStep& race) {
    const auto winner = std::find_if(race.blocks.begin(), race.blocks.end(),
                                     [&](const Block& branch) { return !behaviours_.of(branch).may(kPassesTime); });
    if (winner == race.blocks.end()) return;
    const auto loser = std::find_if(winner + 1, race.blocks.end(), [](const Block& branch) { return !branch.empty(); });
    if (loser == race.blocks.end()) return;
    linted_.warn(Rule::Unreachable, loser->front(),
                 "this branch is unreachable: an earlier one never waits, and so wins the race before it starts",
                 "wait in that branch, or move its steps before the race");
  }

  void check_loop(const CheckedStep& loop) {
    const Expr* cond = loop.field(FieldId::Cond);
    const bool never_starts = cond != nullptr && cond->kind == ExprKind::Constant && cond->number == 0;
    if (never_starts || behaviours_.of(loop).may(kPassesTime) || TimelessLoop(loop, behaviours_).can_end()) return;
    linted_.warn(Rule::BusyLoop, loop,
                 "this " + op_of(loop) + " never waits, and nothing in it can end it, so the cast fails as a runaway",
                 R"(time passes only in a wait: add {"op": "wait", "frames": 1}, or use every)");
  }

  const LintedSpell& linted_;
  const Behaviours& behaviours_;
};

}  // namespace

void lint_flow(const LintedSpell& linted, const Behaviours& behaviours) { FlowLint(linted, behaviours).run(); }

}  // namespace spellvm::compiler
