// What `spellvm bindings` needs to know of the host files, whichever language it writes.
#pragma once

#include <absl/container/flat_hash_set.h>

#include <string>
#include <string_view>
#include <vector>

#include "compiler/check/tree.h"

namespace spellvm::tools {

// A parameter of an op or query, or a field of an event.
struct DeclaredParam {
  const compiler::HostParam& declared;
  const compiler::Expr* constant_default;  // Null if it has no default, or one that a spell must work out.
};

// An op, a query or an event.
struct DeclaredEntry {
  const compiler::HostEntry& declared;
  bool is_query;
  std::vector<DeclaredParam> params;
};

// Each list is sorted by name, and points into the compiler that checked the files.
struct Declarations {
  std::vector<DeclaredEntry> callbacks;  // The game's own ops, and then its own queries.
  std::vector<DeclaredEntry> events;     // The standard ones are here too, since the game sends those as well.
};

Declarations declarations_of(const compiler::SpellSet& checked);

// Hands out the identifiers of one scope. A name that is taken already gets an underscore added.
class Identifiers {
 public:
  // `reserved` holds the words that may not be used, with spaces between them.
  explicit Identifiers(const std::string& reserved);

  std::string claim(std::string wanted);

 private:
  absl::flat_hash_set<std::string> taken_;
};

// The name of a type's item, or of a plain type: "number" for both number and list<number>.
inline std::string item_name(Type type) { return type_name(item_of(type)); }

// The number as both languages write a double, with all its digits.
std::string double_literal(double number);

// A description as one line, with no character that ends a line in either language.
std::string one_line(std::string_view description);

}  // namespace spellvm::tools
