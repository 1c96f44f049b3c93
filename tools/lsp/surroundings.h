// What completion and help need to know of the place where someone is typing.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/syntax/cursor.h"
#include "tools/lsp/requests.h"

namespace spellvm::tools::lsp {

// Anything that can be typed, with its help.
struct Suggestion {
  // These are the protocol's CompletionItemKind.
  enum class Kind : uint8_t {
    Method = 2,
    Function = 3,
    Field = 5,
    Variable = 6,
    Class = 7,
    Value = 12,
    Keyword = 14,
    Constant = 21,
    Event = 23
  };

  std::string name;
  Kind kind = Kind::Value;
  std::string detail = {};  // Its type or its signature.
  std::string description = {};
};

Suggestion suggestion_for(const Symbol& symbol);

// A function's or query's parameters, each as "name: type".
std::vector<std::string> parameters_of(const Symbol& symbol);

// The formula before the cursor.
struct FormulaSoFar {
  std::string_view callee;  // Of the innermost call that is still open, or empty.
  size_t argument = 0;
  bool is_in_text = false;      // The cursor is inside quotes.
  std::optional<uint32_t> dot;  // The offset of the dot before the name that is being typed.
  uint32_t start = 0;           // Where that name or text starts.
};

struct Surroundings {
  explicit Surroundings(const Request& request);

  // The keys that the innermost object may have, if it is a step, a "with" or a spell's own.
  std::vector<Suggestion> keys() const;

  // The step, or the action of a scene, whose field holds the cursor; or null.
  const compiler::Enclosure* step() const;

  // The key of the member that holds the cursor, if only inside a list.
  std::string_view key() const;

  // The parameter of a host op or the field of an event that is being given, or null.
  const compiler::HostParam* host_param() const;

  bool is_in_formula() const;
  FormulaSoFar formula_so_far() const;

  // The spell's functions, the built-in ones and the queries. An earlier one hides a later one with its name.
  std::vector<Symbol> callables() const;

  const File& file;
  uint32_t offset;
  compiler::Cursor cursor;
  const compiler::Document* document;  // Null outside a spell or host.
  const compiler::SpellSet& spells;

 private:
  bool means_builtin(std::string_view name, const compiler::Host::Entries& rivals) const;
  const compiler::StepInfo* builtin_step(std::string_view op) const;
  std::vector<Suggestion> keys_of_step(std::string_view op) const;
  std::vector<Suggestion> keys_of_with(const compiler::Enclosure& step) const;
  std::vector<Suggestion> inherited(std::string_view key) const;
};

// The built-in steps and the host's ops.
std::vector<Suggestion> ops_of(const compiler::Host& host);

}  // namespace spellvm::tools::lsp
