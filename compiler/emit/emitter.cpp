#include "compiler/emit/emitter.h"

#include <absl/algorithm/container.h>

namespace spellvm::compiler {

uint32_t SpellEmission::reserve_functions(size_t count) {
  functions.resize(functions.size() + count);
  return static_cast<uint32_t>(functions.size() - count);
}

uint32_t SpellEmission::number_of(const CheckedFunction& function) {
  if (numbers[function.id] == 0) {
    numbers[function.id] = reserve_functions(1);
    queue.push_back(&function);
  }
  return numbers[function.id];
}

Emitter::Emitter(SpellEmission& emission, uint32_t number, FunctionKind kind, Text name, const Place& place)
    : emission_(emission), tables_(emission.tables), code_(emission.tables), number_(number) {
  function_.kind = kind;
  function_.name = name;
  code_.at(place);
}

void Emitter::emit_main(SpellEmission& emission, Code& code) {
  const CheckedSpell& spell = emission.spell;
  Emitter main(emission, emission.reserve_functions(1), FunctionKind::Main, code.name, spell.file->place);
  main.code_.allocate_slots(kFixedRootSlots);
  code.params = main.add_globals(spell.params);
  code.vars = main.add_globals(spell.vars);
  main.emit_requirements(code);
  if (spell.cooldown) code.cooldown = main.emit_formula_block({&*spell.cooldown, 1}, spell.cooldown->place);
  if (spell.charges) code.charges = main.emit_formula_block({&*spell.charges, 1}, spell.charges->place);
  main.emit_values(code);
  main.emit_body(spell.steps);
}

// Plain formulas share one function, as they did in 1.0.0, so that such a spell keeps its digest.
void Emitter::emit_requirements(Code& code) {
  const CheckedSpell& spell = emission_.spell;
  if (spell.requirements.empty()) return;
  if (absl::c_none_of(spell.lineage, [](const SpellFile* file) { return file->lists_requirements; })) {
    code.requirement = emit_formula_block(spell.requirements, spell.requirements[0].place);
    return;
  }
  std::vector<Requirement> requirements;
  for (size_t i = 0; i < spell.requirements.size(); ++i) {
    const Expr& cond = spell.requirements[i];
    const RequirementNode& node = *spell.merged.requirements[i].node;
    requirements.push_back(
        {emit_formula_block({&cond, 1}, cond.place), tables_.text(node.reason), tables_.position(node.cond.place, 0)});
  }
  code.requirements = tables_.region().copy(requirements);
}

// A value's steps are one return of its formula.
void Emitter::emit_values(Code& code) {
  std::vector<ValueFormula> values;
  for (const CheckedFunction& value : emission_.spell.values()) {
    const Expr& formula = *value.steps[0].field(FieldId::Value);
    const ValueFormula emitted = {tables_.text(value.declaration->name), formula.type,
                                  emit_formula_block({&formula, 1}, formula.place)};
    emission_.functions[emitted.function].name = emitted.name;
    values.push_back(emitted);
  }
  code.values = tables_.region().copy(values);
}

void Emitter::emit_called(SpellEmission& emission, const CheckedFunction& function) {
  const FunctionDeclaration& declaration = *function.declaration;
  Emitter called(emission, emission.numbers[function.id], FunctionKind::Called, emission.tables.text(declaration.name),
                 declaration.place);
  called.function_.returns = function.returns.value_or(Type::Nothing);
  called.call_depth_ = emission.plans[function.id].call_depth;
  for (const CheckedVariable* param : function.params) called.add_parameter(param, param->type);
  called.emit_body(function.steps);
}

Emitter Emitter::block_emitter(uint32_t number, FunctionKind kind, const Place& place) const {
  Emitter block(emission_, number, kind, function_.name, place);
  block.function_.parent = is_block(kind) ? number_ : 0;
  block.level_ = level_ + 1;
  block.call_depth_ = call_depth_;
  block.code_.route().set_scope(code_.route().scope());
  return block;
}

void Emitter::add_parameter(const CheckedVariable* variable, Type type) {
  bind(variable, code_.allocate(type));
  function_.parameter_slots = code_.mark().slots;
  function_.parameter_lists = code_.mark().lists;
}

std::span<const Variable> Emitter::add_globals(const std::vector<CheckedVariable*>& variables) {
  std::vector<Variable> globals;
  for (const CheckedVariable* variable : variables) {
    const Operand operand = code_.allocate(variable->type);
    bind(variable, operand);
    std::vector<uint64_t> initial;
    tables_.flatten(variable->initial, initial);
    globals.push_back(
        {tables_.text(variable->name), variable->type, index_of(operand), tables_.region().copy(initial)});
  }
  return tables_.region().copy(globals);
}

// Gives the last of the formulas, or false as soon as one before it is.
uint32_t Emitter::emit_formula_block(std::span<const Expr> all, const Place& place) {
  const uint32_t number = emission_.reserve_functions(1);
  Emitter block = block_emitter(number, FunctionKind::Formula, place);
  block.function_.returns = all.back().type;
  const Label refused = block.code_.label();
  for (const Expr& cond : all.first(all.size() - 1)) block.jump_on_condition("", cond.place, cond, false, refused);
  block.note_formula("", all.back(), all.back().place);
  block.return_value(all.back());
  block.code_.bind(refused);
  block.finish();
  return number;
}

// A function's own list needs no Leave, and its lists end with the frame.
void Emitter::emit_body(const Block& steps) {
  open_lists_.push_back({code_.mark()});
  emit_steps(steps);
  finish();
}

// Ends in a Return of the empty value, which goes again if nothing reaches it.
void Emitter::finish() {
  const Type type = function_.returns;
  Operand result = 0;
  if (is_list(type)) {
    result = code_.allocate(type);
  } else if (type != Type::Nothing) {
    result = type == Type::Vec3 ? tables_.vec3(0, 0, 0) : tables_.word(0);
  }
  code_.emit(Opcode::Return, {result}, type);
  emission_.debug.set_route(number_, code_.finish(function_));
  emission_.functions[number_] = function_;
}

void Emitter::bind(const CheckedVariable* variable, Operand operand) {
  if (variable == nullptr) return;
  emission_.locations[variable->id] = {operand, number_, level_};
  declare(*variable, operand);
}

void Emitter::restore(const Rebound& rebound) {
  for (const auto& [variable, location] : rebound) emission_.locations[variable->id] = location;
}

Operand Emitter::locate(const CheckedVariable& variable) const {
  const auto [operand, function, level] = emission_.locations[variable.id];
  if (function == number_ || !is_in_frame(operand)) return operand;
  return function == 0 ? root_slot(index_of(operand)) : outer_place(level_ - level, index_of(operand));
}

Operand Emitter::root_slot(uint32_t index) const {
  return spellvm::place(number_ == 0 ? Space::Frame : Space::Root, index);
}

}  // namespace spellvm::compiler
