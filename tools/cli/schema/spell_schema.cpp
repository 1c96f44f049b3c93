#include "tools/cli/schema/spell_schema.h"

#include <absl/strings/str_join.h>

#include <algorithm>

#include "compiler/lint/rules.h"
#include "compiler/source/text.h"
#include "compiler/syntax/builtin_events.h"
#include "compiler/syntax/builtins.h"
#include "compiler/syntax/json_writer.h"
#include "compiler/syntax/step_table.h"
#include "tools/cli/schema/parts.h"

namespace spellvm::tools {
namespace {

using namespace compiler;
using namespace schema_parts;

constexpr const char* kString = R"({"type": "string"})";
constexpr const char* kFlag = R"({"type": "boolean"})";

std::vector<Type> value_types() {
  std::vector<Type> types;
  for (uint8_t number = 0; number < 2 * kListBit; ++number) {
    if (is_value_type(number)) types.push_back(static_cast<Type>(number));
  }
  return types;
}

std::string definition_name(Type type) {
  if (type == Type::Nothing) return "value";
  return std::string(is_list(type) ? "list_of_" : "") + type_name(item_of(type));
}

std::string value_of(Type type) { return reference(definition_name(type)); }

std::string list_with(const std::string& item) { return object({{"type", R"("array")"}, {"items", item}}); }

std::string object_with(const Members& properties, const std::vector<std::string>& required = {}) {
  Members keywords = closed_object(properties, required);
  keywords.emplace(keywords.begin(), "type", R"("object")");
  return object(keywords);
}

std::string names_to(const std::string& value) {
  return object({{"type", R"("object")"},
                 {"patternProperties", R"json({"^(//|comment$)": true})json"},
                 {"additionalProperties", value}});
}

// A literal of the type, a formula in a string, or {"expr": ...}.
std::string value_definition(Type type) {
  std::vector<std::string> kinds = {"string", "object"};
  Members keywords = closed_object({{"expr", reference("formula")}}, {"expr"});
  if (type == Type::Nothing) {
    kinds.insert(kinds.end(), {"number", "boolean", "array", "null"});
    keywords.emplace_back("items", value_of(type));
  } else if (is_list(type)) {
    kinds.emplace_back("array");
    keywords.emplace_back("items", value_of(item_of(type)));
  } else if (type == Type::Vec3) {
    kinds.emplace_back("array");
    keywords.insert(keywords.end(), {{"items", value_of(Type::Number)}, {"minItems", "3"}, {"maxItems", "3"}});
  } else if (type == Type::Number || type == Type::Bool) {
    kinds.emplace_back(type == Type::Number ? "number" : "boolean");
  } else if (type != Type::String) {
    kinds.emplace_back("null");
  }
  if (type == Type::Entity) keywords.emplace_back("examples", strings({"caster", "target", "owner"}));
  keywords.emplace(keywords.begin(), "type", strings(kinds));
  return object(keywords);
}

std::string formula_definition(const Host& host) {
  std::vector<std::string> names;
  for (const BuiltinName& name : builtin_names()) names.emplace_back(name.name);
  std::vector<std::string> functions;
  for (const BuiltinFunction& function : builtin_functions()) functions.emplace_back(function.usage);
  std::vector<std::string> queries;
  for (const auto& [name, query] : host.queries) {
    std::vector<std::string> params;
    for (const HostParam& param : query.params) params.push_back(param.name);
    queries.push_back(name + "(" + absl::StrJoin(params, ", ") + ")");
  }
  return described(value_of(Type::Nothing), "A formula.\nNames: " + absl::StrJoin(names, ", ") +
                                                ".\nFunctions: " + absl::StrJoin(functions, ", ") +
                                                ".\nThe game's queries: " + absl::StrJoin(queries, ", ") + ".");
}

Members declaration_keys() {
  return {{"type", described(reference("type"), "The type of its value.")},
          {"default", described(value_of(Type::Nothing), "A constant for when no value is given.")},
          {"description", described(kString, "What it is for.")}};
}

// A constant, or an object with a type.
std::string declaration_definition() {
  return object({{"if", R"({"type": "object", "not": {"required": ["expr"]}})"},
                 {"then", object_with(declaration_keys(), {"type"})},
                 {"else", value_of(Type::Nothing)}});
}

std::string function_definition() {
  Members parameter = declaration_keys();
  parameter.emplace(parameter.begin(), "name", described(kString, "The parameter's name."));
  return object_with(
      {{"description", described(kString, "What the function does.")},
       {"params", described(list_with(object_with(parameter, {"name", "type"})), "Its parameters, in order.")},
       {"returns", described(reference("type"), "The type of its result.")},
       {"value", described(value_of(Type::Nothing), "In place of steps: the formula that it returns.")},
       {"steps", described(reference("steps"), "What it does. An abstract spell may leave them to its heirs.")}});
}

// A formula, or an object that adds a reason to one.
std::string requirement_definition() {
  const Members keys = {{"cond", described(value_of(Type::Bool), "A condition without which the cast is refused.")},
                        {"reason", described(kString, "What the game is told if it is false.")}};
  return object({{"if", R"({"type": "object", "not": {"required": ["expr"]}})"},
                 {"then", object_with(keys, {"cond"})},
                 {"else", value_of(Type::Bool)}});
}

std::string type_definition() {
  std::vector<std::string> types;
  for (const Type type : value_types()) types.emplace_back(type_name(type));
  return object({{"type", R"("string")"}, {"enum", strings(types)}});
}

std::string allow_definition() {
  Members codes;
  for (const RuleInfo& rule : lint_rules()) codes.emplace_back(rule.code, rule.description);
  return list_with(one_name_of(codes));
}

std::string events_definition(const Host& host, bool with_builtins) {
  Members events;
  const auto add = [&](const HostEntry& event) {
    std::vector<std::string> fields;
    for (const HostParam& field : event.params) fields.push_back(field.name);
    const std::string listing = fields.empty() ? "" : "Fields: " + absl::StrJoin(fields, ", ") + ".";
    events.emplace_back(event.name,
                        event.description + (event.description.empty() || fields.empty() ? "" : " ") + listing);
  };
  for (const auto& [name, event] : host.events) add(event);
  for (const HostEntry& event : builtin_events()) {
    if (with_builtins && !host.events.contains(event.name)) add(event);
  }
  return one_name_of(events);
}

std::string schema_of(const FieldInfo& field) {
  if (field.name == "allow") return reference("allow");
  if (field.name == "event") return reference("event");
  switch (field.kind) {
    case FieldKind::Formula: return value_of(field.type);
    case FieldKind::TypeName: return reference("type");
    case FieldKind::Flag: return kFlag;
    case FieldKind::Constant: return R"({"type": "number"})";
    case FieldKind::Steps: return reference("steps");
    case FieldKind::Branches: return list_with(reference("steps"));
    case FieldKind::Handlers: return names_to(reference("handler"));
    case FieldKind::Requirements:
      return object({{"if", R"({"type": "array"})"},
                     {"then", list_with(reference("requirement"))},
                     {"else", reference("requirement")}});
    case FieldKind::Values:
    case FieldKind::Arguments: return names_to(value_of(Type::Nothing));
    case FieldKind::Texts: return list_with(kString);
    case FieldKind::Choice: return object({{"enum", strings({field.choices.begin(), field.choices.end()})}});
    case FieldKind::SpellNames: return object({{"type", strings({"string", "array"})}, {"items", kString}});
    case FieldKind::Declarations: return names_to(reference("declaration"));
    case FieldKind::Functions: return names_to(reference("function"));
    case FieldKind::Name:
    case FieldKind::Text: break;
  }
  return kString;
}

std::string schema_of(const HostParam& param) {
  std::string value = value_of(param.type);
  if (!param.one_of.empty()) {
    const std::string computed = object_with({{"expr", reference("formula")}}, {"expr"});
    const std::string choice = object({{"anyOf", array({object({{"enum", strings(param.one_of)}}), computed})}});
    value = is_list(param.type) ? object({{"items", choice}, {"allOf", array({value})}}) : choice;
  }
  const std::string type = "Type: " + std::string(type_name(param.type)) + ".";
  return described(value, param.description.empty() ? type : param.description + " " + type, param.default_json);
}

// One op, whether the language or the host has it.
struct Op {
  std::string name;
  std::string description;
  Members properties;
  std::vector<std::string> required;
  Members snippet;  // the required fields, as an editor should insert them
  Members more_keywords;

  void require(const std::string& field, std::string_view placeholder) {
    required.push_back(field);
    snippet.emplace_back(field, placeholder);
  }

  std::string next_tab_stop(bool quoted) const {
    return json_string((quoted ? "$" : "^$") + std::to_string(snippet.size() + 1));
  }
};

// The fields of an emit's "with" depend on its event.
std::string emit_conditions(const Host& host) {
  std::vector<std::string> conditions = {object({{"properties", object({{"event", reference("host_event")}})}})};
  for (const auto& [name, event] : host.events) {
    Members fields;
    for (const HostParam& field : event.params) fields.emplace_back(field.name, schema_of(field));
    conditions.push_back(when_key_is("event", name, object({{"properties", object({{"with", object_with(fields)}})}})));
  }
  return array(conditions);
}

void add_when(Op& op) {
  const FieldInfo& when = when_field();
  op.properties.emplace_back(when.name, described(schema_of(when), when.description));
}

Op builtin_op(const StepInfo& step, const Host& host) {
  Op op;
  op.name = step.op;
  op.description = step.description;
  for (const FieldInfo& field : step.fields) {
    op.properties.emplace_back(field.name, described(schema_of(field), field.description, field.default_json));
    if (!field.required) continue;
    const bool is_list = field.kind == FieldKind::Steps || field.kind == FieldKind::Branches;
    op.require(std::string(field.name), is_list ? "[]" : op.next_tab_stop(field.type != Type::Number));
  }
  if (takes_when(step.kind)) add_when(op);
  if (step.kind == StepKind::Emit) op.more_keywords.emplace_back("allOf", emit_conditions(host));
  if (step.kind == StepKind::Cancel || step.kind == StepKind::TimeRate) {
    op.snippet.emplace_back("tag", op.next_tab_stop(true));
    op.more_keywords.emplace_back("oneOf", array({R"({"required": ["tag"]})", R"({"required": ["cast"]})"}));
    op.more_keywords.emplace_back("not", R"({"required": ["cast", "on"]})");
  }
  if (step.kind == StepKind::Wait) {
    op.snippet.emplace_back("seconds", op.next_tab_stop(false));
    op.more_keywords.emplace_back(
        "oneOf", array({R"({"required": ["seconds"]})", R"({"required": ["frames"]})",
                        R"({"required": ["forever"], "not": {"properties": {"forever": {"const": false}}}})"}));
  }
  return op;
}

Op host_op(const HostEntry& entry) {
  Op op;
  op.name = entry.name;
  op.description = entry.description.empty() ? "An op of the game." : entry.description;
  for (const HostParam& param : entry.params) {
    op.properties.emplace_back(param.name, schema_of(param));
    if (param.default_value == nullptr) op.require(param.name, op.next_tab_stop(param.type != Type::Number));
  }
  if (entry.find_param("when") == nullptr) add_when(op);
  if (entry.returns != Type::Nothing) {
    op.properties.emplace_back(
        "as", described(kString, "A name for the " + std::string(type_name(entry.returns)) + " that it returns."));
  }
  if (entry.owned) {
    op.properties.emplace_back(
        "keep",
        described(kFlag, "Whether what it makes is left to the game, and not released with the strand.", "false"));
  }
  return op;
}

std::string op_definition(Op op, bool has_op_key = true) {
  if (has_op_key) op.properties.emplace(op.properties.begin(), "op", "true");
  // A host's parameter of that name takes its place.
  if (std::none_of(op.properties.begin(), op.properties.end(), [](const auto& key) { return key.first == "allow"; })) {
    op.properties.emplace_back("allow", described(reference("allow"),
                                                  "Codes of warnings that are not to be reported "
                                                  "for this step and those inside it."));
  }
  Members keywords = closed_object(op.properties, op.required);
  keywords.emplace(keywords.begin(), "description", json_string(op.description));
  keywords.insert(keywords.end(), op.more_keywords.begin(), op.more_keywords.end());
  return object(keywords);
}

// An entry of "handlers" is an `on` step without its op, or null.
std::string handler_definition(const Host& host) {
  Op handler = builtin_op(step_info_of(StepKind::On), host);
  handler.more_keywords.emplace_back("type", strings({"object", "null"}));
  return op_definition(std::move(handler), false);
}

// "op" chooses the one definition that applies, so that an editor reports and completes the fields of that op alone.
void add_step_definitions(const Host& host, Members& definitions) {
  std::vector<Op> ops;
  for (const StepInfo& step : builtin_steps()) {
    if (!host.ops.contains(step.op)) ops.push_back(builtin_op(step, host));
  }
  for (const auto& [name, entry] : host.ops) ops.push_back(host_op(entry));

  Members names;
  std::vector<std::string> snippets;
  std::vector<std::string> conditions = {
      object({{"if", R"json({"minProperties": 1, "propertyNames": {"pattern": "^(//|comment$)"}})json"},
              {"else", R"({"required": ["op"]})"}})};
  for (const Op& op : ops) {
    Members body = op.snippet;
    body.emplace(body.begin(), "op", json_string(op.name));
    names.emplace_back(op.name, op.description);
    snippets.push_back(object(
        {{"label", json_string(op.name)}, {"description", json_string(op.description)}, {"body", object(body)}}));
    conditions.push_back(when_key_is("op", op.name, reference("op_" + op.name)));
    std::string definition = op_definition(op);
    // A file with the key "language" means the built-in step instead.
    if (const StepInfo* hidden = host.ops.contains(op.name) ? find_builtin_step(op.name) : nullptr) {
      definition = object({{"anyOf", array({definition, op_definition(builtin_op(*hidden, host))})}});
    }
    definitions.emplace_back("op_" + op.name, definition);
  }
  const std::string op_key = described(one_name_of(names), "What the step does.");
  definitions.emplace_back("step", object({{"type", R"("object")"},
                                           {"properties", object({{"op", op_key}})},
                                           {"allOf", array(conditions)},
                                           {"defaultSnippets", array(snippets)}}));
}

std::string definitions_of(const Host& host) {
  Members definitions = {{"steps", list_with(reference("step"))},
                         {"comment", R"({"description": "A note for people; it is ignored."})"},
                         {"allow", allow_definition()},
                         {"type", type_definition()},
                         {"declaration", declaration_definition()},
                         {"function", function_definition()},
                         {"requirement", requirement_definition()},
                         {"handler", handler_definition(host)},
                         {"event", events_definition(host, true)},
                         {"host_event", events_definition(host, false)},
                         {"formula", formula_definition(host)},
                         {"value", value_definition(Type::Nothing)}};
  for (const Type type : value_types()) definitions.emplace_back(definition_name(type), value_definition(type));
  add_step_definitions(host, definitions);
  return object(definitions);
}

}  // namespace

std::string spell_schema(const Host& host) {
  Members keys;
  for (const FieldInfo& field : spell_fields()) {
    keys.emplace_back(field.name, described(schema_of(field), field.description, field.default_json));
  }
  Members root = {{"$schema", R"("http://json-schema.org/draft-07/schema#")"},
                  {"title", R"("A spellvm spell")"},
                  {"allowComments", "true"},
                  {"allowTrailingCommas", "true"},
                  {"type", strings({"array", "object"})},
                  {"items", reference("step")}};
  const Members object_form = closed_object(keys);
  root.insert(root.end(), object_form.begin(), object_form.end());
  root.emplace_back("anyOf",
                    array({R"({"required": ["steps"]})", R"({"required": ["extends"]})",
                           R"({"required": ["abstract"], "not": {"properties": {"abstract": {"const": false}}}})"}));
  root.emplace_back("definitions", definitions_of(host));
  return object(root);
}

}  // namespace spellvm::tools
