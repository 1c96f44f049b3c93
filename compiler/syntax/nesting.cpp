#include "compiler/syntax/nesting.h"

#include <algorithm>

#include "compiler/source/deep_stack.h"
#include "compiler/syntax/json_syntax.h"

namespace spellvm::compiler {
namespace {

constexpr size_t kShallowLevels = 24;

// Each level of a formula takes one of these characters or a `not`, and a backslash may be an escape for any of them.
bool may_hold_deep_formula(std::string_view string) {
  if (string.size() <= kShallowLevels) return false;
  size_t levels = 0;
  for (size_t at = 0; at < string.size(); ++at) {
    const char c = string[at];
    const bool is_symbol =
        c == '(' || c == '[' || c == '-' || c == '!' || c == '^' || c == '?' || c == '.' || c == '\\';
    if (is_symbol || (c == 'n' && string.substr(at, 3) == "not")) ++levels;
  }
  return levels > kShallowLevels;
}

// The answer holds only for a file without syntax errors.
bool may_nest_deeply(std::string_view text) {
  int64_t depth = 0;
  for (size_t at = 0; at < text.size();) {
    const char c = text[at];
    size_t end = at + 1;
    if (c == '/') end = std::max(end, end_of_comment(text, at));
    if (c == '"') end = end_of_token(text, at);
    if (c == '"' && may_hold_deep_formula(text.substr(at, end - at))) return true;
    if (c == ']' || c == '}') depth = std::max<int64_t>(depth - 1, 0);
    if ((c == '[' || c == '{') && ++depth > int64_t{kShallowLevels}) return true;
    if (c == '/' && end == at + 1) return true;
    at = end;
  }
  return false;
}

}  // namespace

bool read_with_enough_stack(const Source& source, Diagnostics& diagnostics, const std::function<void(JsonFile&)>& use) {
  bool is_deep = may_nest_deeply(source.text());
  JsonFile file;
  run_with_stack_for(is_deep, [&] { file = read_json_file(source, diagnostics); });
  is_deep |= file.has_syntax_errors;
  run_with_stack_for(is_deep, [&] {
    JsonFile used = std::move(file);  // Freeing it needs the stack too.
    use(used);
  });
  return is_deep;
}

}  // namespace spellvm::compiler
