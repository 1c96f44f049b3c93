// Formulas that are a run-time error whenever they are reached.
#include <algorithm>
#include <cmath>

#include "compiler/check/constants.h"
#include "compiler/lint/families.h"
#include "vm/maths/arithmetic.h"

namespace spellvm::compiler {
namespace {

// Empty unless the formula shows it.
std::optional<double> length_of(const Expr& list) {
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

}  // namespace

void lint_failures(const LintedSpell& linted) {
  for (const LintedSpell::Formula& formula : linted.formulas()) {
    if (formula.site.is_inherited()) continue;
    check_formula(formula.site, *formula.expr);
    if (formula.step == nullptr) continue;
    report(formula.site, *formula.expr, field_error(*formula.step, formula.field, *formula.expr));
  }
}

}  // namespace spellvm::compiler
