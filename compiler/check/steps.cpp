#include "compiler/check/steps.h"

#include <algorithm>

#include "compiler/check/arguments.h"
#include "compiler/source/text.h"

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
    case StepKind::Keep:
    case StepKind::TimeRate:
    case StepKind::Cast:
    case StepKind::Cancel:
    case StepKind::SetCooldown: return kChanges;
    default: return 0;
  }
}

// Whether the condition is `sense` as it is written, perhaps after some `not`s.
bool is_always(const Expr& cond, bool sense) {
  if (cond.kind == ExprKind::Not) return is_always(cond.operands[0], !sense);
  return cond.kind == ExprKind::Constant && (cond.number != 0) == sense;
}

bool is_endless(const CheckedStep& loop) {
  if (loop.kind == StepKind::Every) return loop.field(FieldId::Times) == nullptr;
  const Expr* cond = loop.field(FieldId::Cond);
  return loop.kind == StepKind::Loop || (cond != nullptr && is_always(*cond, true));
}

bool is_any(const ValueNode* from) {
  return from != nullptr && from->kind == ValueNode::Kind::String && from->text == "any";
}

}  // namespace

bool falls_through(const Block& block) {
  return std::all_of(block.begin(), block.end(), [](const CheckedStep& step) { return step.falls_through; });
}

Block StepChecker::check_block(const BlockNode& node) {
  skipped_a_step_ |= node.lacks_parts;
  const size_t mark = scope_.open();
  context_.notes.note_scope(node.range, scope_.latest());
  Block block;
  block.reserve(node.steps.size());
  for (const StepNode& step : node.steps) add_step(step, block);
  scope_.close(mark);
  return block;
}

Block StepChecker::check_main(const MergedParts& parts) {
  Block handlers;
  for (const auto& [handler, file] : parts.handlers) {
    context_.enter(*file);
    add_step(*handler, handlers);
  }
  if (parts.steps.node == nullptr) return handlers;
  context_.enter(*parts.steps.file);
  Block steps = check_block(*parts.steps.node);
  steps.insert(steps.begin(), std::make_move_iterator(handlers.begin()), std::make_move_iterator(handlers.end()));
  return steps;
}

// An op's own parameter named "when" wins, unless the file has the key "language".
const ValueNode* StepChecker::condition_of(const StepNode& node) const {
  if (node.kind != StepKind::HostOp) return node.field(FieldId::When);
  const ValueNode* when = node.field("when");
  if (when == nullptr || context_.file->has_language_key) return when;
  const auto op = context_.spells.host.ops.find(node.op.text);
  if (op == context_.spells.host.ops.end()) return find_builtin_step(node.op.text) != nullptr ? when : nullptr;
  return op->second.find_param("when") != nullptr ? nullptr : when;
}

void StepChecker::add_step(const StepNode& node, Block& block) {
  context_.notes.note_scope(node.range, scope_.latest());
  CheckedStep* step = &block.emplace_back();
  if (const ValueNode* condition = condition_of(node)) {
    step->kind = StepKind::If;
    step->is_when = true;
    step->node = &node;
    step->place = node.op.place;
    step->fields.push_back({"when", formulas_.declared(*condition, Type::Bool, R"("when")"), FieldId::Cond});
    step->blocks.resize(2);
    step = &step->blocks[0].emplace_back();
  }
  if (check_step(node, *step)) return;
  block.pop_back();
  skip_step(node);
}

bool StepChecker::check_step(const StepNode& node, CheckedStep& step) {
  if (node.kind == StepKind::Error) return false;
  step.kind = node.kind;
  step.node = &node;
  step.place = node.op.place;
  if (node.kind != StepKind::HostOp) {
    has_bad_keys_ = node.has_bad_keys;
    check_builtin_step(step_info_of(node.kind), step);
    return true;
  }
  const Host::Entries& ops = context_.spells.host.ops;
  if (const StepInfo* info = find_builtin_step(node.op.text);
      info != nullptr && context_.means_builtin(info->op, ops)) {
    if (!context_.file->has_language_key && context_.is_lost_in_host(info->op)) return false;
    step.kind = info->kind;
    has_bad_keys_ = !check_keys_of_late_step(*info, node);
    check_builtin_step(*info, step);
    return true;
  }
  const auto op = ops.find(node.op.text);
  if (op != ops.end()) {
    check_host_op(op->second, step);
  } else if (!context_.is_lost_in_host(node.op.text)) {
    report_unknown_op(node.op);
  }
  return op != ops.end();
}

