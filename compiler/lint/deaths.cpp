// A wait_for wakes its strand only after the step that sent the event, and a wait_until only in the next tick. If a
// step killed the cast's owner, the game has removed the owner by then, which cancels the cast.
#include "compiler/lint/families.h"

namespace spellvm::compiler {
namespace {

constexpr Deeds kNoticeable = kWork | kPrepares | kLogs;

bool is_owner_dead(const CheckedSpell& spell, const Expr& condition) {
  if (condition.kind != ExprKind::Not) return false;
  const Expr& negated = condition.operands[0];
  return is_standard_query(negated, "alive") && is_owner(spell, negated.operands[0]);
}

bool waits_for_owners_death(const CheckedSpell& spell, const CheckedStep& step) {
  if (step.kind == StepKind::WaitUntil) return is_owner_dead(spell, *step.field(FieldId::Cond));
  return step.kind == StepKind::WaitFor && !step.any_subject && step.host->standard && step.host->name == "died" &&
         is_owner(spell, *step.field(FieldId::From));
}

// With a timeout, the later steps may be meant for an owner that survives.
bool goes_on_only_at_death(const CheckedSpell& spell, const CheckedStep& step) {
  return waits_for_owners_death(spell, step) && step.field(FieldId::Timeout) == nullptr;
}

// Gives the wait that the steps end with, if only the owner's death ends it. Otherwise it gives null.
const CheckedStep* final_wait_for_death(const CheckedSpell& spell, const Block& steps) {
  return !steps.empty() && goes_on_only_at_death(spell, steps.back()) ? &steps.back() : nullptr;
}

// Gives the branch that the step is for, if it is an `if` on who won the race.
const Block* winner_tested_by(const CheckedStep& step, const CheckedStep& race) {
  const Expr* test = step.kind == StepKind::If ? step.field(FieldId::Cond) : nullptr;
  if (test == nullptr || test->kind != ExprKind::Comparison || test->links[0].op != Operator::Equal) return nullptr;
  if (race.variable == nullptr || test->operands[0].variable != race.variable) return nullptr;
  const double index = constant_number(&test->operands[1]).value_or(-1);
  return index >= 0 && index < static_cast<double>(race.blocks.size()) ? &race.blocks[static_cast<size_t>(index)]
                                                                       : nullptr;
}

void report(const LintedSpell& linted, const CheckedStep* wait, Deeds after_death) {
  if (wait == nullptr || (after_death & kNoticeable) == 0) return;
  linted.warn(Rule::LostDeath, *wait, "when a spell kills the owner, this cast is cancelled before this wait goes on",
              R"(use an on handler for died, which runs at once, or give the spell "outlives_owner": true)");
}

void check_list(const LintedSpell& linted, const Behaviours& behaviours, const Block& list) {
  const CheckedSpell& spell = linted.spell();
  Deeds later = 0;
  for (auto step = list.rbegin(); step != list.rend(); ++step) {
    if (waits_for_owners_death(spell, *step)) {
      const Deeds then = step->blocks.empty() ? 0 : behaviours.of(step->blocks[0]).deeds;
      report(linted, &*step, then | (goes_on_only_at_death(spell, *step) ? later : 0));
    } else if (step->kind == StepKind::Call) {
      report(linted, final_wait_for_death(spell, step->function->steps), later);
    } else if (step->kind == StepKind::Race && step != list.rbegin()) {
      const CheckedStep& next = *std::prev(step);
      if (const Block* winner = winner_tested_by(next, *step))
        report(linted, final_wait_for_death(spell, *winner), behaviours.of(next.blocks[0]).deeds);
    }
    later |= behaviours.of(*step).deeds;
  }
}

}  // namespace

void lint_deaths(const LintedSpell& linted, const Behaviours& behaviours) {
  const CheckedSpell& spell = linted.spell();
  if (spell.file->abstract || spell.outlives_owner || spell.owner == Owner::None) return;
  for (const Block* list : linted.lists()) check_list(linted, behaviours, *list);
}

}  // namespace spellvm::compiler
