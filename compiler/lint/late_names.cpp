#include "compiler/lint/late_names.h"

#include <absl/algorithm/container.h>

#include "compiler/check/formulas.h"
#include "compiler/source/text.h"

namespace spellvm::compiler {
namespace {

Place place_of_key(const CheckedStep& step, std::string_view key) {
  const auto has_key = [&](const FieldNode& field) { return field.key.text == key; };
  return absl::c_find_if(step.node->with->fields, has_key)->key.place;
}

}  // namespace

std::vector<LateUse> find_late_uses(const LintedSpell& linted) {
  std::vector<LateUse> uses;
  for (const CheckedStep* step : linted.steps()) {
    const Site& site = linted.site_of(*step);
    if (site.is_inherited()) continue;
    if (step->kind == StepKind::SetParam) {
      const Expr& name = *step->field(FieldId::Name);
      uses.push_back({{name.place, name.text, step->field(FieldId::Value)->type, true}, site});
    }
    if (step->kind != StepKind::Cast || step->spell != nullptr) continue;
    for (const NamedExpr& param : step->arguments) {
      uses.push_back({{place_of_key(*step, param.name), param.name, param.value.type, true}, site});
    }
  }
  for (const LintedSpell::Formula& formula : linted.formulas()) {
    if (formula.site.is_inherited()) continue;
    visit_exprs(*formula.expr, [&](const Expr& part) {
      const bool is_of_attempt = part.is_call_of(Builtin::PeekAttempt);
      if (!is_of_attempt && !part.is_call_of(Builtin::Peek)) return;
      const Expr& name = part.operands[is_of_attempt ? 0 : 1];
      uses.push_back({{name.place, name.text, part.type, is_of_attempt}, formula.site});
    });
  }
  return uses;
}

void LateNameLint::add_holder(std::string_view name, const Holder& holder) {
  const auto found = holders_.find(name);
  if (found == holders_.end()) return;
  knows_all_names_ &= holder.type != Type::Nothing;
  const auto is_alike = [&](const Holder& other) {
    return other.type == holder.type && other.is_param == holder.is_param;
  };
  if (holder.type != Type::Nothing && absl::c_none_of(found->second, is_alike)) found->second.push_back(holder);
}

void LateNameLint::find_holders() {
  if (holders_.empty()) return;
  for (const CheckedSpell* spell : spells_.all) {
    knows_all_names_ &= !spell->lineage.empty() && !spell->file->is_cut_off;
    for (const CheckedVariable* param : spell->params) add_holder(param->name, {spell, param->type, true});
    for (const CheckedVariable* var : spell->vars) add_holder(var->name, {spell, var->type});
    for (const CheckedFunction& value : spell->values()) {
      add_holder(value.declaration->name, {spell, value.returns.value_or(Type::Nothing)});
    }
  }
}

std::string LateNameLint::hint_for(const LateName& name, Diagnostics& diagnostics) const {
  if (!holders_.at(name.name).empty()) return "an attempt has only params, and no vars or values yet";
  Closest closest(name.name);
  if (diagnostics.worth_a_search(name.place)) {
    for (const CheckedSpell* spell : spells_.all) {
      for (const Declaration& param : spell->file->params) closest.consider(param.name);
      if (name.only_params) continue;
      for (const Declaration& var : spell->file->vars) closest.consider(var.name);
      for (const FunctionDeclaration& value : spell->file->values) closest.consider(value.name);
    }
  }
  return closest.hint("check the spell that has it together with this one");
}

void LateNameLint::check(const LateUse& use, Diagnostics& diagnostics) const {
  const LateName& name = use.name;
  if (use.site.allows(Rule::UnmatchedName)) return;
  const Site site = use.site.reporting_to(diagnostics);
  bool is_matched = false;
  for (const Holder& holder : holders_.at(name.name)) {
    if (name.only_params && !holder.is_param) continue;
    is_matched = true;
    if (holder.type == name.type) continue;
    return site.warn(Rule::UnmatchedName, name.place,
                     in_quotes(name.name) + " is " + with_article(name.type) + " here, but " +
                         with_article(holder.type) + " in " + in_quotes(holder.spell->name()) +
                         ", which this therefore misses",
                     "give both the same type, or one of them another name");
  }
  if (is_matched || !knows_all_names_ || spells_.lost_words.contains(std::string(name.name))) return;
  site.warn(Rule::UnmatchedName, name.place,
            (name.only_params ? "no spell has a param " : "no spell has a param, var or value ") + in_quotes(name.name),
            hint_for(name, diagnostics));
}

}  // namespace spellvm::compiler
