// A JSON file as the layout sees it: tokens as they were spelt, each with its comments.
#pragma once

#include <string_view>
#include <vector>

namespace spellvm::compiler {

struct LayoutComment {
  std::string_view text;
  bool follows_blank_line = false;
};

// A value, with its key if it is a member of an object.
struct LayoutNode {
  std::string_view key;    // With its quotes.
  std::string_view token;  // A scalar, or an opening bracket.
  std::vector<LayoutNode> children;

  bool follows_blank_line = false;
  std::vector<LayoutComment> above;       // On lines of their own.
  std::vector<std::string_view> beside;   // After it, on its last line.
  std::vector<std::string_view> opening;  // After its opening bracket, on that line.
  std::vector<LayoutComment> closing;     // Before its closing bracket.

  // The layout fills these in.
  size_t width = 0;  // On one line, without the key.
  bool must_break = false;

  bool is_object() const { return token == "{"; }
  bool is_array() const { return token == "["; }
};

// The text must be sound JSON. The result is the file: its one child is the value, and `closing` has the last comments.
LayoutNode read_layout_tree(std::string_view text);

}  // namespace spellvm::compiler
