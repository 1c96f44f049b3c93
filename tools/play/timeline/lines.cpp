#include "tools/play/timeline/lines.h"

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "compiler/source/text.h"
#include "tools/play/timeline/words.h"

namespace spellvm::tools {
namespace {

using compiler::Json;

constexpr double kAbsoluteTolerance = 1e-8;
constexpr double kRelativeTolerance = 1e-9;

std::string describe(const Json& json) {
  std::string text;
  if (json.is_null()) return "null";
  if (json.boolean() != nullptr) return *json.boolean() ? "true" : "false";
  if (json.string() != nullptr) return compiler::in_quotes(*json.string());
  if (json.array() != nullptr) return "a list of " + std::to_string(json.array()->size());
  if (json.number() == nullptr) return json.kind_name();
  write_exact(*json.number(), text);
  return text;
}

bool are_close(double a, double b) {
  return std::abs(a - b) <= std::max(kAbsoluteTolerance, kRelativeTolerance * std::max(std::abs(a), std::abs(b)));
}

bool are_same_scalar(const Json& want, const Json& got, const std::string& path) {
  if (want.value.index() != got.value.index()) return false;
  if (want.number() != nullptr) return are_close(*want.number(), *got.number());
  if (want.boolean() != nullptr) return *want.boolean() == *got.boolean();
  if (want.string() == nullptr) return want.is_null();
  // The rest of the path depends on the folder that the command ran in.
  if (path == "file") {
    return std::filesystem::path(*want.string()).filename() == std::filesystem::path(*got.string()).filename();
  }
  return *want.string() == *got.string();
}

// Returns the first difference in words, or nothing.
std::string difference_between(const Json& want, const Json& got, const std::string& path) {
  if (want.array() != nullptr && got.array() != nullptr && want.array()->size() == got.array()->size()) {
    std::string words;
    for (size_t index = 0; index < want.array()->size() && words.empty(); ++index) {
      words =
          difference_between((*want.array())[index], (*got.array())[index], path + "[" + std::to_string(index) + "]");
    }
    return words;
  }
  return are_same_scalar(want, got, path) ? "" : path + " should be " + describe(want) + ", but is " + describe(got);
}

void compare_objects(const Json& want, const Json& got, const std::string& prefix, std::vector<Mismatch>& found) {
  for (const compiler::Member& member : *want.object()) {
    const std::string path = prefix + member.key;
    const Json* other = got.find(member.key);
    if (other == nullptr) {
      found.push_back({path + " is missing", &want, &member, nullptr});
    } else if (member.value.object() != nullptr && other->object() != nullptr) {
      compare_objects(member.value, *other, path + ".", found);
    } else if (std::string words = difference_between(member.value, *other, path); !words.empty()) {
      found.push_back({std::move(words), &want, &member, other});
    }
  }
}

}  // namespace

std::vector<TimelineLine> lines_of(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<TimelineLine> lines;
  for (size_t number = 1; !text.empty(); ++number) {
    std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    if (!line.empty() && !line.starts_with("//")) lines.push_back({line, number});
  }
  return lines;
}

ParsedLine::ParsedLine(std::string_view text) : source_(std::make_unique<compiler::Source>("line", std::string(text))) {
  compiler::Diagnostics diagnostics;
  json_ = compiler::read_json(*source_, diagnostics);
  if (diagnostics.error_count() > 0) {
    problem_ = "this line is not one JSON object: " + diagnostics.sorted().front().message;
  } else if (!json_ || json_->object() == nullptr) {
    problem_ = "this line is not a JSON object";
  }
}

std::vector<Mismatch> mismatches(const Json& expected, const Json& actual) {
  std::vector<Mismatch> found;
  compare_objects(expected, actual, "", found);
  return found;
}

}  // namespace spellvm::tools
