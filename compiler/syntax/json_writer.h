// The one writer of JSON. Each function gives the text of a value, and objects and arrays are built from such texts.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/source/diagnostics.h"
#include "compiler/syntax/json.h"

namespace spellvm::compiler {

// Each member is a key as plain text, and a value that is JSON already.
using JsonMembers = std::vector<std::pair<std::string, std::string>>;

enum class JsonLayout : uint8_t {
  OneLine,
  Wrapped,  // An object or array that is long gets a line for each item.
};

// Control characters are escaped, and bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);

// Gives the shortest text that reads back as the same number. JSON has no infinity or NaN, so those become null.
std::string json_number(double number);

inline std::string json_bool(bool flag) { return flag ? "true" : "false"; }

std::string json_array(const std::vector<std::string>& items, JsonLayout layout = JsonLayout::OneLine);
std::string json_object(const JsonMembers& members, JsonLayout layout = JsonLayout::OneLine);

// Writes a value that was read, without its comments.
std::string json_text(const Json& json, JsonLayout layout = JsonLayout::OneLine);

// Writes a diagnostic for tools, as one object and a line break. Its "message" includes the hint.
std::string render_json(const Diagnostic& diagnostic);

}  // namespace spellvm::compiler
