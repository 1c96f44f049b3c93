#include "compiler/inputs/spell_index.h"

#include <absl/algorithm/container.h>

#include <algorithm>
#include <array>

#include "compiler/inputs/stand_in.h"
#include "compiler/syntax/lexer.h"
#include "compiler/workspace/workspace.h"

namespace spellvm::compiler {
namespace {

void note_texts(const Json* json, Names& names) {
  if (json == nullptr) return;
  if (json->string() != nullptr) names.insert(*json->string());
  if (json->array() == nullptr) return;
  for (const Json& item : *json->array()) note_texts(&item, names);
}

void note_keys(const Json* json, Names& names) {
  if (json == nullptr || json->object() == nullptr) return;
  for (const Member& member : *json->object()) names.insert(member.key);
}

void note_set_params(const Json& step, Names& names) {
  const Json* op = step.find("op");
  if (op == nullptr || op->string() == nullptr) return;
  const Json* spell = step.find("spell");
  if (*op->string() == "set_param") note_texts(step.find("name"), names);
  if (*op->string() == "cast" && spell != nullptr && spell->string() == nullptr) note_keys(step.find("with"), names);
}

// Under these keys, a spell's name is there by chance, as in {"op": "heal"}.
bool never_names_a_spell(std::string_view key) {
  constexpr std::array<std::string_view, 10> kKeys = {"as",   "description", "event", "function", "kind",
                                                      "name", "op",          "stat",  "tags",     "type"};
  return absl::c_find(kKeys, key) != kKeys.end();
}

}  // namespace

void SpellNames::add(const SpellNames& more) {
  spells.insert(more.spells.begin(), more.spells.end());
  tags.insert(more.tags.begin(), more.tags.end());
  mentioned.insert(more.mentioned.begin(), more.mentioned.end());
  bases.insert(more.bases.begin(), more.bases.end());
  params.insert(more.params.begin(), more.params.end());
  peekable.insert(more.peekable.begin(), more.peekable.end());
  peeked.insert(more.peeked.begin(), more.peeked.end());
  set_params.insert(more.set_params.begin(), more.set_params.end());
}

void note_mentions(const Json& json, SpellNames& names) {
  if (const std::string* text = json.string()) {
    names.mentioned.insert(*text);
    bool follows_peek = false;
    for (Token token = token_at(*text, 0); token.kind != Token::Kind::End; token = token_at(*text, token.end())) {
      follows_peek |= token.spelling == "peek";
      if (token.kind != Token::Kind::Text) continue;
      names.mentioned.insert(text_of(token));
      if (follows_peek) names.peeked.insert(text_of(token));
    }
  } else if (const Json::Array* items = json.array()) {
    for (const Json& item : *items) note_mentions(item, names);
  } else if (const Json::Object* members = json.object()) {
    note_set_params(json, names.set_params);
    for (const Member& member : *members) {
      if (member.value.object() != nullptr || !never_names_a_spell(member.key)) note_mentions(member.value, names);
    }
  }
}

void note_spell(const Json& spell, const std::string& default_name, SpellNames& names) {
  const Json* name = spell.find("name");
  names.spells.insert(name != nullptr && name->string() != nullptr ? *name->string() : default_name);
  note_texts(spell.find("tags"), names.tags);
  note_texts(spell.find("extends"), names.bases);
  note_keys(spell.find("params"), names.params);
  for (const char* key : {"params", "vars", "values"}) note_keys(spell.find(key), names.peekable);
  note_mentions(spell, names);
}

SpellNames names_in_file(const std::string& path, const std::string& contents) {
  SpellNames names;
  if (is_pack(contents)) {
    for (const PackedSpell& spell : contents_of_pack(contents).spells) {
      names.spells.insert(spell.name);
      names.tags.insert(spell.tags.begin(), spell.tags.end());
      for (const auto& [name, type] : spell.params) names.params.insert(name);
      for (const auto& [name, type] : spell.peekable) names.peekable.insert(name);
    }
    names.peekable.insert(names.params.begin(), names.params.end());
    return names;
  }
  const Source source(path, contents);
  Diagnostics ignored;
  note_spell(read_json_file(source, ignored).root, spell_name_of_file(path), names);
  return names;
}

void SpellIndex::add(const std::string& path, SpellNames names) {
  for (const std::string& spell : names.spells) by_spell_.try_emplace(spell, files_.size());
  for (const std::string& tag : names.tags) by_tag_.try_emplace(tag, files_.size());
  for (const std::string& name : names.params) by_param_.try_emplace(name, files_.size());
  for (const std::string& name : names.peekable) by_peekable_.try_emplace(name, files_.size());
  for (const std::string& base : names.bases) by_base_.emplace(base, files_.size());
  for (const std::string& name : names.peeked) by_looked_up_.emplace(name, files_.size());
  for (const std::string& name : names.set_params) by_looked_up_.emplace(name, files_.size());
  files_.emplace_back(path, std::move(names));
}

void SpellIndex::add(const SpellIndex& later) {
  for (const auto& [path, names] : later.files_) add(path, names);
}

std::vector<std::string> SpellIndex::holders_for(const SpellNames& names) const {
  std::vector<std::string> spells;
  const auto look_for = [&](const Names& wanted, const Names& at_hand, const std::map<std::string, size_t>& homes) {
    for (const std::string& name : wanted) {
      const auto home = homes.find(name);
      if (home != homes.end() && !at_hand.contains(name)) spells.push_back(*files_[home->second].second.spells.begin());
    }
  };
  look_for(names.peeked, names.params, by_param_);
  look_for(names.peeked, names.peekable, by_peekable_);
  look_for(names.set_params, names.params, by_param_);
  return spells;
}

std::vector<std::string> SpellIndex::files_needed_by(SpellNames& names) const {
  std::vector<std::string> needed;
  std::vector<std::string> wanted = holders_for(names);
  wanted.insert(wanted.end(), names.mentioned.begin(), names.mentioned.end());
  while (!wanted.empty()) {
    const std::string word = std::move(wanted.back());
    wanted.pop_back();
    const bool is_spell = by_spell_.contains(word);
    if (names.spells.contains(word) || (!is_spell && (names.tags.contains(word) || !by_tag_.contains(word)))) continue;
    const auto& [path, more] = files_[is_spell ? by_spell_.at(word) : by_tag_.at(word)];
    // A tag is no reason to bring in a spell that one of the inputs stands in for.
    if (!is_spell && names.spells.contains(*more.spells.begin())) continue;
    needed.push_back(path);
    names.add(more);
    wanted.insert(wanted.end(), more.mentioned.begin(), more.mentioned.end());
  }
  return needed;
}

UsesElsewhere SpellIndex::uses_beyond(const SpellNames& names) const {
  const auto used_beyond = [&](const Names& candidates, const std::multimap<std::string, size_t>& users) {
    const auto is_beyond = [&](const auto& user) {
      return !names.spells.contains(*files_[user.second].second.spells.begin());
    };
    Words used;
    for (const std::string& name : candidates) {
      const auto [first, last] = users.equal_range(name);
      if (std::any_of(first, last, is_beyond)) used.insert(name);
    }
    return used;
  };
  return {used_beyond(names.spells, by_base_), used_beyond(names.params, by_looked_up_)};
}

bool SpellIndex::is_home_of(const std::string& spell, const std::string& path) const {
  const auto found = by_spell_.find(spell);
  return found != by_spell_.end() && files_[found->second].first == path;
}

}  // namespace spellvm::compiler
