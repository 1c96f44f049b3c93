// The part of Emitter that writes notes for the tracer. None of it adds, removes or changes an instruction.
#include <algorithm>

#include "compiler/emit/emitter.h"
#include "compiler/source/text.h"

namespace spellvm::compiler {
namespace {

// These keep the notes of a huge formula small.
constexpr size_t kLongestQuotation = 160;
constexpr uint32_t kMostParts = 16;

// A formula as its file has it.
std::string quotation_of(const Place& place) {
  if (place.source == nullptr) return "";
  const std::string_view whole = place.source->text().substr(place.offset, place.length);
  if (whole.size() <= kLongestQuotation) return std::string(whole);
  size_t end = kLongestQuotation;
  while (end > 0 && is_continuation_byte(whole[end])) --end;
  return std::string(whole.substr(0, end)) + "...";
}

bool changes_its_variable(StepKind kind) {
  return kind == StepKind::Set || kind == StepKind::Push || kind == StepKind::Remove;
}

// The note of such a step's condition stands for the step.
bool begins_with_condition(StepKind kind) {
  return kind == StepKind::If || kind == StepKind::While || kind == StepKind::WaitUntil;
}

std::string title_of(const CheckedStep& step) {
  if (step.kind == StepKind::HostOp) return step.host->name;
  std::string title(step_info_of(step.kind).op);
  if (step.function != nullptr) return title + " " + std::string(step.function->declaration->name);
  if (step.host != nullptr) return title + " " + step.host->name;
  return step.spell != nullptr ? title + " " + step.spell->name() : title;
}

bool tells_something(const Expr& part) {
  const bool is_literal = part.kind == ExprKind::Constant || part.kind == ExprKind::List;
  return !is_literal && !part.is_default && !part.is_call_of(Builtin::Caster) && !part.is_call_of(Builtin::Vec3);
}

}  // namespace

void Emitter::emit_steps(const Block& steps) {
  // The steps may be those of a function that is inlined in a formula.
  const OpenFormula outer_formula = std::exchange(formula_, {});
  note_bound_variables();
  const uint32_t outer_scope = code_.route().scope();
  for (const CheckedStep& step : steps) {
    const uint32_t scope = code_.route().scope();
    code_.at(step.place);
    note_step(step);
    emit_step(step);
    formula_ = {};
    note_assignments(step, scope);
  }
  code_.route().set_scope(outer_scope);
  formula_ = outer_formula;
}

// ---- Variables ----

void Emitter::declare(const CheckedVariable& variable, Operand operand) {
  if (variable.is_global() || comprehensions_ > 0) return;
  DebugWriter& debug = emission_.debug;
  const DebugVariable stored{debug.name_of(variable), variable.type, number_, operand, code_.route().scope()};
  code_.route().set_scope(debug.declare(stored, &variable));
}

uint32_t Emitter::begin_inlined_scope() {
  const uint32_t outer = code_.route().scope();
  code_.route().set_scope(emission_.debug.declare({.name = emission_.debug.text(""), .previous = outer}, nullptr));
  return outer;
}

// They are given in the order of their declarations.
std::vector<DebugWriter::Declared> Emitter::own_variables_after(uint32_t earlier) {
  std::vector<DebugWriter::Declared> found;
  for (uint32_t number = code_.route().scope(); number > earlier;) {
    const DebugWriter::Declared& variable = emission_.debug.variable(number);
    if (variable.checked != nullptr && variable.stored.function == number_) found.push_back(variable);
    number = variable.stored.previous;
  }
  std::reverse(found.begin(), found.end());
  return found;
}

void Emitter::note_assignment(const CheckedVariable& variable, const Place& place) {
  const uint32_t name = emission_.debug.name_of(variable);
  code_.note({.kind = PointKind::Assignment, .type = variable.type, .a = locate(variable), .text = name}, place);
}

// A list of steps may begin with a function's parameters, or with a loop's item.
void Emitter::note_bound_variables() {
  const uint32_t noted = std::exchange(noted_variables_, emission_.debug.latest_variable());
  if (function_.kind == FunctionKind::Fork && open_lists_.size() == 1) return;
  for (const auto& [stored, variable] : own_variables_after(noted)) {
    const bool is_bound =
        variable->kind == CheckedVariable::Kind::Bound || variable->kind == CheckedVariable::Kind::Parameter;
    if (is_bound && variable->place.source != nullptr) note_assignment(*variable, variable->place);
  }
}

// Of all that a step declared, later steps see only what still has a place.
void Emitter::note_assignments(const CheckedStep& step, uint32_t scope) {
  const std::vector<DebugWriter::Declared> declared = own_variables_after(scope);
  code_.route().set_scope(scope);
  for (const auto& [stored, variable] : declared) {
    if (is_loop(step) || is_above(code_.mark(), stored.operand, stored.type)) continue;
    declare(*variable, stored.operand);
    if (!step.is_when) note_assignment(*variable, step.place);
  }
  if (changes_its_variable(step.kind)) note_assignment(*step.variable, step.place);
}

// ---- Steps and formulas ----

void Emitter::note_step(const CheckedStep& step) {
  noted_variables_ = emission_.debug.latest_variable();
  if (step.variable != nullptr && step.variable->kind == CheckedVariable::Kind::Event) {
    emission_.debug.name_fields(*step.variable);
  }
  if (const Expr* result = step.kind == StepKind::Return ? step.field(FieldId::Value) : nullptr) {
    note_formula("return", *result, step.place);
  } else if (!begins_with_condition(step.kind)) {
    code_.note({.kind = PointKind::Step, .text = emission_.debug.text(title_of(step))}, step.place);
  }
}

void Emitter::note_formula(std::string_view op, const Expr& formula, const Place& place) {
  formula_ = {formula.place};
  const std::string text = std::string(op) + (op.empty() ? "" : " ") + quotation_of(formula.place);
  code_.note({.kind = PointKind::Formula, .text = emission_.debug.text(text)}, place);
}

void Emitter::note_part(const Expr& part, Operand operand) {
  const Place& whole = formula_.place;
  if (whole.source == nullptr || part.place.source != whole.source || part.place == whole) return;
  const bool is_inside = part.place.offset >= whole.offset && part.place.end() <= whole.end();
  if (!is_inside || comprehensions_ > 0 || !tells_something(part) || formula_.parts == kMostParts) return;
  ++formula_.parts;
  const uint32_t text = emission_.debug.text(quotation_of(part.place));
  code_.route().add(RoutePoint{.kind = PointKind::Part, .type = part.type, .a = operand, .text = text});
}

void Emitter::jump_on_condition(std::string_view op, const Place& place, const Expr& cond, bool sense, Label label) {
  note_formula(op, cond, place);
  jump_with_verdict(cond, sense, label);
}

// On the route alone, the jump makes a detour past a note of its own.
void Emitter::jump_with_verdict(const Expr& cond, bool sense, Label label) {
  const Label detour = code_.alias_of(label);
  const Label past = code_.label();
  jump_if(cond, sense, detour);
  formula_ = {};
  Route& route = code_.route();
  route.add(RoutePoint{.kind = PointKind::Verdict, .a = sense ? 0U : 1U});
  route.add(RoutePoint{.kind = PointKind::Jump, .target = past});
  route.bind(detour);
  route.add(RoutePoint{.kind = PointKind::Verdict, .a = sense ? 1U : 0U});
  route.add(RoutePoint{.kind = PointKind::Jump, .target = label});
  route.bind(past);
}

}  // namespace spellvm::compiler
