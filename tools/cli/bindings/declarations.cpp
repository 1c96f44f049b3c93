#include "tools/cli/bindings/declarations.h"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>

#include <charconv>
#include <iterator>

#include "compiler/check/constants.h"
#include "compiler/source/text.h"

namespace spellvm::tools {
namespace {

DeclaredEntry describe_entry(const compiler::SpellSet& checked, const compiler::HostEntry& entry, bool is_query) {
  DeclaredEntry described{entry, is_query, {}};
  const std::vector<compiler::Expr>& defaults = checked.host_defaults.at(&entry);
  for (size_t i = 0; i < entry.params.size(); ++i) {
    const bool is_constant = entry.params[i].default_value != nullptr && compiler::is_constant(defaults[i]);
    described.params.push_back({entry.params[i], is_constant ? &defaults[i] : nullptr});
  }
  return described;
}

// The VM asks this question itself too, so it is answered in the world's config even if a host file declares it again.
bool is_standard_alive(const compiler::HostEntry& query) {
  return query.name == "alive" && query.returns == Type::Bool && query.params.size() == 1 &&
         query.params[0].name == "entity" && query.params[0].type == Type::Entity;
}

}  // namespace

Declarations declarations_of(const compiler::SpellSet& checked) {
  Declarations all;
  for (const auto& [name, op] : checked.host.ops) {
    if (!op.standard) all.callbacks.push_back(describe_entry(checked, op, false));
  }
  for (const auto& [name, query] : checked.host.queries) {
    if (!query.standard && !is_standard_alive(query)) all.callbacks.push_back(describe_entry(checked, query, true));
  }
  for (const auto& [name, event] : checked.host.events) all.events.push_back(describe_entry(checked, event, false));
  return all;
}

Identifiers::Identifiers(const std::string& reserved) {
  for (const auto word : absl::StrSplit(reserved, ' ')) taken_.emplace(word);
}

std::string Identifiers::claim(std::string wanted) {
  while (!taken_.insert(wanted).second) wanted += '_';
  return wanted;
}

std::string double_literal(double number) {
  char digits[32];
  const std::string text(digits, std::to_chars(digits, std::end(digits), number).ptr);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string one_line(std::string_view description) {
  return compiler::harmless(absl::StrReplaceAll(std::string(description), {{"\r", ""}, {"\n", " "}}));
}

}  // namespace spellvm::tools
