// The part of StepChecker for let, set, push and remove.
#include <absl/algorithm/container.h>

#include "compiler/check/steps.h"
#include "compiler/source/text.h"

namespace spellvm::compiler {
namespace {

// The place of some bytes of the name. If it is written with escapes, that of the whole name has to do.
Place part_of(const NameNode& name, size_t start, size_t end) {
  if (name.place.length != name.text.size() + 2) return name.place;
  return {name.place.source, name.place.offset + 1 + static_cast<uint32_t>(start), static_cast<uint32_t>(end - start)};
}

// Whether the handler declares the variable, or it is a field of its event. `blocks` lie around the handler's steps.
bool is_own_variable(const CheckedVariable& variable, const CheckedStep& handler, uint32_t blocks) {
  if (variable.kind != CheckedVariable::Kind::Field) return !variable.is_global() && variable.nesting.blocks >= blocks;
  return handler.variable != nullptr && absl::c_linear_search(handler.variable->fields, &variable);
}

}  // namespace

void StepChecker::check_let(CheckedStep& step) {
  const StepNode& node = *step.node;
  Type type = node.type.value_or(Type::Nothing);
  if (const ValueNode* given = node.field(FieldId::Value); given != nullptr && node.type != Type::Nothing) {
    Expr value = to_expr(*given, {type}, context_);
    if (node.type || !needs_type(value)) {
      formulas_.expect(value, type, R"("value")");
      if (!node.type) type = value.type;
      step.fields.push_back({"value", std::move(value), FieldId::Value});
    } else if (!node.has_bad_keys) {
      diagnostics_.error(value.place, "type", "the variable's type cannot be told from this value",
                         value.kind == ExprKind::List ? R"(add a type, such as "type": "list<entity>")"
                                                      : R"(add "type": "entity", "handle" or "cast")");
    }
  }
  if (node.subject)
    step.variable = &scope_.declare(node.subject->text, node.subject->place, CheckedVariable::Kind::Let, type);
}

void StepChecker::check_change(CheckedStep& step) {
  const NameNode* name = step.node->subject ? &*step.node->subject : nullptr;
  CheckedVariable* variable = name != nullptr ? find_target(*name) : nullptr;
  Type type = variable != nullptr ? variable->type : Type::Nothing;
  if (type != Type::Nothing && (step.kind != StepKind::Set || step.field(FieldId::Index) != nullptr)) {
    if (!is_list(type)) {
      diagnostics_.error(name->place, "type", in_quotes(name->text) + " is " + with_article(type) + ", not a list",
                         "give it a whole new value with set");
    }
    type = is_list(type) ? item_of(type) : Type::Nothing;
  }
  if (const ValueNode* value = step.node->field(FieldId::Value)) {
    step.fields.push_back({"value", formulas_.undeclared(*value, type, R"("value")"), FieldId::Value});
  }
  if (variable == nullptr || !may_change(*variable, *name)) return;
  step.variable = variable;
  scope_.note_write(*variable);
  if (planning_ != nullptr && !is_own_variable(*variable, *planning_, planning_blocks_)) {
    return diagnostics_.error(
        name->place, "effect",
        "a handler of " + planning_->host->name + " only computes, so it cannot change " + in_quotes(name->text),
        "the game's questions run it too; change it in a handler of cast_started or cast_received");
  }
  if (variable->kind == CheckedVariable::Kind::Var) context_.effects.note_step(kChanges, "set", step.place);
}

// Gives null after an error.
CheckedVariable* StepChecker::find_target(const NameNode& name) {
  const std::string_view text = name.text;
  const size_t end = text.find_first_of(".[");
  const std::string_view head = text.substr(0, end);
  CheckedVariable* variable = scope_.find(head);
  const auto read_only = [&](const std::string& message, std::string hint) -> CheckedVariable* {
    diagnostics_.error(name.place, "read-only", in_quotes(text) + message, std::move(hint));
    return nullptr;
  };

  if (context_.find_value(head) != nullptr)
    return read_only(" cannot be changed: it is one of the values", "copy it with let, or move it to vars");
  if (variable == nullptr && find_builtin_name(head) != nullptr) {
    return read_only(" cannot be changed", end == text.npos ? "copy it into a variable with let"
                                                            : "a host op, such as move or heal, changes an entity");
  }
  if (variable == nullptr) {
    if (!context_.is_lost_in_spell(head))
      scope_.report_unknown(head, name.place, "declare it first, with let or in vars");
    return nullptr;
  }
  const bool is_event = variable->kind == CheckedVariable::Kind::Event;
  context_.notes.refer(part_of(name, 0, head.size()), *variable,
                       is_event ? Reference::Role::Reads : Reference::Role::Writes);
  if (is_event) {
    if (end == text.npos) return read_only(" is an event", "name one of its changeable fields, as in e.amount");
    CheckedVariable* field = scope_.field_of(*variable, text.substr(end + 1), name.place);
    if (field != nullptr) context_.notes.refer(part_of(name, end + 1, text.size()), *field, Reference::Role::Writes);
    return field;
  }
  if (end == text.npos || variable->type == Type::Nothing) return variable;
  return read_only(" is not a variable's name", text[end] == '[' ? R"(name the list, and give the item as "index")"
                                                                 : "set the whole value, as in vec3(1, v.y, v.z)");
}

bool StepChecker::may_change(const CheckedVariable& variable, const NameNode& name) {
  const auto refuse = [&](const char* reason, const char* hint) {
    diagnostics_.error(name.place, "read-only", in_quotes(name.text) + " cannot be changed: " + reason, hint);
    return false;
  };
  switch (variable.kind) {
    case CheckedVariable::Kind::Var: return true;
    case CheckedVariable::Kind::Param: return refuse("it is one of the params", "copy it with let, or move it to vars");
    case CheckedVariable::Kind::Parameter: return refuse("it is a function's parameter", "copy it with let");
    case CheckedVariable::Kind::Field:
      if (variable.changeable) break;
      return refuse("the field is not changeable here",
                    "only a handler (on) can set a field, and only one that the host declares changeable");
    case CheckedVariable::Kind::Let: break;
    default: return refuse("it is not a let variable", "copy it with let");
  }
  if (variable.nesting.forks == scope_.nesting().forks) return true;
  return refuse("a fork has only a read-only copy of it", variable.kind == CheckedVariable::Kind::Field
                                                              ? "set it before the fork"
                                                              : "move it to vars to share it");
}

}  // namespace spellvm::compiler