// The parser cannot check the keys of a step that gives way to a host's op, so this does. The result says whether all
// is well.
bool StepChecker::check_keys_of_late_step(const StepInfo& info, const StepNode& node) {
  Keys keys = {kAllowKey, kWhenKey};
  for (const FieldInfo& field : info.fields) keys.push_back({field.name, field.required});
  if (const ValueNode* allow = node.field("allow")) check_list_of_texts(*allow, diagnostics_);
  return check_keys(keys_of(node.fields, node.op.place, node.has_bad_keys), info.op, keys, diagnostics_);
}

// Declares what the step may have meant to, so that later uses are not errors too.
void StepChecker::skip_step(const StepNode& node) {
  skipped_a_step_ = true;
  if (node.field("do") != nullptr) return;
  for (const char* key : {"name", "as"}) {
    const ValueNode* name = node.field(key);
    if (name == nullptr || name->kind != ValueNode::Kind::String || scope_.find(name->text) != nullptr) continue;
    scope_.declare_unchecked(scope_.create(name->text, name->place, CheckedVariable::Kind::Let, Type::Nothing));
  }
}

void StepChecker::report_unknown_op(const NameNode& op) {
  const std::string& name = op.text;
  const Host& host = context_.spells.host;
  Closest closest(name);
  for (const StepInfo& info : builtin_steps()) closest.consider(info.op);
  if (diagnostics_.worth_a_search(op.place)) {
    for (const auto& [known, entry] : host.ops) closest.consider(known);
  }
  std::string hint = closest.hint("a game's own ops are declared in a .host.json file");
  if (host.queries.contains(name)) hint = "it is a query: use it in a formula";
  if (context_.spell.find_function(name) != nullptr)
    hint = R"(write {"op": "call", "function": )" + in_quotes(name) + "}";
  diagnostics_.error(op.place, "unknown-op", "there is no op " + in_quotes(name), std::move(hint));
}

void StepChecker::check_builtin_step(const StepInfo& info, CheckedStep& step) {
  skipped_a_step_ |= has_bad_keys_;
  if (const uint8_t effects = effects_of(info.kind)) context_.effects.note_step(effects, info.op, step.place);
  step.any_subject =
      (step.kind == StepKind::On || step.kind == StepKind::WaitFor) && is_any(step.node->field(FieldId::From));
  check_typed_fields(info, step);
  check_by_kind(step);
}

// Checks the formulas whose types the step table gives.
void StepChecker::check_typed_fields(const StepInfo& info, CheckedStep& step) {
  for (const FieldInfo& field : info.fields) {
    if (field.kind != FieldKind::Formula || field.type == Type::Nothing) continue;
    if (field.id == FieldId::Where || (field.id == FieldId::From && step.any_subject)) continue;
    if (const ValueNode* value = step.node->field(field.id)) {
      step.fields.push_back({field.name, formulas_.declared(*value, field.type, in_quotes(field.name)), field.id});
    } else if (!field.default_json.empty()) {
      const BuiltinName& name = *find_builtin_name(field.default_json.substr(1, field.default_json.size() - 2));
      step.fields.push_back(
          {field.name, as_default(make_builtin(name.id, name.type, step.place), step.place), field.id});
    }
  }
}

void StepChecker::check_by_kind(CheckedStep& step) {
  const StepNode& node = *step.node;
  switch (step.kind) {
    case StepKind::Let: return check_let(step);
    case StepKind::Set:
    case StepKind::Push:
    case StepKind::Remove: return check_change(step);
    case StepKind::If:
      step.blocks.push_back(check_block(node.blocks[0]));
      step.blocks.push_back(check_block(node.blocks[1]));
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
    case StepKind::Finish: step.falls_through = false; return;
    case StepKind::Log:
      if (const ValueNode* value = node.field(FieldId::Value)) {
        step.fields.push_back({"value", formulas_.undeclared(*value, Type::Nothing, ""), FieldId::Value});
      }
      return;
    case StepKind::Wait: step.falls_through = !node.has_flag(FieldId::Forever); return;
    case StepKind::Parallel:
    case StepKind::Race: return check_branches(step);
    case StepKind::Fork: return check_fork(step);
    case StepKind::Defer: return check_defer(step);
    case StepKind::On: return check_on(step);
    case StepKind::WaitFor: return check_wait_for(step);
    case StepKind::Emit: return check_emit(step);
    case StepKind::Stop:
    case StepKind::Keep: return check_thing(step);
    case StepKind::Cast: return check_cast(step);
    case StepKind::SetCooldown:
      if (const Expr* spell = step.field(FieldId::Spell); spell != nullptr && spell->is_plain_text) {
        step.spell = context_.castable_spell(*spell);
      }
      return;
    case StepKind::Cancel: return check_tag_or_cast(step);
    case StepKind::TimeRate: check_tag_or_cast(step); return declare_as(step, Type::Handle);
    case StepKind::SetParam: return check_set_param(step);
    case StepKind::WaitUntil:
    case StepKind::HostOp:
    case StepKind::Error: return;
  }
}

