#include "compiler/syntax/fields.h"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_replace.h>

#include <algorithm>

#include "compiler/source/text.h"
#include "compiler/syntax/lexer.h"

namespace spellvm::compiler {
namespace {

using Names = absl::flat_hash_set<std::string_view>;

// Reports the key, and gives the absent one that it probably meant, if any.
std::string report_unknown_key(const Member& member, std::string_view what, std::span<const Key> keys,
                               const Names& given, Diagnostics& diagnostics) {
  Closest closest(member.key);
  std::vector<std::string_view> names;
  if (keys.size() < 100 || diagnostics.worth_a_search(member.key_place)) {
    for (const Key& key : keys) {
      if (key.name != "op" && key.name != "allow") names.push_back(key.name);
      if (!given.contains(key.name)) closest.consider(key.name);
    }
  }
  diagnostics.error(member.key_place, "unknown-key", std::string(what) + " has no field " + in_quotes(member.key),
                    closest.hint(names.empty() ? "remove it" : "it takes " + alternatives(names)));
  return closest.best();
}

}  // namespace

bool check_keys(const Json& object, std::string_view what, const Place& place, std::span<const Key> keys,
                Diagnostics& diagnostics) {
  if (object.object() == nullptr) {
    report_wrong_kind(object, "an object for " + std::string(what), "write it in { }", diagnostics);
    return false;
  }
  Names known(keys.size());
  for (const Key& key : keys) known.insert(key.name);
  Names given(object.object()->size());
  for (const Member& member : *object.object()) given.insert(member.key);

  bool all_known = true;
  for (const Member& member : *object.object()) {
    if (known.contains(member.key)) continue;
    all_known = false;
    // A misspelt key is one mistake, so the right one is not also missing.
    const auto meant = known.find(report_unknown_key(member, what, keys, given, diagnostics));
    if (meant != known.end()) given.insert(*meant);
  }

  std::string missing;
  std::string_view first_missing;
  for (const Key& key : keys) {
    if (!key.required || given.contains(key.name)) continue;
    if (missing.empty()) first_missing = key.name;
    missing += (missing.empty() ? "" : " and ") + in_quotes(key.name);
  }
  if (!missing.empty()) {
    diagnostics.error(place, "missing-key", std::string(what) + " needs " + missing,
                      "add " + in_quotes(first_missing) + ": ...");
  }
  return all_known && missing.empty();
}

void report_wrong_kind(const Json& value, std::string_view wanted, std::string hint, Diagnostics& diagnostics) {
  diagnostics.error(value.place, "bad-value", "expected " + std::string(wanted) + ", not " + value.kind_name(),
                    std::move(hint));
}

bool check_name(std::string_view name, const Place& place, Diagnostics& diagnostics) {
  if (is_keyword(name)) {
    diagnostics.error(place, "bad-name", in_quotes(name) + " is a word of the language", "choose another name");
    return false;
  }
  if (!name.empty() && size_of_word(name) == name.size()) return true;
  diagnostics.error(place, "bad-name", in_quotes(name) + " cannot be used as a name",
                    "use letters, digits and _, and start with a letter");
  return false;
}

bool read_flag(const Json* value, Diagnostics& diagnostics) {
  if (value == nullptr) return false;
  if (value->boolean() != nullptr) return *value->boolean();
  report_wrong_kind(*value, "true or false", "write it without quotes; this field takes no formula", diagnostics);
  return false;
}

std::optional<std::string> read_text(const Json* value, Diagnostics& diagnostics) {
  if (value == nullptr) return std::nullopt;
  if (value->string() != nullptr) return *value->string();
  report_wrong_kind(*value, "a string", "write it in double quotes; this field takes no formula", diagnostics);
  return std::nullopt;
}

std::vector<std::string> read_texts(const Json* value, Diagnostics& diagnostics) {
  std::vector<std::string> texts;
  for (const Json& item : read_list(value, diagnostics)) {
    if (auto text = read_text(&item, diagnostics)) texts.push_back(std::move(*text));
  }
  return texts;
}

std::span<const Json> read_list(const Json* value, Diagnostics& diagnostics) {
  if (value == nullptr) return {};
  if (value->array() != nullptr) return *value->array();
  report_wrong_kind(*value, "a list", "put it in [ ], even if there is only one", diagnostics);
  return {};
}

std::span<const Member> read_members(const Json* value, Diagnostics& diagnostics) {
  if (value == nullptr) return {};
  if (value->object() != nullptr) return *value->object();
  report_wrong_kind(*value, "an object", R"(write {"name": ...})", diagnostics);
  return {};
}

Type read_type(const Json* value, Diagnostics& diagnostics) {
  const std::optional<std::string> text = read_text(value, diagnostics);
  if (!text) return Type::Nothing;
  const std::string name = absl::StrReplaceAll(*text, {{" ", ""}});
  Closest closest(name);
  for (uint8_t number = 0; number < 2 * kListBit; ++number) {
    if (!is_value_type(number)) continue;
    const auto type = static_cast<Type>(number);
    if (name == type_name(type)) return type;
    closest.consider(type_name(type));
  }
  diagnostics.error(value->place, "unknown-type", "there is no type " + in_quotes(*text),
                    closest.hint("use number, bool, string, vec3, entity, handle, or list<...> of one of those"));
  return Type::Nothing;
}

std::optional<size_t> read_choice(const Json* value, std::span<const std::string_view> choices,
                                  Diagnostics& diagnostics) {
  const std::optional<std::string> text = read_text(value, diagnostics);
  if (!text) return std::nullopt;
  const auto found = std::find(choices.begin(), choices.end(), *text);
  if (found != choices.end()) return found - choices.begin();
  Closest closest(*text);
  for (const std::string_view choice : choices) closest.consider(choice);
  diagnostics.error(value->place, "bad-value", "expected " + alternatives(choices) + ", not " + in_quotes(*text),
                    closest.hint("use one of those"));
  return std::nullopt;
}

std::string alternatives(std::span<const std::string_view> names) {
  constexpr size_t kMostShown = 20;
  std::string text;
  for (size_t i = 0; i < names.size(); ++i) {
    if (i == kMostShown) return text + ", ...";
    if (i > 0) text += i + 1 == names.size() ? " or " : ", ";
    text += in_quotes(names[i]);
  }
  return text;
}

}  // namespace spellvm::compiler
