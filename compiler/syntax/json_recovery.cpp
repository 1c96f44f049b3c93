// After a mistake, this reader guesses what was meant in one of three ways. It supplies a missing comma. It supplies or
// drops a bracket, if the file has too few or too many of that kind. Otherwise it skips to the next member or item.
#include "compiler/syntax/json_recovery.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <simdjson.h>

#include <algorithm>

#include "compiler/source/deep_stack.h"
#include "compiler/source/text.h"
#include "compiler/syntax/json_mistakes.h"
#include "compiler/syntax/json_syntax.h"
#include "compiler/syntax/lexer.h"

namespace spellvm::compiler {
namespace {

bool is_opener(char c) { return c == '[' || c == '{'; }
bool is_closer(char c) { return c == ']' || c == '}'; }

class Recoverer {
 public:
  Recoverer(const Source& source, std::string_view text, Diagnostics& diagnostics)
      : source_(source), text_(text), diagnostics_(diagnostics) {
    for (move_to(0); !token_.empty(); advance()) {
      if (is_opener(first())) --surplus_of(first() == '[' ? ']' : '}');
      if (is_closer(first())) ++surplus_of(first());
    }
  }

  JsonFile read_file() {
    file_.has_syntax_errors = true;
    file_.has_odd_brackets = surplus_of(']') != 0 || surplus_of('}') != 0;
    file_.root = unreadable(0, 0);
    move_to(0);
    if (token_.empty()) {
      report({0, 0, "the file is empty", R"(a spell is a list of steps: [{"op": ...}])"});
      return std::move(file_);
    }
    file_.root = read_value(0);
    if (file_.root.is_unreadable() && !is_past_limit_) read_after_preamble();
    if (!token_.empty()) {
      if (!has_guessed_) {
        report_unexpected("there is text after the end of the JSON value",
                          "remove it, or a bracket that closes too early");
      }
      file_.root.lacks_parts = true;
      lose(offset_, text_.size());
    }
    if (!has_reported_) report({0, 0, "the file is not valid JSON", "check its brackets and quotes"});
    return std::move(file_);
  }

 private:
  // This is what may come next in a list or an object.
  enum class Next : uint8_t { Item, End };

  void move_to(size_t offset) {
    previous_end_ = offset;
    offset_ = skip_space(text_, offset);
    token_ = text_.substr(offset_, offset_ < text_.size() ? end_of_token(text_, offset_) - offset_ : 0);
  }

  void advance() { move_to(offset_ + token_.size()); }

  bool accept(std::string_view token) {
    if (token_ != token) return false;
    advance();
    return true;
  }

  char first() const { return token_.empty() ? '\0' : token_.front(); }

  // Whether a key and its colon start at the offset.
  bool is_key_at(size_t offset) const {
    if (text_.substr(offset, 1) != "\"") return false;
    return text_.substr(skip_space(text_, end_of_token(text_, offset)), 1) == ":";
  }

  int64_t& surplus_of(char closer) { return closer == ']' ? surplus_of_square_ : surplus_of_curly_; }

  Place place_at(size_t offset, size_t length) const {
    return {&source_, static_cast<uint32_t>(offset), static_cast<uint32_t>(length)};
  }

  Json unreadable(size_t offset, size_t length) const {
    return {.place = place_at(offset, length), .value = Json::Unreadable()};
  }

  // A mistake that follows another, with nothing understood in between, is most likely the same mistake.
  void report(Mistake mistake) {
    has_reported_ = true;
    if (std::exchange(is_recovering_, true)) return;
    diagnostics_.error(place_at(mistake.offset, mistake.length), mistake.code, std::move(mistake.message),
                       std::move(mistake.hint));
  }

  // Prefers a cause that the token itself gives away.
  void report_unexpected(std::string message, std::string hint) {
    if (!token_.empty()) {
      const Mistake usual = {offset_, token_.size(), std::move(message), std::move(hint)};
      report(mistake_in_token(text_, offset_, token_.size()).value_or(usual));
    } else if (!has_guessed_) {
      report({previous_end_, 0, "the file ends before its brackets are closed",
              "add the missing ] or }; was the file cut off?"});
    }
  }

  void lose(size_t start, size_t end) { collect_words(text_.substr(start, end - start), file_.lost_words); }

  // Skips text such as a Markdown fence, which comes before the first bracket.
  void read_after_preamble() {
    has_guessed_ = true;
    move_to(std::min(text_.find_first_of("[{", offset_), text_.size()));
    if (!token_.empty()) file_.root = read_value(0);
  }

  // Goes from `start` to the comma before the next member or item, or else to the end of the container. After a mistake
  // the quotes cannot be trusted, so only brackets are counted.
  void skip_from(size_t start, Json& container) {
    const bool is_object = container.object() != nullptr;
    size_t depth = 0;
    size_t at = start;
    for (; at < text_.size() && text_.substr(at, 2) != "/*"; ++at) {
      const char c = text_[at];
      const bool breaks_line = c == '\n' || c == '\r';
      if (depth == 0 && (c == ',' || breaks_line)) {
        const size_t next = skip_space(text_, at + 1);
        if (!is_object || is_key_at(next) || (breaks_line && text_.substr(next, 1) == "{")) break;
        at = next - 1;
      }
      if (is_opener(c)) ++depth;
      if (is_closer(c) && depth-- == 0) break;
    }
    if (text_.substr(at, 2) == "/*") at = text_.size();
    lose(start, at);
    container.lacks_parts = has_guessed_ = true;
    move_to(at);
  }

