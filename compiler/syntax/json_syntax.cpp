#include "compiler/syntax/json_syntax.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "compiler/source/text.h"
#include "compiler/syntax/json.h"

namespace spellvm::compiler {
namespace {

constexpr std::string_view kSpace = " \t\r\n";

bool is_one_of(char c, std::string_view set) { return std::find(set.begin(), set.end(), c) != set.end(); }

size_t skip_space(std::string_view text, size_t offset) {
  while (offset < text.size() && is_one_of(text[offset], kSpace)) ++offset;
  return offset;
}

// Where the comment at `start` ends; `start` itself if there is none, or it is never closed.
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

// The UTF-16 code unit of a \uXXXX escape at the start of the text.
std::optional<uint32_t> escaped_unit(std::string_view text) {
  if (text.size() < 6 || !text.starts_with("\\u")) return std::nullopt;
  if (!std::all_of(text.begin() + 2, text.begin() + 6, absl::ascii_isxdigit)) return std::nullopt;
  return std::stoul(std::string(text.substr(2, 4)), nullptr, 16);
}

// The size of the escape at the start of the text, or 0 if it is not a valid one.
size_t size_of_escape(std::string_view text) {
  if (text.size() > 1 && is_one_of(text[1], "\"\\/bfnrt")) return 2;
  const std::optional<uint32_t> unit = escaped_unit(text);
  if (!unit) return 0;
  if (*unit < 0xD800 || *unit >= 0xE000) return 6;
  const uint32_t second = escaped_unit(text.substr(6)).value_or(0);
  return *unit < 0xDC00 && second >= 0xDC00 && second < 0xE000 ? 12 : 0;
}

// Follows the grammar to the first mistake. Each method returns false once that is reported.
class Explainer {
 public:
  Explainer(const Source& source, std::string_view text, Diagnostics& diagnostics)
      : source_(source), text_(text), diagnostics_(diagnostics) {}

  bool file() {
    advance();
    if (token_.empty()) return fail_at(0, 0, "the file is empty", R"(a spell is a list of steps: [{"op": ...}])");
    if (!value(0)) return false;
    if (token_.empty()) return fail_at(0, 0, "the file is not valid JSON", "check its brackets and quotes");
    return unexpected("there is text after the end of the JSON value", "remove it, or a bracket that closes too early");
  }

 private:
  void advance() {
    previous_end_ = offset_ + token_.size();
    offset_ = skip_space(text_, previous_end_);
    token_ = text_.substr(offset_, offset_ < text_.size() ? end_of_token(text_, offset_) - offset_ : 0);
  }

  bool accept(std::string_view token) {
    if (token_ != token) return false;
    advance();
    return true;
  }

  bool fail_at(size_t offset, size_t length, std::string message, std::string hint, const char* code = "json") {
    const Place place{&source_, static_cast<uint32_t>(offset), static_cast<uint32_t>(length)};
    diagnostics_.error(place, code, std::move(message), std::move(hint));
    return false;
  }

  bool fail(std::string message, std::string hint) {
    return fail_at(offset_, token_.size(), std::move(message), std::move(hint));
  }

  // Prefers a cause that the token itself gives away.
  bool unexpected(std::string message, std::string hint) {
    if (token_.empty()) {
      return fail_at(previous_end_, 0, "the file ends before its brackets are closed",
                     "add the missing ] or }; was the file cut off?");
    }
    if (text_.substr(offset_, 2) == "/*") return fail_at(offset_, 2, "this comment is never closed", "end it with */");
    const Character first = character_at(token_, 0);
    if (first.code == '#') return fail("# does not start a comment", "write // instead");
    if (text_.substr(offset_, 3) == "```") return fail_at(offset_, 3, "this is a Markdown fence", "remove its line");
    if (first.code == '\'' || first.code == '`' || (first.code >= 0x2018 && first.code <= 0x201F)) {
      return fail_at(offset_, first.size, "JSON strings need straight double quotes", "replace this quote with \"");
    }
    if (first.code < 0x20 || first.code >= 0x7F) {
      return fail_at(offset_, first.size,
                     absl::StrFormat("the character U+%04X cannot stand outside a string", uint32_t{first.code}),
                     "remove it, or type it again in plain ASCII; it may be an invisible space");
    }
    return fail(std::move(message), std::move(hint));
  }

  bool value(uint32_t depth) {
    if (token_ == "[" || token_ == "{") return container(depth + 1);
    if (token_.starts_with('"')) return string();
    if (accept("true") || accept("false") || accept("null")) return true;
    if (!token_.empty() && is_one_of(token_.front(), "0123456789+-.")) return number();
    if (!token_.empty() && absl::ascii_isalpha(token_.front())) {
      return fail(in_quotes(token_) + " is not a JSON value",
                  "put text and formulas in double quotes; true, false and null are lower-case");
    }
    return unexpected("expected a value, not " + in_quotes(token_), "add the value, or remove what is extra");
  }

