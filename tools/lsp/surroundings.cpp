#include "tools/lsp/surroundings.h"

#include <absl/algorithm/container.h>
#include <absl/strings/str_join.h>

#include <algorithm>

#include "compiler/check/annotator.h"

namespace spellvm::tools::lsp {
namespace {

using compiler::Enclosure;
using compiler::FieldInfo;
using compiler::HostEntry;
using compiler::symbol_of;
using compiler::Token;
using Kind = Suggestion::Kind;

const HostEntry* entry_named(const compiler::Host::Entries& entries, std::string_view name) {
  const auto found = entries.find(name);
  return found == entries.end() ? nullptr : &found->second;
}

Suggestion suggestion_for_field(const FieldInfo& field) {
  return {std::string(field.name), Kind::Field, field.type == Type::Nothing ? "" : type_name(field.type),
          std::string(field.description)};
}

void add_params(const HostEntry* entry, std::vector<Suggestion>& keys) {
  if (entry == nullptr) return;
  for (const compiler::HostParam& param : entry->params) keys.push_back(suggestion_for(symbol_of(param)));
}

std::vector<Suggestion> plain_keys(std::initializer_list<const char*> names) {
  std::vector<Suggestion> keys;
  for (const char* name : names) keys.push_back({name, Kind::Field});
  return keys;
}

bool holds_steps(std::string_view key) {
  return key == "steps" || key == "do" || key == "then" || key == "else" || key == "branches";
}

// The key under which the enclosure at this depth stands, passing over lists. It is empty at the top.
std::string_view key_above(const std::vector<Enclosure>& around, size_t depth) {
  while (depth-- > 0) {
    if (around[depth].is_object) return around[depth].key;
  }
  return "";
}

// An entry of "handlers" is an `on` step without its op.
bool is_handler(const std::vector<Enclosure>& around, size_t depth) {
  return depth >= 2 && around[depth].is_object && around[depth - 1].is_object && around[depth - 2].key == "handlers";
}

}  // namespace

std::vector<std::string> parameters_of(const Symbol& symbol) {
  std::vector<std::string> parameters;
  const auto add = [&](const auto& param) { parameters.push_back(param.name + ": " + type_name(param.type)); };
  absl::c_for_each(symbol.params, add);
  if (symbol.entry != nullptr) absl::c_for_each(symbol.entry->params, add);
  return parameters;
}

Suggestion suggestion_for(const Symbol& symbol) {
  Suggestion suggestion{std::string(symbol.name), Kind::Variable,
                        symbol.type == Type::Nothing ? "" : type_name(symbol.type), std::string(symbol.description)};
  const std::string signature = suggestion.name + "(" + absl::StrJoin(parameters_of(symbol), ", ") + ")" +
                                (suggestion.detail.empty() ? "" : ": " + suggestion.detail);
  switch (symbol.kind) {
    case Symbol::Kind::Param:
    case Symbol::Kind::Value:
    case Symbol::Kind::BuiltinName: suggestion.kind = Kind::Constant; break;
    case Symbol::Kind::Local:
      if (symbol.entry != nullptr) suggestion.detail = "event " + symbol.entry->name;
      break;
    case Symbol::Kind::Var:
    case Symbol::Kind::Parameter: break;
    case Symbol::Kind::HostParam: suggestion.kind = Kind::Field; break;
    case Symbol::Kind::Spell: suggestion.kind = Kind::Class; break;
    case Symbol::Kind::Event: return {suggestion.name, Kind::Event, signature, suggestion.description};
    case Symbol::Kind::Op: return {suggestion.name, Kind::Method, signature, suggestion.description};
    case Symbol::Kind::Function:
    case Symbol::Kind::Query: return {suggestion.name, Kind::Function, signature, suggestion.description};
    case Symbol::Kind::BuiltinFunction:
      return {suggestion.name, Kind::Function, std::string(compiler::find_builtin_function(symbol.name)->usage),
              suggestion.description};
  }
  return suggestion;
}

std::vector<Suggestion> ops_of(const compiler::Host& host) {
  std::vector<Suggestion> ops;
  for (const auto& [name, op] : host.ops) ops.push_back(suggestion_for(symbol_of(op, Symbol::Kind::Op)));
  for (const compiler::StepInfo& step : compiler::builtin_steps()) {
    ops.push_back({std::string(step.op), Kind::Keyword, "", std::string(step.description)});
  }
  return ops;
}

Surroundings::Surroundings(const Request& request)
    : file(request.file),
      offset(request.offset()),
      cursor(compiler::cursor_at(file.source().text(), offset)),
      document(request.codebase.document_at(file, offset)),
      spells(request.codebase.workspace().spells()) {
  for (size_t depth = 0; depth < cursor.around.size(); ++depth) {
    if (is_handler(cursor.around, depth)) cursor.around[depth].members["op"] = "on";
  }
}

const Enclosure* Surroundings::step() const {
  for (size_t depth = cursor.around.size(); depth-- > 0;) {
    const Enclosure& enclosure = cursor.around[depth];
    if (is_handler(cursor.around, depth)) return &enclosure;
    const std::string_view above = key_above(cursor.around, depth);
    const bool is_listed = depth > 0 && !cursor.around[depth - 1].is_object;
    const bool is_in_bare_list = above.empty() || (above == "spells" && depth > 2);
    if (enclosure.is_object && is_listed && (holds_steps(above) || is_in_bare_list || above == "actions"))
      return &enclosure;
  }
  return nullptr;
}

std::string_view Surroundings::key() const { return key_above(cursor.around, cursor.around.size()); }

bool Surroundings::means_builtin(std::string_view name, const compiler::Host::Entries& rivals) const {
  return !rivals.contains(name) || (document != nullptr && document->spell_file.has_language_key);
}

const compiler::StepInfo* Surroundings::builtin_step(std::string_view op) const {
  return means_builtin(op, spells.host.ops) ? compiler::find_builtin_step(op) : nullptr;
}

std::vector<Suggestion> Surroundings::keys_of_step(std::string_view op) const {
  std::vector<Suggestion> keys = {{"op", Kind::Field, "", "What the step does."}};
  if (op.empty()) return keys;
  if (const compiler::StepInfo* builtin = builtin_step(op)) {
    for (const FieldInfo& field : builtin->fields) keys.push_back(suggestion_for_field(field));
  } else if (const HostEntry* entry = entry_named(spells.host.ops, op)) {
    add_params(entry, keys);
    if (entry->returns != Type::Nothing)
      keys.push_back({"as", Kind::Field, type_name(entry->returns), "Names the result."});
    if (entry->owned)
      keys.push_back({"keep", Kind::Field, "bool", "Leaves the thing to the game, so it is not released."});
  }
  const compiler::StepInfo* info = compiler::find_builtin_step(op);
  if (info == nullptr || takes_when(info->kind)) keys.push_back(suggestion_for_field(compiler::when_field()));
  keys.push_back({"allow", Kind::Field, "", "Codes of warnings that are not to be reported in this step."});
  keys.push_back({"comment", Kind::Field, "", "A note for people."});
  return keys;
}

std::vector<Suggestion> Surroundings::keys_of_with(const Enclosure& step) const {
  std::vector<Suggestion> keys;
  for (const char* key : {"event", "send"}) add_params(entry_named(spells.host.events, step.member(key)), keys);
  for (const char* key : {"spell", "cast"}) {
    const compiler::CheckedSpell* spell = spells.find_spell(step.member(key));
    if (spell == nullptr) continue;
    for (const auto* param : spell->params) keys.push_back(suggestion_for(symbol_of(*param)));
  }
  for (const Symbol& callable : callables()) {
    if (callable.function == nullptr || callable.name != step.member("function")) continue;
    for (const compiler::Declaration& param : callable.params) {
      keys.push_back({param.name, Kind::Field, type_name(param.type), param.description});
    }
  }
  return keys;
}

std::vector<Suggestion> Surroundings::inherited(std::string_view key) const {
  std::vector<Suggestion> keys;
  if (key == "functions") {
    for (const Symbol& function : compiler::functions_of(*document)) keys.push_back(suggestion_for(function));
  } else if (key == "values") {
    for (const compiler::CheckedFunction& value : document->spell.values())
      keys.push_back(suggestion_for(symbol_of(value)));
  } else if (key == "meta") {
    for (const compiler::NamedExpr& entry : document->spell.meta) {
      keys.push_back({std::string(entry.name), Kind::Field, type_name(entry.value.type)});
    }
  } else if (key == "params" || key == "vars") {
    for (const auto* one : key == "params" ? document->spell.params : document->spell.vars)
      keys.push_back(suggestion_for(symbol_of(*one)));
  }
  return keys;
}

std::vector<Suggestion> Surroundings::keys() const {
  const size_t depth = cursor.around.size() - 1;
  const std::string_view above = key_above(cursor.around, depth);
  if (const Enclosure* found = step()) {
    if (found != &cursor.around.back()) return above == "with" ? keys_of_with(*found) : plain_keys({"expr"});
    if (above != "actions") return keys_of_step(found->member("op"));
    return plain_keys({"at", "cast", "cancel", "send", "damage", "move", "remove", "time_rate", "expect", "caster",
                       "target", "point", "with", "on", "from", "source", "kind", "to"});
  }
  if (document == nullptr && file.kind == Input::Kind::Scene) {
    if (above == "units") return plain_keys({"name", "team", "position", "health", "max_health", "stats"});
    if (depth > 0) return {};
    return plain_keys({"spells", "hosts", "units", "actions", "queries", "returns", "guards", "fps", "seconds", "seed",
                       "description"});
  }
  if (document == nullptr || document->kind != compiler::Document::Kind::Spell) return {};

  // A spell inside a scene lies in the scene's object and its list.
  const size_t depth_in_spell = depth - (file.kind == Input::Kind::Scene ? std::min<size_t>(depth, 2) : 0);
  if (above == "requires") return plain_keys({"cond", "reason"});
  if (depth_in_spell == 1) return inherited(above);
  if (depth_in_spell > 1) {
    const bool is_function = key_above(cursor.around, depth - 1) == "functions";
    return is_function ? plain_keys({"params", "returns", "steps", "value", "description"})
                       : plain_keys({"type", "default", "description"});
  }
  std::vector<Suggestion> keys;
  for (const FieldInfo& field : compiler::spell_fields()) keys.push_back(suggestion_for_field(field));
  return keys;
}

const compiler::HostParam* Surroundings::host_param() const {
  const Enclosure* found = step();
  if (found == nullptr) return nullptr;
  const HostEntry* entry = entry_named(spells.host.ops, found->member("op"));
  if (found->key == "with")
    entry = entry_named(spells.host.events, found->member(document != nullptr ? "event" : "send"));
  return entry != nullptr ? entry->find_param(key()) : nullptr;
}

// The checker has not read a string that is still open, so the tables of fields must stand in for it.
bool Surroundings::is_in_formula() const {
  if (!cursor.is_in_string || cursor.is_at_key) return false;
  if (key() == "expr") return true;
  if (document == nullptr) return key() == "expect" || (cursor.around.size() == 2 && cursor.around[0].key == "queries");
  if (const auto reading = compiler::string_at(*document, offset)) return reading->is_formula;
  if (const compiler::HostParam* param = host_param()) return item_of(param->type) != Type::String;
  const Enclosure* found = step();
  if (found == nullptr) {
    const bool is_a_value = key() == "value" || key_above(cursor.around, cursor.around.size() - 1) == "values";
    return document->kind == compiler::Document::Kind::Spell &&
           (key() == "requires" || key() == "cond" || key() == "cooldown" || key() == "charges" || is_a_value);
  }
  if (found->key == "when") return true;
  const compiler::StepInfo* builtin = builtin_step(found->member("op"));
  return builtin != nullptr && absl::c_any_of(builtin->fields, [&](const FieldInfo& field) {
           const bool takes_formula = field.kind == compiler::FieldKind::Formula && field.type != Type::String;
           return field.name == found->key && (takes_formula || field.kind == compiler::FieldKind::Arguments);
         });
}

FormulaSoFar Surroundings::formula_so_far() const {
  const std::string_view text = file.source().text().substr(cursor.start, offset - cursor.start);
  std::vector<FormulaSoFar> open(1);
  Token before;
  Token last;
  for (Token token = compiler::token_at(text, 0); token.kind != Token::Kind::End;
       token = compiler::token_at(text, token.end())) {
    if (token.spelling == "(" || token.spelling == "[") {
      const bool is_call =
          token.spelling == "(" && last.kind == Token::Kind::Word && !compiler::is_keyword(last.spelling);
      open.emplace_back().callee = is_call ? last.spelling : "";
    }
    if ((token.spelling == ")" || token.spelling == "]") && open.size() > 1) open.pop_back();
    if (token.spelling == ",") ++open.back().argument;
    before = std::exchange(last, token);
  }
  while (open.size() > 1 && open.back().callee.empty()) open.pop_back();

  FormulaSoFar so_far = open.back();
  const bool is_in_word = last.kind == Token::Kind::Word && last.end() == text.size();
  so_far.is_in_text = last.kind == Token::Kind::UnclosedText;
  so_far.start = is_in_word || so_far.is_in_text ? cursor.start + last.offset + (so_far.is_in_text ? 1 : 0) : offset;
  if (const Token& joint = is_in_word ? before : last; joint.spelling == ".") so_far.dot = cursor.start + joint.offset;
  return so_far;
}

std::vector<Symbol> Surroundings::callables() const {
  std::vector<Symbol> all = document != nullptr ? compiler::functions_of(*document) : std::vector<Symbol>();
  for (const compiler::BuiltinFunction& builtin : compiler::builtin_functions()) {
    if (means_builtin(builtin.name, spells.host.queries)) all.push_back(symbol_of(builtin));
  }
  for (const auto& [name, query] : spells.host.queries) all.push_back(symbol_of(query, Symbol::Kind::Query));
  return all;
}

}  // namespace spellvm::tools::lsp
