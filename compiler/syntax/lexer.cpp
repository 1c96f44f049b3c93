#include "compiler/syntax/lexer.h"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>

#include "compiler/source/text.h"

namespace spellvm::compiler {
namespace {

// Letters of any script count, but not the blocks of punctuation, from which word processors take quotes and dashes.
bool is_letter(char32_t code) {
  if (code < 0x80) return code == '_' || absl::ascii_isalpha(static_cast<unsigned char>(code));
  const bool punctuation = code < 0xC0 || code == 0xD7 || code == 0xF7 || (code >= 0x2000 && code < 0x3040);
  return !punctuation && code < 0xFE00;
}

bool digit_at(std::string_view text, size_t offset) {
  return offset < text.size() && absl::ascii_isdigit(text[offset]);
}

size_t skip_digits(std::string_view text, size_t offset) {
  while (digit_at(text, offset)) ++offset;
  return offset;
}

size_t size_of_number(std::string_view text) {
  size_t end = skip_digits(text, 0);
  if (text.substr(end, 1) == "." && (end > 0 || digit_at(text, 1))) end = skip_digits(text, end + 1);
  if (end == 0 || end == text.size() || absl::ascii_tolower(text[end]) != 'e') return end;
  const std::string_view sign = text.substr(end + 1, 1);
  const size_t exponent = end + (sign == "+" || sign == "-" ? 2 : 1);
  return digit_at(text, exponent) ? skip_digits(text, exponent) : end;
}

bool is_escape(std::string_view text) { return text == "\\\\" || text == "\\'" || text == "\\\""; }

// 0 if the closing quote is missing.
size_t size_of_text(std::string_view text) {
  for (size_t at = 1; at < text.size(); ++at) {
    if (text[at] == text[0]) return at + 1;
    if (is_escape(text.substr(at, 2))) ++at;
  }
  return 0;
}

size_t size_of_symbol(std::string_view text) {
  if (text.size() < 2 || !absl::ascii_ispunct(text[1])) return character_at(text, 0).size;
  // Those after "||" belong to other languages, and are only here to get a hint of their own.
  constexpr std::array<std::string_view, 11> kLong = {
      "===", "!==", "==", "!=", "<=", ">=", "&&", "||", "**", "~=", "<>"};
  for (const std::string_view symbol : kLong) {
    if (text.starts_with(symbol)) return symbol.size();
  }
  return character_at(text, 0).size;
}

}  // namespace

Token token_at(std::string_view formula, size_t offset) {
  while (offset < formula.size() && absl::ascii_isspace(formula[offset])) ++offset;
  const std::string_view rest = formula.substr(offset);
  const auto token = [&](Token::Kind kind, size_t size) { return Token{kind, offset, rest.substr(0, size)}; };
  if (rest.empty()) return token(Token::Kind::End, 0);
  if (const size_t size = size_of_number(rest)) return token(Token::Kind::Number, size);
  if (const size_t size = size_of_word(rest)) return token(Token::Kind::Word, size);
  if (rest[0] != '\'' && rest[0] != '"') return token(Token::Kind::Symbol, size_of_symbol(rest));
  const size_t size = size_of_text(rest);
  return size > 0 ? token(Token::Kind::Text, size) : token(Token::Kind::UnclosedText, rest.size());
}

std::string text_of(const Token& token) {
  std::string text;
  for (size_t at = 1; at + 1 < token.spelling.size(); ++at) {
    if (is_escape(token.spelling.substr(at, 2))) ++at;
    text += token.spelling[at];
  }
  return text;
}

size_t size_of_word(std::string_view text) {
  size_t size = 0;
  while (size < text.size()) {
    const Character character = character_at(text, size);
    if (!is_letter(character.code) && !(size > 0 && digit_at(text, size))) break;
    size += character.size;
  }
  return size;
}

void collect_words(std::string_view text, Words& words) {
  for (size_t offset = 0; offset < text.size();) {
    const size_t size = size_of_word(text.substr(offset));
    if (size > 0) words.emplace(text.substr(offset, size));
    offset += size > 0 ? size : character_at(text, offset).size;
  }
}

bool is_keyword(std::string_view word) {
  constexpr std::array<std::string_view, 9> kKeywords = {"and", "or",   "not",   "in",  "for",
                                                         "if",  "true", "false", "none"};
  return std::find(kKeywords.begin(), kKeywords.end(), word) != kKeywords.end();
}

}  // namespace spellvm::compiler
