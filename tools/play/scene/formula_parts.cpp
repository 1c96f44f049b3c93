#include "tools/play/scene/formula_parts.h"

#include "compiler/check/tree.h"

namespace spellvm::tools {
namespace {

using compiler::Expr;
using compiler::ExprKind;

bool is_worth_showing(const Expr& expr) {
  switch (expr.kind) {
    case ExprKind::Builtin: return !expr.operands.empty() && expr.builtin != compiler::Builtin::Vec3;
    case ExprKind::Query:
    case ExprKind::Component:
    case ExprKind::Index:
    case ExprKind::Comprehension:
    case ExprKind::Arithmetic:
    case ExprKind::Conditional: return true;
    default: return false;
  }
}

void collect_parts(const Expr& expr, std::vector<FormulaPart>& parts) {
  if (expr.is_default) return;
  if (is_worth_showing(expr)) {
    const compiler::Place& place = expr.place;
    parts.push_back({place.source->locate(place.offset).column,
                     place.source->locate(place.offset + place.length).column, expr.type});
  }
  for (const Expr& operand : expr.operands) {
    collect_parts(operand, parts);
    // The rest of a comprehension has no value without its variable.
    if (expr.kind == ExprKind::Comprehension) break;
  }
}

}  // namespace

std::vector<FormulaPart> parts_of_requirement(const compiler::Compiler& compiler, std::string_view spell) {
  std::vector<FormulaPart> parts;
  for (const Expr& requirement : compiler.checked().find_spell(spell)->requirements) collect_parts(requirement, parts);
  return parts;
}

}  // namespace spellvm::tools
