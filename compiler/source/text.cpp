#include "compiler/source/text.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace spellvm::compiler {
namespace {

constexpr std::string_view kReplacement = "\xEF\xBF\xBD";
constexpr size_t kLongestName = 64;

// Insertions, deletions, replacements and swaps of neighbours; letter case is free.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::array<std::array<size_t, kLongestName + 1>, 3> rows{};
  std::iota(rows[0].begin(), rows[0].end(), 0);
  const auto same = [&](size_t i, size_t j) { return absl::ascii_tolower(a[i - 1]) == absl::ascii_tolower(b[j - 1]); };
  for (size_t i = 1; i <= a.size(); ++i) {
    auto& row = rows[i % 3];
    const auto& above = rows[(i + 2) % 3];
    const auto& two_above = rows[(i + 1) % 3];
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return rows[a.size() % 3][b.size()];
}

}  // namespace

Character character_at(std::string_view text, size_t offset) {
  const auto lead = static_cast<unsigned char>(text[offset]);
  if (lead < 0x80) return {.code = lead};

  constexpr Character kInvalid{.code = 0xFFFD, .valid = false};
  const size_t size = 2 + static_cast<size_t>(lead >= 0xE0) + static_cast<size_t>(lead >= 0xF0);
  if (lead < 0xC2 || lead > 0xF4 || offset + size > text.size()) return kInvalid;
  char32_t code = lead & (0x7FU >> size);
  for (const char byte : text.substr(offset + 1, size - 1)) {
    if (!is_continuation_byte(byte)) return kInvalid;
    code = code << 6U | (static_cast<unsigned char>(byte) & 0x3FU);
  }
  constexpr std::array<char32_t, 3> kSmallest = {0x80, 0x800, 0x10000};
  if (code < kSmallest[size - 2] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) return kInvalid;
  return {.code = code, .size = size};
}

bool is_control(char32_t code) {
  const bool reorders_text = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  const bool marks_direction = code == 0x061C || code == 0x200E || code == 0x200F;
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || reorders_text || marks_direction;
}

std::string in_quotes(std::string_view text) {
  size_t end = std::min(text.size(), 2 * kLongestName);
  while (end > 0 && end < text.size() && is_continuation_byte(text[end])) --end;
  return '"' + std::string(text.substr(0, end)) + (end < text.size() ? "...\"" : "\"");
}

std::string harmless(std::string_view text) {
  std::string result;
  for (size_t offset = 0; offset < text.size();) {
    const Character character = character_at(text, offset);
    if (character.code == '\t') {
      result += ' ';
    } else {
      result += character.valid && !is_control(character.code) ? text.substr(offset, character.size) : kReplacement;
    }
    offset += character.size;
  }
  return result;
}

std::optional<double> finite_number_of(std::string_view digits) {
  double number = 0;
  if (!absl::SimpleAtod({digits.data(), digits.size()}, &number) || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::string alternatives(std::span<const std::string_view> names) {
  constexpr size_t kMostShown = 20;
  std::string text;
  for (size_t i = 0; i < names.size(); ++i) {
    if (i == kMostShown) return text + ", ...";
    if (i > 0) text += i + 1 == names.size() ? " or " : ", ";
    text += in_quotes(names[i]);
  }
  return text;
}

Closest::Closest(std::string_view word) : word_(word), best_distance_(std::clamp<size_t>(word.size() / 3, 1, 3) + 1) {}

void Closest::consider(std::string_view name) {
  const size_t longer = std::max(name.size(), word_.size());
  const size_t shorter = std::min(name.size(), word_.size());
  if (longer > kLongestName || longer - shorter > best_distance_ || name == word_) return;
  const size_t distance = edit_distance(word_, name);
  if (distance >= longer) return;
  // A tie goes by the alphabet, because names may come in a hash table's order.
  if (distance < best_distance_ || (distance == best_distance_ && name < best_)) {
    best_ = name;
    best_distance_ = distance;
  }
}

std::string Closest::hint(std::string otherwise) const {
  if (best_.empty()) return otherwise;
  return "did you mean " + in_quotes(best_) + "?";
}

void NameHint::consider(std::string_view name) {
  constexpr size_t kMostListed = 10;
  closest_.consider(name);
  if (count_ < kMostListed) listed_ += (count_ == 0 ? "" : ", ") + in_quotes(name);
  if (count_++ == kMostListed) listed_ += ", ...";
}

std::string NameHint::text(std::string_view plural) const {
  const std::string noun(plural);
  return closest_.hint(count_ == 0 ? "there are no " + noun : "the " + noun + " are " + listed_);
}

}  // namespace spellvm::compiler
