// Reading the fixed parts of a file: objects with known keys, names, flags and types.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/syntax/json.h"
#include "compiler/syntax/keys.h"
#include "compiler/syntax/tree.h"

namespace spellvm::compiler {

// Reports a value that is not an object, its unknown keys and its missing ones. `what` names the object in messages,
// and a missing key is reported at `place`. Returns false if it reported anything.
bool check_keys(const Json& object, std::string_view what, const Place& place, std::span<const Key> keys,
                Diagnostics& diagnostics);

inline bool check_keys(const Json& object, std::string_view what, std::initializer_list<Key> keys,
                       Diagnostics& diagnostics) {
  return check_keys(object, what, object.place, {keys.begin(), keys.size()}, diagnostics);
}

// Reports "expected <wanted>, not <the value's kind>".
void report_wrong_kind(const Json& value, std::string_view wanted, std::string hint, Diagnostics& diagnostics);

// Each takes the result of Json::find(). A value that is absent, or wrong and reported, reads as the empty one.
bool read_flag(const Json* value, Diagnostics& diagnostics);
std::optional<std::string> read_text(const Json* value, Diagnostics& diagnostics);
std::vector<std::string> read_texts(const Json* value, Diagnostics& diagnostics);
std::optional<NameNode> read_name(const Json* value, Diagnostics& diagnostics);
std::vector<NameNode> read_names(const Json* value, Diagnostics& diagnostics);
std::unique_ptr<const ValueNode> read_default(const Json* value, Diagnostics& diagnostics);
std::span<const Json> read_list(const Json* value, Diagnostics& diagnostics);
std::span<const Member> read_members(const Json* value, Diagnostics& diagnostics);
Type read_type(const Json* value, Diagnostics& diagnostics);

ValueNode read_value(const Json& json, Diagnostics& diagnostics);

// Whether the value, or anything inside it, is unreadable or lacks parts.
bool has_syntax_error(const Json* value);

// The position of the value among `choices`.
std::optional<size_t> read_choice(const Json* value, std::span<const std::string_view> choices,
                                  Diagnostics& diagnostics);

}  // namespace spellvm::compiler
