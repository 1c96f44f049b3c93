// Modifiers and looping sounds that a loop adds again in each pass.
#include <algorithm>

#include "compiler/lint/families.h"

namespace spellvm::compiler {
namespace {

// A set of the loops around a step: bit n is the loop at depth n. A value's set has the loops in which it may differ
// from one pass to the next. Bit 0 stands for the function's arguments, and bit 63 for its callers' loops whatever
// those are.
using Loops = uint64_t;

constexpr Loops kCalls = 1;
constexpr Loops kAllLoops = ~Loops{0};
constexpr uint32_t kMaxDepth = 62;
constexpr Loops kCallersLoops = Loops{1} << 63U;

struct Enclosure {
  uint32_t depth = 0;
  Loops repeating = kCalls;  // those that bring the same strand here again
  Loops guarded = 0;         // those that the conditions on the way here depend on
};

// A thing that each call of a function adds to its caller's strand.
struct Leftover {
  const CheckedStep* op = nullptr;
  bool depends_on_arguments = false;
};

class PileLint {
 public:
  PileLint(const LintedSpell& linted, const Behaviours& behaviours)
      : linted_(linted), spell_(linted.spell()), behaviours_(behaviours), leftovers_(spell_.functions.size()) {}

  void run() {
    for (const CheckedFunction* function : behaviours_.callees_first()) {
      function_ = function;
      check_block(function->steps, {});
    }
    function_ = nullptr;
    check_block(spell_.steps, {.repeating = 0});
  }

 private:
  Loops loops_of(const CheckedVariable& variable) const {
    if (variable.writes > 0) return kAllLoops;
    if (variable.kind == CheckedVariable::Kind::Param || variable.kind == CheckedVariable::Kind::Var) return 0;
    if (variable.kind == CheckedVariable::Kind::Parameter) return kCalls;
    const auto found = variables_.find(&variable);
    return found != variables_.end() ? found->second : kAllLoops;
  }

  Loops loops_of(const Expr& expr) {
    if (expr.kind == ExprKind::Variable) return loops_of(*expr.variable);
    Loops loops = 0;
    for (const Expr& operand : expr.operands) {
      loops |= loops_of(operand);
      if (expr.kind == ExprKind::Comprehension) variables_.try_emplace(expr.variable, loops);
    }
    return loops;
  }

  Loops loops_of(const std::vector<NamedExpr>& arguments) {
    Loops loops = 0;
    for (const NamedExpr& argument : arguments) loops |= loops_of(argument.value);
    return loops;
  }

  // A condition that asks the game may well be asking whether the modifier is there already.
  Loops loops_of_condition(const Expr& cond) {
    const auto asks = [](const Expr& part) { return reads_stats(part) || part.kind == ExprKind::Function; };
    return any_part(cond, asks) ? kAllLoops : loops_of(cond);
  }

  void check_block(const Block& block, Enclosure around) {
    const Behaviour whole = behaviours_.of(block);
    if (!whole.goes_on && !whole.continues) {
      const Loops innermost = Loops{1} << around.depth;
      around.repeating &= whole.breaks ? ~innermost : kCalls;
    }
    for (const CheckedStep& step : block) {
      check_step(step, around);
      const Behaviour& behaviour = behaviours_.of(step);
      if (step.kind == StepKind::If && (behaviour.continues || behaviour.returns)) {
        around.guarded |= loops_of_condition(*step.field(FieldId::Cond));
      }
    }
  }

  void check_step(const CheckedStep& step, Enclosure around) {
    if (is_loop(step)) enter_loop(step, around);
    switch (step.kind) {
      case StepKind::Let: variables_.insert_or_assign(step.variable, loops_of(step.fields)); break;
      case StepKind::If: around.guarded |= loops_of_condition(*step.field(FieldId::Cond)); break;
      case StepKind::HostOp: check_op(step, around); break;
      case StepKind::Call: check_call(step, around); break;
      case StepKind::On:
      case StepKind::Fork:
      case StepKind::Parallel:
      case StepKind::Race: around.repeating = 0; break;
      default: break;
    }
    for (const Block& block : step.blocks) check_block(block, around);
  }

  // One modifier for each item of a list is taken to be deliberate, so for_each does not count as repeating.
  void enter_loop(const CheckedStep& loop, Enclosure& around) {
    around.depth = std::min(around.depth + 1, kMaxDepth);
    const Loops bit = Loops{1} << around.depth;
    around.guarded &= ~bit;
    if (loop.kind == StepKind::ForEach) {
      const Loops of_list = loops_of(loop.fields);
      variables_[loop.variable] = bit | of_list;
      return;
    }
    if (loop.variable != nullptr) variables_[loop.variable] = bit;
    if (constant_number(loop.field(FieldId::Times)).value_or(2) >= 2) around.repeating |= bit;
  }

  void check_op(const CheckedStep& op, const Enclosure& around) {
    const bool may_be_stopped = op.variable != nullptr && op.variable->reads > 0;
    if (!makes_lasting_thing(op) || op.host->returns != Type::Handle || may_be_stopped) return;
    Loops subject = 0;
    for (const NamedExpr& argument : op.arguments) {
      if (argument.value.type != Type::Number) subject |= loops_of(argument.value);
    }
    check_repetition(op, subject, around);
  }

  void check_call(const CheckedStep& call, const Enclosure& around) {
    const Leftover leftover = leftovers_[call.function->id];
    if (leftover.op == nullptr || spell_.file->abstract || linted_.site_of(call).allows(Rule::PilesUp)) return;
    Loops subject = 0;
    for (const NamedExpr& argument : call.arguments) {
      if (leftover.depends_on_arguments) subject |= loops_of(argument.value);
    }
    check_repetition(*leftover.op, subject, around);
  }

  void check_repetition(const CheckedStep& op, Loops subject, const Enclosure& around) {
    const Loops differs = subject | around.guarded;
    if ((around.repeating & ~differs & ~kCalls) != 0) {
      linted_.warn(Rule::PilesUp, op,
                   "each pass of the loop adds another " + op.host->name + ", and they pile up until the strand ends",
                   R"(name it with "as" and stop it, or put it in a fork with a wait, or move it before the loop)");
    } else if (function_ != nullptr && (around.repeating & kCalls) != 0 && (differs & kCallersLoops) == 0) {
      leftovers_[function_->id] = {&op, (differs & kCalls) != 0};
    }
  }

  const LintedSpell& linted_;
  const CheckedSpell& spell_;
  const Behaviours& behaviours_;
  const CheckedFunction* function_ = nullptr;
  std::vector<Leftover> leftovers_;
  absl::flat_hash_map<const CheckedVariable*, Loops> variables_;
};

}  // namespace

void lint_piles(const LintedSpell& linted, const Behaviours& behaviours) { PileLint(linted, behaviours).run(); }

}  // namespace spellvm::compiler
