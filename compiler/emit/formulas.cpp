// The part of Emitter that computes values.
//
// Only the last instruction of a formula writes its target, so `x = y * 2 + x` is safe. No variable changes while a
// formula runs, so an operand may name one instead of a copy.
#include <cmath>

#include "compiler/check/arguments.h"
#include "compiler/check/constants.h"
#include "compiler/emit/emitter.h"
#include "vm/maths/arithmetic.h"

namespace spellvm::compiler {
namespace {

// A longer list is built item by item, so that its items need no slots all at once.
constexpr size_t kMaxItemsAtOnce = 32;

// Dividing by such a number and multiplying by its inverse give the same bits.
bool has_exact_inverse(double number) {
  int exponent = 0;
  return std::fabs(std::frexp(number, &exponent)) == 0.5 && std::abs(exponent) < 1000;
}

}  // namespace

Operand Emitter::value(const Expr& expr, Target target) {
  const Operand operand = unnoted_value(expr, target);
  note_part(expr, operand);
  return operand;
}

Operand Emitter::unnoted_value(const Expr& expr, Target target) {
  const Mark mark = code_.mark();
  switch (expr.kind) {
    case ExprKind::Constant: return tables_.constant(expr);
    case ExprKind::Variable: return locate(*expr.variable);
    case ExprKind::Component: return slot_after(value(expr.operands[0]), static_cast<uint32_t>(expr.number));
    case ExprKind::Builtin: return builtin(expr, target);
    case ExprKind::Query:
    case ExprKind::Function: return call(expr, target);
    case ExprKind::Index: return one_instruction(expr, target, Opcode::GetItem);
    case ExprKind::List: return list(expr, target);
    case ExprKind::Comprehension: return comprehension(expr);
    case ExprKind::Arithmetic: return arithmetic(expr, target);
    case ExprKind::Conditional: return conditional(expr, target);
    case ExprKind::Negate: {
      if (expr.type == Type::Number) return number_builtin(expr, target, Opcode::Negate);
      const Operand vector = value(expr.operands[0]);
      return code_.produce(mark, target, Type::Vec3, Opcode::MultiplyVec3, {vector, tables_.number(-1)});
    }
    default: return truth(expr, target);
  }
}

void Emitter::store(const Expr& expr, Operand destination) {
  const Mark mark = code_.mark();
  const Operand source = value(expr, destination);
  if (source == destination) return code_.release(mark);
  if (is_list(expr.type) && is_above(mark, source, expr.type)) {
    code_.move_temporary_list(destination, source, expr.type);
  } else {
    code_.emit(Opcode::Move, {destination, source}, expr.type);
  }
  code_.release(mark);
}

// The same for a step's whole formula. A part of one cannot hand a list over: an earlier part may still name it.
void Emitter::assign(const Expr& expr, Operand destination) {
  if (!expr.is_last_use) return store(expr, destination);
  code_.emit(Opcode::MoveList, {destination, value(expr)}, item_of(expr.type));
}

// Puts what value() gave for a step's whole formula into the first place above the mark.
Operand Emitter::own(const Expr& expr, Operand source, Mark mark) {
  if (source == spellvm::place(Space::Frame, is_list(expr.type) ? mark.lists : mark.slots)) {
    code_.forget(mark);
    return code_.allocate(expr.type);
  }
  if (expr.is_last_use) return code_.produce(mark, {}, expr.type, Opcode::MoveList, {source}, item_of(expr.type));
  return code_.produce(mark, {}, expr.type, Opcode::Move, {source}, expr.type);
}

std::vector<Argument> Emitter::arguments_of(std::span<const Expr> exprs) {
  std::vector<Argument> arguments;
  for (const Expr& expr : exprs) arguments.push_back({expr.type, value(expr)});
  return arguments;
}

// A default that is a list takes an instruction to make, which belongs to the call and not to the declaration.
std::vector<Argument> Emitter::arguments_of(std::span<const Expr* const> exprs, const Place& call) {
  std::vector<Argument> arguments;
  arguments.reserve(exprs.size());
  for (const Expr* expr : exprs) {
    const bool is_default_list = expr->is_default && expr->kind == ExprKind::List;
    arguments.push_back({expr->type, is_default_list ? value(as_default(*expr, call)) : value(*expr)});
  }
  return arguments;
}

// One operation on numbers. Constants that only show here, from variables and inlined arguments, are folded too.
Operand Emitter::compute(Mark mark, Target target, Opcode opcode, Operand left, Operand right) {
  const bool is_binary = info_of(opcode).operands[2] != OperandKind::None;
  if (is_constant(left) && (!is_binary || is_constant(right))) {
    double result = 0;
    const char* error = maths::apply(opcode, tables_.number_at(left), is_binary ? tables_.number_at(right) : 0, result);
    if (error == nullptr && std::isfinite(result)) {
      code_.release(mark);
      return tables_.number(result);
    }
  }
  return code_.produce(mark, target, Type::Number, opcode, {left, right});
}

Operand Emitter::apply(Mark mark, Target target, Operator op, Argument left, Argument right) {
  if (is_list(left.type)) {
    return code_.produce(mark, target, left.type, Opcode::Join, {left.operand, right.operand}, item_of(left.type));
  }
  if (right.type == Type::Number && is_constant(right.operand)) {
    const double number = tables_.number_at(right.operand);
    if (op == Operator::Divide && has_exact_inverse(number)) {
      op = Operator::Multiply;
      right.operand = tables_.number(1 / number);
    } else if (op == Operator::Power && number == 2) {
      op = Operator::Multiply;
      right.operand = left.operand = code_.load(left.operand, Type::Number);
    }
  }
  if (left.type == Type::Number && right.type == Type::Number) {
    return compute(mark, target, opcode_of(op), left.operand, right.operand);
  }
  if (left.type == Type::Number) std::swap(left, right);
  constexpr std::array kOpcodes = {Opcode::AddVec3, Opcode::SubtractVec3, Opcode::MultiplyVec3, Opcode::DivideVec3};
  return code_.produce(mark, target, Type::Vec3, kOpcodes[static_cast<size_t>(op)], {left.operand, right.operand});
}

Operand Emitter::arithmetic(const Expr& expr, Target target) {
  const Mark mark = code_.mark();
  Argument left = {expr.operands[0].type, value(expr.operands[0])};
  for (size_t i = 0; i < expr.links.size(); ++i) {
    const Link& link = expr.links[i];
    const Argument right = {expr.operands[i + 1].type, value(expr.operands[i + 1])};
    code_.at(link.place);
    left = {link.type, apply(mark, i + 1 == expr.links.size() ? target : Target(), link.op, left, right)};
  }
  return left.operand;
}

Operand Emitter::conditional(const Expr& expr, Target target) {
  const Operand result = target ? *target : code_.allocate(expr.type);
  const Label end = code_.label();
  for (size_t i = 0; i + 1 < expr.operands.size(); i += 2) {
    const Label otherwise = code_.label();
    jump_if(expr.operands[i], false, otherwise);
    store(expr.operands[i + 1], result);
    code_.emit(Opcode::Jump, {end});
    code_.bind(otherwise);
  }
  store(expr.operands.back(), result);
  code_.bind(end);
  return result;
}

Operand Emitter::list(const Expr& expr, Target target) {
  const Type item_type = item_of(expr.type);
  const Mark mark = code_.mark();
  if (expr.operands.size() <= kMaxItemsAtOnce || is_constant(expr)) {
    const std::vector<Argument> items = arguments_of(expr.operands);
    code_.at(expr.place);
    return code_.produce(mark, target, expr.type, Opcode::MakeList, {}, item_type, items);
  }
  const Operand result = code_.allocate(expr.type);
  const Mark with_result = code_.mark();
  for (const Expr& item : expr.operands) {
    const Operand operand = value(item);
    code_.at(item.place);
    code_.emit(Opcode::Push, {result, operand}, item_type);
    code_.release(with_result);
  }
  return result;
}

Operand Emitter::comprehension(const Expr& expr) {
  const Type item_type = item_of(expr.type);
  const Operand result = code_.allocate(expr.type);
  const Mark mark = code_.mark();
  Walk walk = list_walk(expr.operands[0], false);
  code_.at(expr.place);
  if (expr.operands.size() == 2) {
    const Mark before_size = code_.mark();
    const Operand size = walk.list
                             ? code_.produce(before_size, {}, Type::Number, Opcode::Size, {*walk.list}, walk.item_type)
                             : slot_after(walk.state, 1);
    code_.emit(Opcode::Reserve, {result, size}, item_type);
    code_.release(before_size);
  }
  for_each_item(expr, walk, [&](Operand item) { code_.emit(Opcode::Push, {result, item}, item_type); });
  code_.release(mark);
  return result;
}

void Emitter::for_each_item(const Expr& comprehension, Walk& walk, const std::function<void(Operand)>& use) {
  ++comprehensions_;
  begin(walk, comprehension.variable);
  if (comprehension.operands.size() > 2) jump_if(comprehension.operands[2], false, walk.labels.next);
  const Mark mark = code_.mark();
  const Operand item = value(comprehension.operands[1]);
  code_.at(comprehension.place);
  use(item);
  code_.release(mark);
  end(walk, comprehension.place);
  --comprehensions_;
}

bool Emitter::is_inlined(const Expr& expr) const {
  return expr.kind == ExprKind::Function && emission_.plans[expr.function->id].is_inlined;
}

Operand Emitter::call(const Expr& expr, Target target) {
  if (is_inlined(expr) && !target) target = code_.allocate(expr.type);
  const Mark mark = code_.mark();
  const std::vector<Argument> arguments = arguments_of(all_operands(emission_.spells, expr), expr.place);
  code_.at(expr.place);
  if (is_inlined(expr)) {
    inline_into(*expr.function, arguments, expr.place, {.result = *target});
    code_.release(mark);
    return *target;
  }
  if (expr.kind == ExprKind::Query) {
    const uint32_t import = tables_.import(*expr.query, true);
    return code_.produce(mark, target, expr.type, Opcode::Host, {import}, expr.type, arguments);
  }
  const uint32_t callee = emission_.number_of(*expr.function);
  return code_.produce(mark, target, expr.type, Opcode::Evaluate, {callee}, expr.type, arguments);
}

// Parameters are read-only, so each can borrow the place of its argument.
void Emitter::emit_inlined(const CheckedFunction& function, Arguments arguments, const Place& place, OpenCall call) {
  code_.at(place);
  const uint32_t outer_scope = begin_inlined_scope();
  for (size_t i = 0; i < arguments.size(); ++i) {
    bind(function.params[i], code_.load(arguments[i].operand, arguments[i].type));
  }
  call.open_lists = open_lists_.size();
  inlined_.push_back(call);
  const auto depth = static_cast<uint32_t>(inlined_.size());
  if (call.may_pause || call_depth_ + depth > kUncheckedCallDepth) {
    code_.emit(Opcode::InlinedCall, {depth, call.may_pause ? 1U : 0U});
  }
  const uint32_t outer = code_.enter_inlined(function.declaration->name);
  emit_list(function.steps);
  code_.leave_inlined(outer);
  code_.route().set_scope(outer_scope);
  inlined_.pop_back();
  code_.at(place);
}

void Emitter::inline_into(const CheckedFunction& function, Arguments arguments, const Place& place, OpenCall call) {
  call.end = code_.label();
  emit_inlined(function, arguments, place, call);
  code_.bind(call.end);
}

}  // namespace spellvm::compiler
