#include "compiler/syntax/layout_tree.h"

#include <absl/algorithm/container.h>

#include <algorithm>
#include <utility>

#include "compiler/syntax/json_syntax.h"

namespace spellvm::compiler {
namespace {

size_t line_breaks_in(std::string_view space) {
  return static_cast<size_t>(std::max(absl::c_count(space, '\n'), absl::c_count(space, '\r')));
}

// Gives a comment to what it follows on the same line, or else keeps it for what comes next.
void place_comment(std::string_view comment, size_t breaks_before, bool is_inside_member, LayoutNode& parent,
                   bool is_file) {
  const bool is_beside = breaks_before == 0 && parent.closing.empty() && !is_inside_member;
  std::vector<std::string_view>& line = parent.children.empty() ? parent.opening : parent.children.back().beside;
  const bool line_has_ended = !line.empty() && line.back().starts_with("//");
  if (is_beside && !line_has_ended && !(is_file && parent.children.empty())) {
    line.push_back(comment);
  } else {
    parent.closing.push_back({comment, breaks_before > 1});
  }
}

}  // namespace

LayoutNode read_layout_tree(std::string_view text) {
  std::vector<LayoutNode> open(1);  // The file, and then the arrays and objects that have not closed yet.
  LayoutNode next;
  for (size_t end = 0, start = skip_space(text, 0); start < text.size(); start = skip_space(text, end)) {
    const size_t breaks_before = line_breaks_in(text.substr(end, start - end));
    const bool is_comment = text[start] == '/';
    end = is_comment ? end_of_comment(text, start) : end_of_token(text, start);
    std::string_view token = text.substr(start, end - start);
    LayoutNode& parent = open.back();

    if (is_comment) {
      token.remove_suffix(token.size() - 1 - token.find_last_not_of(" \t"));
      place_comment(token, breaks_before, !next.key.empty(), parent, open.size() == 1);
    } else if (token == "]" || token == "}") {
      LayoutNode closed = std::move(parent);
      open.pop_back();
      open.back().children.push_back(std::move(closed));
    } else if (token != "," && token != ":") {
      if (next.key.empty()) next.follows_blank_line = breaks_before > 1;
      if (parent.is_object() && next.key.empty()) {
        next.key = token;
        continue;
      }
      next.token = token;
      next.above = std::exchange(parent.closing, {});
      (next.is_object() || next.is_array() ? open : parent.children).push_back(std::exchange(next, {}));
    }
  }
  return std::move(open.front());
}

}  // namespace spellvm::compiler
