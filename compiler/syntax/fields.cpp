#include "compiler/syntax/fields.h"

#include <absl/strings/str_replace.h>

#include <algorithm>

#include "compiler/source/text.h"

namespace spellvm::compiler {

bool check_keys(const Json& object, std::string_view what, const Place& place, std::span<const Key> keys,
                Diagnostics& diagnostics) {
  if (object.object() == nullptr) {
    report_wrong_kind(object, "an object for " + std::string(what), "write it in { }", diagnostics);
    return false;
  }
  GivenKeys given{.place = place, .lacks_parts = object.lacks_parts};
  for (const Member& member : *object.object()) given.keys.push_back({member.key, member.key_place});
  return check_keys(given, what, keys, diagnostics);
}

void report_wrong_kind(const Json& value, std::string_view wanted, std::string hint, Diagnostics& diagnostics) {
  if (value.is_unreadable()) return;
  diagnostics.error(value.place, "bad-value", "expected " + std::string(wanted) + ", not " + value.kind_name(),
                    std::move(hint));
}

bool read_flag(const Json* value, Diagnostics& diagnostics) {
  if (value == nullptr) return false;
  if (value->boolean() != nullptr) return *value->boolean();
  report_wrong_kind(*value, "true or false", "write it without quotes; this field takes no formula", diagnostics);
  return false;
}

std::optional<std::string> read_text(const Json* value, Diagnostics& diagnostics) {
  if (value == nullptr) return std::nullopt;
  if (value->string() != nullptr) return *value->string();
  report_wrong_kind(*value, "a string", "write it in double quotes; this field takes no formula", diagnostics);
  return std::nullopt;
}

std::vector<std::string> read_texts(const Json* value, Diagnostics& diagnostics) {
  std::vector<std::string> texts;
  for (const Json& item : read_list(value, diagnostics)) {
    if (auto text = read_text(&item, diagnostics)) texts.push_back(std::move(*text));
  }
  return texts;
}

std::optional<NameNode> read_name(const Json* value, Diagnostics& diagnostics) {
  std::optional<std::string> text = read_text(value, diagnostics);
  if (!text) return std::nullopt;
  return NameNode{std::move(*text), value->place};
}

std::vector<NameNode> read_names(const Json* value, Diagnostics& diagnostics) {
  std::vector<NameNode> names;
  for (const Json& item : read_list(value, diagnostics)) {
    if (auto name = read_name(&item, diagnostics)) names.push_back(std::move(*name));
  }
  return names;
}

ValueNode read_value(const Json& json, Diagnostics& diagnostics) {
  using Kind = ValueNode::Kind;
  ValueNode value;
  value.place = json.place;
  value.end = json.range().end();
  if (json.is_unreadable() || json.lacks_parts) return value;
  if (const std::string* text = json.string()) {
    value.kind = Kind::String;
    value.text = *text;
    value.formula = std::make_unique<FormulaTree>(parse_formula(json));
  } else if (const double* number = json.number()) {
    value.kind = Kind::Number;
    value.number = *number;
  } else if (const bool* flag = json.boolean()) {
    value.kind = Kind::Bool;
    value.number = *flag ? 1 : 0;
  } else if (const Json::Array* items = json.array()) {
    value.kind = Kind::List;
    value.items.reserve(items->size());
    for (const Json& item : *items) value.items.push_back(read_value(item, diagnostics));
  } else if (const Json* formula = json.find("expr")) {
    value.kind = Kind::Formula;
    check_keys(json, "a formula", {{"expr", kRequired}}, diagnostics);
    value.items.push_back(read_value(*formula, diagnostics));
  } else {
    value.kind = json.is_null() ? Kind::Null : Kind::Object;
  }
  return value;
}

std::unique_ptr<const ValueNode> read_default(const Json* value, Diagnostics& diagnostics) {
  return value != nullptr ? std::make_unique<ValueNode>(read_value(*value, diagnostics)) : nullptr;
}

bool has_syntax_error(const Json* value) {
  if (value == nullptr) return false;
  if (value->is_unreadable() || value->lacks_parts) return true;
  if (const Json::Array* items = value->array()) {
    return std::any_of(items->begin(), items->end(), [](const Json& item) { return has_syntax_error(&item); });
  }
  const Json::Object* members = value->object();
  return members != nullptr && std::any_of(members->begin(), members->end(),
                                           [](const Member& member) { return has_syntax_error(&member.value); });
}

std::span<const Json> read_list(const Json* value, Diagnostics& diagnostics) {
  if (value == nullptr) return {};
  if (value->array() != nullptr) return *value->array();
  report_wrong_kind(*value, "a list", "put it in [ ], even if there is only one", diagnostics);
  return {};
}

std::span<const Member> read_members(const Json* value, Diagnostics& diagnostics) {
  if (value == nullptr) return {};
  if (value->object() != nullptr) return *value->object();
  report_wrong_kind(*value, "an object", R"(write {"name": ...})", diagnostics);
  return {};
}

Type read_type(const Json* value, Diagnostics& diagnostics) {
  const std::optional<std::string> text = read_text(value, diagnostics);
  if (!text) return Type::Nothing;
  const std::string name = absl::StrReplaceAll(*text, {{" ", ""}});
  Closest closest(name);
  for (uint8_t number = 0; number < 2 * kListBit; ++number) {
    if (!is_value_type(number)) continue;
    const auto type = static_cast<Type>(number);
    if (name == type_name(type)) return type;
    closest.consider(type_name(type));
  }
  diagnostics.error(value->place, "unknown-type", "there is no type " + in_quotes(*text),
                    closest.hint("use number, bool, string, vec3, entity, handle, cast, or list<...> of one of those"));
  return Type::Nothing;
}

std::optional<size_t> read_choice(const Json* value, std::span<const std::string_view> choices,
                                  Diagnostics& diagnostics) {
  const std::optional<std::string> text = read_text(value, diagnostics);
  if (!text) return std::nullopt;
  const auto found = std::find(choices.begin(), choices.end(), *text);
  if (found != choices.end()) return found - choices.begin();
  Closest closest(*text);
  for (const std::string_view choice : choices) closest.consider(choice);
  diagnostics.error(value->place, "bad-value", "expected " + alternatives(choices) + ", not " + in_quotes(*text),
                    closest.hint("use one of those"));
  return std::nullopt;
}

}  // namespace spellvm::compiler
