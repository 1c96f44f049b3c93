// The part of Emitter for built-in functions and names. vm/maths/arithmetic.h says how to spell out those that have no
// opcode.
#include <algorithm>

#include "compiler/check/constants.h"
#include "compiler/emit/emitter.h"

namespace spellvm::compiler {
namespace {

// For a built-in whose arguments are just an instruction's inputs.
std::optional<Opcode> direct_opcode_of(Builtin builtin) {
  switch (builtin) {
    case Builtin::Elapsed: return Opcode::Elapsed;
    case Builtin::Dt: return Opcode::TickLength;
    case Builtin::Length: return Opcode::Length;
    case Builtin::Distance: return Opcode::Distance;
    case Builtin::Dot: return Opcode::Dot;
    case Builtin::Cross: return Opcode::Cross;
    case Builtin::Normalize: return Opcode::Normalize;
    case Builtin::Rotate: return Opcode::Rotate;
    case Builtin::Len: return Opcode::Size;
    case Builtin::Sum: return Opcode::Sum;
    case Builtin::Min: return Opcode::Smallest;
    case Builtin::Max: return Opcode::Largest;
    case Builtin::Range: return Opcode::Range;
    case Builtin::Take: return Opcode::Take;
    case Builtin::SortBy: return Opcode::SortBy;
    case Builtin::Shuffle: return Opcode::Shuffle;
    case Builtin::RandomInt: return Opcode::RandomInt;
    case Builtin::Roll: return Opcode::Roll;
    case Builtin::Running: return Opcode::Running;
    case Builtin::This: return Opcode::This;
    default: return std::nullopt;
  }
}

}  // namespace

Operand Emitter::builtin(const Expr& expr, Target target) {
  switch (expr.builtin) {
    case Builtin::Caster: return root_slot(kCasterSlot);
    case Builtin::Target: return root_slot(kTargetSlot);
    case Builtin::Point: return root_slot(kPointSlot);
    case Builtin::Owner: return owner();
    case Builtin::Vec3: return vec3(expr, target);
    case Builtin::Chance: return truth(expr, target);
    case Builtin::CooldownLeft:
    case Builtin::ChargesSpent:
    case Builtin::Cooling:
    case Builtin::Casts:
    case Builtin::Peek:
    case Builtin::PeekAttempt:
    case Builtin::ReadCast: return cast_builtin(expr, target);
    case Builtin::Len:
    case Builtin::Sum:
      if (expr.operands[0].kind == ExprKind::Comprehension) return total(expr);
      break;
    case Builtin::Random:
      if (expr.operands.empty()) return one_instruction(expr, target, Opcode::Random);
      break;
    default: break;
  }
  const std::optional<Opcode> on_numbers = number_opcode_of(expr.builtin);
  if (on_numbers && !is_list(expr.operands[0].type)) return number_builtin(expr, target, *on_numbers);
  if (const std::optional<Opcode> opcode = direct_opcode_of(expr.builtin))
    return one_instruction(expr, target, *opcode);
  return spelled_out(expr, target);
}

Operand Emitter::owner() {
  if (emission_.spell.owner == Owner::None) return tables_.word(0);
  return root_slot(emission_.spell.owner == Owner::Caster ? kCasterSlot : kTargetSlot);
}

Operand Emitter::one_instruction(const Expr& expr, Target target, Opcode opcode) {
  const Mark mark = code_.mark();
  std::array<Operand, 3> inputs{};
  for (size_t i = 0; i < expr.operands.size(); ++i) inputs[i] = value(expr.operands[i]);
  if (opcode == Opcode::Rotate && expr.operands.size() == 2) inputs[2] = tables_.vec3(0, 0, 1);
  const Type type = info_of(opcode).types == TypeRule::Item ? item_of(expr.operands[0].type) : Type::Nothing;
  code_.at(expr.place);
  return code_.produce(mark, target, expr.type, opcode, inputs, type);
}

// More than two operands are taken from left to right.
Operand Emitter::number_builtin(const Expr& expr, Target target, Opcode opcode) {
  const Mark mark = code_.mark();
  Operand result = value(expr.operands[0]);
  code_.at(expr.place);
  if (expr.operands.size() == 1) return compute(mark, target, opcode, result);
  for (size_t i = 1; i < expr.operands.size(); ++i) {
    const Operand next = value(expr.operands[i]);
    code_.at(expr.place);
    result = compute(mark, i + 1 == expr.operands.size() ? target : Target(), opcode, result, next);
  }
  return result;
}

Operand Emitter::spelled_out(const Expr& expr, Target target) {
  const Mark mark = code_.mark();
  const std::vector<Argument> in = arguments_of(expr.operands);
  code_.at(expr.place);
  const Mark inputs = code_.mark();
  switch (expr.builtin) {
    case Builtin::Clamp: {
      const Operand raised = compute(inputs, {}, Opcode::Max, in[0].operand, in[1].operand);
      return compute(mark, target, Opcode::Min, raised, in[2].operand);
    }
    case Builtin::Lerp: {
      const Operand rest = compute(inputs, {}, Opcode::Subtract, tables_.number(1), in[2].operand);
      const Operand from = apply(inputs, {}, Operator::Multiply, in[0], {Type::Number, rest});
      const Operand to = apply(code_.mark(), {}, Operator::Multiply, in[1], in[2]);
      return apply(mark, target, Operator::Add, {expr.type, from}, {expr.type, to});
    }
    case Builtin::Random: {
      const Operand span = compute(inputs, {}, Opcode::Subtract, in[1].operand, in[0].operand);
      const Operand draw = code_.produce(code_.mark(), {}, Type::Number, Opcode::Random, {});
      return compute(mark, target, Opcode::Add, in[0].operand, compute(inputs, {}, Opcode::Multiply, span, draw));
    }
    default: return compute(mark, target, Opcode::Multiply, in[0].operand, tables_.number(angle_factor(expr.builtin)));
  }
}

Operand Emitter::vec3(const Expr& expr, Target target) {
  const Mark mark = code_.mark();
  if (is_constant(expr)) return tables_.vec3(expr.operands[0].number, expr.operands[1].number, expr.operands[2].number);
  const std::array parts = {value(expr.operands[0]), value(expr.operands[1]), value(expr.operands[2])};
  if (std::all_of(parts.begin(), parts.end(), [](Operand part) { return is_constant(part); })) {
    return tables_.vec3(tables_.number_at(parts[0]), tables_.number_at(parts[1]), tables_.number_at(parts[2]));
  }
  code_.at(expr.place);
  return code_.produce(mark, target, Type::Vec3, Opcode::MakeVec3, parts);
}

// sum() or len() of a comprehension, with no list. The items are still computed, for their errors and random draws.
Operand Emitter::total(const Expr& expr) {
  const Expr& comprehension = expr.operands[0];
  const Operand result = code_.allocate(Type::Number);
  const Mark mark = code_.mark();
  Walk walk = list_walk(comprehension.operands[0], false);
  code_.emit(Opcode::Move, {result, tables_.number(0)}, Type::Number);
  for_each_item(comprehension, walk, [&](Operand item) {
    code_.emit(Opcode::Add, {result, result, expr.builtin == Builtin::Sum ? item : tables_.number(1)});
  });
  code_.release(mark);
  return result;
}

}  // namespace spellvm::compiler