  bool container(uint32_t depth) {
    if (depth > kMaxJsonNesting) {
      return fail_at(offset_, 1, absl::StrCat("JSON is nested deeper than the limit of ", kMaxJsonNesting),
                     "move inner steps into functions", "limit");
    }
    const bool is_object = token_ == "{";
    const char* close = is_object ? "}" : "]";
    const uint32_t line = source_.locate(static_cast<uint32_t>(offset_)).line;
    advance();
    if (accept(close)) return true;
    do {
      if ((is_object && !key()) || !value(depth)) return false;
    } while (accept(","));
    if (accept(close)) return true;
    if (token_ == "]" || token_ == "}" || token_ == ":") {
      return fail(absl::StrCat("expected a comma or ", close, ", not ", in_quotes(token_)),
                  absl::StrCat("the ", is_object ? "object" : "list", " that starts on line ", line, " is still open"));
    }
    if (!token_.empty() && is_one_of(token_.front(), "\"{[")) {
      return fail_at(previous_end_, 0, "a comma is missing", "add one here");
    }
    return unexpected(absl::StrCat("expected a comma or ", close, ", not ", in_quotes(token_)),
                      "a formula goes in double quotes, and a quote inside it is written '");
  }

  bool key() {
    if (token_.starts_with('"')) {
      return string() && (accept(":") || unexpected("expected a colon after the key", R"(write "key": value)"));
    }
    if (!token_.empty() && absl::ascii_isdigit(token_.front()) && offset_ >= 2 &&
        absl::ascii_isdigit(text_[offset_ - 2])) {
      return fail_at(offset_ - 1, 1, "a number cannot have a decimal comma or a thousands separator",
                     "write it like 0.5 or 1500");
    }
    return unexpected("expected a key in double quotes, not " + in_quotes(token_),
                      token_ == "{" ? "is a } missing before this?" : R"(write "key": value)");
  }

  bool number() {
    if (!is_json_number(token_)) {
      return fail(in_quotes(token_) + " is not a JSON number",
                  "write it like 5, -0.5 or 1e3; a formula goes in double quotes");
    }
    double number = 0;
    if (!absl::SimpleAtod(std::string(token_), &number) || !std::isfinite(number)) {
      return fail("this number is too large", "the largest is about 1.8e308");
    }
    advance();
    return true;
  }

  bool string() {
    for (size_t at = 1; at < token_.size(); ++at) {
      if (token_[at] == '"') {
        advance();
        return true;
      }
      if (static_cast<unsigned char>(token_[at]) < 0x20) {
        return fail_at(offset_ + at, 1, "a string cannot hold a tab or another control character",
                       "use a space, or an escape such as \\t");
      }
      if (token_[at] != '\\') continue;
      const size_t size = size_of_escape(token_.substr(at));
      if (size == 0) {
        return fail_at(offset_ + at, 1, "this backslash starts no valid escape",
                       "write paths with /, or double the backslash");
      }
      at += size - 1;
    }
    return fail(offset_ + token_.size() == text_.size() ? "the file ends inside this string"
                                                        : "this string is not closed on its line",
                "add the closing \"");
  }

  const Source& source_;
  std::string_view text_;
  Diagnostics& diagnostics_;
  std::string_view token_;  // empty at the end of the file
  size_t offset_ = 0;
  size_t previous_end_ = 0;
};

}  // namespace

size_t end_of_token(std::string_view text, size_t start) {
  if (is_one_of(text[start], "[]{},:")) return start + 1;
  size_t end = start + 1;
  if (text[start] != '"') {
    while (end < text.size() && !is_one_of(text[end], "[]{},:\"/ \t\r\n")) ++end;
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
  uint32_t depth = 0;
  uint32_t outermost_values = 0;
  char previous = '[';
  size_t comma = 0;  // the previous token's offset, if it is a comma after a value
  for (size_t offset = skip_space(text, 0); offset < text.size(); offset = skip_space(text, offset)) {
    const char c = text[offset];
    if (c == '/') {
      const size_t end = end_of_comment(text, offset);
      if (end == offset) return plain;
      std::fill_n(&plain.text[offset], end - offset, ' ');
      offset = end;
      continue;
    }
    if (depth == 0 && ++outermost_values > 1) return plain;
    if ((c == '[' || c == '{') && ++depth > kMaxJsonNesting) return plain;
    if (c == ']' || c == '}') {
      if (depth-- == 0) return plain;
      if (comma != 0) plain.text[comma] = ' ';
    }
    comma = c == ',' && !is_one_of(previous, "[{,:") ? offset : 0;
    previous = c;
    offset = end_of_token(text, offset);
  }
  plain.is_one_value = depth == 0 && outermost_values == 1;
  return plain;
}

void explain_encoding_error(const Source& source, Diagnostics& diagnostics) {
  const std::string_view text = source.text();
  uint32_t offset = 0;
  while (text[offset] != '\0' && character_at(text, offset).valid) offset += character_at(text, offset).size;
  const bool is_wide = text.substr(0, 4).find('\0') != std::string_view::npos;
  diagnostics.error({&source, offset, 1}, "encoding",
                    is_wide ? "the file is not UTF-8 text; it looks like UTF-16" : "this byte is not UTF-8 text",
                    "save the file as UTF-8");
}

void explain_syntax_error(const Source& source, std::string_view plain, Diagnostics& diagnostics) {
  Explainer(source, plain, diagnostics).file();
}

}  // namespace spellvm::compiler
