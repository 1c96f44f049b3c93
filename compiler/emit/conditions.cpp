// The part of Emitter that turns conditions into jumps.
#include "compiler/check/arguments.h"
#include "compiler/emit/emitter.h"

namespace spellvm::compiler {
namespace {

constexpr size_t kMaxItemsToCompare = 16;

bool is_membership(const Expr& expr) {
  return expr.kind == ExprKind::Comparison && (expr.links[0].op == Operator::In || expr.links[0].op == Operator::NotIn);
}

bool is_short_list(const Expr& expr) {
  return expr.kind == ExprKind::List && !expr.operands.empty() && expr.operands.size() <= kMaxItemsToCompare;
}

}  // namespace

void Emitter::jump_if(const Expr& cond, bool sense, Label label) {
  const Mark mark = code_.mark();
  if (cond.kind == ExprKind::Not) {
    jump_if(cond.operands[0], !sense, label);
  } else if (cond.kind == ExprKind::And || cond.kind == ExprKind::Or) {
    jump_on_logic(cond, sense, label);
  } else if (cond.kind == ExprKind::Comparison) {
    jump_on_comparison(cond, sense, label);
  } else if (cond.is_call_of(Builtin::Chance)) {
    const Operand probability = value(cond.operands[0]);
    code_.at(cond.place);
    const Operand draw = code_.produce(code_.mark(), {}, Type::Number, Opcode::Random, {});
    jump_on_order(Operator::Less, draw, probability, sense, label);
  } else if (is_inlined(cond)) {
    jump_on_inlined_call(cond, sense, label);
  } else {
    const Operand operand = value(cond);
    code_.at(cond.place);
    jump_on_bool(operand, sense, label);
  }
  code_.release(mark);
}

void Emitter::jump_on_bool(Operand operand, bool sense, Label label) {
  if (!is_constant(operand)) return code_.emit(sense ? Opcode::JumpIf : Opcode::JumpIfNot, {operand, label});
  if ((tables_.word_at(operand) != 0) == sense) code_.emit(Opcode::Jump, {label});
}

void Emitter::jump_on_logic(const Expr& cond, bool sense, Label label) {
  const bool decisive = cond.kind == ExprKind::Or;
  const Label past = code_.label();
  for (size_t i = 0; i + 1 < cond.operands.size(); ++i) {
    jump_if(cond.operands[i], decisive, decisive == sense ? label : past);
  }
  jump_if(cond.operands.back(), sense, label);
  code_.bind(past);
}

void Emitter::jump_on_comparison(const Expr& cond, bool sense, Label label) {
  const Operator op = cond.links[0].op;
  if (is_membership(cond)) return jump_on_membership(cond, sense == (op == Operator::In), label);
  const Mark mark = code_.mark();
  const Operand left = value(cond.operands[0]);
  const Operand right = value(cond.operands[1]);
  code_.at(cond.links[0].place);
  if (op != Operator::Equal && op != Operator::NotEqual) return jump_on_order(op, left, right, sense, label);

  // Temporary lists must be dropped on both ways.
  const Label taken = code_.label();
  const Label past = code_.label();
  const Opcode opcode = sense == (op == Operator::Equal) ? Opcode::JumpIfEqual : Opcode::JumpIfNotEqual;
  if (code_.mark().lists == mark.lists) return code_.emit(opcode, {left, right, label}, cond.operands[0].type);
  code_.emit(opcode, {left, right, taken}, cond.operands[0].type);
  code_.emit(Opcode::Jump, {past});
  code_.bind(taken);
  code_.drop_lists(mark);
  code_.emit(Opcode::Jump, {label});
  code_.bind(past);
}

// With a NaN, "not less" is not "at least", so the sense picks the opcode and never the operator.
void Emitter::jump_on_order(Operator op, Operand left, Operand right, bool sense, Label label) {
  if (op == Operator::Greater || op == Operator::GreaterEqual) std::swap(left, right);
  const bool strict = op == Operator::Less || op == Operator::Greater;
  if (is_constant(left) && is_constant(right)) {
    const double a = tables_.number_at(left);
    const double b = tables_.number_at(right);
    if ((strict ? a < b : a <= b) == sense) code_.emit(Opcode::Jump, {label});
  } else if (strict) {
    code_.emit(sense ? Opcode::JumpIfLess : Opcode::JumpIfNotLess, {left, right, label});
  } else {
    code_.emit(sense ? Opcode::JumpIfAtMost : Opcode::JumpIfNotAtMost, {left, right, label});
  }
}

// `sense` is for the item being in the list.
void Emitter::jump_on_membership(const Expr& cond, bool sense, Label label) {
  if (!is_short_list(cond.operands[1])) return jump_on_bool(contains(cond, {}), sense, label);
  const Type type = cond.operands[0].type;
  const Operand item = code_.load(value(cond.operands[0]), type);
  const std::vector<Argument> candidates = arguments_of(cond.operands[1].operands);
  code_.at(cond.links[0].place);
  const Label past = code_.label();
  for (const Argument& candidate : candidates) {
    code_.emit(Opcode::JumpIfEqual, {item, candidate.operand, sense ? label : past}, type);
  }
  if (!sense) code_.emit(Opcode::Jump, {label});
  code_.bind(past);
}

// Lets an inlined function's returns jump straight to where its result would have led.
void Emitter::jump_on_inlined_call(const Expr& cond, bool sense, Label label) {
  const Mark mark = code_.mark();
  const Label taken = code_.label();
  const Label past = code_.label();
  emit_inlined(*cond.function, arguments_of(all_operands(emission_.spells, cond), cond.place), cond.place,
               {.if_true = sense ? taken : past, .if_false = sense ? past : taken});
  code_.bind(taken);
  code_.drop_lists(mark);
  code_.emit(Opcode::Jump, {label});
  code_.bind(past);
}

Operand Emitter::contains(const Expr& expr, Target target) {
  const Mark mark = code_.mark();
  const Operand item = value(expr.operands[0]);
  const Operand items = value(expr.operands[1]);
  code_.at(expr.links[0].place);
  return code_.produce(mark, target, Type::Bool, Opcode::Contains, {items, item}, expr.operands[0].type);
}

// A condition whose value is to be kept.
Operand Emitter::truth(const Expr& cond, Target target) {
  if (is_membership(cond) && cond.links[0].op == Operator::In && !is_short_list(cond.operands[1])) {
    return contains(cond, target);
  }
  const Label is_false = code_.label();
  const Label end = code_.label();
  jump_if(cond, false, is_false);
  const Operand result = target ? *target : code_.allocate(Type::Bool);
  code_.emit(Opcode::Move, {result, tables_.word(1)}, Type::Bool);
  code_.emit(Opcode::Jump, {end});
  code_.bind(is_false);
  code_.emit(Opcode::Move, {result, tables_.word(0)}, Type::Bool);
  code_.bind(end);
  return result;
}

}  // namespace spellvm::compiler
