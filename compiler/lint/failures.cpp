// Formulas that are a run-time error whenever they are reached, or whenever the params have their defaults.
#include <absl/algorithm/container.h>
#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cmath>

#include "compiler/check/constants.h"
#include "compiler/lint/families.h"
#include "vm/maths/arithmetic.h"

namespace spellvm::compiler {
namespace {

// The result is empty unless the formula shows it.
std::optional<double> length_of(const Expr& list) {
  if (list.kind == ExprKind::Variable && list.is_default) return length_of(list.variable->initial);
  if (list.kind == ExprKind::List) return static_cast<double>(list.operands.size());
  if (!list.is_call_of(Builtin::Range)) return std::nullopt;
  const std::optional<double> count = constant_number(list.operands.data());
  return count ? std::optional(std::max(std::floor(*count), 0.0)) : std::nullopt;
}

// Each of these gives the error, or null.

const char* error_of(Opcode opcode, double left, double right) {
  double ignored = 0;
  return maths::apply(opcode, left, right, ignored);
}

const char* arithmetic_error(const Expr& expr) {
  for (size_t i = 0; i < expr.links.size(); ++i) {
    const Operator op = expr.links[i].op;
    const bool divides = op == Operator::Divide || op == Operator::Modulo;
    if (divides && constant_number(&expr.operands[i + 1]) == 0.0) return error_of(opcode_of(op), 1, 0);
  }
  // Folding stops at the operation that fails, so that is now the first.
  return expr.must_fail ? error_of(opcode_of(expr.links[0].op), expr.operands[0].number, expr.operands[1].number)
                        : nullptr;
}

const char* builtin_error(const Expr& call) {
  const std::optional<Opcode> opcode = number_opcode_of(call.builtin);
  if (call.must_fail && opcode) return error_of(*opcode, call.operands[0].number, 0);
  if (call.builtin == Builtin::Min || call.builtin == Builtin::Max) {
    return length_of(call.operands[0]) == 0.0 ? "min or max of an empty list" : nullptr;
  }
  if (call.builtin != Builtin::SortBy) return nullptr;
  const std::optional<double> items = length_of(call.operands[0]);
  const std::optional<double> keys = length_of(call.operands[1]);
  return items && keys && *items != *keys ? "sort_by with lists of different lengths" : nullptr;
}

const char* index_error(const Expr& index, std::optional<double> length) {
  const std::optional<double> number = constant_number(&index);
  if (!number) return nullptr;
  if (*number != std::floor(*number)) return "an index that is not a whole number";
  return *number < 0 || (length && *number >= *length) ? "an index out of range, which is from 0 to len - 1" : nullptr;
}

const char* error_of(const Expr& expr) {
  if (expr.kind == ExprKind::Arithmetic) return arithmetic_error(expr);
  if (expr.kind == ExprKind::Builtin) return builtin_error(expr);
  return expr.kind == ExprKind::Index ? index_error(expr.operands[1], length_of(expr.operands[0])) : nullptr;
}

// Folding leaves a computation on constants alone only if it fails or its result is not finite.
bool overflows(const Expr& expr) {
  const bool computes = expr.is_call_of(Builtin::Exp) || (expr.kind == ExprKind::Arithmetic && expr.links.size() == 1);
  return computes && expr.type == Type::Number && !expr.must_fail &&
         std::all_of(expr.operands.begin(), expr.operands.end(), is_constant);
}

// The errors that come of where the value goes.
const char* field_error(const CheckedStep& step, std::string_view field, const Expr& value) {
  using enum StepKind;
  if (step.kind == Every && field == "seconds" && constant_number(&value).value_or(1) <= 0) {
    return "every needs a period of more than zero seconds";
  }
  if ((step.kind == Set || step.kind == Remove) && field == "index") return index_error(value, std::nullopt);
  const bool needs_finite =
      step.kind == HostOp || step.kind == Log || step.kind == Wait || step.kind == Every || step.kind == Repeat;
  return needs_finite && overflows(value) ? "the result is too large, and becomes infinity" : nullptr;
}

void report(const Site& site, const Expr& expr, const char* error) {
  if (error == nullptr) return;
  site.warn(Rule::AlwaysFails, expr.place, std::string("this formula always fails: ") + error,
            "correct the constant; the error would end the cast");
}

// Leaves out the operands that a constant condition skips.
void check_formula(const Site& site, const Expr& expr) {
  report(site, expr, error_of(expr));
  for (size_t i = 0; i < expr.operands.size(); ++i) {
    const Expr& operand = expr.operands[i];
    check_formula(site, operand);
    if (operand.kind != ExprKind::Constant || operand.type != Type::Bool) continue;
    const bool is_true = operand.number != 0;
    if (expr.kind == (is_true ? ExprKind::Or : ExprKind::And)) return;
    if (expr.kind != ExprKind::Conditional || i % 2 == 1 || i + 1 == expr.operands.size()) continue;
    if (is_true) return check_formula(site, expr.operands[i + 1]);
    ++i;
  }
}

// Follows the steps that a cast with the default params can reach, as far as no param or variable decides the way.
class DefaultsLint {
 public:
  DefaultsLint(const LintedSpell& linted, const Behaviours& behaviours)
      : linted_(linted), behaviours_(behaviours), is_visited_(linted.spell().functions.size()) {}

