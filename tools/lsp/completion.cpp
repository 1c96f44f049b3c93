#include <absl/algorithm/container.h>
#include <absl/strings/str_format.h>

#include <algorithm>
#include <set>

#include "compiler/check/annotator.h"
#include "compiler/lint/rules.h"
#include "compiler/syntax/builtin_events.h"
#include "tools/lsp/requests.h"
#include "tools/lsp/surroundings.h"

namespace spellvm::tools::lsp {
namespace {

using compiler::symbol_of;
using Kind = Suggestion::Kind;

class Completer {
 public:
  Completer(const Surroundings& here, Type before_dot)
      : here_(here), before_dot_(before_dot), start_(here.cursor.start), end_(here.cursor.end) {}

  std::string complete() {
    if (here_.cursor.is_at_key) {
      for (const Suggestion& key : here_.keys()) {
        if (!here_.cursor.around.back().members.contains(key.name)) add(key);
      }
    } else if (here_.is_in_formula()) {
      complete_formula(here_.formula_so_far());
    } else {
      complete_value(here_.key());
    }
    return json_array(items_);
  }

 private:
  // The first of a name counts, and the order is kept, so that the nearest names come first.
  void add(const Suggestion& suggestion) {
    if (!names_.insert(suggestion.name).second) return;
    const std::string quoted = json_string(suggestion.name);
    const std::string text = here_.cursor.is_in_string ? quoted.substr(1, quoted.size() - 2) : quoted;
    items_.push_back(json_object({{"label", quoted},
                                  {"kind", std::to_string(static_cast<int>(suggestion.kind))},
                                  {"detail", json_string(suggestion.detail)},
                                  {"documentation", json_string(suggestion.description)},
                                  {"sortText", json_string(absl::StrFormat("%06d", items_.size()))},
                                  {"textEdit", json_edit(here_.file, start_, end_, text)}}));
  }

  void add(const Symbol& symbol) { add(suggestion_for(symbol)); }

  template <class Texts>
  void add_all(const Texts& texts, Kind kind = Kind::Value) {
    for (const auto& text : texts) add(Suggestion{std::string(text), kind});
  }

  void add_spells(bool abstract_too) {
    for (const compiler::CheckedSpell* spell : here_.spells.all) {
      if (abstract_too || !spell->file->abstract) add(symbol_of(*spell->file));
    }
  }

  void add_tags() {
    for (const compiler::CheckedSpell* spell : here_.spells.all) {
      for (const compiler::NameNode& tag : spell->file->tags) add(Suggestion{tag.text, Kind::Value, "tag"});
    }
  }

  void add_units() {
    const Json* units = here_.file.scene.find("units");
    if (units == nullptr) add_all(std::array{"hero", "dummy1", "dummy2", "dummy3"}, Kind::Constant);
    if (units == nullptr || units->array() == nullptr) return;
    for (const Json& unit : *units->array()) {
      const Json* name = unit.find("name");
      if (name != nullptr && name->string() != nullptr) add(Suggestion{*name->string(), Kind::Constant, "entity"});
    }
  }

  std::vector<Symbol> variables() const {
    return here_.document != nullptr ? compiler::variables_at(*here_.document, here_.offset) : std::vector<Symbol>();
  }

  void complete_value(std::string_view key) {
    const compiler::Enclosure* step = here_.step();
    const auto is_one_of = [&](std::initializer_list<std::string_view> keys) {
      return absl::c_find(keys, key) != keys.end();
    };
    if (const compiler::HostParam* param = here_.host_param()) return add_all(param->one_of);
    if (step != nullptr && step->key == "with") return;

    if (key == "op") absl::c_for_each(ops_of(here_.spells.host), [&](const Suggestion& op) { add(op); });
    if (is_one_of({"tag", "tags", "cancel"})) add_tags();
    if (is_one_of({"extends", "spell", "cast", "tag", "cancel"})) add_spells(key == "extends");
    if (key == "owner") add_all(compiler::kOwnerNames);
    if (key == "recast") add_all(compiler::kRecastNames);
    if (key == "event" || key == "send") add_events(step != nullptr && key == "event" && step->member("op") != "emit");
    if (key == "type" || key == "returns") add_types();
    if (key == "allow") {
      for (const compiler::RuleInfo& rule : compiler::lint_rules())
        add(Suggestion{std::string(rule.code), Kind::Value, "", std::string(rule.description)});
    }
    if (step == nullptr) return;
    if (here_.document == nullptr && is_one_of({"caster", "target", "on", "from", "source", "move", "remove"}))
      add_units();
    for (const Symbol& callable : key == "function" ? here_.callables() : std::vector<Symbol>()) {
      if (callable.kind == Symbol::Kind::Function) add(callable);
    }
    if (key == "name" && step->member("op") == "set_param") add_late_names(true);
    if (key == "tag" && step->member("op") == "time_rate") add(Suggestion{"any", Kind::Keyword});
    if (key == "list" || (key == "name" && step->member("op") == "set")) {
      for (const Symbol& variable : variables()) {
        const bool is_fixed = variable.kind == Symbol::Kind::Param || variable.kind == Symbol::Kind::Value;
        if (!is_fixed && (key == "name" || is_list(variable.type))) add(variable);
      }
    }
  }

  void add_events(bool built_in_too) {
    for (const auto& [name, event] : here_.spells.host.events) add(symbol_of(event, Symbol::Kind::Event));
    if (!built_in_too) return;
    for (const compiler::HostEntry& event : compiler::builtin_events()) add(symbol_of(event, Symbol::Kind::Event));
  }

