// The part of Emitter for loops. All are tested at the bottom.
#include <algorithm>

#include "compiler/emit/emitter.h"
#include "compiler/lower/hoisting.h"

namespace spellvm::compiler {
namespace {

constexpr size_t kMaxHoisted = 32;

}  // namespace

void Emitter::set_limit(Walk& walk, const Expr& count) {
  const Operand limit = slot_after(walk.state, 1);
  const Mark mark = code_.mark();
  const Operand given = value(count);
  code_.at(count.place);
  const Operand rounded = compute(mark, limit, Opcode::Count, given);
  if (is_constant(rounded)) {
    walk.may_be_empty = tables_.number_at(rounded) == 0;
    code_.emit(Opcode::Move, {limit, rounded}, Type::Number);
  }
}

Emitter::Walk Emitter::counting_walk(const Expr& count) {
  Walk walk;
  walk.state = walk.item = code_.allocate_slots(2);
  set_limit(walk, count);
  return walk;
}

Emitter::Walk Emitter::list_walk(const Expr& source, bool body_may_write) {
  if (source.is_call_of(Builtin::Range)) return counting_walk(source.operands[0]);
  Walk walk;
  const Mark mark = code_.mark();
  walk.list = value(source);
  const bool may_change = body_may_write && source.kind == ExprKind::Variable && source.variable->writes > 0;
  if (may_change || !is_in_frame(*walk.list)) {
    walk.list = code_.produce(mark, {}, source.type, Opcode::Move, {*walk.list}, source.type);
  }
  walk.item_type = item_of(source.type);
  walk.state = code_.allocate_slots(1 + width_of(walk.item_type));
  walk.item = slot_after(walk.state, 1);
  return walk;
}

void Emitter::begin(Walk& walk, const CheckedVariable* variable) {
  walk.labels = loop_labels();
  walk.top = code_.label();
  bind(variable, walk.item);
  code_.emit(Opcode::Move, {walk.state, tables_.word(0)}, Type::Number);
  if (walk.list) {
    code_.emit(Opcode::Jump, {walk.labels.next});
  } else if (walk.may_be_empty) {
    code_.emit(Opcode::JumpIfNotLess, {walk.state, slot_after(walk.state, 1), walk.labels.end});
  }
  code_.bind(walk.top);
}

void Emitter::end(const Walk& walk, const Place& place) {
  code_.bind(walk.labels.next);
  code_.at(place);
  if (walk.list) {
    code_.emit(Opcode::LoopEach, {walk.state, *walk.list, walk.top, may_pause()}, walk.item_type);
  } else {
    code_.emit(Opcode::LoopCount, {walk.state, walk.top, may_pause()});
  }
  code_.bind(walk.labels.end);
}

void Emitter::turn(Label top, const Place& place) {
  code_.at(place);
  code_.emit(Opcode::Loop, {top, may_pause()});
}

Emitter::LoopLabels Emitter::loop_labels() { return {.end = code_.label(), .next = code_.label()}; }

void Emitter::emit_loop(const CheckedStep& step) {
  const Mark mark = code_.mark();
  const Rebound hoisted = hoist(step);
  switch (step.kind) {
    case StepKind::Repeat: emit_walk(step, counting_walk(*step.field(FieldId::Times))); break;
    case StepKind::ForEach: emit_walk(step, list_walk(*step.field(FieldId::In), true)); break;
    case StepKind::Every: emit_every(step); break;
    default: emit_while(step);
  }
  restore(hoisted);
  code_.release(mark);
}

void Emitter::emit_loop_body(const CheckedStep& step, const LoopLabels& labels) {
  loops_.push_back({.open_lists = open_lists_.size(), .breaks = {code_.label()}, .continues = {code_.label()}});
  emit_list(step.blocks[0]);
  const OpenLoop loop = loops_.back();
  loops_.pop_back();

  code_.emit(Opcode::Jump, {labels.next});
  for (const auto& [landing, onward] : {std::pair(loop.breaks, labels.end), std::pair(loop.continues, labels.next)}) {
    code_.bind(landing.label);
    code_.drop_lists(code_.mark(), landing.lists);
    code_.emit(Opcode::Jump, {onward});
  }
}

void Emitter::emit_loop_jump(const CheckedStep& step) {
  OpenLoop& loop = loops_.back();
  Landing& landing = step.kind == StepKind::Break ? loop.breaks : loop.continues;
  landing.lists = std::max(landing.lists, code_.mark().lists);
  undo_exits(loop.open_lists);
  code_.emit(Opcode::Jump, {landing.label});
}

// It also emits `loop`, which has no condition.
void Emitter::emit_while(const CheckedStep& step) {
  const Expr* cond = step.field(FieldId::Cond);
  const LoopLabels labels = loop_labels();
  const Label top = code_.label();
  if (cond != nullptr) jump_on_condition("while", step.place, *cond, false, labels.end);
  code_.bind(top);
  emit_loop_body(step, labels);
  code_.bind(labels.next);
  if (cond != nullptr) jump_on_condition("while", step.place, *cond, false, labels.end);
  turn(top, step.place);
  code_.bind(labels.end);
}

void Emitter::emit_walk(const CheckedStep& step, Walk walk) {
  begin(walk, step.variable);
  emit_loop_body(step, walk.labels);
  end(walk, step.place);
}

void Emitter::emit_every(const CheckedStep& step) {
  const Expr* times = step.field(FieldId::Times);
  const Expr* first = step.field(FieldId::First);
  const Operand schedule = code_.allocate_slots(2);
  Walk walk;
  if (times != nullptr || step.variable != nullptr)
    walk.state = walk.item = code_.allocate_slots(times != nullptr ? 2 : 1);

  const Mark mark = code_.mark();
  const Operand period = value(*step.field(FieldId::Seconds));
  if (times != nullptr) set_limit(walk, *times);
  const Operand delay = first != nullptr ? value(*first) : period;
  code_.at(step.place);
  code_.emit(Opcode::Schedule, {schedule, delay, period});
  code_.release(mark);

  if (times != nullptr) {
    begin(walk, step.variable);
    code_.emit(Opcode::WaitScheduled, {schedule});
    emit_loop_body(step, walk.labels);
    return end(walk, step.place);
  }
  const LoopLabels labels = loop_labels();
  const Label top = code_.label();
  bind(step.variable, walk.item);
  if (step.variable != nullptr) code_.emit(Opcode::Move, {walk.item, tables_.number(0)}, Type::Number);
  code_.bind(top);
  code_.emit(Opcode::WaitScheduled, {schedule});
  emit_loop_body(step, labels);
  code_.bind(labels.next);
  if (step.variable != nullptr) code_.emit(Opcode::Add, {walk.item, walk.item, tables_.number(1)});
  turn(top, step.place);
  code_.bind(labels.end);
}

void Emitter::emit_wait_until(const CheckedStep& step) {
  const Label top = code_.label();
  const Label end = code_.label();
  code_.bind(top);
  jump_on_condition("wait_until", step.place, *step.field(FieldId::Cond), true, end);
  code_.at(step.place);
  code_.emit(Opcode::WaitFrames, {tables_.number(1)});
  turn(top, step.place);
  code_.bind(end);
}

Emitter::Rebound Emitter::hoist(const CheckedStep& loop) {
  Rebound hoisted;
  if (number_ == 0) return hoisted;
  for (const CheckedVariable* variable : hoistable_in(loop, emission_.plans)) {
    if (hoisted.size() == kMaxHoisted || is_in_frame(locate(*variable))) continue;
    hoisted.emplace_back(variable, emission_.locations[variable->id]);
    bind(variable, code_.load(locate(*variable), variable->type));
  }
  return hoisted;
}

}  // namespace spellvm::compiler
