#include "tools/lsp/references.h"

#include <absl/algorithm/container.h>

#include <set>

#include "compiler/check/annotator.h"
#include "tools/play/scene/value_reader.h"

namespace spellvm::tools::lsp {
namespace {

using compiler::CheckedSpell;
using compiler::HostEntry;
using compiler::symbol_of;
using compiler::Token;

constexpr std::string_view kCallsThatNameSpells[] = {"running", "casts", "cooling", "cooldown_left", "charges_spent"};

std::span<const Json> items_of(const Json* list) {
  return list != nullptr && list->array() != nullptr ? std::span<const Json>(*list->array()) : std::span<const Json>();
}

std::span<const compiler::Member> members_of(const Json* object) {
  if (object == nullptr || object->object() == nullptr) return {};
  return *object->object();
}

class OuterReferences {
 public:
  explicit OuterReferences(const Codebase& codebase) : codebase_(codebase), host_(codebase.workspace().spells().host) {}

  std::vector<Reference> of_table(const compiler::TuningTable& table) {
    for (const compiler::TuningRow& row : table.rows) {
      const CheckedSpell* spell = note_spell(row.spell.text, compiler::without_quotes(row.spell.place));
      note_param(spell, row.param.text, row.param.place);
    }
    return std::move(found_);
  }

  std::vector<Reference> of_scene(const Json& scene) {
    for (const Json& action : items_of(scene.find("actions"))) note_action(action);
    for (const compiler::Member& member : members_of(scene.find("returns"))) {
      note_entry(host_.ops, Symbol::Kind::Op, member.key, compiler::without_quotes(member.key_place));
    }
    for (const compiler::Member& member : members_of(scene.find("queries"))) {
      const Place key = compiler::without_quotes(member.key_place);
      note_formula(formula_in(member.value), note_entry(host_.queries, Symbol::Kind::Query, member.key, key));
    }
    return std::move(found_);
  }

 private:
  void add(const Place& place, const Symbol& symbol) { found_.push_back({place, Reference::Role::Reads, symbol}); }

  // A spell inside the scene hides a file's.
  const CheckedSpell* note_spell(const std::string& name, const Place& place) {
    const CheckedSpell* spell = codebase_.workspace().spells().find_spell(name);
    for (const compiler::Document* part : codebase_.scene_parts()) {
      if (part->kind == compiler::Document::Kind::Spell && part->spell_file.name == name) spell = &part->spell;
    }
    if (spell != nullptr) add(place, symbol_of(*spell->file));
    return spell;
  }

  void note_param(const CheckedSpell* spell, const std::string& name, const Place& place) {
    const auto* param = spell != nullptr ? compiler::find_by_name(spell->params, name) : nullptr;
    if (param != nullptr) add(compiler::without_quotes(place), symbol_of(*param));
  }

  // Tokens do not tell the type, so the name stands for every param, var and value that has it.
  void note_peeked(const std::string& name, const Place& place) {
    for (const CheckedSpell* spell : codebase_.workspace().spells().all) {
      const auto* variable = compiler::find_by_name(spell->params, name);
      if (variable == nullptr) variable = compiler::find_by_name(spell->vars, name);
      if (variable != nullptr) add(place, symbol_of(*variable));
      if (const compiler::CheckedFunction* value = spell->find_value(name)) add(place, symbol_of(*value));
    }
  }

  const HostEntry* note_entry(const compiler::Host::Entries& entries, Symbol::Kind kind, std::string_view name,
                              const Place& place) {
    const auto found = entries.find(name);
    if (found == entries.end()) return nullptr;
    add(place, symbol_of(found->second, kind));
    return &found->second;
  }

  void note_action(const Json& action) {
    const CheckedSpell* spell = nullptr;
    const HostEntry* event = nullptr;
    for (const auto& [key, key_place, value] : members_of(&action)) {
      if (key == "expect") note_formula(formula_in(value), nullptr);
      if (value.string() == nullptr) continue;
      const Place place = compiler::without_quotes(value.place);
      if (key == "cast" || key == "cancel") spell = note_spell(*value.string(), place);
      if (key == "send") event = note_entry(host_.events, Symbol::Kind::Event, *value.string(), place);
    }
    for (const compiler::Member& member : members_of(action.find("with"))) {
      note_param(spell, member.key, member.key_place);
      const compiler::HostParam* field = event != nullptr ? event->find_param(member.key) : nullptr;
      if (field != nullptr) add(compiler::without_quotes(member.key_place), symbol_of(*field));
    }
  }

  // A scene's formula has no functions or variables of its own, so its tokens are enough to tell what it names.
  void note_formula(const Json* formula, const HostEntry* answered) {
    if (formula == nullptr) return;
    const std::string& text = *formula->string();
    const compiler::StringPlaces places(*formula);
    std::vector<std::string_view> calls;
    std::string_view before;
    for (Token token = compiler::token_at(text, 0); token.kind != Token::Kind::End;) {
      const Token next = compiler::token_at(text, token.end());
      const Place place = places.of(token.offset, token.spelling.size());
      if (token.spelling == "(") calls.push_back(before);
      if (token.spelling == ")" && !calls.empty()) calls.pop_back();
      const bool takes_a_spell = !calls.empty() && absl::c_linear_search(kCallsThatNameSpells, calls.back());
      if (token.kind == Token::Kind::Text && takes_a_spell) {
        note_spell(compiler::text_of(token), compiler::without_quotes(place));
      } else if (token.kind == Token::Kind::Text && before == "," && !calls.empty() && calls.back() == "peek") {
        note_peeked(compiler::text_of(token), compiler::without_quotes(place));
      } else if (token.kind == Token::Kind::Word) {
        note_word(token.spelling, place, before == "." || next.spelling == "(", answered);
      }
      before = token.spelling;
      token = next;
    }
  }

