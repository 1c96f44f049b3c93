// Definitions, references and the outline.
#include "compiler/check/annotator.h"
#include "tools/lsp/requests.h"

namespace spellvm::tools::lsp {
namespace {

// These are the protocol's SymbolKind.
enum class OutlineKind : uint8_t { Method = 6, Function = 12, Variable = 13, Constant = 14, Event = 24 };

std::string json_location(const File& file, uint32_t start, uint32_t end) {
  return json_object({{"uri", json_string(file.uri)}, {"range", file.json_range(start, end)}});
}

}  // namespace

std::string definition(const Request& request) {
  const std::optional<Reference> reference = reference_in(request.codebase, request.file, request.offset());
  if (!reference || reference->symbol.place.source == nullptr) return "null";
  const File* home = request.codebase.find(reference->symbol.place.source->name());
  if (home == nullptr) return "null";
  const Place name = compiler::without_quotes(reference->symbol.place);
  return json_location(*home, name.offset, name.end());
}

std::string references(const Request& request) {
  const std::optional<Reference> reference = reference_in(request.codebase, request.file, request.offset());
  if (!reference) return "null";
  const Json* context = request.params.find("context");
  const Json* include = context != nullptr ? context->find("includeDeclaration") : nullptr;
  const bool declarations_too = include == nullptr || include->boolean() == nullptr || *include->boolean();
  std::vector<std::string> locations;
  for (const Mention& mention : mentions_of(request.codebase, request.file, reference->symbol)) {
    if (mention.file == nullptr || (mention.declares && !declarations_too)) continue;
    locations.push_back(json_location(*mention.file, mention.start, mention.end));
  }
  return json_array(locations);
}

std::string document_symbols(const Request& request) {
  if (request.file.document == nullptr) return "[]";
  std::multimap<uint32_t, std::string> symbols;
  const auto add = [&](const std::string& name, OutlineKind kind, const Place& key, uint32_t end) {
    if (name.empty()) return;
    symbols.emplace(key.offset,
                    json_object({{"name", json_string(name)},
                                 {"kind", std::to_string(static_cast<int>(kind))},
                                 {"range", request.file.json_range(key.offset, std::max(key.end(), end))},
                                 {"selectionRange", request.file.json_range(compiler::without_quotes(key))}}));
  };
  const compiler::SpellFile& spell = request.file.document->spell_file;
  for (const auto& param : spell.params) add(param.name, OutlineKind::Constant, param.place, 0);
  for (const auto& var : spell.vars) add(var.name, OutlineKind::Variable, var.place, 0);
  for (const auto& value : spell.values) add(value.name, OutlineKind::Constant, value.place, 0);
  for (const auto& function : spell.functions)
    add(function.name, OutlineKind::Function, function.place, function.range.end());
  const compiler::HostFile& host = request.file.document->host_file;
  for (const auto& op : host.ops) add(op.name, OutlineKind::Method, op.place, 0);
  for (const auto& query : host.queries) add(query.name, OutlineKind::Function, query.place, 0);
  for (const auto& event : host.events) add(event.name, OutlineKind::Event, event.place, 0);

  std::vector<std::string> in_order;
  in_order.reserve(symbols.size());
  for (auto& [offset, symbol] : symbols) in_order.push_back(std::move(symbol));
  return json_array(in_order);
}

}  // namespace spellvm::tools::lsp
