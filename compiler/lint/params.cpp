#include "compiler/lint/params.h"

#include "compiler/source/text.h"

namespace spellvm::compiler {
namespace {

// A misspelt override declares a new param. Three numbers would have been read as a vec3 if they had overridden one.
std::string hint_for(const CheckedSpell& spell, const Declaration& param, Diagnostics& diagnostics) {
  Closest closest(param.name);
  const Type type = find_by_name(spell.params, param.name)->type;
  if (diagnostics.worth_a_search(param.place)) {
    for (const SpellFile* base : std::span(spell.lineage).first(spell.lineage.size() - 1)) {
      for (const Declaration& inherited : base->params) {
        const Type other = find_by_name(spell.params, inherited.name)->type;
        if (other == type || (other == Type::Vec3 && type == list_of(Type::Number))) closest.consider(inherited.name);
      }
    }
  }
  return closest.hint("use it in a formula, or remove it");
}

}  // namespace

ParamUses find_param_uses(const LintedSpell& linted) {
  const CheckedSpell& spell = linted.spell();
  ParamUses uses;
  for (const CheckedVariable& variable : spell.variables) {
    if (variable.kind == CheckedVariable::Kind::Param && variable.reads > 0) uses.read.insert(variable.name);
    if (variable.event != &spell.recast_event) continue;
    for (const CheckedVariable* field : variable.fields) uses.read.insert(field->name);
  }
  // The heirs of an abstract spell need not be among the files at hand.
  if (spell.file->abstract || linted.site_of(*spell.file).allows(Rule::UnusedParam)) return uses;
  for (const Declaration& param : spell.file->params) {
    if (!uses.read.contains(param.name)) uses.unread.push_back(&param);
  }
  return uses;
}

void ParamLint::add_unread(const CheckedSpell& spell, const ParamUses& uses) {
  for (const Declaration* param : uses.unread) candidates_.emplace_back(&spell, param);
  if (!uses.unread.empty()) their_files_.insert(spell.file);
}

void ParamLint::add_heir(const CheckedSpell& heir, const ParamUses* uses) {
  if (candidates_.empty()) return;
  for (const NameNode& name : heir.file->bases) {
    const CheckedSpell* base = spells_.find_spell(name.text);
    if (base == nullptr) continue;
    for (const SpellFile* file : base->lineage) {
      if (!their_files_.contains(file)) continue;
      for (const Declaration& param : file->params) {
        if (uses == nullptr || uses->read.contains(param.name)) used_.insert(&param);
      }
    }
  }
}

void ParamLint::report(Diagnostics& diagnostics) const {
  for (const auto& [spell, param] : candidates_) {
    if (used_.contains(param)) continue;
    Site(*spell, *spell->file, diagnostics)
        .warn(Rule::UnusedParam, param->place, "the param " + in_quotes(param->name) + " is unused: nothing reads it",
              hint_for(*spell, *param, diagnostics));
  }
}

}  // namespace spellvm::compiler