void StepChecker::declare_as(CheckedStep& step, Type type) {
  const std::optional<NameNode>& name = step.node->as;
  if (name) step.variable = &scope_.declare(name->text, name->place, CheckedVariable::Kind::Bound, type);
}

void StepChecker::check_loop(CheckedStep& step) {
  Type variable_type = Type::Number;
  if (step.kind == StepKind::ForEach) {
    const ValueNode* in = step.node->field(FieldId::In);
    Expr list = in != nullptr ? to_expr(*in, {}, context_) : Expr();
    variable_type = formulas_.expect_list(list, R"("in")");
    step.fields.push_back({"in", std::move(list), FieldId::In});
  }
  step.falls_through = !is_endless(step);

  const size_t mark = scope_.open();
  const JumpLimits outer = std::exchange(jump_limits_, {.loop = &step, .barrier = jump_limits_.barrier});
  ++scope_.nesting().loops;
  declare_as(step, variable_type);
  step.blocks.push_back(check_block(step.node->blocks[0]));
  --scope_.nesting().loops;
  jump_limits_ = outer;
  scope_.close(mark);
}

void StepChecker::check_jump(CheckedStep& step) {
  step.falls_through = false;
  const std::string& op = step.node->op.text;
  if (jump_limits_.loop == nullptr) {
    diagnostics_.error(step.place, "control", op + " is not inside a loop",
                       "return leaves a function or the spell's steps, and finish ends the cast");
  } else if (jump_limits_.loop_is_outside) {
    diagnostics_.error(step.place, "control", op + " cannot leave " + std::string(jump_limits_.barrier),
                       "set a variable there, and test it in the loop");
  }
  if (jump_limits_.loop != nullptr && step.kind == StepKind::Break) jump_limits_.loop->falls_through = true;
}

void StepChecker::check_return(CheckedStep& step) {
  step.falls_through = false;
  if (!jump_limits_.barrier.empty()) {
    return diagnostics_.error(step.place, "control", "return cannot leave " + std::string(jump_limits_.barrier),
                              "put the remaining steps in an if, or end the whole cast with finish");
  }
  CheckedFunction* function = context_.effects.here().function;
  const std::optional<Type> returns = function != nullptr ? function->returns : std::nullopt;
  const ValueNode* value = step.node->field(FieldId::Value);
  if (function != nullptr && function->declaration->is_formula) return check_result_of_formula(*function, *value, step);
  if (value != nullptr && returns) {
    step.fields.push_back({"value", formulas_.undeclared(*value, *returns, "the result"), FieldId::Value});
  } else if (value != nullptr) {
    diagnostics_.error(value->place, "type", R"(only a function with "returns" can return a value)",
                       function != nullptr ? R"(give the function "returns")" : R"(remove "value")");
  } else if (returns && !step.node->has_bad_keys) {
    diagnostics_.error(step.place, "type", "this function must return " + with_article(*returns), R"(add "value")");
  }
}

void StepChecker::check_result_of_formula(CheckedFunction& function, const ValueNode& value, CheckedStep& step) {
  const FunctionDeclaration& declaration = *function.declaration;
  const Type type = function.returns.value_or(Type::Nothing);
  const std::string name = in_quotes(declaration.name);
  Expr result = to_expr(value, {type}, context_);
  if ((function.awaits_type || declaration.is_value) && needs_type(result)) {
    diagnostics_.error(result.place, "type", "the type of " + name + " cannot be told from this formula",
                       declaration.is_value ? "read a param or var of the type that you mean" : R"(add "returns")");
    result = Expr();
  }
  formulas_.expect(result, type, declaration.is_value ? name + ", as in the base," : "the result");
  if (std::exchange(function.awaits_type, false)) {
    function.returns = result.type;
    function.broken = result.type == Type::Nothing;
  }
  step.fields.push_back({"value", std::move(result), FieldId::Value});
}

void StepChecker::check_thing(CheckedStep& step) {
  const ValueNode* value = step.node->field(FieldId::Thing);
  if (value == nullptr) return;
  Expr thing = formulas_.undeclared(*value, Type::Nothing, "");
  if (thing.type != Type::Nothing && thing.type != Type::Handle && thing.type != Type::Entity &&
      thing.type != Type::Cast) {
    const bool is_of_cast = thing.kind == ExprKind::Variable && thing.variable->is_result_of_cast;
    diagnostics_.error(
        thing.place, "type", R"("thing" must be a handle, an entity or a cast, not )" + with_article(thing.type),
        is_of_cast ? R"(a cast's "as" only says whether it started; give it "tied" and "named", or use cancel)"
                   : R"(name the op's result with "as", and stop that)");
  }
  step.fields.push_back({"thing", std::move(thing), FieldId::Thing});
}

}  // namespace spellvm::compiler
