// Strings and names that cannot mean what they seem to.
#include <absl/container/flat_hash_set.h>
#include <absl/strings/str_cat.h>

#include "compiler/lint/families.h"
#include "compiler/source/text.h"
#include "compiler/syntax/builtin_events.h"

namespace spellvm::compiler {
namespace {

// A sender may leave a field out, which then reads as its default or as "".
void check_choices(const Site& site, const Expr& comparison, size_t side) {
  const Expr& operand = comparison.operands[side];
  const HostParam* field = operand.kind == ExprKind::Variable ? operand.variable->declared_field : nullptr;
  if (operand.is_call_of(Builtin::ReadCast)) field = cast_members().find_param(operand.text);
  if (field == nullptr || field->one_of.empty()) return;
  std::vector<const Expr*> texts = texts_compared_with(comparison, side);
  const Expr& item = comparison.operands[0];
  if (side == 1 && is_list(operand.type) && item.kind == ExprKind::Constant) texts.push_back(&item);
  for (const Expr* text : texts) {
    if (text->text.empty() || field->one_of_set.contains(std::string(text->text))) continue;
    std::vector<std::string_view> choices;
    if (site.diagnostics().worth_a_search(text->place)) choices.assign(field->one_of.begin(), field->one_of.end());
    Closest closest(text->text);
    for (const std::string_view choice : choices) closest.consider(choice);
    site.warn(Rule::NeverEqual, text->place,
              "the field " + in_quotes(field->name) + " is never " + in_quotes(text->text),
              closest.hint(choices.empty() ? "use one that the host file lists" : "use " + alternatives(choices)));
  }
}

// A function may well be built on the query that it hides, so its own steps are left out.
void check_hidden_queries(const LintedSpell& linted) {
  const CheckedSpell& spell = linted.spell();
  absl::flat_hash_set<const Expr*> inside_namesake;
  bool hides_any = false;
  for (const CheckedFunction& function : spell.functions) {
    const std::string& name = function.declaration->name;
    if (function.declaration->is_value || !linted.spells().host.queries.contains(name)) continue;
    hides_any = true;
    for (const CheckedStep& step : function.steps) {
      visit_exprs(step, [&](const Expr& part) {
        if (part.kind == ExprKind::Query && part.query->name == name) inside_namesake.insert(&part);
      });
    }
  }
  if (!hides_any) return;

  absl::flat_hash_set<std::string_view> called;
  std::vector<std::pair<const Expr*, const Site*>> queries;
  for (const LintedSpell::Formula& formula : linted.formulas()) {
    visit_exprs(*formula.expr, [&](const Expr& part) {
      if (part.kind == ExprKind::Function && !part.function->declaration->is_value)
        called.insert(part.function->declaration->name);
      if (part.kind == ExprKind::Query && !part.is_default && !inside_namesake.contains(&part))
        queries.emplace_back(&part, &formula.site);
    });
  }
  for (const auto& [use, site] : queries) {
    const std::string& name = use->query->name;
    if (!called.contains(name)) continue;
    site->warn(
        Rule::HiddenQuery, use->name_place,
        absl::StrCat("x.", name, " is the game's query, but ", name, "(x) calls the spell's function, which hides it"),
        "give the function another name");
  }
}

}  // namespace

void lint_names(const LintedSpell& linted) {
  for (const LintedSpell::Formula& formula : linted.formulas()) {
    if (formula.site.is_inherited()) continue;
    visit_exprs(*formula.expr, [&](const Expr& part) {
      if (part.kind != ExprKind::Comparison) return;
      check_choices(formula.site, part, 0);
      check_choices(formula.site, part, 1);
    });
  }
  check_hidden_queries(linted);
}

}  // namespace spellvm::compiler
