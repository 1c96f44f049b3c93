// The values in a scene file, checked. What is wrong is reported, and read as its type's empty value.
#pragma once

#include <spellvm/values.h>

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "compiler/source/text.h"
#include "compiler/syntax/json.h"
#include "stdlib/arena/scene.h"

namespace spellvm::tools {

using compiler::Json;
using compiler::NameHint;

// The numbers that a key of a scene, and the flag of the same name, may have.
struct NumberRange {
  double least = 0;
  double most = 0;
  bool whole = false;
  std::string_view words;

  bool has(double number) const;
};

constexpr NumberRange kFpsRange{arena::kMinFps, arena::kMaxFps, false, "a number from 0.001 to 100000"};
constexpr NumberRange kSecondsRange{0, arena::kMaxSeconds, false, "a number from 0 to 1000000000"};

// The string of a formula, which is written alone or as {"expr": ...}. Null for any other value.
const Json* formula_in(const Json& json);

// Each `key` is the one that holds the value, for messages.
class ValueReader {
 public:
  explicit ValueReader(compiler::Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

  compiler::Diagnostics& diagnostics() { return diagnostics_; }

  // The units that entity() knows. False if the name is taken.
  bool add_unit(const std::string& name, spell_entity entity) { return units_.try_emplace(name, entity).second; }

  // Whether entity() has read a "#1".
  bool has_named_a_thing() const { return has_named_a_thing_; }

  double number(const Json& json, std::string_view key);
  double number_in(const NumberRange& range, const Json& json, std::string_view key);
  std::string text(const Json& json, std::string_view key);
  spell_vec3 vector(const Json& json, std::string_view key);
  spell_entity entity(const Json& json, std::string_view key);
  spell_entity entity_or_none(const Json& json, std::string_view key);
  arena::SceneValue value(spell_type type, const Json& json, std::string_view key);
  std::span<const Json> list(const Json& json, std::string_view key);
  std::span<const compiler::Member> members(const Json& json, std::string_view key);

  // Reports an object's other keys. `what` is such as "a unit".
  void allow_keys(const Json& object, std::string_view what, std::span<const std::string_view> keys);

  // Null, and reported, if the object lacks the key. `example` is a value for it.
  const Json* required(const Json& object, std::string_view what, std::string_view key, std::string_view example);

  void wrong_type(const Json& json, std::string_view key, std::string_view wanted, std::string hint = "");

 private:
  compiler::Diagnostics& diagnostics_;
  std::map<std::string, spell_entity, std::less<>> units_;
  bool has_named_a_thing_ = false;
};

}  // namespace spellvm::tools
