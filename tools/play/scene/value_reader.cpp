#include "tools/play/scene/value_reader.h"

#include <absl/strings/numbers.h>

#include <algorithm>
#include <cmath>

namespace spellvm::tools {

using compiler::in_quotes;

bool NumberRange::has(double number) const {
  return number >= least && number <= most && (!whole || number == std::floor(number));
}

const Json* formula_in(const Json& json) {
  const Json* inner = json.object() != nullptr && json.object()->size() == 1 ? json.find("expr") : &json;
  return inner != nullptr && inner->string() != nullptr ? inner : nullptr;
}

void ValueReader::wrong_type(const Json& json, std::string_view key, std::string_view wanted, std::string hint) {
  diagnostics_.error(json.place, "type",
                     in_quotes(key) + " must be " + std::string(wanted) + ", not " + json.kind_name(), std::move(hint));
}

double ValueReader::number(const Json& json, std::string_view key) {
  if (const double* number = json.number()) return *number;
  wrong_type(json, key, "a number", json.string() != nullptr ? "write it without quotes: it cannot be a formula" : "");
  return 0;
}

double ValueReader::number_in(const NumberRange& range, const Json& json, std::string_view key) {
  const double value = number(json, key);
  if (range.has(value)) return value;
  if (json.number() != nullptr) {
    diagnostics_.error(json.place, "bad-value", in_quotes(key) + " must be " + std::string(range.words), "");
  }
  return range.least;
}

std::string ValueReader::text(const Json& json, std::string_view key) {
  if (const std::string* text = json.string()) return *text;
  wrong_type(json, key, "a string", "write it in double quotes");
  return "";
}

spell_vec3 ValueReader::vector(const Json& json, std::string_view key) {
  const Json::Array* items = json.array();
  if (items == nullptr) {
    wrong_type(json, key, "a vec3", "write [x, y, z]");
    return {};
  }
  if (items->size() != 3) {
    diagnostics_.error(json.place, "type",
                       in_quotes(key) + " must be a vec3 of 3 numbers, not " + std::to_string(items->size()),
                       "write [x, y, z]");
    return {};
  }
  const std::string name(key);
  return {number((*items)[0], name + ".x"), number((*items)[1], name + ".y"), number((*items)[2], name + ".z")};
}

spell_entity ValueReader::entity(const Json& json, std::string_view key) {
  const std::string* name = json.string();
  if (name == nullptr) {
    wrong_type(json, key, "a unit's name");
    return arena::kNone;
  }
  if (const auto found = units_.find(*name); found != units_.end()) return found->second;
  if (uint32_t number = 0; name->starts_with('#') && absl::SimpleAtoi(name->substr(1), &number) && number > 0) {
    has_named_a_thing_ = true;
    return arena::entity_of_thing(number);
  }

  std::string hint = *name == "none" ? "write null for none" : "";
  if (name->starts_with('#')) hint = R"(objects are numbered from "#1", as in the timeline)";
  if (hint.empty() && diagnostics_.worth_a_search(json.place)) {
    NameHint names(*name);
    for (const auto& [unit, entity] : units_) names.consider(unit);
    hint = names.text("units");
  }
  diagnostics_.error(json.place, "unknown-unit", "there is no unit " + in_quotes(*name), hint);
  return arena::kNone;
}

spell_entity ValueReader::entity_or_none(const Json& json, std::string_view key) {
  return json.is_null() ? arena::kNone : entity(json, key);
}

arena::SceneValue ValueReader::value(spell_type type, const Json& json, std::string_view key) {
  arena::SceneValue result;
  result.type = type;
  switch (type) {
    case SPELL_NUMBER: result.number = number(json, key); break;
    case SPELL_STRING: result.text = text(json, key); break;
    case SPELL_VEC3: result.vector = vector(json, key); break;
    case SPELL_ENTITY: result.id = entity_or_none(json, key); break;
    case SPELL_BOOL:
      if (json.boolean() == nullptr) wrong_type(json, key, "a bool", "write true or false");
      result.id = json.boolean() != nullptr && *json.boolean() ? 1 : 0;
      break;
    case SPELL_HANDLE:
    case SPELL_CAST:
      if (!json.is_null()) wrong_type(json, key, "null", "only a spell can give a handle or a cast");
      break;
    default:
      for (const Json& item : list(json, key)) {
        const std::string item_key = std::string(key) + "[" + std::to_string(result.items.size()) + "]";
        result.items.push_back(value(type & ~spell_type{SPELL_LIST}, item, item_key));
      }
  }
  return result;
}

std::span<const Json> ValueReader::list(const Json& json, std::string_view key) {
  if (const Json::Array* items = json.array()) return *items;
  wrong_type(json, key, "a list", "put it in [ ]");
  return {};
}

std::span<const compiler::Member> ValueReader::members(const Json& json, std::string_view key) {
  if (const Json::Object* members = json.object()) return *members;
  wrong_type(json, key, "an object", R"(write {"name": value})");
  return {};
}

void ValueReader::allow_keys(const Json& object, std::string_view what, std::span<const std::string_view> keys) {
  for (const compiler::Member& member : *object.object()) {
    if (std::find(keys.begin(), keys.end(), member.key) != keys.end()) continue;
    NameHint names(member.key);
    for (const std::string_view key : keys) names.consider(key);
    diagnostics_.error(member.key_place, "unknown-key", std::string(what) + " has no key " + in_quotes(member.key),
                       names.text("keys"));
  }
}

const Json* ValueReader::required(const Json& object, std::string_view what, std::string_view key,
                                  std::string_view example) {
  const Json* value = object.find(key);
  if (value == nullptr) {
    diagnostics_.error(object.place, "missing-key", std::string(what) + " needs " + in_quotes(key),
                       "add, for example, " + in_quotes(key) + ": " + std::string(example));
  }
  return value;
}

}  // namespace spellvm::tools
