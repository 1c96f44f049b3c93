#include "compiler/check/arguments.h"

namespace spellvm::compiler {
namespace {

void move_to(Expr& expr, const Place& place) {
  expr.place = expr.name_place = place;
  expr.is_default = true;
  for (Link& link : expr.links) link.place = place;
  for (Expr& operand : expr.operands) move_to(operand, place);
}

}  // namespace

std::vector<const Expr*> all_arguments(const SpellSet& spells, const CheckedStep& step) {
  std::vector<const Expr*> all;
  auto given = step.arguments.begin();
  const auto add = [&](std::string_view name, const Expr* otherwise) {
    all.push_back(given != step.arguments.end() && given->name == name ? &(given++)->value : otherwise);
  };
  if (step.kind == StepKind::Call) {
    for (const CheckedVariable* param : step.function->params) add(param->name, &param->initial);
  } else if (step.kind == StepKind::HostOp || step.kind == StepKind::Emit) {
    const std::vector<Expr>& defaults = spells.host_defaults.at(step.host);
    for (size_t i = 0; i < defaults.size(); ++i) add(step.host->params[i].name, &defaults[i]);
  } else {
    for (const NamedExpr& argument : step.arguments) all.push_back(&argument.value);
  }
  return all;
}

std::vector<const Expr*> all_operands(const SpellSet& spells, const Expr& expr) {
  std::vector<const Expr*> all;
  all.reserve(expr.operands.size());
  for (const Expr& operand : expr.operands) all.push_back(&operand);
  if (expr.kind == ExprKind::Function) {
    while (all.size() < expr.function->params.size()) all.push_back(&expr.function->params[all.size()]->initial);
  } else if (expr.kind == ExprKind::Query) {
    while (all.size() < expr.query->params.size()) all.push_back(&spells.host_defaults.at(expr.query)[all.size()]);
  }
  return all;
}

Expr as_default(Expr value, const Place& place) {
  move_to(value, place);
  return value;
}

}  // namespace spellvm::compiler