  void run() {
    const CheckedSpell& spell = linted_.spell();
    bool calls_function = false;
    for (const Expr& requirement : spell.requirements) {
      // A cast with the defaults may then be refused, so that the params must be given.
      visit_exprs(requirement, [&](const Expr& part) {
        required_.insert(part.variable);
        calls_function |= part.kind == ExprKind::Function;
      });
    }
    if (calls_function) return;
    if (spell.cooldown) check(linted_.site_of(*spell.merged.cooldown.file), *spell.cooldown, nullptr, "");
    if (spell.charges) check(linted_.site_of(*spell.merged.charges.file), *spell.charges, nullptr, "");
    to_visit_.push_back(&spell.steps);
    while (!to_visit_.empty()) {
      const Block& block = *to_visit_.back();
      to_visit_.pop_back();
      check_block(block);
    }
  }

 private:
  static bool depends_on_the_spell(const Expr& expr) {
    return any_part(
        expr, [](const Expr& part) { return part.kind == ExprKind::Variable || part.kind == ExprKind::Function; });
  }

  // Whether a param or variable may decide if the steps inside this one run.
  static bool may_guard(const CheckedStep& step) {
    return absl::c_any_of(step.fields, [](const NamedExpr& field) {
      const bool decides = field.id == FieldId::Cond || field.id == FieldId::Times || field.id == FieldId::In ||
                           field.id == FieldId::Where;
      return decides && (depends_on_the_spell(field.value) || field.value.kind == ExprKind::Constant) &&
             constant_number(&field.value).value_or(0) < 1;
    });
  }

  void check_block(const Block& block) {
    for (const CheckedStep& step : block) {
      const Site& site = linted_.site_of(step);
      for (const NamedExpr& field : step.fields) check(site, field.value, &step, field.name);
      for (const NamedExpr& argument : step.arguments) check(site, argument.value, &step, argument.name);
      if (step.kind == StepKind::Call) visit(*step.function);
      if (step.kind == StepKind::Let) remember(*step.variable, *step.field(FieldId::Value));
      if (!may_guard(step)) {
        for (const Block& inner : step.blocks) to_visit_.push_back(&inner);
      }
      const Behaviour& behaviour = behaviours_.of(step);
      if (!behaviour.goes_on || behaviour.breaks || behaviour.continues || behaviour.returns ||
          behaviour.may(kEndsCast))
        return;
    }
  }

  void visit(const CheckedFunction& function) {
    if (!is_visited_[function.id]) to_visit_.push_back(&function.steps);
    is_visited_[function.id] = true;
  }

  void remember(const CheckedVariable& variable, Expr value) {
    if (variable.writes > 0) return;
    substitute(value);
    if (const std::optional<double> number = constant_number(&value)) numbers_[&variable] = *number;
  }

  // A param with no default is one that whoever casts is meant to give.
  bool has_usable_default(const Expr& expr) const {
    return expr.kind == ExprKind::Variable && expr.variable->kind == CheckedVariable::Kind::Param &&
           expr.variable->declaration->default_value != nullptr && !required_.contains(expr.variable);
  }

  // A list is only marked, since just its length matters. The parts that a condition may skip are left as they are.
  void substitute(Expr& expr) {
    const bool is_lazy = expr.kind == ExprKind::And || expr.kind == ExprKind::Or ||
                         expr.kind == ExprKind::Conditional || expr.kind == ExprKind::Comprehension;
    for (Expr& operand : std::span(expr.operands).first(is_lazy ? 1 : expr.operands.size())) substitute(operand);
    if (expr.kind == ExprKind::Function) visit(*expr.function);
    if (has_usable_default(expr) && is_list(expr.type)) expr.is_default = true;
    if (has_usable_default(expr) && expr.type == Type::Number)
      expr = make_constant(expr.type, expr.variable->initial.number, expr.place);
    if (const auto known = numbers_.find(expr.variable); known != numbers_.end())
      expr = make_constant(Type::Number, known->second, expr.place);
    fold(expr);
  }

  static const char* first_error(const Expr& expr) {
    const char* error = nullptr;
    visit_exprs(expr, [&](const Expr& part) { error = error != nullptr ? error : error_of(part); });
    return error;
  }

  void check(const Site& site, const Expr& formula, const CheckedStep* step, std::string_view field) {
    if (!depends_on_the_spell(formula) || first_error(formula) != nullptr) return;
    Expr copy = formula;
    substitute(copy);
    const char* error = first_error(copy);
    if (error == nullptr && step != nullptr) error = field_error(*step, field, copy);
    if (error == nullptr) return;
    site.warn(Rule::FailsByDefault, formula.place,
              std::string("with the params at their defaults, this formula fails: ") + error,
              R"(change the default, or test the param in "requires")");
  }

  const LintedSpell& linted_;
  const Behaviours& behaviours_;
  absl::flat_hash_set<const CheckedVariable*> required_;
  absl::flat_hash_map<const CheckedVariable*, double> numbers_;  // What the variables that never change then hold.
  std::vector<bool> is_visited_;
  std::vector<const Block*> to_visit_;
};

}  // namespace

void lint_failures(const LintedSpell& linted, const Behaviours& behaviours) {
  // An abstract spell's defaults may be placeholders.
  if (!linted.spell().file->abstract && !linted.spell().params.empty()) DefaultsLint(linted, behaviours).run();
  for (const LintedSpell::Formula& formula : linted.formulas()) {
    if (formula.site.is_inherited()) continue;
    check_formula(formula.site, *formula.expr);
    if (formula.step == nullptr) continue;
    report(formula.site, *formula.expr, field_error(*formula.step, formula.field, *formula.expr));
  }
}

}  // namespace spellvm::compiler
