#include "tools/play/timeline/comparison.h"

#include <algorithm>
#include <span>
#include <vector>

#include "compiler/source/text.h"
#include "tools/play/timeline/lines.h"
#include "tools/play/timeline/words.h"

namespace spellvm::tools {
namespace {

using Difference = std::optional<std::string>;

constexpr size_t kLinesOfContext = 2;
constexpr size_t kMostBytesShown = 400;

std::string shown(std::string_view text) {
  return compiler::harmless(text.substr(0, kMostBytesShown)) + (text.size() > kMostBytesShown ? "..." : "");
}

Difference compare_lines(std::string_view expected, std::string_view actual) {
  if (expected == actual) return std::nullopt;
  const ParsedLine want(expected);
  const ParsedLine got(actual);
  if (want.object() == nullptr) return want.problem();
  if (got.object() == nullptr) return got.problem();
  const std::vector<Mismatch> wrong = mismatches(*want.object(), *got.object());
  return wrong.empty() ? std::nullopt : Difference(wrong.front().words);
}

Difference compare_at(size_t index, std::span<const TimelineLine> expected, std::span<const TimelineLine> actual) {
  if (index == expected.size()) return "the timeline has " + count_of(actual.size() - index, "more line");
  if (index == actual.size()) return "the timeline ends " + count_of(expected.size() - index, "line") + " too soon";
  return compare_lines(expected[index].text, actual[index].text);
}

}  // namespace

Difference first_difference(const std::string& expected_file, std::string_view expected, std::string_view actual,
                            const Palette& palette) {
  const std::vector<TimelineLine> want = lines_of(expected);
  const std::vector<TimelineLine> got = lines_of(actual);
  for (size_t index = 0; index < std::max(want.size(), got.size()); ++index) {
    const Difference difference = compare_at(index, want, got);
    if (!difference) continue;

    const size_t after_last = want.empty() ? 1 : want.back().number + 1;
    const size_t number = index < want.size() ? want[index].number : after_last;
    std::string text =
        "  " + compiler::harmless(expected_file + ":" + std::to_string(number) + ": " + *difference) + "\n";
    const auto add = [&](std::string_view colour, std::string_view label, const TimelineLine& line) {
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