  // After a mistake, the value is unreadable and the token is where skipping should begin.
  Json read_value(uint32_t depth) {
    if (is_opener(first())) return read_container(depth + 1, first() == '{');
    Json json = unreadable(offset_, token_.size());
    if (first() == '"') {
      if (std::optional<std::string> text = read_string()) json.value = std::move(*text);
    } else if (token_ == "true" || token_ == "false") {
      json.value = token_ == "true";
      advance();
    } else if (accept("null")) {
      json.value = std::monostate();
    } else if (absl::ascii_isdigit(first()) || first() == '+' || first() == '-' || first() == '.') {
      if (const std::optional<double> number = read_number()) json.value = *number;
    } else if (absl::ascii_isalpha(first())) {
      report({offset_, token_.size(), in_quotes(token_) + " is not a JSON value",
              "put text and formulas in double quotes; true, false and null are lower-case"});
    } else {
      report_unexpected("expected a value, not " + in_quotes(token_), "add the value, or remove what is extra");
    }
    return json;
  }

  std::optional<double> read_number() {
    if (!is_json_number(token_)) {
      report({offset_, token_.size(), in_quotes(token_) + " is not a JSON number",
              "write it like 5, -0.5 or 1e3; a formula goes in double quotes"});
      return std::nullopt;
    }
    const std::optional<double> number = finite_number_of(token_);
    if (!number) report({offset_, token_.size(), "this number is too large", "the largest is about 1.8e308"});
    if (number) advance();
    return number;
  }

  std::optional<std::string> read_string() {
    if (std::optional<Mistake> mistake = mistake_in_string(text_, offset_, token_.size())) {
      report(std::move(*mistake));
      return std::nullopt;
    }
    std::string_view text = token_.substr(1, token_.size() - 2);
    const bool has_escapes = text.find('\\') != std::string_view::npos;
    if (has_escapes && unescaper_.parse(token_.data(), token_.size()).get(text) != simdjson::SUCCESS) {
      throw std::bad_alloc();  // The string is valid, so nothing else can have gone wrong.
    }
    advance();
    return std::string(text);
  }

  Json read_container(uint32_t depth, bool is_object) {
    Json json = unreadable(offset_, 1);
    if (depth > kMaxJsonNesting) {
      is_recovering_ = false;
      report({offset_, 1, absl::StrCat("JSON is nested deeper than the limit of ", kMaxJsonNesting),
              "move inner steps into functions", "limit"});
      is_past_limit_ = has_guessed_ = true;
      move_to(text_.size());
      return json;
    }
    if (is_opener(first())) advance();
    if (is_object) {
      MemberList members(json, diagnostics_);
      for (Next next = start(json); next == Next::Item; next = read_separator(json)) read_member(depth, json, members);
    } else {
      json.value = Json::Array();
      for (Next next = start(json); next == Next::Item; next = read_separator(json)) read_item(depth, json);
    }
    json.end = static_cast<uint32_t>(previous_end_);
    return is_past_limit_ ? unreadable(json.place.offset, 1) : std::move(json);
  }

  Next start(const Json& container) {
    return accept(container.object() != nullptr ? "}" : "]") ? Next::End : Next::Item;
  }

  void read_item(uint32_t depth, Json& list) {
    if (is_key_at(offset_)) return read_misplaced_member(depth, list);
    Json item = read_value(depth);
    if (item.string() != nullptr && absl::ascii_isalpha(first())) {
      report_after_value(list);
      item.value = Json::Unreadable();
    }
    if (item.is_unreadable()) skip_from(offset_, list);
    std::get<Json::Array>(list.value).push_back(std::move(item));
  }

  // A key in a list means that the list was not closed, or that an object was not opened.
  void read_misplaced_member(uint32_t depth, Json& list) {
    const size_t key = offset_;
    const size_t before_key = previous_end_;
    if (read_string()) report_still_open(list);
    move_to(before_key);
    if (surplus_of(']') < 0 && depth > 1) {
      ++surplus_of(']');
      closes_without_bracket_ = true;
    } else if (surplus_of('}') > 0) {
      --surplus_of('}');
      auto& items = std::get<Json::Array>(list.value);
      if (!items.empty()) items.back().lacks_parts = true;  // It may have been closed too early.
      items.push_back(read_container(depth + 1, true));
      items.back().lacks_parts = true;
    } else {
      skip_from(key, list);
    }
  }

