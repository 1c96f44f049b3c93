// JSON values that know where they were written.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "compiler/source/diagnostics.h"
#include "compiler/source/source.h"
#include "compiler/syntax/lexer.h"

namespace spellvm::compiler {

constexpr uint32_t kMaxJsonNesting = 256;

struct Member;

struct Json {
  using Array = std::vector<Json>;
  using Object = std::vector<Member>;  // in the file's order, without comments and repeated keys

  // This stands where a value has a syntax error, which has been reported.
  struct Unreadable {};

  Place place;  // For an array or object this is only the opening bracket, which is what a diagnostic marks.
  std::variant<std::monostate, bool, double, std::string, Array, Object, Unreadable> value;
  uint32_t end = 0;               // The offset just after an array or object.
  bool is_only_comments = false;  // It is an object such as {"comment": "..."}, which is then empty.
  bool lacks_parts = false;       // A syntax error may have hidden some of its items or members.

  Place range() const { return {place.source, place.offset, end > place.offset ? end - place.offset : place.length}; }

  // Each is null if the value is of another kind.
  const bool* boolean() const { return std::get_if<bool>(&value); }
  const double* number() const { return std::get_if<double>(&value); }
  const std::string* string() const { return std::get_if<std::string>(&value); }
  const Array* array() const { return std::get_if<Array>(&value); }
  const Object* object() const { return std::get_if<Object>(&value); }
  bool is_null() const { return value.index() == 0; }
  bool is_unreadable() const { return std::holds_alternative<Unreadable>(value); }

  // Gives null if this is not an object, or lacks the key.
  const Json* find(std::string_view key) const;

  // For messages: "a number", "a list", ...
  const char* kind_name() const;
};

struct Member {
  std::string key;
  Place key_place;
  Json value;
};

struct JsonFile {
  Json root;
  bool has_syntax_errors = false;
  bool is_cut_off = false;        // It ends before its outermost bracket is closed.
  bool has_odd_brackets = false;  // Its brackets do not pair up, so what lies inside what is a guess.
  Words lost_words;               // The words in the text that was skipped because of those errors.
};

// Reads JSON as people save it: with comments and trailing commas. Keys named "comment" or starting with "//" are
// dropped, and a repeated key is reported and dropped. Each syntax error is reported, and reading goes on after it. The
// result points into `source`.
JsonFile read_json_file(const Source& source, Diagnostics& diagnostics);

// Does the same, but gives nothing for a file with a syntax error.
std::optional<Json> read_json(const Source& source, Diagnostics& diagnostics);

// Finds parts of a JSON string in its file, where escapes may have made them longer.
class StringPlaces {
 public:
  explicit StringPlaces(const Json& string);

  Place of(size_t offset, size_t length) const;

 private:
  Place whole_;
  std::vector<uint32_t> raw_offsets_;  // for each byte of the text; empty if there are no escapes
};

}  // namespace spellvm::compiler
