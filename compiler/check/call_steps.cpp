// The part of StepChecker for the steps that pass arguments: host ops, call and emit.
#include <algorithm>

#include "compiler/check/arguments.h"
#include "compiler/check/constants.h"
#include "compiler/check/inherit.h"
#include "compiler/check/signatures.h"
#include "compiler/check/steps.h"
#include "compiler/source/text.h"

namespace spellvm::compiler {
namespace {

// Finds the fields of a step or a `with` by their keys, however many there are.
class FieldIndex {
 public:
  explicit FieldIndex(std::span<const FieldNode> fields) {
    for (const FieldNode& field : fields) sorted_.push_back(&field);
    std::sort(sorted_.begin(), sorted_.end(),
              [](const FieldNode* a, const FieldNode* b) { return a->key.text < b->key.text; });
  }

  // Gives null if there is none.
  const FieldNode* find(std::string_view key) const {
    const auto* found = std::partition_point(sorted_.begin(), sorted_.end(),
                                             [&](const FieldNode* field) { return field->key.text < key; });
    return found != sorted_.end() && (*found)->key.text == key ? *found : nullptr;
  }

 private:
  absl::InlinedVector<const FieldNode*, 8> sorted_;
};

}  // namespace

GivenKeys keys_of(std::span<const FieldNode> fields, const Place& place, bool lacks_parts) {
  GivenKeys given{.place = place, .lacks_parts = lacks_parts};
  for (const FieldNode& field : fields) given.keys.push_back({field.key.text, field.key.place});
  return given;
}

void StepChecker::check_host_op(const HostEntry& op, CheckedStep& step) {
  const StepNode& node = *step.node;
  step.host = &op;
  context_.notes.refer(node.op.place, op, Symbol::Kind::Op);
  context_.effects.note_step(kChanges, op.name, step.place);
  if (!context_.copies.is_spent()) {
    check_host_arguments(node.fields, condition_of(node), step);
    Keys keys;
    for (const HostParam& param : op.params) keys.push_back({param.name, param.default_value == nullptr});
    keys.insert(keys.end(), {kAllowKey, kWhenKey});
    if (op.returns != Type::Nothing) keys.push_back({"as"});
    if (op.owned) keys.push_back({"keep"});
    check_keys(keys_of(node.fields, step.place, node.has_bad_keys), op.name, keys, diagnostics_);
  }
  const HostParam* when = context_.file->has_language_key ? op.find_param("when") : nullptr;
  if (when != nullptr && when->default_value == nullptr && node.field("when") != nullptr) {
    diagnostics_.error(step.place, "missing-key",
                       op.name + R"( needs its parameter "when", but in this file that key is the condition)",
                       R"(give the parameter a default, or remove "language")");
  }
  const ValueNode* allow = node.field("allow");
  if (allow != nullptr && op.find_param("allow") == nullptr) check_list_of_texts(*allow, diagnostics_);
  context_.spell.has_gaps |= context_.copies.is_spent();
  declare_as(step, op.returns);
}

// The arguments of an op, or the fields of an event that is sent. `condition` is the value of a "when" that is not one.
void StepChecker::check_host_arguments(std::span<const FieldNode> given, const ValueNode* condition,
                                       CheckedStep& step) {
  const HostEntry& entry = *step.host;
  context_.check_field_count(entry.params.size(), entry.name, step.place);
  const FieldIndex index(given);
  for (size_t i = 0; i < entry.params.size(); ++i) {
    const HostParam& param = entry.params[i];
    if (const FieldNode* field = index.find(param.name); field != nullptr && &field->value != condition) {
      context_.notes.refer(field->key.place, param);
      step.arguments.push_back({param.name, formulas_.host_argument(field->value, param)});
      continue;
    }
    const Expr& value = formulas_.host_default(entry, i);
    if (!context_.may_copy(size_of(value), step.place)) return;
    context_.spell.has_gaps |= value.type == Type::Nothing;
    if (!is_constant(value)) step.arguments.push_back({param.name, as_default(value, step.place)});
  }
}

void StepChecker::check_call(CheckedStep& step) {
  const std::optional<NameNode>& name = step.node->subject;
  if (!name) return declare_as(step, Type::Nothing);
  const bool is_super = step.node->has_flag(FieldId::Super);
  step.function = is_super ? find_super(context_, *name) : context_.spell.find_function(name->text);
  if (step.function == nullptr) {
    if (!is_super && !context_.is_lost_in_spell(name->text)) report_unknown_function(*name);
    return declare_as(step, Type::Nothing);
  }
  const CheckedFunction& function = *step.function;
  context_.notes.refer(name->place, function);
  const bool gives_all = step.node->with != nullptr && step.node->with->fields.size() == function.params.size();
  if (function.broken || (!gives_all && !context_.may_copy(function.size_of_defaults, step.place))) {
    return declare_as(step, Type::Nothing);
  }
  context_.effects.note_call(*step.function, name->place, false);

  Keys keys;
  for (const Declaration& param : function.declared_params)
    keys.push_back({param.name, param.default_value == nullptr});
  const FieldIndex given(check_with(step, name->text, keys));
  for (const CheckedVariable* param : step.function->params) {
    const FieldNode* field = given.find(param->name);
    if (field == nullptr) continue;
    context_.notes.refer(field->key.place, *param);
    step.arguments.push_back({param->name, formulas_.declared(field->value, param->type, in_quotes(param->name))});
  }
  if (step.node->as && !function.returns) {
    diagnostics_.error(step.node->as->place, "type", "the function " + in_quotes(name->text) + " returns nothing",
                       R"(remove "as", or give the function "returns")");
  }
  declare_as(step, function.returns.value_or(Type::Nothing));
}

void StepChecker::report_unknown_function(const NameNode& name) {
  Closest closest(name.text);
  if (diagnostics_.worth_a_search(name.place)) context_.suggest_functions(closest);
  diagnostics_.error(name.place, "unknown-function", "the spell has no function " + in_quotes(name.text),
                     closest.hint(R"(declare it in "functions")"));
}

std::span<const FieldNode> StepChecker::check_with(const CheckedStep& step, std::string_view what,
                                                   std::span<const Key> keys) {
  const ArgumentsNode* with = step.node->with.get();
  const GivenKeys given = with != nullptr ? keys_of(with->fields, with->place, with->lacks_parts)
                                          : keys_of({}, step.place, step.node->has_bad_keys);
  check_keys(given, R"(the "with" of )" + std::string(what), keys, diagnostics_);
  if (with == nullptr) return {};
  return with->fields;
}

void StepChecker::check_emit(CheckedStep& step) {
  find_event(step);
  if (step.host != nullptr && !context_.spells.host_defaults.contains(step.host)) {
    diagnostics_.error(step.node->subject.value_or(NameNode()).place, "bad-value",
                       "the built-in event " + in_quotes(step.host->name) + " cannot be emitted",
                       "declare an event of your own in a .host.json file");
  } else if (step.host != nullptr && context_.may_copy(0, step.place)) {
    Keys keys;
    for (const HostParam& field : step.host->params) keys.push_back({field.name});
    check_host_arguments(check_with(step, step.host->name, keys), nullptr, step);
  }
  declare_event(step);
}

}  // namespace spellvm::compiler
