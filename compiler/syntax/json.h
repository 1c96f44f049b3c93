// JSON values that know where they were written.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "compiler/source/diagnostics.h"
#include "compiler/source/source.h"

namespace spellvm::compiler {

constexpr uint32_t kMaxJsonNesting = 256;

struct Member;

struct Json {
  using Array = std::vector<Json>;
  using Object = std::vector<Member>;  // in the file's order, without comments and repeated keys

  Place place;  // of an array or object, only the opening bracket
  std::variant<std::monostate, bool, double, std::string, Array, Object> value;
  bool is_only_comments = false;  // an object such as {"comment": "..."}, which is then empty

  // Each is null if the value is of another kind.
  const bool* boolean() const { return std::get_if<bool>(&value); }
  const double* number() const { return std::get_if<double>(&value); }
  const std::string* string() const { return std::get_if<std::string>(&value); }
  const Array* array() const { return std::get_if<Array>(&value); }
  const Object* object() const { return std::get_if<Object>(&value); }
  bool is_null() const { return value.index() == 0; }

  // Null if this is not an object, or lacks the key.
  const Json* find(std::string_view key) const;

  // For messages: "a number", "a list", ...
  const char* kind_name() const;
};

struct Member {
  std::string key;
  Place key_place;
  Json value;
};

// Reads JSON as people save it: with comments and trailing commas. Keys named "comment" or starting with "//" are
// dropped. A repeated key is reported and dropped; any other error gives no value. The value points into `source`.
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
