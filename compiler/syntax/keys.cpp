#include "compiler/syntax/keys.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "compiler/source/text.h"
#include "compiler/syntax/lexer.h"

namespace spellvm::compiler {
namespace {

using Names = absl::flat_hash_set<std::string_view>;

constexpr size_t kMostPairsToCompare = 256;

// Most objects are small and right, which shows without a hash table.
bool is_plainly_right(const GivenKeys& given, std::span<const Key> keys) {
  if (given.keys.size() * keys.size() > kMostPairsToCompare * (keys.size() / 16 + 1)) return false;
  ptrdiff_t missing = std::count_if(keys.begin(), keys.end(), [](const Key& key) { return key.required; });
  for (const GivenKeys::Given& one : given.keys) {
    const auto key = std::find_if(keys.begin(), keys.end(), [&](const Key& known) { return known.name == one.name; });
    if (key == keys.end()) return false;
    if (key->required) --missing;
  }
  return missing == 0;
}

// Reports the key, and gives the absent one that it probably meant, if any.
std::string report_unknown_key(const GivenKeys::Given& unknown, std::string_view what, std::span<const Key> keys,
                               const Names& present, Diagnostics& diagnostics) {
  Closest closest(unknown.name);
  std::vector<std::string_view> names;
  if (keys.size() < 100 || diagnostics.worth_a_search(unknown.place)) {
    for (const Key& key : keys) {
      if (!key.is_general) names.push_back(key.name);
      // A "then" in the wrong step is far more likely than a misspelt "when".
      if (!present.contains(key.name) && !(key.is_general && unknown.name == "then")) closest.consider(key.name);
    }
  }
  diagnostics.error(unknown.place, "unknown-key", std::string(what) + " has no field " + in_quotes(unknown.name),
                    closest.hint(names.empty() ? "remove it" : "it takes " + alternatives(names)));
  return closest.best();
}

}  // namespace

bool check_keys(const GivenKeys& given, std::string_view what, std::span<const Key> keys, Diagnostics& diagnostics) {
  if (is_plainly_right(given, keys)) return !given.lacks_parts;
  Names known(keys.size());
  for (const Key& key : keys) known.insert(key.name);
  Names present(given.keys.size());
  for (const GivenKeys::Given& one : given.keys) present.insert(one.name);

  bool all_known = true;
  for (const GivenKeys::Given& one : given.keys) {
    if (known.contains(one.name)) continue;
    all_known = false;
    // A misspelt key is one mistake, so the right one is not also missing.
    const auto meant = known.find(report_unknown_key(one, what, keys, present, diagnostics));
    if (meant != known.end()) present.insert(*meant);
  }
  if (given.lacks_parts) return false;

  std::string missing;
  std::string_view first_missing;
  for (const Key& key : keys) {
    if (!key.required || present.contains(key.name)) continue;
    if (missing.empty()) first_missing = key.name;
    missing += (missing.empty() ? "" : " and ") + in_quotes(key.name);
  }
  if (!missing.empty()) {
    diagnostics.error(given.place, "missing-key", std::string(what) + " needs " + missing,
                      "add " + in_quotes(first_missing) + ": ...");
  }
  return all_known && missing.empty();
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

}  // namespace spellvm::compiler
