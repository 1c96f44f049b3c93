// The tokens of a formula.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace spellvm::compiler {

struct Token {
  enum class Kind : uint8_t { End, Number, Word, Text, UnclosedText, Symbol };

  Kind kind = Kind::End;
  size_t offset = 0;
  std::string_view spelling;

  size_t end() const { return offset + spelling.size(); }
};

// The first token at or after `offset`. Any character that starts no other token is a Symbol.
Token token_at(std::string_view formula, size_t offset);

// What a Text token says, without its quotes and backslashes.
std::string text_of(const Token& token);

// The size of the name or keyword that the text starts with, or 0.
size_t size_of_word(std::string_view text);

bool is_keyword(std::string_view word);

using Words = absl::flat_hash_set<std::string>;

// Adds every name or keyword in any text to `words`.
void collect_words(std::string_view text, Words& words);

}  // namespace spellvm::compiler
