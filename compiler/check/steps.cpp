#include "compiler/check/steps.h"

#include <algorithm>

#include "compiler/source/text.h"
#include "compiler/syntax/fields.h"

namespace spellvm::compiler {
namespace {

// Changing one of `vars` is noted where the variable is known.
uint8_t effects_of(StepKind kind) {
  switch (kind) {
    case StepKind::Wait:
    case StepKind::WaitUntil:
    case StepKind::Every:
    case StepKind::Parallel:
    case StepKind::Race:
    case StepKind::WaitFor: return kChanges | kWaits;
    case StepKind::Fork: return kChanges | kForks;
    case StepKind::Finish: return kChanges | kFinishes;
    case StepKind::Log:
    case StepKind::Defer:
    case StepKind::On:
    case StepKind::Emit:
    case StepKind::Stop:
    case StepKind::Cast:
    case StepKind::Cancel:
    case StepKind::SetCooldown: return kChanges;
    default: return 0;
  }
}

bool is_endless(const Step& loop) {
  if (loop.kind == StepKind::Every) return loop.field("times") == nullptr;
  const Expr* cond = loop.field("cond");
  return loop.kind == StepKind::Loop || (cond != nullptr && cond->kind == ExprKind::Constant && cond->number != 0);
}

bool is_any(const Json* from) { return from != nullptr && from->string() != nullptr && *from->string() == "any"; }

}  // namespace

bool falls_through(const Block& block) {
  return std::all_of(block.begin(), block.end(), [](const Step& step) { return step.falls_through; });
}

Block StepChecker::check_block(const Json* json) {
  const std::span<const Json> items = read_list(json, diagnostics_);
  if (json != nullptr && json->array() == nullptr) skipped_a_step_ = true;
  const size_t mark = scope_.open();
  Block block;
  block.reserve(items.size());
  for (const Json& item : items) {
    if (item.is_only_comments) continue;
    if (check_step(item, block.emplace_back())) continue;
    block.pop_back();
    skip_step(item);
  }
  scope_.close(mark);
  return block;
}

bool StepChecker::check_step(const Json& json, Step& step) {
  if (json.object() == nullptr) {
    report_wrong_kind(json, "a step", json.array() != nullptr ? "remove the inner [ ]" : R"(write {"op": ...})",
                      diagnostics_);
    return false;
  }
  const Json* op = json.find("op");
  if (op == nullptr) {
    diagnostics_.error(json.place, "missing-key", R"(a step needs "op")", R"(say what it does, as in "op": "wait")");
    return false;
  }
  if (!read_text(op, diagnostics_)) return false;
  step.json = &json;
  step.place = op->place;

  const Host::Entries& ops = context_.program.host.ops;
  if (const StepInfo* info = find_builtin_step(*op->string())) {
    check_builtin_step(*info, step);
  } else if (const auto found = ops.find(*op->string()); found != ops.end()) {
    check_host_op(found->second, step);
  } else {
    report_unknown_op(*op);
    return false;
  }
  return true;
}

// Declares what the step may have meant to, so that later uses are not errors too.
void StepChecker::skip_step(const Json& json) {
  skipped_a_step_ = true;
  if (json.find("do") != nullptr) return;
  for (const char* key : {"name", "as"}) {
    const Json* name = json.find(key);
    if (name == nullptr || name->string() == nullptr || scope_.find(*name->string()) != nullptr) continue;
    scope_.declare_unchecked(scope_.create(*name->string(), name->place, Variable::Kind::Let, Type::Nothing));
  }
}

void StepChecker::report_unknown_op(const Json& op) {
  const std::string& name = *op.string();
  const Host& host = context_.program.host;
  Closest closest(name);
  for (const StepInfo& info : builtin_steps()) closest.consider(info.op);
  if (diagnostics_.worth_a_search(op.place)) {
    for (const auto& [known, entry] : host.ops) closest.consider(known);
  }
  std::string hint = closest.hint("a game's own ops are declared in a .host.json file");
  if (host.queries.contains(name)) hint = "it is a query: use it in a formula";
  if (context_.find_function(name) != nullptr) hint = R"(write {"op": "call", "function": )" + in_quotes(name) + "}";
  diagnostics_.error(op.place, "unknown-op", "there is no op " + in_quotes(name), std::move(hint));
}

void StepChecker::check_builtin_step(const StepInfo& info, Step& step) {
  step.kind = info.kind;
  std::vector<Key> keys = {{"op"}, {"allow"}};
  for (const FieldInfo& field : info.fields) keys.push_back({field.name, field.required});
  step.has_bad_keys = !check_keys(*step.json, info.op, step.place, keys, diagnostics_);
  skipped_a_step_ |= step.has_bad_keys;
  step.allow = read_texts(step.json->find("allow"), diagnostics_);
  if (const uint8_t effects = effects_of(info.kind)) context_.effects.note_step(effects, info.op, step.place);
  step.any_subject = (step.kind == StepKind::On || step.kind == StepKind::WaitFor) && is_any(step.json->find("from"));
  check_typed_fields(info, step);
  check_by_kind(step);
}

// The formulas whose types the table gives.
void StepChecker::check_typed_fields(const StepInfo& info, Step& step) {
  for (const FieldInfo& field : info.fields) {
    if (field.kind != FieldKind::Formula || field.type == Type::Nothing) continue;
    if (field.name == "where" || (field.name == "from" && step.any_subject)) continue;
    if (const Json* value = step.json->find(field.name)) {
      step.fields.push_back({field.name, formulas_.declared(*value, field.type, in_quotes(field.name))});
    } else if (!field.default_json.empty()) {
      const BuiltinName& name = *find_builtin_name(field.default_json.substr(1, field.default_json.size() - 2));
      step.fields.push_back(
          {field.name, FormulaChecker::as_default(make_builtin(name.id, name.type, step.place), step.place)});
    }
  }
}

void StepChecker::check_by_kind(Step& step) {
  const Json& json = *step.json;
  switch (step.kind) {
    case StepKind::Let: return check_let(step);
    case StepKind::Set:
    case StepKind::Push:
    case StepKind::Remove: return check_change(step);
    case StepKind::If:
      step.blocks.push_back(check_block(json.find("then")));
      step.blocks.push_back(check_block(json.find("else")));
      step.falls_through = falls_through(step.blocks[0]) || falls_through(step.blocks[1]);
      return;
    case StepKind::Loop:
    case StepKind::While:
    case StepKind::Repeat:
    case StepKind::ForEach:
    case StepKind::Every: return check_loop(step);
    case StepKind::Break:
    case StepKind::Continue: return check_jump(step);
    case StepKind::Call: return check_call(step);
    case StepKind::Return: return check_return(step);
    case StepKind::Finish:
      step.cancelled = read_flag(json.find("cancelled"), diagnostics_);
      step.falls_through = false;
      return;
    case StepKind::Log:
      if (const Json* value = json.find("value")) {
        step.fields.push_back({"value", formulas_.undeclared(*value, Type::Nothing, "")});
      }
      return;
    case StepKind::Wait: return check_wait(step);
    case StepKind::Parallel:
    case StepKind::Race: return check_branches(step);
    case StepKind::Fork: return check_fork(step);
    case StepKind::Defer: return check_defer(step);
    case StepKind::On: return check_on(step);
    case StepKind::WaitFor: return check_wait_for(step);
    case StepKind::Emit: return check_emit(step);
    case StepKind::Stop: return check_stop(step);
    case StepKind::Cast: return check_cast(step);
    case StepKind::SetCooldown:
      if (const Expr* spell = step.field("spell"); spell != nullptr && spell->is_plain_text) {
        step.spell = context_.castable_spell(*spell);
      }
      return;
    default: return;
  }
}

void StepChecker::declare_as(Step& step, Type type) {
  const Json* name = step.json->find("as");
  if (!read_text(name, diagnostics_)) return;
  step.variable = &scope_.declare(*name->string(), name->place, Variable::Kind::Bound, type);
}

void StepChecker::check_host_op(const HostEntry& op, Step& step) {
  const Json& json = *step.json;
  step.kind = StepKind::HostOp;
  step.host = &op;
  context_.effects.note_step(kChanges, op.name, step.place);

  std::vector<Key> keys = {{"op"}, {"allow"}};
  bool allow_is_param = false;
  for (const HostParam& param : op.params) {
    keys.push_back({param.name, param.default_value == nullptr});
    allow_is_param |= param.name == "allow";
    if (const Json* value = json.find(param.name)) {
      step.arguments.push_back({param.name, formulas_.host_argument(*value, param)});
    } else if (param.default_value != nullptr) {
      step.arguments.push_back({param.name, formulas_.host_default(param, step.place)});
    }
  }
  if (op.returns != Type::Nothing) keys.push_back({"as"});
  if (op.owned) keys.push_back({"keep"});
  check_keys(json, op.name, step.place, keys, diagnostics_);
  if (!allow_is_param) step.allow = read_texts(json.find("allow"), diagnostics_);
  step.keep = read_flag(json.find("keep"), diagnostics_);
  declare_as(step, op.returns);
}

void StepChecker::check_loop(Step& step) {
  Type variable_type = Type::Number;
  if (step.kind == StepKind::ForEach) {
    const Json* in = step.json->find("in");
    Expr list = in != nullptr ? parse_value(*in, Type::Nothing, Strings::AreFormulas, diagnostics_) : Expr();
    variable_type = formulas_.expect_list(list, R"("in")");
    step.fields.push_back({"in", std::move(list)});
  }
  step.falls_through = !is_endless(step);

  const size_t mark = scope_.open();
  const Exits outer = std::exchange(exits_, {.loop = &step, .barrier = exits_.barrier});
  ++scope_.nesting().loops;
  declare_as(step, variable_type);
  step.blocks.push_back(check_block(step.json->find("do")));
  --scope_.nesting().loops;
  exits_ = outer;
  scope_.close(mark);
}

void StepChecker::check_jump(Step& step) {
  step.falls_through = false;
  const std::string& op = *step.json->find("op")->string();
  if (exits_.loop == nullptr) {
    diagnostics_.error(step.place, "control", op + " is not inside a loop",
                       "return leaves a function or the spell's steps, and finish ends the cast");
  } else if (exits_.loop_is_outside) {
    diagnostics_.error(step.place, "control", op + " cannot leave " + std::string(exits_.barrier),
                       "set a variable there, and test it in the loop");
  }
  if (exits_.loop != nullptr && step.kind == StepKind::Break) exits_.loop->falls_through = true;
}

void StepChecker::check_call(Step& step) {
  const Json* name = step.json->find("function");
  if (read_text(name, diagnostics_)) {
    step.function = context_.find_function(*name->string());
    if (step.function == nullptr) report_unknown_function(*name);
  }
  if (step.function == nullptr || step.function->declaration->broken) return declare_as(step, Type::Nothing);
  const FunctionDeclaration& declaration = *step.function->declaration;
  context_.effects.note_call(*step.function, name->place, false);

  std::vector<Key> keys;
  for (const Variable* param : step.function->params) keys.push_back({param->name, !param->initial});
  const Given given = check_with(step, declaration.name, keys);
  for (const Variable* param : step.function->params) {
    if (const auto value = given.find(param->name); value != given.end()) {
      step.arguments.push_back({param->name, formulas_.declared(*value->second, param->type, in_quotes(param->name))});
    } else if (param->initial) {
      step.arguments.push_back({param->name, FormulaChecker::as_default(*param->initial, step.place)});
    }
  }
  if (const Json* as = step.json->find("as"); as != nullptr && !declaration.returns) {
    diagnostics_.error(as->place, "type", "the function " + in_quotes(declaration.name) + " returns nothing",
                       R"(remove "as", or give the function "returns")");
  }
  declare_as(step, declaration.returns.value_or(Type::Nothing));
}

void StepChecker::report_unknown_function(const Json& name) {
  Closest closest(*name.string());
  if (diagnostics_.worth_a_search(name.place)) {
    for (const Function& function : context_.spell.functions) closest.consider(function.declaration->name);
  }
  diagnostics_.error(name.place, "unknown-function", "the spell has no function " + in_quotes(*name.string()),
                     closest.hint(R"(declare it in "functions")"));
}

StepChecker::Given StepChecker::check_with(const Step& step, std::string_view what, std::span<const Key> keys) {
  const Json none{.place = step.place, .value = Json::Object()};
  const Json* with = step.json->find("with");
  if (with == nullptr && step.has_bad_keys) return {};
  check_keys(with != nullptr ? *with : none, R"(the "with" of )" + std::string(what),
             with != nullptr ? with->place : step.place, keys, diagnostics_);
  Given given;
  if (with == nullptr || with->object() == nullptr) return given;
  for (const Member& member : *with->object()) given[member.key] = &member.value;
  return given;
}

void StepChecker::check_return(Step& step) {
  step.falls_through = false;
  if (!exits_.barrier.empty()) {
    return diagnostics_.error(step.place, "control", "return cannot leave " + std::string(exits_.barrier),
                              "put the remaining steps in an if, or end the whole cast with finish");
  }
  const Function* function = context_.effects.here().function;
  if (function != nullptr && function->declaration->broken) return;
  const std::optional<Type> returns = function != nullptr ? function->declaration->returns : std::nullopt;
  const Json* value = step.json->find("value");
  if (value != nullptr && returns) {
    step.fields.push_back({"value", formulas_.undeclared(*value, *returns, "the result")});
  } else if (value != nullptr) {
    diagnostics_.error(value->place, "type", R"(only a function with "returns" can return a value)",
                       function != nullptr ? R"(give the function "returns")" : R"(remove "value")");
  } else if (returns && !step.has_bad_keys) {
    diagnostics_.error(step.place, "type", "this function must return " + with_article(*returns), R"(add "value")");
  }
}

void StepChecker::check_wait(Step& step) {
  const bool forever = read_flag(step.json->find("forever"), diagnostics_);
  step.falls_through = !forever;
  const size_t kinds = step.fields.size() + (forever ? 1 : 0);
  const Json* flag = step.json->find("forever");
  if (kinds == 1 || (kinds == 0 && (step.has_bad_keys || (flag != nullptr && flag->boolean() == nullptr)))) return;
  diagnostics_.error(step.place, kinds == 0 ? "missing-key" : "bad-value",
                     R"(wait takes exactly one of "seconds", "frames" and "forever": true)",
                     kinds == 0 ? R"(add "seconds": ...)" : "keep one, or use two wait steps");
}

void StepChecker::check_stop(Step& step) {
  const Json* json = step.json->find("thing");
  if (json == nullptr) return;
  Expr thing = formulas_.undeclared(*json, Type::Nothing, "");
  if (thing.type != Type::Nothing && thing.type != Type::Handle && thing.type != Type::Entity) {
    diagnostics_.error(thing.place, "type", R"("thing" must be a handle or an entity, not )" + with_article(thing.type),
                       R"(name the op's result with "as", and stop that)");
  }
  step.fields.push_back({"thing", std::move(thing)});
}

}  // namespace spellvm::compiler
