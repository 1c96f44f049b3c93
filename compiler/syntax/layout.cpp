#include "compiler/syntax/layout.h"

#include <absl/algorithm/container.h>
#include <absl/strings/str_replace.h>

#include <initializer_list>

#include "compiler/source/text.h"
#include "compiler/syntax/json.h"
#include "compiler/syntax/layout_tree.h"

namespace spellvm::compiler {
namespace {

constexpr size_t kLineWidth = 120;
constexpr size_t kIndent = 2;

size_t columns_of(std::string_view text) {
  return text.size() - static_cast<size_t>(absl::c_count_if(text, is_continuation_byte));
}

size_t width_of_key(const LayoutNode& node) { return node.key.empty() ? 0 : columns_of(node.key) + 2; }

bool has_key_among(const LayoutNode& node, std::initializer_list<std::string_view> keys) {
  return !node.key.empty() && absl::c_find(keys, node.key.substr(1, node.key.size() - 2)) != keys.end();
}

bool is_scalar(const LayoutNode& node) { return !node.is_object() && !node.is_array(); }

bool is_step(const LayoutNode& node) {
  return absl::c_any_of(node.children, [](const LayoutNode& member) { return member.key == R"("op")"; });
}

// A list of steps, or of branches.
bool holds_steps(const LayoutNode& node) {
  const auto is_or_holds_steps = [](const LayoutNode& item) { return is_step(item) || holds_steps(item); };
  return node.is_array() && absl::c_any_of(node.children, is_or_holds_steps);
}

// Whether it has comments or blank lines between its own brackets, other than those inside its children.
bool has_notes(const LayoutNode& node) {
  const auto has_note = [&](const LayoutNode& child) {
    return !child.above.empty() || !child.beside.empty() ||
           (child.follows_blank_line && &child != node.children.data());
  };
  return !node.opening.empty() || !node.closing.empty() || absl::c_any_of(node.children, has_note);
}

// What is easier to read with a line for each item, even though it might fit on one.
bool reads_better_broken(const LayoutNode& node) {
  const auto is_object = [](const LayoutNode& child) { return child.is_object(); };
  const bool is_table =
      node.is_object() ? has_key_among(node, {"params", "vars", "functions", "handlers", "ops", "queries", "events"})
                       : has_key_among(node, {"steps", "units", "actions"});
  if (is_table) return absl::c_any_of(node.children, is_object);
  return holds_steps(node) && (node.children.size() > 1 || absl::c_any_of(node.children[0].children, holds_steps));
}

void measure(LayoutNode& node) {
  node.width = is_scalar(node) ? columns_of(node.token) : 2;
  for (LayoutNode& child : node.children) {
    measure(child);
    node.width += width_of_key(child) + child.width + (&child == node.children.data() ? 0 : 2);
    node.must_break |= child.must_break;
  }
  node.must_break |= has_notes(node) || reads_better_broken(node);
}

class Printer {
 public:
  std::string print(LayoutNode& file) {
    LayoutNode& root = file.children.front();
    measure(root);
    root.must_break |= !root.children.empty();
    write_lines(file, 0);
    return text_.substr(1) + '\n';
  }

 private:
  void write(std::string_view text) {
    text_ += text;
    column_ += columns_of(text);
  }

  void start_line(size_t indent, bool after_blank_line = false) {
    text_.append(after_blank_line ? 2 : 1, '\n').append(indent, ' ');
    column_ = indent;
  }

  void write_key(const LayoutNode& node) {
    if (node.key.empty()) return;
    write(node.key);
    write(": ");
  }

  void write_beside(const std::vector<std::string_view>& comments) {
    for (const std::string_view comment : comments) {
      write(" ");
      write(comment);
    }
  }

  void write_on_one_line(const LayoutNode& node) {
    write(node.token);
    for (const LayoutNode& child : node.children) {
      if (&child != node.children.data()) write(", ");
      write_key(child);
      write_on_one_line(child);
    }
    if (!is_scalar(node)) write(node.is_object() ? "}" : "]");
  }

