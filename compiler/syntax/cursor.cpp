#include "compiler/syntax/cursor.h"

#include "compiler/syntax/json.h"
#include "compiler/syntax/json_syntax.h"

namespace spellvm::compiler {
namespace {

bool is_closed_string(std::string_view token) {
  return token.size() > 1 && token.starts_with('"') && token.ends_with('"');
}

std::string_view inside_of(std::string_view token) {
  if (!token.starts_with('"')) return "";
  return token.substr(1, token.size() - (is_closed_string(token) ? 2 : 1));
}

class CursorFinder {
 public:
  CursorFinder(std::string_view text, uint32_t offset) : text_(text), offset_(offset) {}

  Cursor find() {
    for (size_t start = skip_space(text_, 0); start < text_.size() && open_.size() <= kMaxJsonNesting;) {
      const size_t comment_end = end_of_comment(text_, start);
      const size_t end = comment_end > start ? comment_end : end_of_token(text_, start);
      const std::string_view token = text_.substr(start, end - start);
      if (comment_end > start) {
        cursor_.is_in_comment |= offset_ > start && (offset_ < end || (offset_ == end && token.starts_with("//")));
      } else {
        take(token, static_cast<uint32_t>(start));
      }
      start = skip_space(text_, end);
    }
    if (!is_found_) mark(offset_, offset_);
    return std::move(cursor_);
  }

 private:
  struct Open {
    Enclosure enclosure;
    bool wants_key = false;
    bool is_around_cursor = false;
  };

  void mark(uint32_t start, uint32_t end) {
    is_found_ = true;
    cursor_.start = start;
    cursor_.end = end;
    cursor_.is_at_key = !open_.empty() && open_.back().wants_key;
    for (Open& open : open_) {
      open.is_around_cursor = true;
      cursor_.around.push_back(open.enclosure);
    }
  }

  // Returns whether the cursor is in this token.
  bool look_for_cursor(std::string_view token, uint32_t start) {
    const auto end = static_cast<uint32_t>(start + token.size());
    const bool is_string = token.starts_with('"');
    const bool is_word = !is_string && token.find_first_of(",:[]{}") == std::string_view::npos;
    const auto inside_end = static_cast<uint32_t>(start + 1 + inside_of(token).size());
    if (is_string && offset_ > start && offset_ <= inside_end) {
      cursor_.is_in_string = true;
      // A string that is not closed runs to the end of its line, which is more than its author means.
      mark(start + 1, is_closed_string(token) ? inside_end : offset_);
      return true;
    }
    if (is_word && offset_ >= start && offset_ <= end) {
      mark(start, end);
      return true;
    }
    if (offset_ <= start) mark(offset_, offset_);
    return false;
  }

  void take(std::string_view token, uint32_t start) {
    const bool has_cursor = !is_found_ && look_for_cursor(token, start);
    if (token == "{" || token == "[") {
      open_.push_back({{.is_object = token == "{", .key = "", .members = {}}, token == "{"});
    } else if (open_.empty()) {
      return;
    } else if (token == "}" || token == "]") {
      open_.pop_back();
    } else if (token == "," || token == ":") {
      open_.back().wants_key = token == "," && open_.back().enclosure.is_object;
    } else if (has_cursor) {
      // The value that follows a key with the cursor must not be taken for that of the key before.
      if (open_.back().wants_key) open_.back().enclosure.key.clear();
    } else if (open_.back().enclosure.is_object) {
      note_member(inside_of(token));
    }
  }

  void note_member(std::string_view text) {
    Open& open = open_.back();
    if (open.wants_key) open.enclosure.key = text;
    Enclosure& kept = open.is_around_cursor ? cursor_.around[open_.size() - 1] : open.enclosure;
    if (!open.enclosure.key.empty()) kept.members[open.enclosure.key] = open.wants_key ? "" : text;
  }

  std::string_view text_;
  uint32_t offset_;
  std::vector<Open> open_;
  bool is_found_ = false;
  Cursor cursor_;
};

}  // namespace

Cursor cursor_at(std::string_view text, uint32_t offset) { return CursorFinder(text, offset).find(); }

}  // namespace spellvm::compiler
