#include "tools/play/timeline/words.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "compiler/source/text.h"
#include "compiler/syntax/json_writer.h"

namespace spellvm::tools {
namespace {

// Below this, a double holds every whole number, and a reader wants no exponent.
constexpr double kLargestPlain = 1e15;

template <class... Arguments>
void write_chars(std::string& out, Arguments... arguments) {
  std::array<char, 32> digits;  // NOLINT(cppcoreguidelines-pro-type-member-init): to_chars fills it
  const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), arguments...).ptr;
  out.append(digits.data(), static_cast<size_t>(end - digits.data()));
}

bool is_small_and_whole(double number) {
  return std::abs(number) < kLargestPlain && number == static_cast<double>(static_cast<int64_t>(number));
}

// Most numbers in a game are this short, and whole numbers are far quicker to write than doubles.
void write_thousandths(int64_t thousandths, std::string& out) {
  if (thousandths < 0) out += '-';
  write_chars(out, std::abs(thousandths) / 1000);
  out += '.';
  for (int64_t rest = std::abs(thousandths) % 1000; rest != 0; rest = rest % 100 * 10) {
    out += static_cast<char>('0' + rest / 100);
  }
}

constexpr std::array<bool, 256> kNeedsNoEscape = [] {
  std::array<bool, 256> plain{};
  for (size_t c = ' '; c <= '~'; ++c) plain[c] = c != '"' && c != '\\';
  return plain;
}();

bool needs_no_escape(std::string_view text) {
  bool plain = true;
  for (const char c : text) plain &= kNeedsNoEscape[static_cast<unsigned char>(c)];
  return plain;
}

}  // namespace

void write_whole(uint64_t number, std::string& out) { write_chars(out, number); }

void write_exact(double number, std::string& out) {
  const double thousandths = number * 1000;
  if (is_small_and_whole(number)) {
    write_chars(out, static_cast<int64_t>(number));
  } else if (is_small_and_whole(thousandths) && thousandths / 1000 == number) {
    write_thousandths(static_cast<int64_t>(thousandths), out);
  } else {
    write_chars(out, number);
  }
}

void write_json_number(double number, std::string& out) {
  if (std::isfinite(number)) {
    write_exact(number, out);
  } else {
    out += "null";
  }
}

void write_rounded(double number, std::string& out) {
  constexpr double kRoundingNoise = 1e-9;
  const double size = std::abs(number);
  if (size > kRoundingNoise && size < 0.01) {
    write_chars(out, number, std::chars_format::general, 3);
  } else {
    write_exact(size < kLargestPlain / 1000 ? std::round(number * 1000) / 1000 : number, out);
  }
}

void write_quoted(std::string_view text, std::string& out) {
  if (!needs_no_escape(text)) {
    out += compiler::json_string(text);
    return;
  }
  out += '"';
  out += text;
  out += '"';
}

void write_harmless(std::string_view text, std::string& out) {
  if (needs_no_escape(text)) {
    out += text;
  } else {
    out += compiler::harmless(text);
  }
}

size_t characters_in(std::string_view text) {
  return text.size() - static_cast<size_t>(std::count_if(text.begin(), text.end(), compiler::is_continuation_byte));
}

std::string count_of(size_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::string_view outcome_name(spell_outcome outcome) {
  if (outcome == SPELL_OUTCOME_FINISHED) return "finished";
  return outcome == SPELL_OUTCOME_CANCELLED ? "cancelled" : "failed";
}

std::string_view reason_name(spell_reason reason) {
  if (reason == SPELL_RELEASE_FINISHED) return "finished";
  return reason == SPELL_RELEASE_CANCELLED ? "cancelled" : "stopped";
}

}  // namespace spellvm::tools
