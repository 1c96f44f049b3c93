#include "compiler/syntax/json_mistakes.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>

#include <algorithm>

#include "compiler/source/text.h"

namespace spellvm::compiler {
namespace {

// The UTF-16 code unit of a \uXXXX escape at the start of the text.
std::optional<uint32_t> escaped_unit(std::string_view text) {
  if (text.size() < 6 || !text.starts_with("\\u")) return std::nullopt;
  if (!std::all_of(text.begin() + 2, text.begin() + 6, absl::ascii_isxdigit)) return std::nullopt;
  return std::stoul(std::string(text.substr(2, 4)), nullptr, 16);
}

// The size of the escape at the start of the text, or 0 if it is not a valid one.
size_t size_of_escape(std::string_view text) {
  if (text.size() > 1 && std::string_view("\"\\/bfnrt").find(text[1]) != std::string_view::npos) return 2;
  const std::optional<uint32_t> unit = escaped_unit(text);
  if (!unit) return 0;
  if (*unit < 0xD800 || *unit >= 0xE000) return 6;
  const uint32_t second = escaped_unit(text.substr(6)).value_or(0);
  return *unit < 0xDC00 && second >= 0xDC00 && second < 0xE000 ? 12 : 0;
}

// `text` starts with an escape that is not valid.
Mistake mistake_in_escape(std::string_view text, size_t offset) {
  if (escaped_unit(text)) {
    return {offset, 6, "this escape is half of a surrogate pair, and the other half is missing",
            "type the character itself, or give both halves, as in \\ud83d\\ude00"};
  }
  // A path such as "fx\units" has a letter there that is no hexadecimal digit.
  const bool is_path = text.size() > 3 && absl::ascii_isalpha(text[2]) && !absl::ascii_isxdigit(text[2]);
  if (text.starts_with("\\u")) {
    return {offset, 1, "this backslash starts no valid escape: \\u needs four hexadecimal digits",
            is_path ? "write it like \\u00e9; in a path, double the backslash" : "write it like \\u00e9"};
  }
  return {offset, 1, "this backslash starts no valid escape", "write paths with /, or double the backslash"};
}

// JSON starts with ASCII, so UTF-16 and UTF-32 have a byte-order mark, or a zero beside each of the first characters.
bool looks_like_utf16(std::string_view text) {
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) return true;
  return text.size() >= 4 && ((text[0] == '\0' && text[2] == '\0') || (text[1] == '\0' && text[3] == '\0'));
}

}  // namespace

std::optional<Mistake> mistake_in_token(std::string_view text, size_t offset, size_t length) {
  if (text.substr(offset, 2) == "/*") return Mistake{offset, 2, "this comment is never closed", "end it with */"};
  const Character first = character_at(text, offset);
  if (first.code == '#') return Mistake{offset, length, "# does not start a comment", "write // instead"};
  if (text.substr(offset, 3) == "```") return Mistake{offset, 3, "this is a Markdown fence", "remove its line"};
  if (first.code == '\'' || first.code == '`' || (first.code >= 0x2018 && first.code <= 0x201F)) {
    return Mistake{offset, first.size, "JSON strings need straight double quotes", "replace this quote with \""};
  }
  if (first.code >= 0x20 && first.code < 0x7F) return std::nullopt;
  return Mistake{offset, first.size,
                 absl::StrFormat("the character U+%04X cannot stand outside a string", uint32_t{first.code}),
                 "remove it, or type it again in plain ASCII; it may be an invisible space"};
}

std::optional<Mistake> mistake_in_string(std::string_view text, size_t offset, size_t length) {
  const std::string_view token = text.substr(offset, length);
  for (size_t at = 1; at < token.size(); ++at) {
    if (token[at] == '"') return std::nullopt;
    if (static_cast<unsigned char>(token[at]) < 0x20) {
      return Mistake{offset + at, 1, "a string cannot hold a tab or another control character",
                     "use a space, or an escape such as \\t"};
    }
    if (token[at] != '\\') continue;
    const size_t size = size_of_escape(token.substr(at));
    if (size == 0) return mistake_in_escape(token.substr(at), offset + at);
    at += size - 1;
  }
  const bool ends_file = offset + length == text.size();
  return Mistake{offset, length,
                 ends_file ? "the file ends inside this string" : "this string is not closed on its line",
                 "add the closing \""};
}

void explain_encoding_error(const Source& source, Diagnostics& diagnostics) {
  const std::string_view text = source.text();
  uint32_t offset = 0;
  while (text[offset] != '\0' && character_at(text, offset).valid) offset += character_at(text, offset).size;
  const Place place{&source, offset, 1};
  if (looks_like_utf16(text)) {
    diagnostics.error(place, "encoding", "the file is not UTF-8 text; it looks like UTF-16", "save the file as UTF-8");
  } else if (text[offset] == '\0') {
    diagnostics.error(place, "encoding", "this byte is a NUL, which text cannot hold", "remove it");
  } else {
    diagnostics.error(place, "encoding", "this byte is not UTF-8 text", "save the file as UTF-8");
  }
}

}  // namespace spellvm::compiler
