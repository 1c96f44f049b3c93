// Steps that do not fit the spell's `owner` or `recast`.
#include "compiler/lint/families.h"
#include "compiler/source/text.h"

namespace spellvm::compiler {
namespace {

bool listens_for_recast(const CheckedStep& step) {
  return (step.kind == StepKind::On || step.kind == StepKind::WaitFor) && step.host->name == "recast";
}

void check_owner(const LintedSpell::Formula& formula) {
  if (formula.step != nullptr && listens_for_recast(*formula.step) && formula.field == "from") return;
  visit_exprs(*formula.expr, [&](const Expr& expr) {
    if (!expr.is_call_of(Builtin::Owner)) return;
    if (formula.step != nullptr && formula.expr->is_default) {
      formula.site.warn(Rule::NoOwner, expr.place,
                        "the " + in_quotes(formula.field) + " of " + op_of(*formula.step) +
                            " defaults to owner, which is none in this spell",
                        "give " + in_quotes(formula.field) + R"(, such as "caster", or null if none is meant)");
    } else {
      formula.site.warn(Rule::NoOwner, expr.place, "owner is always none in this spell",
                        R"(use caster or target, or change the spell's "owner")");
    }
  });
}

void check_recast(const LintedSpell& linted) {
  const CheckedSpell& spell = linted.spell();
  const bool is_sent = spell.recast == Recast::Signal || spell.recast == Recast::Refresh;
  bool listens = false;
  for (const CheckedStep* step : linted.steps()) {
    if (!listens_for_recast(*step)) continue;
    listens = true;
    if (is_sent) return;
    linted.warn(Rule::RecastUnsent, *step, "this spell is never sent the recast event",
                R"(give it "recast": "signal" or "refresh")");
  }
  if (listens || !is_sent) return;
  linted.site_of(*spell.file)
      .warn(Rule::RecastUnheard, spell.file->recast ? spell.file->recast_place : spell.file->bases.front().place,
            spell.recast == Recast::Signal
                ? R"("recast" is "signal", but nothing listens for the recast event, so casting again does nothing)"
                : R"("recast" is "refresh", but nothing listens for the recast event, so casting again renews no wait)",
            R"(add an on or wait_for with "event": "recast", or choose "ignore" or "restart")");
}

}  // namespace

void lint_settings(const LintedSpell& linted) {
  if (linted.spell().owner == Owner::None) {
    for (const LintedSpell::Formula& formula : linted.formulas()) check_owner(formula);
  }
  // An heir may supply the missing half.
  if (!linted.spell().file->abstract) check_recast(linted);
}

}  // namespace spellvm::compiler
