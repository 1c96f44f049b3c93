// Checks that an object has the keys that it should, and that a name can be spelt in a formula.
#pragma once

#include <absl/container/inlined_vector.h>

#include <span>
#include <string_view>

#include "compiler/source/diagnostics.h"

namespace spellvm::compiler {

struct Key {
  std::string_view name;
  bool required = false;
  bool is_general = false;  // Nearly every step takes it, so a hint does not list it.
};

constexpr bool kRequired = true;

constexpr Key kAllowKey = {.name = "allow", .is_general = true};
constexpr Key kWhenKey = {.name = "when", .is_general = true};

using Keys = absl::InlinedVector<Key, 16>;

// The keys of an object in a file.
struct GivenKeys {
  struct Given {
    std::string_view name;
    Place place;
  };

  Place place;  // A missing key is reported here.
  bool lacks_parts = false;
  absl::InlinedVector<Given, 8> keys = {};
};

// Reports unknown keys and missing ones. `what` names the object in messages. The result says whether all is well.
bool check_keys(const GivenKeys& given, std::string_view what, std::span<const Key> keys, Diagnostics& diagnostics);

// Reports a name that a formula could not spell.
bool check_name(std::string_view name, const Place& place, Diagnostics& diagnostics);

}  // namespace spellvm::compiler