  void read_member(uint32_t depth, Json& object, MemberList& members) {
    const size_t start = offset_;
    Member member;
    member.key_place = place_at(offset_, token_.size());
    std::optional<std::string> key = read_key(object);
    if (!key) return;
    member.key = std::move(*key);
    member.value = read_value(depth);

    // In `"a": "b, "c": 1` and `"a": 0,4`, what looks like the whole value is not.
    const bool is_container = member.value.array() != nullptr || member.value.object() != nullptr;
    if (!is_container && !member.value.is_unreadable() && !ends_value()) {
      report_after_value(object);
      member.value.value = Json::Unreadable();
      lose(start, offset_);
    }
    if (member.value.is_unreadable()) skip_from(offset_, object);
    members.add(std::move(member));
  }

  bool is_decimal_comma() const {
    return token_ == "," && absl::ascii_isdigit(text_[offset_ - 1]) && offset_ + 1 < text_.size() &&
           absl::ascii_isdigit(text_[offset_ + 1]);
  }

  bool ends_value() const {
    if (token_ == ",") return !is_decimal_comma();
    return token_.empty() || is_closer(first()) || first() == '{' || is_key_at(offset_);
  }

  // Reads a key and its colon. After a mistake it skips the member, or ends the object.
  std::optional<std::string> read_key(Json& object) {
    const size_t start = offset_;
    if (first() == '"') {
      std::optional<std::string> key = read_string();
      if (key && accept(":")) {
        is_recovering_ = false;
        return key;
      }
      if (key) report_unexpected("expected a colon after the key", R"(write "key": value)");
    } else {
      report_unexpected("expected a key in double quotes, not " + in_quotes(token_),
                        token_ == "{" ? "is a } missing before this?" : R"(write "key": value)");
    }
    if (start == offset_ && token_ == "{" && surplus_of('}') < 0) {
      ++surplus_of('}');
      closes_without_bracket_ = true;
    } else {
      skip_from(start, object);
    }
    return std::nullopt;
  }

  void report_still_open(const Json& container) {
    const bool is_object = container.object() != nullptr;
    report({offset_, token_.size(),
            absl::StrCat("expected a comma or ", is_object ? "}" : "]", ", not ", in_quotes(token_)),
            absl::StrCat("the ", is_object ? "object" : "list", " that starts on line ",
                         source_.locate(container.place.offset).line, " is still open")});
  }

  void report_after_value(const Json& container) {
    if (is_closer(first()) || first() == ':') return report_still_open(container);
    if (first() == '"' || is_opener(first())) return report({previous_end_, 0, "a comma is missing", "add one here"});
    if (is_decimal_comma()) {
      return report(
          {offset_, 1, "a number cannot have a decimal comma or a thousands separator", "write it like 0.5 or 1500"});
    }
    report_unexpected(
        absl::StrCat("expected a comma or ", container.object() != nullptr ? "}" : "]", ", not ", in_quotes(token_)),
        "a formula goes in double quotes, and a quote inside it is written '");
  }

  // Reads what follows an item or a member.
  Next read_separator(Json& container) {
    const bool is_object = container.object() != nullptr;
    const char closer = is_object ? '}' : ']';
    while (!std::exchange(closes_without_bracket_, false)) {
      if (accept(",")) return Next::Item;
      if (accept({&closer, 1})) return Next::End;
      report_after_value(container);
      if (token_.empty()) {
        container.lacks_parts = file_.is_cut_off = true;
        return Next::End;
      }
      if (is_object && first() == '{') break;
      if (first() == '"' || (!is_object && is_opener(first()))) return Next::Item;
      if (!is_closer(first())) {
        skip_from(offset_, container);
      } else if (mend_closer(closer)) {
        break;
      }
    }
    has_guessed_ = true;
    return Next::End;
  }

  // The token is the wrong closing bracket: it is extra, or mistyped, or the right one is missing before it. The result
  // says whether the container has ended.
  bool mend_closer(char wanted) {
    has_guessed_ = true;
    const bool is_extra = surplus_of(first()) > 0;
    const bool lacks_wanted = surplus_of(wanted) < 0;
    if (is_extra) {
      --surplus_of(first());
      advance();
    }
    if (lacks_wanted) ++surplus_of(wanted);
    return lacks_wanted || !is_extra;
  }

  const Source& source_;
  std::string_view text_;
  Diagnostics& diagnostics_;
  simdjson::dom::parser unescaper_;
  JsonFile file_;

  std::string_view token_;  // It is empty at the end of the file.
  size_t offset_ = 0;
  size_t previous_end_ = 0;

  // How many more closing brackets than opening ones the file has, apart from those that were mended.
  int64_t surplus_of_square_ = 0;
  int64_t surplus_of_curly_ = 0;

  bool has_reported_ = false;
  bool is_recovering_ = false;  // No key has been read since the latest mistake.
  bool has_guessed_ = false;    // The brackets may be out of step, so a surprise at the file's end is no new mistake.
  bool closes_without_bracket_ = false;
  bool is_past_limit_ = false;
};

}  // namespace

JsonFile recover_json(const Source& source, std::string_view plain, Diagnostics& diagnostics) {
  // How deep a broken file goes depends on the guesses, so it cannot be known beforehand.
  JsonFile file;
  run_with_stack_for(true, [&] { file = Recoverer(source, plain, diagnostics).read_file(); });
  return file;
}

}  // namespace spellvm::compiler
