#include "tools/play/scene/formulas.h"

#include <absl/algorithm/container.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <set>
#include <stdexcept>

#include "compiler/source/text.h"
#include "compiler/syntax/builtins.h"
#include "compiler/syntax/json_writer.h"
#include "compiler/syntax/lexer.h"
#include "tools/play/scene/formula_parts.h"
#include "tools/play/scene/stand_in.h"
#include "tools/play/timeline/words.h"

namespace spellvm::tools {
namespace {

using compiler::json_object;
using compiler::json_string;
using compiler::Token;

constexpr size_t kMostParts = 16;

// A formula gets the units that it names, and this many more for "did you mean" to choose from.
constexpr size_t kUnitsForHints = 16;

// A formula starts this line of its spell's text, which tells its mistakes from any others.
constexpr uint32_t kFormulaLine = 2;

bool is_name(std::string_view text) {
  const Token token = compiler::token_at(text, 0);
  return token.kind == Token::Kind::Word && token.spelling == text && !compiler::is_keyword(text);
}

// A unit or a query's parameter may be called `target`, but a spell's param may not. The alias is as long as the name,
// so that places in the formula stay where they are.
std::string param_for(std::string_view name) {
  return compiler::find_builtin_name(name) == nullptr ? std::string(name) : '_' + std::string(name.substr(1));
}

// The words that may be names of values, as opposed to those of members and functions.
std::vector<Token> names_in(std::string_view formula) {
  std::vector<Token> names;
  std::string_view before;
  for (Token token = compiler::token_at(formula, 0); token.kind != Token::Kind::End;) {
    const Token next = compiler::token_at(formula, token.end());
    if (token.kind == Token::Kind::Word && before != "." && next.spelling != "(") names.push_back(token);
    before = token.spelling;
    token = next;
  }
  return names;
}

// From a column of the line that holds the text as a JSON string, back to an offset in the text.
size_t offset_at_column(std::string_view text, uint32_t column) {
  size_t offset = 0;
  for (size_t reached = 2; offset < text.size() && reached < column;) {
    const size_t size = compiler::character_at(text, offset).size;
    reached += characters_in(json_string(text.substr(offset, size))) - 2;
    offset += size;
  }
  return offset;
}

std::string quoted_type(spell_type type) { return json_string(type_name(static_cast<Type>(type))); }

// The compiler speaks of the spell that it was given, which the scene's author has never seen.
std::string reworded(std::string text) {
  for (const compiler::BuiltinName& builtin : compiler::builtin_names()) {
    absl::StrReplaceAll({{'"' + param_for(builtin.name) + '"', '"' + std::string(builtin.name) + '"'}}, &text);
  }
  return absl::StrReplaceAll(text, {{R"("requires")", R"("expect")"}});
}

}  // namespace

SceneFormulas::SceneFormulas(const std::vector<arena::Unit>& units, compiler::Diagnostics& diagnostics)
    : diagnostics_(diagnostics) {
  for (size_t index = 0; index < units.size(); ++index) {
    if (is_name(units[index].name)) units_.emplace(units[index].name, arena::entity_of_unit(index));
  }
}

size_t SceneFormulas::add_expectation(const compiler::Json& formula) {
  compiler::Diagnostics place;
  place.error(formula.place, "expect", "", "");
  expectations_.push_back({add_draft(formula, {}), {}, place.sorted().front()});
  drafts_.back().params[kPartParam] = SPELL_NUMBER;
  drafts_.back().requirement = drafts_.back().text;
  return expectations_.size() - 1;
}

arena::Answer SceneFormulas::add_query(const compiler::Json& formula, const GameCall& query) {
  arena::Answer answer;
  answer.formula = add_draft(formula, query);
  for (const auto& [name, type] : query.params) {
    if (!is_name(name)) continue;
    answer.params[name] = spell_name_of(param_for(name).c_str());
    drafts_.back().params[param_for(name)] = type;
  }
  drafts_.back().requirement = result_query(query.returns) + "(_answer())";
  return answer;
}

arena::Formula SceneFormulas::add_draft(const compiler::Json& formula, const GameCall& query) {
  Draft& draft = drafts_.emplace_back();
  draft.written = &formula;
  draft.spell = absl::StrCat("#formula ", drafts_.size());
  draft.text = *formula.string();
  draft.returns = query.returns;

  // The spell has no owner, or it could not be asked once its caster had died. So `owner` too is a param.
  std::map<std::string, std::optional<spell_entity>, std::less<>> units = {{"owner", std::nullopt}};
  for (auto unit = units_.begin(); unit != units_.end() && units.size() <= kUnitsForHints; ++unit) {
    units[unit->first] = unit->second;
  }
  for (const Token& token : names_in(*formula.string())) {
    const std::string name(token.spelling);
    if (const auto unit = units_.find(name); unit != units_.end()) units[name] = unit->second;
    if (units.contains(name) || query.params.contains(name))
      draft.text.replace(token.offset, name.size(), param_for(name));
  }

  arena::Formula compiled{spell_name_of(draft.spell.c_str()), {}};
  for (const auto& [name, entity] : units) {
    if (query.params.contains(name)) continue;
    draft.params[param_for(name)] = SPELL_ENTITY;
    compiled.units[spell_name_of(param_for(name).c_str())] = entity;
  }
  return compiled;
}

// The name of the query that takes a formula's result, of this type.
std::string SceneFormulas::result_query(spell_type type) {
  return result_queries_.emplace(absl::StrCat(std::string(arena::kFormulaResultPrefix), type), type).first->first;
}

void SceneFormulas::add_drafts_to(compiler::Compiler& compiler, const AddHosts& add_hosts,
                                  const spell_pack* spells) const {
  add_hosts(compiler);
  compiler::JsonMembers queries;
  for (const auto& [name, type] : result_queries_) {
    const std::string param = json_object({{"name", json_string("value")}, {"type", quoted_type(type)}});
    queries.emplace_back(
        name, json_object({{"returns", quoted_type(SPELL_BOOL)}, {"params", compiler::json_array({param})}}));
  }
  compiler.add_host("#results", json_object({{"queries", json_object(queries)}}));
  // The formulas may name the scene's spells and tags. Once loaded, each real spell replaces its stand-in.
  for (uint32_t index = 0; const spell_spell_info* spell = spell_pack_spell(spells, index); ++index) {
    compiler.add_spell(absl::StrCat(kStandInPrefix, index), stand_in_for(*spell));
  }

  for (const Draft& draft : drafts_) {
    compiler::JsonMembers params;
    for (const auto& [name, type] : draft.params) params.emplace_back(name, json_object({{"type", quoted_type(type)}}));
    compiler::JsonMembers spell = {{"owner", json_string("none")}, {"steps", "[]"}, {"params", json_object(params)}};
    if (draft.returns == SPELL_NOTHING) {
      spell.emplace_back("requires", '\n' + json_string(draft.requirement));
    } else {
      const std::string step = json_object({{"op", json_string("return")}, {"value", '\n' + json_string(draft.text)}});
      const std::string answer =
          json_object({{"returns", quoted_type(draft.returns)}, {"steps", compiler::json_array({step})}});
      spell.emplace_back("requires", json_string(draft.requirement));
      spell.emplace_back("functions", json_object({{"_answer", answer}}));
    }
    compiler.add_spell(draft.spell, json_object(spell));
  }
}

// Of the warnings, only those of a misspelt spell or tag apply to a formula alone. They matter, as such a mistake would
// make `running(...) == 0` always true.
void SceneFormulas::pass_on_diagnostics(compiler::Compiler& compiler) {
  std::map<std::string_view, const Draft*> drafts;
  for (const Draft& draft : drafts_) drafts[draft.spell] = &draft;
  for (const compiler::Diagnostic& found : compiler.diagnostics().sorted()) {
    const bool is_error = found.severity == compiler::Severity::Error;
    if (!is_error && found.code != "unknown-tag" && found.code != "unknown-spell") continue;
    const auto file = drafts.find(found.file);
    const Draft& draft = file != drafts.end() ? *file->second : drafts_.front();
    compiler::Place place = draft.written->place;
    if (file != drafts.end() && found.line == kFormulaLine && found.column > 1) {
      const size_t start = offset_at_column(draft.text, found.column);
      const size_t end = offset_at_column(draft.text, found.column + found.length);
      place = compiler::StringPlaces(*draft.written).of(start, end - start);
    }
    diagnostics_.report(found.severity, place, found.code, reworded(found.message), reworded(found.hint));
  }
}

void SceneFormulas::add_parts(const compiler::Compiler& compiler, Draft& draft, Expectation& expectation) {
  std::string choices;
  for (const FormulaPart& part : parts_of_requirement(compiler, draft.spell)) {
    if (expectation.parts.size() == kMostParts) break;
    const size_t start = offset_at_column(draft.text, part.first_column);
    const size_t size = offset_at_column(draft.text, part.end_column) - start;
    std::string written = draft.written->string()->substr(start, size);
    if (absl::c_find(expectation.parts, written) != expectation.parts.end()) continue;
    expectation.parts.push_back(std::move(written));
    absl::StrAppend(&choices, kPartParam, " == ", expectation.parts.size(), " ? ",
                    result_query(static_cast<spell_type>(part.type)), "(", draft.text.substr(start, size), ") : ");
  }
  draft.requirement = absl::StrCat(choices, result_query(SPELL_BOOL), "(", draft.text, ")");
}

// The first pass checks the formulas as they were written, and finds their parts. The second can then show those.
std::shared_ptr<spell_pack> SceneFormulas::compile(const AddHosts& add_hosts, const spell_pack* spells) {
  if (drafts_.empty()) return nullptr;
  compiler::Compiler checker;
  add_drafts_to(checker, add_hosts, spells);
  const bool is_sound = checker.check();
  pass_on_diagnostics(checker);
  if (!is_sound) return nullptr;

  auto expectation = expectations_.begin();
  for (Draft& draft : drafts_) {
    if (draft.returns == SPELL_NOTHING) add_parts(checker, draft, *expectation++);
  }
  compiler::Compiler builder;
  add_drafts_to(builder, add_hosts, spells);
  const std::optional<std::vector<uint8_t>> bytes = builder.build();
  if (!bytes) {
    pass_on_diagnostics(builder);
    return nullptr;
  }
  spell_pack* pack = nullptr;
  spell_message error;
  if (spell_pack_open(bytes->data(), bytes->size(), nullptr, &pack, &error) != SPELL_OK) {
    throw std::runtime_error(error.text);
  }
  return {pack, spell_pack_close};
}

}  // namespace spellvm::tools
