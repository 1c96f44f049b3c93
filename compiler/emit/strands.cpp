// The part of Emitter for strands and events.
#include "compiler/emit/emitter.h"
#include "compiler/syntax/builtin_events.h"

namespace spellvm::compiler {
namespace {

// The fields that a listener uses.
std::span<CheckedVariable* const> fields_of(const CheckedStep& listener) {
  if (listener.variable == nullptr) return {};
  return listener.variable->fields;
}

const CheckedVariable* subject_of(const CheckedStep& listener) {
  return listener.variable != nullptr ? listener.variable->subject : nullptr;
}

}  // namespace

void Emitter::emit_branches(const CheckedStep& step) {
  const auto count = static_cast<uint32_t>(step.blocks.size());
  if (count == 0) return;
  const uint32_t first = emission_.reserve_functions(count);
  for (uint32_t i = 0; i < count; ++i) {
    block_emitter(first + i, FunctionKind::Branch, step.place).emit_body(step.blocks[i]);
  }
  if (step.kind == StepKind::Parallel) return code_.emit(Opcode::Parallel, {first, count});
  const Mark mark = code_.mark();
  bind(step.variable, code_.produce(mark, {}, Type::Number, Opcode::Race, {first, count}));
  if (step.variable == nullptr) code_.release(mark);
}

void Emitter::emit_fork(const CheckedStep& step) {
  const uint32_t number = emission_.reserve_functions(1);
  Emitter fork = block_emitter(number, FunctionKind::Fork, step.place);
  std::vector<Argument> copies;
  Rebound rebound;
  for (const CheckedVariable* variable : step.captures) {
    const Operand original = locate(*variable);
    if (is_constant(original)) continue;
    copies.push_back({variable->type, original});
    rebound.emplace_back(variable, emission_.locations[variable->id]);
    fork.add_parameter(variable, variable->type);
  }
  fork.emit_body(step.blocks[0]);
  restore(rebound);
  code_.emit(Opcode::Fork, {number}, Type::Nothing, copies);
}

void Emitter::emit_defer(const CheckedStep& step) {
  const uint32_t number = emission_.reserve_functions(1);
  Emitter defer = block_emitter(number, FunctionKind::Defer, step.place);
  defer.add_parameter(step.variable, Type::Bool);
  defer.emit_body(step.blocks[0]);
  code_.emit(Opcode::Defer, {number});
  ++open_lists_.back().exits;
}

uint32_t Emitter::listener_signature(const CheckedStep& step) {
  std::vector<Field> fields;
  for (const CheckedVariable* field : fields_of(step)) {
    std::vector<uint64_t> initial;
    tables_.flatten(field->initial, initial);
    const std::string_view name = field->declared_field == &cause_field() ? kCauseField : field->name;
    fields.push_back({tables_.text(name), field->type, field->writes > 0, tables_.region().copy(initial)});
  }
  const int flags = (step.any_subject ? Signature::kAnySubject : 0) |
                    (step.field(FieldId::Timeout) != nullptr ? Signature::kTimed : 0) |
                    (step.host->cast_event ? Signature::kBuiltIn : 0);
  return tables_.signature(step.host->name, fields, static_cast<uint8_t>(flags));
}

void Emitter::emit_on(const CheckedStep& step) {
  const uint32_t number = emission_.reserve_functions(1);
  Emitter handler = block_emitter(number, FunctionKind::Handler, step.place);
  handler.add_parameter(subject_of(step), Type::Entity);
  for (const CheckedVariable* field : fields_of(step)) handler.add_parameter(field, field->type);
  if (const Expr* where = step.field(FieldId::Where)) {
    const Label heard = handler.code_.label();
    handler.jump_on_condition("where", where->place, *where, true, heard);
    handler.code_.emit(Opcode::Return, {});
    handler.code_.bind(heard);
  }
  handler.emit_body(step.blocks[0]);

  const Mark mark = code_.mark();
  const Operand subject = step.any_subject ? tables_.word(0) : value(*step.field(FieldId::From));
  code_.at(step.place);
  code_.emit(Opcode::On, {number, listener_signature(step), subject, tables_.number(step.node->priority)});
  code_.release(mark);
  ++open_lists_.back().exits;
}

void Emitter::emit_wait_for(const CheckedStep& step) {
  const Mark mark = code_.mark();
  const Operand state = code_.allocate_slots(3);
  if (!step.any_subject) store(*step.field(FieldId::From), state);
  if (const Expr* timeout = step.field(FieldId::Timeout)) store(*timeout, slot_after(state, 1));

  bind(subject_of(step), state);
  std::vector<Argument> fields;
  for (const CheckedVariable* field : fields_of(step)) {
    fields.push_back({field->type, code_.allocate(field->type)});
    bind(field, fields.back().operand);
  }
  const Expr* where = step.field(FieldId::Where);
  const uint32_t condition = where != nullptr ? 1 + emit_formula_block({where, 1}, where->place) : 0;

  const Label otherwise = code_.label();
  code_.at(step.place);
  code_.emit(Opcode::WaitFor, {state, listener_signature(step), condition}, Type::Nothing, fields);
  code_.emit(Opcode::JumpIfNot, {slot_after(state, 2), otherwise});
  emit_list(step.blocks[0]);
  emit_else(step, otherwise);
  code_.release(mark);
}

uint32_t Emitter::sender_signature(const CheckedStep& step) {
  std::vector<Field> fields;
  for (const HostParam& field : step.host->params) {
    fields.push_back({tables_.text(field.name), field.type, field.changeable});
  }
  return tables_.signature(step.host->name, fields, 0);
}

void Emitter::emit_emit(const CheckedStep& step) {
  const Mark mark = code_.mark();
  const Operand subject = value(*step.field(FieldId::From));
  const std::vector<Argument> arguments = arguments_of(step);
  code_.emit(Opcode::Emit, {sender_signature(step), subject}, Type::Nothing, arguments);
  code_.release(mark);
}

// Every field gets a place of its own, which the handlers' changes come back to and later steps read.
void Emitter::emit_ask(const CheckedStep& step) {
  const std::vector<HostParam>& declared = step.host->params;
  const Operand subject = code_.allocate(Type::Entity);
  std::vector<Argument> places;
  places.reserve(declared.size());
  for (const HostParam& field : declared) places.push_back({field.type, code_.allocate(field.type)});

  store(*step.field(FieldId::From), subject);
  const Mark mark = code_.mark();
  const std::vector<Argument> arguments = arguments_of(step);
  for (size_t i = 0; i < places.size(); ++i) {
    code_.emit(Opcode::Move, {places[i].operand, arguments[i].operand}, places[i].type);
  }
  code_.release(mark);
  code_.emit(Opcode::Ask, {sender_signature(step), subject}, Type::Nothing, places);

  bind(subject_of(step), subject);
  for (const CheckedVariable* field : fields_of(step)) {
    if (field->declared_field == &cause_field()) {
      bind(field, code_.produce(code_.mark(), {}, Type::Cast, Opcode::This, {}));
    } else {
      bind(field, places[field->declared_field - declared.data()].operand);
    }
  }
}

}  // namespace spellvm::compiler
