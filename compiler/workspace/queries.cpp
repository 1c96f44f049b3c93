#include "compiler/workspace/queries.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <map>

#include "compiler/check/annotator.h"

namespace spellvm::compiler {
namespace {

// A name is known by where it starts.
using Spot = std::pair<const Source*, uint32_t>;

Spot spot_of(const Place& place) { return {place.source, place.offset}; }

// Of the entries whose ranges hold the offset, this gives the shortest, and of equal ones the latest.
template <typename Entry, typename RangeOf>
const Entry* innermost(const std::vector<Entry>& entries, uint32_t offset, const RangeOf& range_of) {
  const Entry* best = nullptr;
  for (const Entry& entry : entries) {
    const Place range = range_of(entry);
    if (range.contains(offset) && (best == nullptr || range.length <= range_of(*best).length)) best = &entry;
  }
  return best;
}

// The checker goes through no host file as a whole, and through no spell's "name", so it notes none of these.
std::vector<Reference> outer_declarations(const Workspace& workspace, const Document& document) {
  std::vector<Reference> found;
  const auto add = [&](const Symbol& symbol) {
    found.push_back({without_quotes(symbol.place), Reference::Role::Declares, symbol});
  };
  if (document.kind == Document::Kind::Spell) {
    const SpellFile& file = document.spell_file;
    if (file.place.offset != file.range.offset) add(symbol_of(file));
    return found;
  }
  const Host& host = workspace.spells().host;
  using Kind = Symbol::Kind;
  for (const auto& [entries, kind] :
       {std::pair(&host.ops, Kind::Op), std::pair(&host.queries, Kind::Query), std::pair(&host.events, Kind::Event)}) {
    for (const auto& [name, entry] : *entries) {
      if (entry.place.source != document.source.get()) continue;
      add(symbol_of(entry, kind));
      for (const HostParam& param : entry.params) add(symbol_of(param));
    }
  }
  return found;
}

// Two bases that declare one name are joined only in an heir of both, so every spell has a say.
absl::flat_hash_set<Spot> declarations_joined_with(const Workspace& workspace, const Place& declaration) {
  absl::flat_hash_map<Spot, std::vector<Spot>> joined;
  for (const CheckedSpell* spell : workspace.spells().all) {
    for (const auto& [earlier, later] : spell->annotations.overrides) {
      joined[spot_of(earlier)].push_back(spot_of(later));
      joined[spot_of(later)].push_back(spot_of(earlier));
    }
  }
  absl::flat_hash_set<Spot> found;
  for (std::vector<Spot> to_follow = {spot_of(declaration)}; !to_follow.empty();) {
    const Spot next = to_follow.back();
    to_follow.pop_back();
    if (found.insert(next).second) to_follow.insert(to_follow.end(), joined[next].begin(), joined[next].end());
  }
  return found;
}

}  // namespace

std::optional<Reference> reference_at(const Workspace& workspace, const Document& document, uint32_t offset) {
  const auto place_of = [](const Reference& reference) { return reference.place; };
  if (const Reference* found = innermost(document.spell.annotations.references, offset, place_of)) return *found;
  const std::vector<Reference> declarations = outer_declarations(workspace, document);
  if (const Reference* found = innermost(declarations, offset, place_of)) return *found;
  return std::nullopt;
}

std::vector<Reference> references_to(const Workspace& workspace, const Symbol& symbol) {
  const absl::flat_hash_set<Spot> declarations = declarations_joined_with(workspace, symbol.place);
  absl::flat_hash_set<Spot> seen;
  std::vector<Reference> found;
  const auto add_from = [&](const std::vector<Reference>& references) {
    for (const Reference& reference : references) {
      const Symbol& other = reference.symbol;
      if (other.name != symbol.name || !declarations.contains(spot_of(other.place))) continue;
      const bool is_same = symbol.place.source != nullptr || other.kind == symbol.kind;
      if (is_same && seen.insert(spot_of(reference.place)).second) found.push_back(reference);
    }
  };
  for (const std::unique_ptr<Document>& document : workspace.documents()) {
    add_from(outer_declarations(workspace, *document));
    add_from(document->spell.annotations.references);
  }
  return found;
}

std::optional<TypedPart> type_at(const Document& document, uint32_t offset) {
  const TypedPart* found =
      innermost(document.spell.annotations.types, offset, [](const TypedPart& part) { return part.place; });
  return found != nullptr ? std::optional(*found) : std::nullopt;
}

std::optional<StringReading> string_at(const Document& document, uint32_t offset) {
  const auto inside = [](const StringReading& reading) { return without_quotes(reading.string->place); };
  const StringReading* found = innermost(document.spell.annotations.strings, offset, inside);
  return found != nullptr ? std::optional(*found) : std::nullopt;
}

std::vector<Symbol> variables_at(const Document& document, uint32_t offset) {
  const ScopeRange* scope =
      innermost(document.spell.annotations.scopes, offset, [](const ScopeRange& one) { return one.range; });
  std::vector<Symbol> symbols;
  absl::flat_hash_set<std::string_view> names;
  for (const CheckedVariable* variable = scope != nullptr ? scope->latest : nullptr; variable != nullptr;
       variable = variable->previous) {
    if (names.insert(variable->name).second) symbols.push_back(symbol_of(*variable));
  }
  for (const CheckedFunction& value : document.spell.functions) {
    if (value.declaration->is_value && !names.contains(value.declaration->name)) symbols.push_back(symbol_of(value));
  }
  return symbols;
}

std::vector<Symbol> functions_of(const Document& document) {
  std::map<std::string_view, const FunctionDeclaration*> latest;
  for (const SpellFile* file : document.spell.lineage) {
    for (const FunctionDeclaration& function : file->functions) latest[function.name] = &function;
  }
  std::vector<Symbol> symbols;
  symbols.reserve(latest.size());
  for (const auto& [name, function] : latest) {
    const CheckedFunction* checked = document.spell.find_function(name);
    symbols.push_back(checked != nullptr ? symbol_of(*checked) : symbol_of(*function));
  }
  return symbols;
}

const StepNode* step_at(const Document& document, uint32_t offset) {
  const StepNode* found = nullptr;
  const auto consider = [&](const StepNode& step) {
    if (offset > step.range.offset && offset <= step.range.end()) found = &step;
  };
  const SpellFile& file = document.spell_file;
  if (file.steps) visit_nodes(*file.steps, consider);
  for (const FunctionDeclaration& function : file.functions) {
    if (function.steps && !function.is_formula) visit_nodes(*function.steps, consider);
  }
  for (const HandlerDeclaration& handler : file.handlers) {
    if (handler.step) visit_nodes(*handler.step, consider);
  }
  return found;
}

}  // namespace spellvm::compiler
