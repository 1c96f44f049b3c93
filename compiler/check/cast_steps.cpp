// The part of StepChecker for the steps that start, end or change other casts.
#include <algorithm>

#include "compiler/check/inherit.h"
#include "compiler/check/steps.h"
#include "compiler/source/text.h"

namespace spellvm::compiler {
namespace {

// Takes away the field if it is only the table's default.
void drop_default(CheckedStep& step, FieldId id) {
  std::erase_if(step.fields, [&](const NamedExpr& field) { return field.id == id && field.value.is_default; });
}

}  // namespace

void StepChecker::check_cast(CheckedStep& step) {
  if (step.field(FieldId::Like) != nullptr) {
    drop_default(step, FieldId::Target);
    drop_default(step, FieldId::Point);
  }
  const Expr* name = step.field(FieldId::Spell);
  if (name != nullptr && name->is_plain_text) step.spell = context_.castable_spell(*name);
  if (const ArgumentsNode* with = step.node->with.get()) {
    context_.check_field_count(with->fields.size(), "with", with->place);
    if (step.spell != nullptr) check_cast_params(*with, step);
    if (name != nullptr && !name->is_plain_text && name->type != Type::Nothing) check_computed_params(*with, step);
    std::sort(step.arguments.begin(), step.arguments.end(),
              [](const NamedExpr& a, const NamedExpr& b) { return a.name < b.name; });
  }
  if (const std::optional<NameNode>& as = step.node->as) {
    CheckedVariable& started = scope_.declare(as->text, as->place, CheckedVariable::Kind::Bound, Type::Bool);
    started.is_result_of_cast = true;
    step.variable = &started;
  }
  if (const std::optional<NameNode>& named = step.node->named) {
    step.named = &scope_.declare(named->text, named->place, CheckedVariable::Kind::Bound, Type::Cast);
  }
}

// Goes by what is given, because a spell may have very many params.
void StepChecker::check_cast_params(const ArgumentsNode& with, CheckedStep& step) {
  for (const auto& [id, key, value] : with.fields) {
    if (const CheckedVariable* param = find_by_name(step.spell->params, key.text)) {
      context_.notes.refer(key.place, *param);
      step.arguments.push_back({key.text, formulas_.declared(value, param->type, in_quotes(key.text))});
      context_.spell.has_gaps |= param->type == Type::Nothing;
      continue;
    }
    context_.spell.has_gaps = true;
    if (may_lack_name(*step.spell, key.text)) continue;
    Closest closest(key.text);
    if (diagnostics_.worth_a_search(key.place)) {
      for (const CheckedVariable* other : step.spell->params) closest.consider(other->name);
    }
    diagnostics_.error(key.place, "unknown-key", in_quotes(step.spell->name()) + " has no param " + in_quotes(key.text),
                       closest.hint(R"(declare it in that spell's "params")"));
  }
}

void StepChecker::check_computed_params(const ArgumentsNode& with, CheckedStep& step) {
  for (const auto& [id, key, given] : with.fields) {
    Expr value = to_expr(given, {}, context_);
    formulas_.infer_alone(value, in_quotes(key.text));
    context_.notes.note_late_name(key.place, key.text, value.type, true);
    step.arguments.push_back({key.text, std::move(value)});
  }
}

// `cancel` and `time_rate` act on one cast, or else on those with a tag that an entity owns.
void StepChecker::check_tag_or_cast(CheckedStep& step) {
  const std::string& op = step.node->op.text;
  const Expr* tag = step.field(FieldId::Tag);
  if (tag != nullptr) context_.note_tag(*tag);
  if (step.field(FieldId::Cast) == nullptr) {
    if (tag != nullptr || has_bad_keys_) return;
    return diagnostics_.error(
        step.place, "missing-key", op + R"( needs "tag" or "cast")",
        step.kind == StepKind::TimeRate ? R"(for all of the owner's casts, add "tag": "any")" : R"(add "tag": ...)");
  }
  drop_default(step, FieldId::On);
  if (step.field(FieldId::Tag) == nullptr && step.field(FieldId::On) == nullptr) return;
  diagnostics_.error(step.place, "bad-value", op + R"( takes "cast" in place of "tag" and "on", not beside them)",
                     "keep one of the two ways");
}

void StepChecker::check_set_param(CheckedStep& step) {
  if (planning_ == nullptr) {
    diagnostics_.error(step.place, "effect", "set_param belongs in a handler of cast_planned or cast_incoming",
                       "write it in the handler itself; a function can return the value for it");
  }
  const ValueNode* name = step.node->field(FieldId::Name);
  const ValueNode* given = step.node->field(FieldId::Value);
  if (name == nullptr || given == nullptr || name->kind == ValueNode::Kind::Error) return;
  if (name->kind != ValueNode::Kind::String) {
    return diagnostics_.error(name->place, "bad-value", "set_param needs the name as a string",
                              "write it in double quotes; this field takes no formula");
  }
  Expr value = to_expr(*given, {}, context_);
  formulas_.infer_alone(value, in_quotes(name->text));
  context_.notes.note_late_name(name->place, name->text, value.type, true);
  step.fields.push_back({"name", make_text(name->text, name->place), FieldId::Name});
  step.fields.push_back({"value", std::move(value), FieldId::Value});
}

}  // namespace spellvm::compiler
