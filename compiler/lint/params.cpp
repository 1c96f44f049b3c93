#include "compiler/lint/params.h"

#include "compiler/source/text.h"

namespace spellvm::compiler {

void ParamLint::add(const LintedSpell& linted) {
  const Spell& spell = linted.spell();
  absl::flat_hash_set<std::string_view> read;
  for (const Variable& variable : spell.variables) {
    if (variable.kind == Variable::Kind::Param && variable.reads > 0) read.insert(variable.name);
    if (variable.event != &spell.recast_event) continue;
    for (const Variable* field : variable.fields) read.insert(field->name);
  }
  for (const SpellFile* file : spell.lineage) {
    for (const Declaration& param : file->params) {
      if (read.contains(param.name)) used_.insert(&param);
    }
  }
  // The heirs of an abstract spell need not be among the files at hand.
  if (spell.file->abstract) return;
  for (const Declaration& param : spell.file->params) {
    if (!read.contains(param.name)) candidates_.push_back({&spell, &param, linted.site_of(*spell.file)});
  }
}

void ParamLint::excuse_bases_of(const Spell& spell) {
  for (const SpellFile::Base& name : spell.file->bases) {
    const Spell* base = program_.find_spell(name.name);
    if (base == nullptr) continue;
    for (const SpellFile* file : base->lineage) {
      for (const Declaration& param : file->params) used_.insert(&param);
    }
  }
}

void ParamLint::report() const {
  for (const auto& [spell, param, site] : candidates_) {
    if (used_.contains(param) || site.allows(Rule::UnusedParam)) continue;
    // A misspelt override declares a new param.
    Closest closest(param->name);
    if (site.diagnostics().worth_a_search(param->place)) {
      for (const SpellFile* base : std::span(spell->lineage).first(spell->lineage.size() - 1)) {
        for (const Declaration& inherited : base->params) {
          if (inherited.name != param->name) closest.consider(inherited.name);
        }
      }
    }
    site.warn(Rule::UnusedParam, param->place, "the param " + in_quotes(param->name) + " is unused: nothing reads it",
              closest.hint("use it in a formula, or remove it"));
  }
}

}  // namespace spellvm::compiler
