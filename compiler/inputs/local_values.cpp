#include "compiler/inputs/local_values.h"

#include <absl/algorithm/container.h>
#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

namespace spellvm::compiler {
namespace {

bool is_digits(std::string_view text) { return text.find_first_not_of("0123456789") == std::string_view::npos; }

// Whether the digits are grouped by the mark as in 1,234,567, or as India's are in 12,34,567.
bool is_grouped_by(const std::string& whole, char mark) {
  const std::vector<std::string> groups = absl::StrSplit(whole, mark);
  const auto is_inner = [](const std::string& group) { return group.size() == 2 || group.size() == 3; };
  return groups.size() > 1 && absl::c_all_of(groups, is_digits) && !groups[0].empty() && groups[0].size() <= 3 &&
         groups[0][0] != '0' && groups.back().size() == 3 && std::all_of(groups.begin() + 1, groups.end(), is_inner);
}

// Blanks and apostrophes of every kind become one mark for grouping.
std::string in_ascii(std::string_view text) {
  std::string plain = absl::StrReplaceAll(std::string(text), {{"\xC2\xA0", " "},      // No-break space.
                                                              {"\xE2\x80\xAF", " "},  // Narrow no-break space.
                                                              {"\xE2\x80\x89", " "},  // Thin space.
                                                              {"\xE2\x80\x99", " "},  // Curly apostrophe.
                                                              {"'", " "},
                                                              {"\xE2\x88\x92", "-"}});  // Minus sign.
  absl::StripAsciiWhitespace(&plain);
  return plain;
}

// A number without its sign, exponent and percent sign, in digits that C would read.
struct Digits {
  std::string text;
  char proves_mark = 0;
  char doubtful_mark = 0;
};

std::optional<Digits> read_digits(const std::string& text) {
  const size_t last = text.find_last_of(".,");
  const char mark = last == std::string::npos ? '\0' : text[last];
  const char other_mark = mark == '.' ? ',' : '.';
  const auto ungrouped = [](const std::string& whole) {
    return absl::StrReplaceAll(whole, {{",", ""}, {".", ""}, {" ", ""}});
  };
  if (mark != 0 && text.find(mark) != last) {
    return is_grouped_by(text, mark) ? std::optional(Digits{ungrouped(text), other_mark}) : std::nullopt;
  }

  const std::string whole = text.substr(0, last);
  const std::string fraction = mark == 0 ? "" : text.substr(last + 1);
  const bool is_sound = is_digits(whole) || is_grouped_by(whole, ' ') || is_grouped_by(whole, other_mark);
  if (!is_sound || !is_digits(fraction) || (whole.empty() && fraction.empty())) return std::nullopt;
  Digits digits{ungrouped(whole) + '.' + fraction};
  (mark != 0 && is_grouped_by(text, mark) ? digits.doubtful_mark : digits.proves_mark) = mark;
  return digits;
}

}  // namespace

std::optional<LocalNumber> read_local_number(std::string_view written) {
  std::string text = in_ascii(written);
  const bool is_percent = text.ends_with('%');
  if (is_percent) text = in_ascii(text.substr(0, text.size() - 1));
  const std::string sign = text.starts_with('-') || text.starts_with('+') ? text.substr(0, 1) : "";
  text.erase(0, sign.size());
  int64_t exponent = 0;
  const size_t exponent_at = text.find_first_of("eE");
  if (int32_t given = 0; exponent_at != std::string::npos) {
    if (!absl::SimpleAtoi(text.substr(exponent_at + 1), &given)) return std::nullopt;
    exponent = given;
  }
  const std::optional<Digits> digits = read_digits(text.substr(0, exponent_at));
  if (!digits) return std::nullopt;

  // Moving the exponent, where dividing would round twice, makes 7% the very number that 0.07 is.
  const auto read_with = [&](int64_t shift, double& value) {
    const std::string plain = sign + digits->text + 'e' + std::to_string(exponent + shift - (is_percent ? 2 : 0));
    return absl::SimpleAtod(plain, &value) && std::isfinite(value);
  };
  LocalNumber number{0, digits->proves_mark};
  if (!read_with(0, number.value)) return std::nullopt;
  if (exponent_at == std::string::npos && read_with(3, number.value_if_grouped))
    number.doubtful_mark = digits->doubtful_mark;
  return number;
}

std::optional<bool> read_local_bool(std::string_view text) {
  // A spreadsheet saves these in its user's language. Only ASCII letters change their case here.
  constexpr std::array<std::array<std::string_view, 2>, 17> kWords = {{
      {"FALSE", "TRUE"},
      {"0", "1"},
      {"FALSCH", "WAHR"},
      {"FAUX", "VRAI"},
      {"FALSO", "VERDADERO"},
      {"FALSO", "VERDADEIRO"},
      {"FALSO", "VERO"},
      {"ONWAAR", "WAAR"},
      {"FALSKT", "SANT"},
      {"FALSK", "SAND"},
      {"USANN", "SANN"},
      {"EPÄTOSI", "TOSI"},
      {"FAŁSZ", "PRAWDA"},
      {"NEPRAVDA", "PRAVDA"},
      {"HAMIS", "IGAZ"},
      {"YANLIŞ", "DOĞRU"},
      {"ЛОЖЬ", "ИСТИНА"},
  }};
  const std::string word = absl::AsciiStrToUpper(std::string(text));
  for (const auto& [no, yes] : kWords) {
    if (word == no || word == yes) return word == yes;
  }
  return std::nullopt;
}

}  // namespace spellvm::compiler