  void note_word(std::string_view word, const Place& place, bool is_called, const HostEntry* answered) {
    if (!is_called) {
      if (const auto* param = answered != nullptr ? answered->find_param(word) : nullptr) add(place, symbol_of(*param));
    } else if (const compiler::BuiltinFunction* builtin = compiler::find_builtin_function(word);
               builtin != nullptr && !host_.queries.contains(word)) {
      add(place, symbol_of(*builtin));
    } else {
      note_entry(host_.queries, Symbol::Kind::Query, word, place);
    }
  }

  const Codebase& codebase_;
  const compiler::Host& host_;
  std::vector<Reference> found_;
};

class MentionFinder {
 public:
  MentionFinder(Codebase& codebase, const Symbol& symbol)
      : codebase_(codebase), name_(symbol.name), symbol_{.kind = symbol.kind, .name = name_, .place = symbol.place} {
    declarations_.insert(spot_of(symbol.place));
  }

  std::vector<Mention> find(const File& first) {
    add_from_workspace();
    add_from(first);
    // A scene's peek may join in more declarations, which the files that came before it may name.
    for (size_t known = 0; std::exchange(known, declarations_.size()) != declarations_.size();) add_from_outer_files();
    const auto order_of = [](const Mention& one) {
      return std::pair(one.file != nullptr ? one.file->name : "", one.start);
    };
    absl::c_sort(found_, [&](const Mention& a, const Mention& b) { return order_of(a) < order_of(b); });
    return std::move(found_);
  }

 private:
  using Spot = std::pair<const compiler::Source*, uint32_t>;
  static Spot spot_of(const Place& place) { return {place.source, place.offset}; }

  void add(const Place& place, bool declares) {
    if (!seen_.insert(spot_of(place)).second) return;
    found_.push_back({codebase_.find(place.source->name()), place.offset, place.end(), declares});
  }

  void add_from_outer_files() {
    for (const auto& [name, file] : codebase_.files()) {
      if (file.document != nullptr || file.text.find(name_) == std::string::npos) continue;
      codebase_.enter(&file);
      if (!codebase_.scene_parts().empty()) add_from_workspace();
      add_from(file);
    }
  }

  void add_from_workspace() {
    for (const Reference& reference : compiler::references_to(codebase_.workspace(), symbol_)) {
      declarations_.insert(spot_of(reference.symbol.place));
      add(reference.place, reference.role == Reference::Role::Declares);
      // The symbol may have been found in a scene's own spell, which is gone while other scenes are entered.
      const File* home =
          reference.symbol.place.source ? codebase_.find(reference.symbol.place.source->name()) : nullptr;
      if (home != nullptr && home->document != nullptr) symbol_.place = reference.symbol.place;
    }
    if (symbol_.kind != Symbol::Kind::Spell) return;
    // A spell's name is a tag too, so whatever carries that tag must keep answering to the same steps.
    for (const CheckedSpell* spell : codebase_.workspace().spells().all) {
      for (const compiler::NameNode& tag : spell->file->tags) {
        if (tag.text == name_) add(compiler::without_quotes(tag.place), false);
      }
    }
  }

  void add_from(const File& file) {
    const std::vector<Reference> references = outer_references(codebase_, file);
    const auto is_known = [&](const Reference& one) { return declarations_.contains(spot_of(one.symbol.place)); };
    for (const Reference& reference : references) {
      if (reference.symbol.name == name_ && is_known(reference)) add(reference.place, false);
    }
    for (const Reference& reference : references) {
      if (is_known(reference) || !seen_.contains(spot_of(reference.place))) continue;
      for (const Reference& joined : compiler::references_to(codebase_.workspace(), reference.symbol)) {
        declarations_.insert(spot_of(joined.symbol.place));
        add(joined.place, joined.role == Reference::Role::Declares);
      }
    }
  }

  Codebase& codebase_;
  std::string name_;
  Symbol symbol_;  // It has only what outlasts a check.
  std::set<Spot> declarations_;
  std::set<Spot> seen_;
  std::vector<Mention> found_;
};

}  // namespace

std::vector<Reference> outer_references(const Codebase& codebase, const File& file) {
  if (file.kind == Input::Kind::Tuning) return OuterReferences(codebase).of_table(file.table);
  return OuterReferences(codebase).of_scene(file.scene);
}

std::optional<Reference> reference_in(const Codebase& codebase, const File& file, uint32_t offset) {
  if (const compiler::Document* document = codebase.document_at(file, offset)) {
    return compiler::reference_at(codebase.workspace(), *document, offset);
  }
  for (const Reference& reference : outer_references(codebase, file)) {
    if (reference.place.contains(offset)) return reference;
  }
  return std::nullopt;
}

std::vector<Mention> mentions_of(Codebase& codebase, const File& file, const Symbol& symbol) {
  return MentionFinder(codebase, symbol).find(file);
}

}  // namespace spellvm::tools::lsp
