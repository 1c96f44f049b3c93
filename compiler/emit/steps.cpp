// The part of Emitter for lists of steps, and for the steps that are neither loops nor about strands.
#include <algorithm>

#include "compiler/check/arguments.h"
#include "compiler/check/constants.h"
#include "compiler/emit/emitter.h"

namespace spellvm::compiler {
namespace {

// For `xs = xs + [item]`, the item; otherwise null.
const Expr* appended_item(const CheckedVariable& variable, const Expr& value) {
  if (value.kind != ExprKind::Arithmetic || value.operands.size() != 2) return nullptr;
  const Expr& left = value.operands[0];
  const Expr& right = value.operands[1];
  const bool extends_itself = left.kind == ExprKind::Variable && left.variable == &variable;
  return extends_itself && right.kind == ExprKind::List && right.operands.size() == 1 ? right.operands.data() : nullptr;
}

// Whether an argument names a variable that the function, a handler or another strand could change.
bool may_change_during_call(const Expr& argument) {
  if (argument.kind == ExprKind::Component) return may_change_during_call(argument.operands[0]);
  if (argument.kind != ExprKind::Variable) return false;
  const CheckedVariable& variable = *argument.variable;
  return variable.writes > 0 && (variable.kind != CheckedVariable::Kind::Let || variable.shared);
}

// The variables that a step declares for the steps after it, other than by `let`.
std::vector<const CheckedVariable*> results_of(const CheckedStep& step) {
  std::vector<const CheckedVariable*> results;
  if (step.kind == StepKind::Emit && step.variable != nullptr) {
    results.assign(step.variable->fields.begin(), step.variable->fields.end());
    results.push_back(step.variable->subject);
  } else if (step.kind == StepKind::HostOp || step.kind == StepKind::Call || step.kind == StepKind::Cast ||
             step.kind == StepKind::Race || step.kind == StepKind::TimeRate) {
    results = {step.variable, step.named};
  }
  std::erase(results, nullptr);
  return results;
}

}  // namespace

void Emitter::emit_list(const Block& steps) {
  open_lists_.push_back({code_.mark()});
  emit_steps(steps);
  leave_lists(open_lists_.size() - 1);
  code_.forget(open_lists_.back().mark);
  open_lists_.pop_back();
}

void Emitter::undo_exits(size_t first) {
  for (size_t i = open_lists_.size(); i-- > first;) {
    if (open_lists_[i].exits > 0) code_.emit(Opcode::Leave, {open_lists_[i].exits});
  }
}

// The exits go first, because they may read the variables.
void Emitter::leave_lists(size_t first) {
  undo_exits(first);
  code_.drop_lists(open_lists_[first].mark);
}

void Emitter::emit_step(const CheckedStep& step) {
  switch (step.kind) {
    case StepKind::Let: return emit_let(step);
    case StepKind::Set: return emit_set(step);
    case StepKind::Push: return emit_list_change(step, Opcode::Push, {step.field(FieldId::Value)});
    case StepKind::Remove: return emit_list_change(step, Opcode::Remove, {step.field(FieldId::Index)});
    case StepKind::If: return step.is_when ? emit_when(step) : emit_if(step);
    case StepKind::Loop:
    case StepKind::While:
    case StepKind::Repeat:
    case StepKind::ForEach:
    case StepKind::Every: return emit_loop(step);
    case StepKind::Break:
    case StepKind::Continue: return emit_loop_jump(step);
    case StepKind::Call: return emit_call(step);
    case StepKind::Return: return emit_return(step);
    case StepKind::Finish: return code_.emit(Opcode::Finish, {step.node->has_flag(FieldId::Cancelled) ? 1U : 0U});
    case StepKind::Log: return emit_log(step);
    case StepKind::Wait:
      if (step.fields.empty()) return code_.emit(Opcode::WaitForever, {});
      return emit_plain(step, step.field(FieldId::Seconds) != nullptr ? Opcode::Wait : Opcode::WaitFrames);
    case StepKind::WaitUntil: return emit_wait_until(step);
    case StepKind::Parallel:
    case StepKind::Race: return emit_branches(step);
    case StepKind::Fork: return emit_fork(step);
    case StepKind::Defer: return emit_defer(step);
    case StepKind::On: return emit_on(step);
    case StepKind::WaitFor: return emit_wait_for(step);
    case StepKind::Emit: return step.variable != nullptr ? emit_ask(step) : emit_emit(step);
    case StepKind::Stop: return emit_plain(step, Opcode::Stop, step.field(FieldId::Thing)->type);
    case StepKind::Keep: return emit_plain(step, Opcode::Keep, step.field(FieldId::Thing)->type);
    case StepKind::Cast: return emit_cast(step);
    case StepKind::Cancel:
      return emit_plain(step, step.field(FieldId::Cast) != nullptr ? Opcode::CancelCast : Opcode::Cancel);
    case StepKind::SetParam: return emit_plain(step, Opcode::SetParam, step.field(FieldId::Value)->type);
    case StepKind::TimeRate: return emit_time_rate(step);
    case StepKind::SetCooldown: return emit_set_cooldown(step);
    case StepKind::HostOp:
      return emit_invocation(step, Opcode::Host,
                             {tables_.import(*step.host, false), step.node->has_flag(FieldId::Keep) ? 1U : 0U});
    case StepKind::Error: return;  // A checked tree has none.
  }
}

// A step whose fields are just an instruction's operands.
void Emitter::emit_plain(const CheckedStep& step, Opcode opcode, Type type) {
  const Mark mark = code_.mark();
  Operands operands{};
  for (size_t i = 0; i < step.fields.size(); ++i) operands[i] = value(step.fields[i].value);
  code_.at(step.place);
  code_.emit(opcode, operands, type);
  code_.release(mark);
}

void Emitter::emit_let(const CheckedStep& step) {
  const Expr& initial = *step.field(FieldId::Value);
  const Mark mark = code_.mark();
  const Operand source = value(initial);
  const bool stays_constant = is_constant(source) && step.variable->writes == 0;
  bind(step.variable, stays_constant ? source : own(initial, source, mark));
}

void Emitter::emit_set(const CheckedStep& step) {
  const Expr& new_value = *step.field(FieldId::Value);
  if (const Expr* index = step.field(FieldId::Index))
    return emit_list_change(step, Opcode::SetItem, {index, &new_value});
  if (const Expr* item = appended_item(*step.variable, new_value)) return emit_list_change(step, Opcode::Push, {item});
  assign(new_value, locate(*step.variable));
}

void Emitter::emit_list_change(const CheckedStep& step, Opcode opcode, std::initializer_list<const Expr*> inputs) {
  const Mark mark = code_.mark();
  Operands operands = {locate(*step.variable)};
  size_t count = 1;
  for (const Expr* input : inputs) operands[count++] = value(*input);
  code_.at(step.place);
  code_.emit(opcode, operands, item_of(step.variable->type));
  code_.release(mark);
}

void Emitter::emit_if(const CheckedStep& step) {
  const Label otherwise = code_.label();
  jump_on_condition(step.is_when ? "when" : "if", step.place, *step.field(FieldId::Cond), false, otherwise);
  emit_list(step.blocks[0]);
  emit_else(step, otherwise);
}

// A variable that the step declares for later steps needs a place outside it, which stays empty if it is skipped.
void Emitter::emit_when(const CheckedStep& step) {
  const std::vector<const CheckedVariable*> results = results_of(step.blocks[0][0]);
  if (results.empty()) return emit_if(step);
  std::vector<Operand> places;
  for (const CheckedVariable* result : results) {
    places.push_back(code_.allocate(result->type));
    if (!is_list(result->type)) store(empty_value(result->type, step.place), places.back());
  }
  const Label skipped = code_.label();
  jump_on_condition("when", step.place, *step.field(FieldId::Cond), false, skipped);
  const Mark mark = code_.mark();
  emit_steps(step.blocks[0]);
  for (size_t i = 0; i < results.size(); ++i) {
    code_.emit(Opcode::Move, {places[i], locate(*results[i])}, results[i]->type);
    bind(results[i], places[i]);
  }
  code_.release(mark);
  code_.bind(skipped);
}

void Emitter::emit_else(const CheckedStep& step, Label otherwise) {
  const Label end = code_.label();
  code_.emit(Opcode::Jump, {end});
  code_.bind(otherwise);
  emit_list(step.blocks[1]);
  code_.bind(end);
}

std::vector<Argument> Emitter::arguments_of(const CheckedStep& step) {
  std::vector<Argument> arguments = arguments_of(all_arguments(emission_.spells, step), step.place);
  code_.at(step.place);
  return arguments;
}

void Emitter::emit_call(const CheckedStep& step) {
  const CheckedFunction& function = *step.function;
  if (!emission_.plans[function.id].is_inlined)
    return emit_invocation(step, Opcode::Call, {emission_.number_of(function)});
  const Operand result = code_.allocate(function.returns.value_or(Type::Nothing));
  const Mark mark = code_.mark();
  std::vector<Argument> arguments = arguments_of(step);
  const std::vector<const Expr*> values = all_arguments(emission_.spells, step);
  for (size_t i = 0; i < arguments.size(); ++i) {
    auto& [type, operand] = arguments[i];
    if (!may_change_during_call(*values[i])) continue;
    operand = code_.produce(code_.mark(), {}, type, Opcode::Move, {operand}, type);
  }
  inline_into(function, arguments, step.place, {.may_pause = may_pause() != 0, .result = result});
  code_.release(mark);
  bind(step.variable, result);
}

void Emitter::emit_invocation(const CheckedStep& step, Opcode opcode, std::array<Operand, 3> inputs) {
  const Mark mark = code_.mark();
  const std::vector<Argument> arguments = arguments_of(step);
  const Type type = step.variable != nullptr ? step.variable->type : Type::Nothing;
  const Target ignored = step.variable != nullptr ? Target() : Target(0);
  bind(step.variable, code_.produce(mark, ignored, type, opcode, inputs, type, arguments));
}

void Emitter::emit_return(const CheckedStep& step) {
  const Expr* result = step.field(FieldId::Value);
  if (!inlined_.empty()) return emit_inlined_return(result);
  if (result == nullptr) {
    undo_exits(1);
    return code_.emit(Opcode::Return, {});
  }
  const auto has_exits = [](const OpenList& list) { return list.exits > 0; };
  if (std::none_of(open_lists_.begin() + 1, open_lists_.end(), has_exits)) return return_value(*result);
  const Mark mark = code_.mark();
  const Operand copy = own(*result, value(*result), mark);  // A defer may change what it was read from.
  code_.at(step.place);
  undo_exits(1);
  code_.emit(Opcode::Return, {copy}, result->type);
  code_.forget(mark);
}

void Emitter::emit_inlined_return(const Expr* result) {
  const OpenCall call = inlined_.back();
  if (!call.if_true) {
    if (result != nullptr) {
      assign(*result, call.result);
      code_.route().add(RoutePoint{.kind = PointKind::Result, .type = result->type, .a = call.result});
    }
    leave_lists(call.open_lists);
    return code_.emit(Opcode::Jump, {call.end});
  }
  const Label is_false = code_.label();
  jump_with_verdict(*result, false, is_false);
  leave_lists(call.open_lists);
  code_.emit(Opcode::Jump, {*call.if_true});
  code_.bind(is_false);
  leave_lists(call.open_lists);
  code_.emit(Opcode::Jump, {call.if_false});
}

// Each choice of a conditional returns by itself, which saves moving it.
void Emitter::return_value(const Expr& result) {
  if (result.kind == ExprKind::Conditional) {
    for (size_t i = 0; i + 1 < result.operands.size(); i += 2) {
      const Label otherwise = code_.label();
      jump_if(result.operands[i], false, otherwise);
      return_value(result.operands[i + 1]);
      code_.bind(otherwise);
    }
    return return_value(result.operands.back());
  }
  const Mark mark = code_.mark();
  code_.emit(Opcode::Return, {value(result)}, result.type);
  code_.forget(mark);
}

void Emitter::emit_log(const CheckedStep& step) {
  const Expr* text = step.field(FieldId::Text);
  const Expr* logged = step.field(FieldId::Value);
  const Mark mark = code_.mark();
  const Operands operands = {text != nullptr ? value(*text) : tables_.word(0), logged != nullptr ? value(*logged) : 0,
                             text != nullptr ? 1U : 0U};
  code_.at(step.place);
  code_.emit(Opcode::Log, operands, logged != nullptr ? logged->type : Type::Nothing);
  code_.release(mark);
}

}  // namespace spellvm::compiler
