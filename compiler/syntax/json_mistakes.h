// Puts the mistakes that people make in JSON into words.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "compiler/source/diagnostics.h"

namespace spellvm::compiler {

// A mistake that has yet to be reported.
struct Mistake {
  size_t offset = 0;
  size_t length = 0;
  std::string message;
  std::string hint;
  const char* code = "json";
};

// Finds the cause that an unexpected token gives away, such as a curly quote. It is at `offset`, and `length` long.
std::optional<Mistake> mistake_in_token(std::string_view text, size_t offset, size_t length);

// Finds the first mistake in a token that starts with a double quote.
std::optional<Mistake> mistake_in_string(std::string_view text, size_t offset, size_t length);

// Reports the first byte that is not UTF-8 text, in a file that is known to have one.
void explain_encoding_error(const Source& source, Diagnostics& diagnostics);

}  // namespace spellvm::compiler
