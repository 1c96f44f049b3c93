// What simdjson lacks: comments, trailing commas, a limit on nesting, and errors that name their place and cause.
#pragma once

#include <string>
#include <string_view>

#include "compiler/source/diagnostics.h"

namespace spellvm::compiler {

struct PlainJson {
  std::string text;           // comments and trailing commas are spaces, so every offset is kept
  bool is_one_value = false;  // the brackets close, within the limit, and nothing follows them
};

PlainJson blank_comments(std::string_view text);

// A token is a string, a bracket, a comma, a colon, or a run of anything else.
size_t end_of_token(std::string_view text, size_t start);

// Each reports the first mistake in a file that is known to have one.
void explain_encoding_error(const Source& source, Diagnostics& diagnostics);
void explain_syntax_error(const Source& source, std::string_view plain, Diagnostics& diagnostics);

}  // namespace spellvm::compiler
