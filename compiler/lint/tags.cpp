#include "compiler/lint/tags.h"

#include <absl/container/flat_hash_set.h>

#include "compiler/source/text.h"

namespace spellvm::compiler {

TagLint::TagLint(const Program& program) : program_(program) {
  for (const SpellFile& file : program.files) {
    knows_all_tags_ &= !file.broken;
    tags_.insert(file.tags.begin(), file.tags.end());
    if (!file.abstract) tags_.insert(file.name);
  }
}

void TagLint::check(const LintedSpell& linted) const {
  if (!knows_all_tags_) return;
  absl::flat_hash_set<const Variable*> cast_tags;
  for (const Step* step : linted.steps()) {
    if (step->kind == StepKind::Cancel) check_tag(linted.site_of(*step), *step->field("tag"));
    if (step->variable == nullptr || step->variable->event == nullptr || step->host->name != "casting") continue;
    for (const Variable* field : step->variable->fields) {
      if (field->name == "tags") cast_tags.insert(field);
    }
  }
  for (const LintedSpell::Formula& formula : linted.formulas()) {
    visit_exprs(*formula.expr, [&](const Expr& expr) {
      if (expr.is_call_of(Builtin::Running)) check_tag(formula.site, expr.operands[1]);
      if (expr.kind == ExprKind::Comparison && cast_tags.contains(expr.operands[1].variable)) {
        check_tag(formula.site, expr.operands[0]);
      }
    });
  }
}

void TagLint::check_tag(const Site& site, const Expr& tag) const {
  if (tag.kind == ExprKind::Conditional) {
    for (const Expr& choice : tag.operands) check_tag(site, choice);
  }
  if (tag.kind != ExprKind::Constant || tag.type != Type::String || tags_.contains(tag.text)) return;
  if (site.is_inherited() || site.allows(Rule::UnknownTag)) return;

  Closest closest(tag.text);
  if (site.diagnostics().worth_a_search(tag.place)) {
    for (const std::string_view known : tags_) closest.consider(known);
  }
  const bool is_base = program_.find_spell(tag.text) != nullptr;
  site.warn(Rule::UnknownTag, tag.place, "no spell has the tag " + in_quotes(tag.text),
            is_base ? R"(a base's name is not inherited: add it to the base's "tags")"
                    : closest.hint(R"(add it to a spell's "tags", or check that spell together with this one)"));
}

}  // namespace spellvm::compiler
