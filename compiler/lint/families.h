// The families of rules that look at one spell at a time, each in the file of its name.
#pragma once

#include "compiler/lint/behaviour.h"
#include "compiler/lint/linted_spell.h"

namespace spellvm::compiler {

// handler-ends-at-once, defer-runs-at-once, thing-ends-at-once
void lint_lifetimes(const LintedSpell& linted, const Behaviours& behaviours);

// piles-up
void lint_piles(const LintedSpell& linted, const Behaviours& behaviours);

// ignored-loop-variable
void lint_aims(const LintedSpell& linted, const Behaviours& behaviours);

// busy-loop, unreachable
void lint_flow(const LintedSpell& linted, const Behaviours& behaviours);

// text-not-formula
void lint_text(const LintedSpell& linted);

// no-owner, recast-unheard, recast-unsent
void lint_settings(const LintedSpell& linted);

// always-fails, fails-by-default
void lint_failures(const LintedSpell& linted, const Behaviours& behaviours);

// lost-death
void lint_deaths(const LintedSpell& linted, const Behaviours& behaviours);

// undo-after-wait, wrong-payer
void lint_stats(const LintedSpell& linted, const Behaviours& behaviours);

// never-equal for a field with one_of, hidden-query
void lint_names(const LintedSpell& linted);

}  // namespace spellvm::compiler
