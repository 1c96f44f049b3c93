#include "compiler/lint/tags.h"

#include "compiler/source/text.h"

namespace spellvm::compiler {
namespace {

void add_use(const Site& site, const Expr& tag, std::vector<TagUse>& uses) {
  if (site.is_inherited()) return;
  if (tag.kind == ExprKind::Constant && tag.type == Type::String) uses.push_back({&tag, site});
  if (tag.kind != ExprKind::Conditional) return;
  for (const Expr& choice : tag.operands) add_use(site, choice, uses);
}

}  // namespace

std::vector<TagUse> find_tag_uses(const LintedSpell& linted) {
  std::vector<TagUse> uses;
  for (const CheckedStep* step : linted.steps()) {
    const Expr* tag = step->field(FieldId::Tag);
    const bool is_any = tag != nullptr && step->kind == StepKind::TimeRate && tag->text == "any";
    if (tag != nullptr && !is_any) add_use(linted.site_of(*step), *tag, uses);
  }
  for (const LintedSpell::Formula& formula : linted.formulas()) {
    visit_exprs(*formula.expr, [&](const Expr& expr) {
      if (const Expr* tag = tag_of_call(expr)) add_use(formula.site, *tag, uses);
      if (expr.kind != ExprKind::Comparison || formula.site.is_inherited()) return;
      if (reads_builtin_field(expr.operands[1], "tags")) add_use(formula.site, expr.operands[0], uses);
      for (const size_t side : {0, 1}) {
        if (!reads_builtin_field(expr.operands[side], "spell")) continue;
        for (const Expr* name : texts_compared_with(expr, side)) uses.push_back({name, formula.site, true});
      }
    });
  }
  return uses;
}

TagLint::TagLint(const SpellSet& spells) : spells_(spells) {
  for (const CheckedSpell* spell : spells.all) {
    knows_all_tags_ &= !spell->file->broken && !spell->file->is_cut_off;
    for (const NameNode& tag : spell->file->tags) tags_.insert(tag.text);
  }
}

void TagLint::report_unknown_name(const TagUse& use, Diagnostics& diagnostics) const {
  const Expr& name = *use.tag;
  if (use.site.allows(Rule::NeverEqual)) return;
  Closest closest(name.text);
  if (diagnostics.worth_a_search(name.place)) {
    for (const CheckedSpell* spell : spells_.all) {
      if (!spell->file->abstract) closest.consider(spell->name());
    }
  }
  std::string hint = closest.hint("check that spell together with this one");
  if (spells_.find_spell(name.text) != nullptr)
    hint = "an abstract spell is never cast; give it a tag, and look in the tags";
  if (tags_.contains(name.text)) hint = "that is a tag; look for it in the tags";
  use.site.reporting_to(diagnostics)
      .warn(Rule::NeverEqual, name.place, "no spell that can be cast is named " + in_quotes(name.text),
            std::move(hint));
}

void TagLint::check(const TagUse& use, Diagnostics& diagnostics) const {
  const Expr& tag = *use.tag;
  if (!knows_all_tags_ || (!use.must_be_name && tags_.contains(tag.text))) return;
  const CheckedSpell* named = spells_.find_spell(tag.text);
  if ((named != nullptr && !named->file->abstract) || spells_.lost_words.contains(std::string(tag.text))) return;
  if (use.must_be_name) return report_unknown_name(use, diagnostics);
  if (use.site.allows(Rule::UnknownTag)) return;

  Closest closest(tag.text);
  if (diagnostics.worth_a_search(tag.place)) {
    for (const std::string_view known : tags_) closest.consider(known);
    for (const CheckedSpell* spell : spells_.all) {
      if (!spell->file->abstract) closest.consider(spell->name());
    }
  }
  use.site.reporting_to(diagnostics)
      .warn(Rule::UnknownTag, tag.place, "no spell has the tag " + in_quotes(tag.text),
            named != nullptr
                ? R"(a base's name is not inherited: add it to the base's "tags")"
                : closest.hint(R"(add it to a spell's "tags", or check that spell together with this one)"));
}

}  // namespace spellvm::compiler
