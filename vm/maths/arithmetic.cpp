#include "vm/maths/arithmetic.h"

#include "vm/maths/portable.h"

namespace spellvm::maths {
namespace {

const char* domain_error(Opcode opcode, double left, double right) {
  switch (opcode) {
    case Opcode::Divide: return right == 0 ? "division by zero" : nullptr;
    case Opcode::Modulo: return right == 0 ? "division by zero in %" : nullptr;
    case Opcode::Power:
      if (left == 0 && right < 0) return "division by zero: 0 to a negative power";
      return left < 0 && std::floor(right) < right ? "a negative number to a power that is not whole" : nullptr;
    case Opcode::Sqrt: return left < 0 ? "sqrt of a negative number" : nullptr;
    case Opcode::Logarithm: return left <= 0 ? "log of zero or less" : nullptr;
    case Opcode::Asin: return std::fabs(left) > 1 ? "asin of a number outside -1 to 1" : nullptr;
    case Opcode::Acos: return std::fabs(left) > 1 ? "acos of a number outside -1 to 1" : nullptr;
    case Opcode::Count: return std::isfinite(left) ? nullptr : "a count is infinite or not a number";
    default: return nullptr;
  }
}

double compute(Opcode opcode, double left, double right) {
  switch (opcode) {
    case Opcode::Add: return left + right;
    case Opcode::Subtract: return left - right;
    case Opcode::Multiply: return left * right;
    case Opcode::Divide: return left / right;
    case Opcode::Modulo: return modulo(left, right);
    case Opcode::Power: return pow(left, right);
    case Opcode::Min: return min(left, right);
    case Opcode::Max: return max(left, right);
    case Opcode::Atan2: return atan2(left, right);
    case Opcode::Negate: return -left;
    case Opcode::Abs: return std::fabs(left);
    case Opcode::Sign: return sign(left);
    case Opcode::Floor: return std::floor(left);
    case Opcode::Ceil: return std::ceil(left);
    case Opcode::Round: return std::round(left);
    case Opcode::Sqrt: return std::sqrt(left);
    case Opcode::Exp: return exp(left);
    case Opcode::Logarithm: return log(left);
    case Opcode::Sin: return sin(left);
    case Opcode::Cos: return cos(left);
    case Opcode::Tan: return tan(left);
    case Opcode::Asin: return asin(left);
    case Opcode::Acos: return acos(left);
    default: return left > 0 ? std::floor(left) : 0;  // Count
  }
}

}  // namespace

const char* apply(Opcode opcode, double left, double right, double& result) {
  const char* error = domain_error(opcode, left, right);
  if (error == nullptr) result = compute(opcode, left, right);
  return error;
}

// Rodrigues' formula.
Vec3 rotate(Vec3 v, double angle, Vec3 axis) {
  const Vec3 unit = normalize(axis);
  const double cosine = cos(angle);
  return v * cosine + cross(unit, v) * sin(angle) + unit * (dot(unit, v) * (1 - cosine));
}

}  // namespace spellvm::maths
