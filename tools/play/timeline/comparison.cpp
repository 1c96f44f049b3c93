#include "tools/play/timeline/comparison.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <span>
#include <vector>

#include "compiler/source/text.h"
#include "compiler/syntax/json.h"
#include "tools/play/timeline/words.h"

namespace spellvm::tools {
namespace {

using compiler::Json;
using Difference = std::optional<std::string>;

constexpr double kAbsoluteTolerance = 1e-8;
constexpr double kRelativeTolerance = 1e-9;
constexpr size_t kLinesOfContext = 2;
constexpr size_t kMostBytesShown = 400;

struct Line {
  std::string_view text;
  size_t number = 0;
};

// Without blank lines and comments.
std::vector<Line> lines_of(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<Line> lines;
  for (size_t number = 1; !text.empty(); ++number) {
    std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    if (!line.empty() && !line.starts_with("//")) lines.push_back({line, number});
  }
  return lines;
}

std::string shown(std::string_view text) {
  return compiler::harmless(text.substr(0, kMostBytesShown)) + (text.size() > kMostBytesShown ? "..." : "");
}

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
  if (path == "file")
    return std::filesystem::path(*want.string()).filename() == std::filesystem::path(*got.string()).filename();
  return *want.string() == *got.string();
}

Difference compare(const Json& want, const Json& got, const std::string& path);

// An empty path is the line itself, which may have more keys than were expected.
Difference compare_objects(const Json& want, const Json& got, const std::string& path) {
  const std::string prefix = path.empty() ? "" : path + ".";
  for (const compiler::Member& member : *want.object()) {
    const Json* other = got.find(member.key);
    if (other == nullptr) return prefix + member.key + " is missing";
    if (Difference difference = compare(member.value, *other, prefix + member.key)) return difference;
  }
  if (path.empty()) return std::nullopt;
  for (const compiler::Member& member : *got.object()) {
    if (want.find(member.key) == nullptr) return prefix + member.key + " was not expected";
  }
  return std::nullopt;
}

Difference compare(const Json& want, const Json& got, const std::string& path) {
  if (want.object() != nullptr && got.object() != nullptr) return compare_objects(want, got, path);
  if (want.array() != nullptr && got.array() != nullptr && want.array()->size() == got.array()->size()) {
    for (size_t index = 0; index < want.array()->size(); ++index) {
      const std::string item = path + "[" + std::to_string(index) + "]";
      if (Difference difference = compare((*want.array())[index], (*got.array())[index], item)) return difference;
    }
    return std::nullopt;
  }
  if (are_same_scalar(want, got, path)) return std::nullopt;
  return path + " should be " + describe(want) + ", but is " + describe(got);
}

Difference compare_lines(std::string_view expected, std::string_view actual) {
  if (expected == actual) return std::nullopt;
  compiler::Diagnostics diagnostics;
  const compiler::Source expected_source("expected", std::string(expected));
  const compiler::Source actual_source("actual", std::string(actual));
  const std::optional<Json> want = compiler::read_json(expected_source, diagnostics);
  const std::optional<Json> got = compiler::read_json(actual_source, diagnostics);
  if (diagnostics.error_count() > 0) return "this line is not one JSON object: " + diagnostics.sorted().front().message;
  if (!want || !got || want->object() == nullptr) return "this line is not a JSON object";
  return compare(*want, *got, "");
}

Difference compare_at(size_t index, std::span<const Line> expected, std::span<const Line> actual) {
  if (index == expected.size()) return "the timeline has " + count_of(actual.size() - index, "more line");
  if (index == actual.size()) return "the timeline ends " + count_of(expected.size() - index, "line") + " too soon";
  return compare_lines(expected[index].text, actual[index].text);
}

}  // namespace

Difference first_difference(const std::string& expected_file, std::string_view expected, std::string_view actual,
                            const Palette& palette) {
  const std::vector<Line> want = lines_of(expected);
  const std::vector<Line> got = lines_of(actual);
  for (size_t index = 0; index < std::max(want.size(), got.size()); ++index) {
    const Difference difference = compare_at(index, want, got);
    if (!difference) continue;

    const size_t after_last = want.empty() ? 1 : want.back().number + 1;
    const size_t number = index < want.size() ? want[index].number : after_last;
    std::string text =
        "  " + compiler::harmless(expected_file + ":" + std::to_string(number) + ": " + *difference) + "\n";
    const auto add = [&](std::string_view colour, std::string_view label, const Line& line) {
      text.append(colour).append(label).append(shown(line.text)).append(palette.plain).append("\n");
    };
    for (size_t before = index - std::min(index, kLinesOfContext); before < index; ++before) {
      add(palette.dim, "             ", got[before]);
    }
    if (index < want.size()) add(palette.red, "  - expected ", want[index]);
    if (index < got.size()) add(palette.green, "  + got      ", got[index]);
    return text;
  }
  return std::nullopt;
}

}  // namespace spellvm::tools
