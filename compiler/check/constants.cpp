#include "compiler/check/constants.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "vm/maths/arithmetic.h"

namespace spellvm::compiler {
namespace {

// A number is held as three equal components, so one loop serves numbers and vectors.
using Components = std::array<double, 3>;

bool is_numeric_constant(const Expr& expr) {
  return (expr.type == Type::Number || expr.type == Type::Vec3) && is_constant(expr);
}

Components components_of(const Expr& constant) {
  if (constant.type == Type::Number) return {constant.number, constant.number, constant.number};
  return {constant.operands[0].number, constant.operands[1].number, constant.operands[2].number};
}

Components all(double number) { return {number, number, number}; }

Expr constant_of(Type type, const Components& value, const Place& place) {
  if (type != Type::Vec3) return make_constant(type, value[0], place);
  Expr vector = make_builtin(Builtin::Vec3, Type::Vec3, place);
  for (const double component : value) vector.operands.push_back(make_constant(Type::Number, component, place));
  return vector;
}

// Leaves `value` as it was, and gives false, if the result is an error or not finite.
bool apply(Opcode opcode, Components& value, const Components& right, Expr& expr) {
  Components result{};
  for (size_t i = 0; i < result.size(); ++i) {
    if (maths::apply(opcode, value[i], right[i], result[i]) != nullptr) expr.must_fail = true;
    if (expr.must_fail || !std::isfinite(result[i])) return false;
  }
  value = result;
  return true;
}

// It folds only the constants at the front, because floating-point arithmetic cannot be regrouped.
void fold_arithmetic(Expr& expr) {
  if (!is_numeric_constant(expr.operands[0])) return;
  Components value = components_of(expr.operands[0]);
  ptrdiff_t done = 0;
  while (done < std::ssize(expr.links) && is_numeric_constant(expr.operands[done + 1]) &&
         apply(opcode_of(expr.links[done].op), value, components_of(expr.operands[done + 1]), expr)) {
    ++done;
  }
  if (done == 0) return;
  if (done == std::ssize(expr.links)) {
    expr = constant_of(expr.type, value, expr.place);
    return;
  }
  expr.operands[done] = constant_of(expr.links[done - 1].type, value, expr.operands[0].place);
  expr.operands.erase(expr.operands.begin(), expr.operands.begin() + done);
  expr.links.erase(expr.links.begin(), expr.links.begin() + done);
}

bool compute_builtin(Expr& expr, Components& value) {
  const auto operand = [&](size_t i) { return components_of(expr.operands[i]); };
  if (const std::optional<Opcode> opcode = number_opcode_of(expr.builtin)) {
    if (expr.operands.size() == 1) return apply(*opcode, value, value, expr);
    for (size_t i = 1; i < expr.operands.size(); ++i) {
      if (!apply(*opcode, value, operand(i), expr)) return false;
    }
    return true;
  }
  switch (expr.builtin) {
    case Builtin::Radians:
    case Builtin::Degrees: return apply(Opcode::Multiply, value, all(angle_factor(expr.builtin)), expr);
    case Builtin::Clamp:
      return apply(Opcode::Max, value, operand(1), expr) && apply(Opcode::Min, value, operand(2), expr);
    case Builtin::Normalize: {
      const maths::Vec3 unit = maths::normalize({value[0], value[1], value[2]});
      value = {unit.x, unit.y, unit.z};
      return true;
    }
    default: return false;
  }
}

void fold_builtin(Expr& expr) {
  if (expr.builtin == Builtin::Pi) {
    expr = make_constant(Type::Number, maths::kPi, expr.place);
    return;
  }
  if (expr.operands.empty() || !std::all_of(expr.operands.begin(), expr.operands.end(), is_numeric_constant)) return;
  Components value = components_of(expr.operands[0]);
  if (compute_builtin(expr, value)) expr = constant_of(expr.type, value, expr.place);
}

}  // namespace

void fold(Expr& expr) {
  if (expr.kind == ExprKind::Arithmetic) {
    fold_arithmetic(expr);
  } else if (expr.kind == ExprKind::Builtin) {
    fold_builtin(expr);
  } else if (expr.kind == ExprKind::Negate && is_constant(expr.operands[0])) {
    const Components value = components_of(expr.operands[0]);
    expr = constant_of(expr.type, {-value[0], -value[1], -value[2]}, expr.place);
  } else if (expr.kind == ExprKind::Not && is_constant(expr.operands[0])) {
    expr = make_constant(Type::Bool, 1 - expr.operands[0].number, expr.place);
  }
}

void fold_all(Expr& expr) {
  for (Expr& operand : expr.operands) fold_all(operand);
  fold(expr);
}

bool is_constant(const Expr& expr) {
  if (expr.kind == ExprKind::Constant) return true;
  if (expr.kind != ExprKind::List && !expr.is_call_of(Builtin::Vec3)) return false;
  return std::all_of(expr.operands.begin(), expr.operands.end(), is_constant);
}

Expr empty_value(Type type, const Place& place) {
  return is_list(type) ? make_expr(ExprKind::List, place, type) : constant_of(type, all(0), place);
}

Opcode opcode_of(Operator op) {
  constexpr std::array kOpcodes = {Opcode::Add,    Opcode::Subtract, Opcode::Multiply,
                                   Opcode::Divide, Opcode::Modulo,   Opcode::Power};
  return kOpcodes[static_cast<size_t>(op)];
}

std::optional<Opcode> number_opcode_of(Builtin builtin) {
  switch (builtin) {
    case Builtin::Abs: return Opcode::Abs;
    case Builtin::Sign: return Opcode::Sign;
    case Builtin::Floor: return Opcode::Floor;
    case Builtin::Ceil: return Opcode::Ceil;
    case Builtin::Round: return Opcode::Round;
    case Builtin::Sqrt: return Opcode::Sqrt;
    case Builtin::Exp: return Opcode::Exp;
    case Builtin::Log: return Opcode::Logarithm;
    case Builtin::Min: return Opcode::Min;
    case Builtin::Max: return Opcode::Max;
    case Builtin::Sin: return Opcode::Sin;
    case Builtin::Cos: return Opcode::Cos;
    case Builtin::Tan: return Opcode::Tan;
    case Builtin::Asin: return Opcode::Asin;
    case Builtin::Acos: return Opcode::Acos;
    case Builtin::Atan2: return Opcode::Atan2;
    default: return std::nullopt;
  }
}

double angle_factor(Builtin builtin) { return builtin == Builtin::Radians ? maths::kPi / 180 : 180 / maths::kPi; }

}  // namespace spellvm::compiler