  // `indent` is that of the line on which the value starts. `after` is the width of what must follow it on its line.
  void write_value(const LayoutNode& node, size_t indent, size_t after) {
    const bool fits = column_ + node.width + after <= kLineWidth || node.children.empty();
    if (fits && !node.must_break) {
      write_on_one_line(node);
    } else if (is_step(node) && !has_notes(node)) {
      write_step(node, indent, after);
    } else {
      write_broken(node, indent);
    }
  }

  void write_broken(const LayoutNode& node, size_t indent) {
    write(node.token);
    write_beside(node.opening);
    const auto is_number = [](const LayoutNode& item) { return is_scalar(item) && !item.token.starts_with('"'); };
    if (node.is_array() && !has_notes(node) && absl::c_all_of(node.children, is_number)) {
      write_numbers(node, indent + kIndent);
    } else {
      write_lines(node, indent + kIndent);
    }
    start_line(indent);
    write(node.is_object() ? "}" : "]");
  }

  // Gives each child and each comment a line of its own.
  void write_lines(const LayoutNode& node, size_t indent) {
    bool is_first = true;
    const auto next_line = [&](bool after_blank_line) {
      start_line(indent, after_blank_line && !is_first);
      is_first = false;
    };
    const auto write_comments = [&](const std::vector<LayoutComment>& comments) {
      for (const LayoutComment& comment : comments) {
        next_line(comment.follows_blank_line);
        write(comment.text);
      }
    };
    for (const LayoutNode& child : node.children) {
      const std::string_view comma = &child == &node.children.back() ? "" : ",";
      write_comments(child.above);
      next_line(child.follows_blank_line);
      write_key(child);
      write_value(child, indent, comma.size());
      write(comma);
      write_beside(child.beside);
    }
    write_comments(node.closing);
  }

  void write_numbers(const LayoutNode& list, size_t indent) {
    start_line(indent);
    for (const LayoutNode& item : list.children) {
      if (&item != list.children.data()) separate(item.width + 1, indent);
      write(item.token);
    }
  }

  // Writes a comma, and starts a new line unless this one has room for `width` more.
  void separate(size_t width, size_t indent) {
    write(",");
    if (column_ + 1 + width <= kLineWidth) {
      write(" ");
    } else {
      start_line(indent);
    }
  }

  // A step's fields fill its lines, and the steps inside it hang below.
  void write_step(const LayoutNode& step, size_t indent, size_t after_step) {
    write("{");
    for (const LayoutNode& field : step.children) {
      const size_t after = &field == &step.children.back() ? 1 + after_step : 1;
      const bool fits_a_line = indent + 1 + width_of_key(field) + field.width + after <= kLineWidth;
      const bool is_small = is_scalar(field) || field.children.empty() || (fits_a_line && !holds_steps(field));
      const bool hangs = field.must_break || !is_small;
      if (&field != step.children.data()) separate(width_of_key(field) + (hangs ? 1 : field.width + after), indent + 1);
      write_key(field);
      if (hangs) {
        write_broken(field, indent);
      } else {
        write_on_one_line(field);
      }
    }
    write("}");
  }

  std::string text_;  // Each line starts with its line break.
  size_t column_ = 0;
};

}  // namespace

std::optional<std::string> lay_out(const Source& source, Diagnostics& diagnostics) {
  const size_t errors_before = diagnostics.error_count();
  const std::optional<Json> json = read_json(source, diagnostics);
  if (!json || diagnostics.error_count() > errors_before) return std::nullopt;

  LayoutNode file = read_layout_tree(source.text());
  std::string text = Printer().print(file);
  const size_t first_break = source.text().find_first_of("\r\n");
  const bool uses_crlf = first_break != std::string_view::npos && source.text().substr(first_break, 2) == "\r\n";
  // A block comment may have brought line breaks of either kind with it.
  const char* line_break = uses_crlf ? "\r\n" : "\n";
  text = absl::StrReplaceAll(text, {{"\r\n", line_break}, {"\r", line_break}, {"\n", line_break}});
  if (text.size() <= kMaxFileBytes) return text;
  diagnostics.error(json->place, "too-large", "laid out, the file would be over the limit of 16 MiB", "split it");
  return std::nullopt;
}

}  // namespace spellvm::compiler
