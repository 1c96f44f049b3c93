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

// The params, vars and values of all the spells that a name which is looked up at run time can reach.
std::vector<Symbol> reached_by(const Workspace& workspace, const LateName& late) {
  std::vector<Symbol> reached;
  for (const CheckedSpell* spell : workspace.spells().all) {
    const CheckedVariable* variable = find_by_name(spell->params, late.name);
    if (variable == nullptr && !late.only_params) variable = find_by_name(spell->vars, late.name);
    if (variable != nullptr && variable->type == late.type) reached.push_back(symbol_of(*variable));
    const CheckedFunction* value = late.only_params ? nullptr : spell->find_value(late.name);
    if (value != nullptr && value->returns == late.type) reached.push_back(symbol_of(*value));
  }
  return reached;
}

std::vector<LateName> late_names_spelt(const Workspace& workspace, std::string_view name) {
  std::vector<LateName> found;
  for (const CheckedSpell* spell : workspace.spells().all) {
    for (const LateName& late : spell->annotations.late_names) {
      if (late.name == name) found.push_back(late);
    }
  }
  return found;
}

// Two bases that declare one name are joined only in an heir of both, so every spell has a say. A late name
// joins all that it can reach, since renaming only one of them would hide that one from it.
absl::flat_hash_set<Spot> declarations_joined_with(const Workspace& workspace, const Symbol& symbol) {
  absl::flat_hash_map<Spot, std::vector<Spot>> joined;
  const auto join = [&](const Place& a, const Place& b) {
    joined[spot_of(a)].push_back(spot_of(b));
    joined[spot_of(b)].push_back(spot_of(a));
  };
  for (const CheckedSpell* spell : workspace.spells().all) {
    for (const auto& [earlier, later] : spell->annotations.overrides) join(earlier, later);
  }
  absl::flat_hash_map<std::pair<Type, bool>, Place> first_of_kind;
  for (const LateName& late : late_names_spelt(workspace, symbol.name)) {
    const auto [first, is_new] = first_of_kind.try_emplace({late.type, late.only_params}, late.place);
    join(first->second, late.place);
    if (!is_new) continue;
    for (const Symbol& reached : reached_by(workspace, late)) join(late.place, reached.place);
  }
  absl::flat_hash_set<Spot> found;
  for (std::vector<Spot> to_follow = {spot_of(symbol.place)}; !to_follow.empty();) {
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
  const auto name_of = [](const LateName& late) { return late.place; };
  if (const LateName* late = innermost(document.spell.annotations.late_names, offset, name_of)) {
    const std::vector<Symbol> reached = reached_by(workspace, *late);
    if (!reached.empty()) return Reference{late->place, Reference::Role::Reads, reached.front()};
  }
  const std::vector<Reference> declarations = outer_declarations(workspace, document);
  if (const Reference* found = innermost(declarations, offset, place_of)) return *found;
  return std::nullopt;
}

std::vector<Reference> references_to(const Workspace& workspace, const Symbol& symbol) {
  const absl::flat_hash_set<Spot> declarations = declarations_joined_with(workspace, symbol);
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
  if (found.empty()) return found;
  const Symbol declared = found.front().symbol;
  for (const LateName& late : late_names_spelt(workspace, symbol.name)) {
    if (declarations.contains(spot_of(late.place))) found.push_back({late.place, Reference::Role::Reads, declared});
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
