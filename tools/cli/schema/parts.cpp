#include "tools/cli/schema/parts.h"

#include "compiler/syntax/json_writer.h"

namespace spellvm::tools::schema_parts {
namespace {

using compiler::json_string;

}  // namespace

std::string object(const Members& members) { return compiler::json_object(members, compiler::JsonLayout::Wrapped); }

std::string array(const std::vector<std::string>& items) {
  return compiler::json_array(items, compiler::JsonLayout::Wrapped);
}

std::string strings(const std::vector<std::string>& texts) {
  std::vector<std::string> items;
  items.reserve(texts.size());
  for (const std::string& text : texts) items.push_back(json_string(text));
  return array(items);
}

std::string reference(std::string_view name) {
  return object({{"$ref", json_string("#/definitions/" + std::string(name))}});
}

// Draft 7 ignores what stands beside a $ref, hence the allOf. A hover does not show "default", hence the sentence.
std::string described(const std::string& schema, std::string_view description, std::string_view default_json) {
  std::string text(description);
  Members members;
  if (!default_json.empty()) text += (text.empty() ? "Default: " : " Default: ") + std::string(default_json);
  if (!text.empty()) members.emplace_back("description", json_string(text));
  if (!default_json.empty()) members.emplace_back("default", default_json);
  members.emplace_back("allOf", array({schema}));
  return object(members);
}

std::string one_name_of(const Members& names) {
  std::vector<std::string> values;
  std::vector<std::string> descriptions;
  for (const auto& [name, description] : names) {
    values.push_back(name);
    descriptions.push_back(description);
  }
  return object({{"type", R"("string")"}, {"enum", strings(values)}, {"enumDescriptions", strings(descriptions)}});
}

Members closed_object(Members properties, const std::vector<std::string>& required) {
  properties.emplace_back("comment", reference("comment"));
  Members keywords = {
      {"properties", object(properties)}, {"patternProperties", R"({"^//": true})"}, {"additionalProperties", "false"}};
  if (!required.empty()) keywords.emplace_back("required", strings(required));
  return keywords;
}

std::string when_key_is(const std::string& key, std::string_view name, const std::string& schema) {
  const std::string has_name = object({{key, object({{"const", json_string(name)}})}});
  return object({{"if", object({{"properties", has_name}, {"required", strings({key})}})}, {"then", schema}});
}

}  // namespace spellvm::tools::schema_parts