  // These are the names that peek and set_param can reach, in any spell.
  void add_late_names(bool only_params) {
    for (const compiler::CheckedSpell* spell : here_.spells.all) {
      for (const compiler::CheckedVariable* param : spell->params) add(symbol_of(*param));
      if (only_params) continue;
      for (const compiler::CheckedVariable* var : spell->vars) add(symbol_of(*var));
      for (const compiler::CheckedFunction& value : spell->values()) add(symbol_of(value));
    }
  }

  void add_types() {
    for (uint8_t number = 0; number < 2 * kListBit; ++number) {
      if (is_value_type(number)) add(Suggestion{type_name(static_cast<Type>(number)), Kind::Keyword});
    }
  }

  void complete_formula(const FormulaSoFar& so_far) {
    start_ = so_far.start;
    const std::string_view rest = here_.file.source().text().substr(start_, here_.cursor.end - start_);
    end_ = std::max(here_.offset, start_ + static_cast<uint32_t>(compiler::size_of_word(rest)));
    if (so_far.is_in_text) return complete_text(so_far);
    if (so_far.dot) return complete_member(*so_far.dot);

    for (const Symbol& variable : variables()) add(variable);
    if (here_.document == nullptr) add_units();
    for (const compiler::BuiltinName& builtin : compiler::builtin_names()) add(symbol_of(builtin));
    for (const Symbol& callable : here_.callables()) {
      if (callable.type != Type::Nothing || callable.kind == Symbol::Kind::BuiltinFunction) add(callable);
    }
    add_all(std::array{"true", "false", "none", "and", "or", "not", "in"}, Kind::Keyword);
  }

  void complete_text(const FormulaSoFar& so_far) {
    if (const auto query = here_.spells.host.queries.find(so_far.callee); query != here_.spells.host.queries.end()) {
      if (so_far.argument < query->second.params.size()) add_all(query->second.params[so_far.argument].one_of);
      return;
    }
    if (so_far.callee == "peek") return add_late_names(false);
    if (so_far.callee != "cooldown_left" && so_far.callee != "charges_spent") add_tags();
    add_spells(false);
  }

  void complete_member(uint32_t dot) {
    const std::string_view before = here_.file.source().text().substr(here_.cursor.start, dot - here_.cursor.start);
    std::string_view object;
    for (auto token = compiler::token_at(before, 0); !token.spelling.empty();
         token = compiler::token_at(before, token.end())) {
      object = token.spelling;
    }
    Type type = before_dot_;
    if (type == Type::Nothing) type = object == "point" || object == "position" ? Type::Vec3 : Type::Entity;
    if (before_dot_ == Type::Nothing && object == "this") type = Type::Cast;
    for (const Symbol& variable : variables()) {
      if (variable.name != object) continue;
      if (variable.entry != nullptr) return add_fields_of(*variable.entry);
      if (before_dot_ == Type::Nothing) type = variable.type;
    }

    for (const char* axis : {"x", "y", "z"}) {
      if (type == Type::Vec3) add(Suggestion{axis, Kind::Field, "number"});
    }
    for (const compiler::HostParam& member : compiler::cast_members().params) {
      if (type == Type::Cast) add(symbol_of(member));
    }
    for (const auto& [name, query] : here_.spells.host.queries) {
      const auto has_default = [](const compiler::HostParam& param) { return param.default_value != nullptr; };
      if (query.params.empty() || query.params[0].type != type ||
          !std::all_of(query.params.begin() + 1, query.params.end(), has_default))
        continue;
      add(Suggestion{name, Kind::Field, type_name(query.returns), query.description});
    }
  }

  void add_fields_of(const compiler::HostEntry& event) {
    for (const compiler::HostParam& field : event.params) add(symbol_of(field));
    add(Suggestion{"from", Kind::Field, "entity", "Whom the event is about."});
    add(symbol_of(compiler::cause_field()));
  }

  const Surroundings& here_;
  Type before_dot_;  // Nothing if it is not known.
  uint32_t start_;   // What an item replaces.
  uint32_t end_;
  std::set<std::string> names_;
  std::vector<std::string> items_;
};

// A formula that ends in a dot is a syntax error, so the checker is shown the file without the dot and its name.
Type type_before_dot(const Request& request) {
  std::optional<uint32_t> dot;
  const uint32_t offset = request.offset();
  if (const Surroundings here(request); here.document != nullptr && here.is_in_formula())
    dot = here.formula_so_far().dot;
  if (!dot) return Type::Nothing;

  const File& file = request.file;
  const auto show = [&](std::string text) {
    request.codebase.set_text(file.name, std::move(text));
    request.codebase.enter(&file);
  };
  std::string original = file.text;
  std::string shorter(file.source().text());
  shorter.erase(*dot, offset - *dot + compiler::size_of_word(std::string_view(shorter).substr(offset)));
  show(std::move(shorter));
  const compiler::Document* document = request.codebase.document_at(file, *dot);
  const auto part = document != nullptr ? compiler::type_at(*document, *dot) : std::nullopt;
  const Type type = part && part->place.end() == *dot ? part->type : Type::Nothing;
  show(std::move(original));
  return type;
}

}  // namespace

std::string complete(const Request& request) {
  if (request.file.kind == Input::Kind::Tuning) return "[]";
  const Type before_dot = type_before_dot(request);
  const Surroundings here(request);
  return here.cursor.around.empty() || here.cursor.is_in_comment ? "[]" : Completer(here, before_dot).complete();
}

}  // namespace spellvm::tools::lsp
