// Hover and signature help.
#include <absl/algorithm/container.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>

#include <filesystem>

#include "compiler/source/paths.h"
#include "tools/lsp/requests.h"
#include "tools/lsp/surroundings.h"

namespace spellvm::tools::lsp {
namespace {

// An override seldom repeats the description, so it comes from the nearest base that has one.
std::string_view description_of(const Symbol& symbol, Codebase& codebase) {
  if (!symbol.description.empty() || symbol.place.source == nullptr) return symbol.description;
  const std::vector<Reference> all = compiler::references_to(codebase.workspace(), symbol);
  const auto described = absl::c_find_if(all, [](const Reference& one) { return !one.symbol.description.empty(); });
  return described == all.end() ? "" : described->symbol.description;
}

// The cells of a tuning table that have replaced a param's default, for the spell that is being written or cast here.
std::optional<Place> tuned_value_of(const Symbol& param, const Request& request) {
  const Surroundings here(request);
  const compiler::CheckedSpell* spell = here.document != nullptr ? &here.document->spell : nullptr;
  if (const compiler::Enclosure* step = here.step(); step != nullptr && here.cursor.is_at_key) {
    spell = here.spells.find_spell(step->member(step->members.contains("spell") ? "spell" : "cast"));
  }
  const auto* variable = spell != nullptr ? compiler::find_by_name(spell->params, param.name) : nullptr;
  if (variable == nullptr || variable->initial.place.source == nullptr) return std::nullopt;
  const Place& value = variable->initial.place;
  const File* file = request.codebase.find(value.source->name());
  if (file == nullptr) return std::nullopt;
  for (const compiler::TuningRow& row : file->table.rows) {
    const Place cells = row.values.front().place.through(row.values.back().place);
    if (cells.contains(value.offset)) return cells;
  }
  return std::nullopt;
}

std::string default_of(const Symbol& symbol, const Request& request) {
  constexpr size_t kMostBytes = 200;
  if (symbol.host_param != nullptr && !symbol.host_param->default_json.empty())
    return "Default: " + symbol.host_param->default_json;
  std::optional<Place> found = symbol.kind == Symbol::Kind::Param ? tuned_value_of(symbol, request) : std::nullopt;
  if (!found && symbol.declaration != nullptr && symbol.declaration->default_value != nullptr) {
    found = symbol.declaration->default_value->range();
  }
  if (!found) return "";
  const Place& place = *found;
  const std::string_view written = place.source->text().substr(place.offset, place.length);
  return "Default: " + std::string(written.substr(0, kMostBytes)) + (written.size() > kMostBytes ? "..." : "") +
         ", set in " + compiler::file_name_of(place.source->name());
}

// Descriptions are users' text, so they go as plain text and not as Markdown.
std::string json_hover(const File& file, uint32_t start, uint32_t end, const Suggestion& about,
                       const std::string& more) {
  const bool is_signature = about.detail.starts_with(about.name + "(");
  std::vector<std::string> paragraphs = {is_signature ? about.detail : about.name, about.description, more};
  if (!is_signature && !about.detail.empty()) paragraphs[0] += ": " + about.detail;
  std::erase(paragraphs, "");
  const std::string contents =
      json_object({{"kind", json_string("plaintext")}, {"value", json_string(absl::StrJoin(paragraphs, "\n\n"))}});
  return json_object({{"contents", contents}, {"range", file.json_range(start, end)}});
}

struct CallForm {
  std::string label;
  std::vector<std::string> parameters;
};

std::vector<CallForm> forms_of(const Symbol& callable) {
  const std::string detail = suggestion_for(callable).detail;
  if (callable.kind != Symbol::Kind::BuiltinFunction) return {{detail, parameters_of(callable)}};
  // A built-in's usage is such as "random() or random(lo, hi)".
  std::vector<CallForm> forms;
  for (const std::string& usage : std::vector<std::string>(absl::StrSplit(detail, " or "))) {
    const std::string inside = usage.substr(callable.name.size() + 1, usage.size() - callable.name.size() - 2);
    forms.push_back({usage, absl::StrSplit(inside, ", ", absl::SkipEmpty())});
  }
  return forms;
}

std::string json_signature(const CallForm& form, std::string_view description) {
  std::vector<std::string> parameters;
  size_t start = form.label.find('(') + 1;
  for (const std::string& parameter : form.parameters) {
    const uint32_t first = utf16_length(std::string_view(form.label).substr(0, start));
    parameters.push_back(
        json_object({{"label", json_array({std::to_string(first), std::to_string(first + utf16_length(parameter))})}}));
    start += parameter.size() + 2;
  }
  return json_object({{"label", json_string(form.label)},
                      {"documentation", json_string(description)},
                      {"parameters", json_array(parameters)}});
}

}  // namespace

std::string hover(const Request& request) {
  if (const std::optional<Reference> reference = reference_in(request.codebase, request.file, request.offset())) {
    Suggestion about = suggestion_for(reference->symbol);
    about.description = description_of(reference->symbol, request.codebase);
    return json_hover(request.file, reference->place.offset, reference->place.end(), about,
                      default_of(reference->symbol, request));
  }

  const Surroundings here(request);
  const compiler::Cursor& cursor = here.cursor;
  if (!cursor.is_in_string || cursor.around.empty()) return "null";
  const std::string_view text = request.file.source().text();
  if (here.is_in_formula()) {
    const auto part = here.document != nullptr ? compiler::type_at(*here.document, here.offset) : std::nullopt;
    if (!part) return "null";
    return json_hover(request.file, part->place.offset, part->place.end(), {type_name(part->type)}, "");
  }
  if (!cursor.is_at_key && here.key() != "op") return "null";
  for (const Suggestion& about : cursor.is_at_key ? here.keys() : ops_of(here.spells.host)) {
    const bool is_this = about.name == text.substr(cursor.start, cursor.end - cursor.start);
    if (is_this && !about.description.empty()) return json_hover(request.file, cursor.start, cursor.end, about, "");
  }
  return "null";
}

std::string signature_help(const Request& request) {
  const Surroundings here(request);
  if (!here.is_in_formula()) return "null";
  const FormulaSoFar so_far = here.formula_so_far();
  const std::vector<Symbol> callables = here.callables();
  const auto callable = absl::c_find_if(callables, [&](const Symbol& one) { return one.name == so_far.callee; });
  if (callable == callables.end()) return "null";

  const std::vector<CallForm> forms = forms_of(*callable);
  std::vector<std::string> signatures;
  signatures.reserve(forms.size());
  for (const CallForm& form : forms) signatures.push_back(json_signature(form, callable->description));
  const auto fitting =
      absl::c_find_if(forms, [&](const CallForm& form) { return form.parameters.size() > so_far.argument; });
  return json_object({{"signatures", json_array(signatures)},
                      {"activeSignature", std::to_string(fitting == forms.end() ? 0 : fitting - forms.begin())},
                      {"activeParameter", std::to_string(so_far.argument)}});
}

}  // namespace spellvm::tools::lsp
