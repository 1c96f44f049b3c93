#include "compiler/syntax/json_syntax.h"

#include <algorithm>

#include "compiler/source/text.h"

namespace spellvm::compiler {
namespace {

constexpr size_t kMostKeysToSearch = 16;

bool is_one_of(char c, std::string_view set) { return std::find(set.begin(), set.end(), c) != set.end(); }

bool is_space(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

bool is_punctuation(char c) { return c == ',' || c == ':' || c == '{' || c == '}' || c == '[' || c == ']'; }

}  // namespace

size_t skip_space(std::string_view text, size_t offset) {
  while (offset < text.size() && is_space(text[offset])) ++offset;
  return offset;
}

size_t end_of_comment(std::string_view text, size_t start) {
  if (text.substr(start, 2) == "//") return std::min(text.find_first_of("\r\n", start), text.size());
  if (text.substr(start, 2) != "/*") return start;
  const size_t close = text.find("*/", start + 2);
  return close == std::string_view::npos ? start : close + 2;
}

bool is_json_number(std::string_view text) {
  const auto skip = [&](std::string_view set) {
    const bool found = !text.empty() && is_one_of(text.front(), set);
    if (found) text.remove_prefix(1);
    return found;
  };
  const auto digits = [&] {
    const size_t before = text.size();
    while (skip("0123456789")) continue;
    return text.size() < before;
  };
  skip("-");
  if (!skip("0") && !digits()) return false;
  if (skip(".") && !digits()) return false;
  if (skip("eE")) {
    skip("+-");
    if (!digits()) return false;
  }
  return text.empty();
}

size_t end_of_token(std::string_view text, size_t start) {
  if (is_punctuation(text[start])) return start + 1;
  size_t end = start + 1;
  if (text[start] != '"') {
    while (end < text.size() && !is_punctuation(text[end]) && !is_space(text[end]) && !is_one_of(text[end], "\"/"))
      ++end;
    return end;
  }
  for (; end < text.size() && text[end] != '\n' && text[end] != '\r'; ++end) {
    if (text[end] == '"') return end + 1;
    if (text[end] == '\\') ++end;
  }
  return std::min(end, text.size());
}

PlainJson blank_comments(std::string_view text) {
  PlainJson plain{.text = std::string(text)};
  bool is_sound = true;
  int64_t depth = 0;
  uint32_t outermost_values = 0;
  char previous = '[';
  size_t comma = 0;  // The previous token's offset, if that is a comma after a value.
  for (size_t offset = skip_space(text, 0); offset < text.size(); offset = skip_space(text, offset)) {
    const char c = text[offset];
    if (c == '/') {
      const size_t end = end_of_comment(text, offset);
      if (end == offset && text.substr(offset, 2) == "/*") return plain;
      std::fill_n(&plain.text[offset], end - offset, ' ');
      is_sound &= end > offset;
      offset = std::max(end, offset + 1);
      continue;
    }
    if (depth == 0) ++outermost_values;
    if (c == '[' || c == '{') is_sound &= ++depth <= kMaxJsonNesting;
    if (c == ']' || c == '}') {
      is_sound &= --depth >= 0;
      if (comma != 0) plain.text[comma] = ' ';
    }
    comma = c == ',' && !is_one_of(previous, "[{,:") ? offset : 0;
    previous = c;
    offset = end_of_token(text, offset);
  }
  plain.is_one_value = is_sound && depth == 0 && outermost_values == 1;
  return plain;
}

bool MemberList::is_repeated(const std::string& key) {
  if (members_.size() < kMostKeysToSearch) return object_.find(key) != nullptr;
  if (keys_.empty()) {
    for (const Member& member : members_) keys_.insert(member.key);
  }
  return !keys_.insert(key).second;
}

void MemberList::add(Member member) {
  const bool is_comment = member.key == "comment" || member.key.starts_with("//");
  object_.is_only_comments = is_comment && members_.empty();
  if (is_comment) return;
  if (is_repeated(member.key)) {
    return diagnostics_.error(member.key_place, "repeated-key", "the key " + in_quotes(member.key) + " is given twice",
                              "remove one of them");
  }
  members_.push_back(std::move(member));
}

}  // namespace spellvm::compiler
