#include "compiler/syntax/json_writer.h"

#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

#include <array>
#include <charconv>
#include <cmath>

#include "compiler/source/text.h"

namespace spellvm::compiler {
namespace {

constexpr size_t kLongestOnOneLine = 80;

// A JSON string holds no raw line break, so each one here is layout.
std::string bracketed(char open, const std::vector<std::string>& items, char close, JsonLayout layout) {
  const std::string line = absl::StrJoin(items, ", ");
  const bool is_short = line.size() <= kLongestOnOneLine && line.find('\n') == std::string::npos;
  if (layout == JsonLayout::OneLine || is_short) return open + line + close;
  return open + absl::StrReplaceAll("\n" + absl::StrJoin(items, ",\n"), {{"\n", "\n  "}}) + "\n" + close;
}

}  // namespace

std::string json_string(std::string_view text) {
  std::string result = "\"";
  for (size_t offset = 0; offset < text.size();) {
    const Character character = character_at(text, offset);
    if (character.code == '"' || character.code == '\\') result += '\\';
    if (!character.valid || is_control(character.code)) {
      result += absl::StrFormat("\\u%04x", static_cast<unsigned>(character.code));
    } else {
      result += text.substr(offset, character.size);
    }
    offset += character.size;
  }
  return result + '"';
}

std::string json_number(double number) {
  if (!std::isfinite(number)) return "null";
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr};
}

std::string json_array(const std::vector<std::string>& items, JsonLayout layout) {
  return bracketed('[', items, ']', layout);
}

std::string json_object(const JsonMembers& members, JsonLayout layout) {
  std::vector<std::string> items;
  items.reserve(members.size());
  for (const auto& [key, value] : members) items.push_back(json_string(key) + ": " + value);
  return bracketed('{', items, '}', layout);
}

std::string json_text(const Json& json, JsonLayout layout) {
  if (const bool* flag = json.boolean()) return json_bool(*flag);
  if (const std::string* text = json.string()) return json_string(*text);
  if (const double* number = json.number()) return json_number(*number);
  if (json.array() != nullptr) {
    std::vector<std::string> items;
    for (const Json& item : *json.array()) items.push_back(json_text(item, layout));
    return json_array(items, layout);
  }
  if (json.object() == nullptr) return "null";
  JsonMembers members;
  for (const Member& member : *json.object()) members.emplace_back(member.key, json_text(member.value, layout));
  return json_object(members, layout);
}

std::string render_json(const Diagnostic& diagnostic) {
  const std::string message = diagnostic.message + (diagnostic.hint.empty() ? "" : "; " + diagnostic.hint);
  const JsonMembers members = {
      {"file", json_string(diagnostic.file)},        {"line", std::to_string(diagnostic.line)},
      {"column", std::to_string(diagnostic.column)}, {"severity", json_string(severity_name(diagnostic.severity))},
      {"code", json_string(diagnostic.code)},        {"message", json_string(message)}};
  return json_object(members) + "\n";
}

}  // namespace spellvm::compiler
