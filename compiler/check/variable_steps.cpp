// The part of StepChecker for let, set, push and remove.
#include "compiler/check/steps.h"
#include "compiler/source/text.h"
#include "compiler/syntax/fields.h"

namespace spellvm::compiler {

void StepChecker::check_let(Step& step) {
  const Json* type_name = step.json->find("type");
  Type type = read_type(type_name, diagnostics_);
  if (const Json* json = step.json->find("value"); json != nullptr && (type_name == nullptr || type != Type::Nothing)) {
    Expr value = parse_value(*json, type, Strings::AreFormulas, diagnostics_);
    if (type_name != nullptr || !needs_type(value)) {
      formulas_.expect(value, type, R"("value")");
      if (type_name == nullptr) type = value.type;
      step.fields.push_back({"value", std::move(value)});
    } else if (!step.has_bad_keys) {
      diagnostics_.error(value.place, "type", "the variable's type cannot be told from this value",
                         value.kind == ExprKind::List ? R"(add a type, such as "type": "list<entity>")"
                                                      : R"(add "type": "entity" or "type": "handle")");
    }
  }
  const Json* name = step.json->find("name");
  if (read_text(name, diagnostics_)) {
    step.variable = &scope_.declare(*name->string(), name->place, Variable::Kind::Let, type);
  }
}

void StepChecker::check_change(Step& step) {
  const Json* name = step.json->find(step.kind == StepKind::Set ? "name" : "list");
  Variable* variable = find_target(name);
  Type type = variable != nullptr ? variable->type : Type::Nothing;
  if (type != Type::Nothing && (step.kind != StepKind::Set || step.field("index") != nullptr)) {
    if (!is_list(type)) {
      diagnostics_.error(name->place, "type", in_quotes(*name->string()) + " is " + with_article(type) + ", not a list",
                         "give it a whole new value with set");
    }
    type = is_list(type) ? item_of(type) : Type::Nothing;
  }
  if (const Json* value = step.json->find("value"); value != nullptr && step.kind != StepKind::Remove) {
    step.fields.push_back({"value", formulas_.undeclared(*value, type, R"("value")")});
  }
  if (variable == nullptr || !may_change(*variable, *name)) return;
  step.variable = variable;
  scope_.note_write(*variable);
  if (variable->kind == Variable::Kind::Var) context_.effects.note_step(kChanges, "set", step.place);
}

// Null after an error.
Variable* StepChecker::find_target(const Json* name) {
  if (!read_text(name, diagnostics_)) return nullptr;
  const std::string_view text = *name->string();
  const size_t end = text.find_first_of(".[");
  const std::string_view head = text.substr(0, end);
  Variable* variable = scope_.find(head);
  const auto read_only = [&](const std::string& message, std::string hint) -> Variable* {
    diagnostics_.error(name->place, "read-only", in_quotes(text) + message, std::move(hint));
    return nullptr;
  };

  if (variable == nullptr && find_builtin_name(head) != nullptr) {
    return read_only(" cannot be changed", end == text.npos ? "copy it into a variable with let"
                                                            : "a host op, such as move or heal, changes an entity");
  }
  if (variable == nullptr) {
    scope_.report_unknown(head, name->place, "declare it first, with let or in vars");
    return nullptr;
  }
  if (variable->kind == Variable::Kind::Event) {
    if (end == text.npos) return read_only(" is an event", "name one of its changeable fields, as in e.amount");
    return scope_.field_of(*variable, text.substr(end + 1), name->place);
  }
  if (end == text.npos || variable->type == Type::Nothing) return variable;
  return read_only(" is not a variable's name", text[end] == '[' ? R"(name the list, and give the item as "index")"
                                                                 : "set the whole value, as in vec3(1, v.y, v.z)");
}

bool StepChecker::may_change(const Variable& variable, const Json& name) {
  const auto refuse = [&](const char* reason, const char* hint) {
    diagnostics_.error(name.place, "read-only", in_quotes(*name.string()) + " cannot be changed: " + reason, hint);
    return false;
  };
  switch (variable.kind) {
    case Variable::Kind::Var: return true;
    case Variable::Kind::Param: return refuse("it is one of the params", "copy it with let, or move it to vars");
    case Variable::Kind::Parameter: return refuse("it is a function's parameter", "copy it with let");
    case Variable::Kind::Field:
      if (variable.changeable) break;
      return refuse("the field is not changeable",
                    "only a handler (on) can set a field, and only one that the host declares changeable");
    case Variable::Kind::Let: break;
    default: return refuse("it is not a let variable", "copy it with let");
  }
  if (variable.nesting.forks == scope_.nesting().forks) return true;
  return refuse("a fork has only a read-only copy of it",
                variable.kind == Variable::Kind::Field ? "set it before the fork" : "move it to vars to share it");
}

}  // namespace spellvm::compiler
