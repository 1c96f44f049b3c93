// A wait_for wakes its strand only after the step that sent the event. If that step killed the cast's owner, the game
// has removed the owner by then, which cancels the cast.
#include "compiler/lint/families.h"

namespace spellvm::compiler {
namespace {

constexpr Deeds kNoticeable = kWork | kPrepares | kLogs;

bool waits_for_owners_death(const CheckedSpell& spell, const CheckedStep& step) {
  if (step.kind != StepKind::WaitFor || step.any_subject || !step.host->standard || step.host->name != "died")
    return false;
  const Expr& subject = *step.field(FieldId::From);
  return subject.is_call_of(Builtin::Owner) ||
         subject.is_call_of(spell.owner == Owner::Caster ? Builtin::Caster : Builtin::Target);
}

}  // namespace

void lint_deaths(const LintedSpell& linted, const Behaviours& behaviours) {
  const CheckedSpell& spell = linted.spell();
  if (spell.file->abstract || spell.outlives_owner || spell.owner == Owner::None) return;
  for (const Block* list : linted.lists()) {
    Deeds later = 0;
    for (auto step = list->rbegin(); step != list->rend(); ++step) {
      if (waits_for_owners_death(spell, *step)) {
        // With a timeout, the later steps may be meant for an owner that survives.
        const Deeds after_death =
            behaviours.of(step->blocks[0]).deeds | (step->field(FieldId::Timeout) == nullptr ? later : 0);
        if ((after_death & kNoticeable) != 0) {
          linted.warn(Rule::LostDeath, *step,
                      "when a spell kills the owner, this cast is cancelled before its wait_for for died goes on",
                      R"(use an on handler, which runs at once, or give the spell "outlives_owner": true)");
        }
      }
      later |= behaviours.of(*step).deeds;
    }
  }
}

}  // namespace spellvm::compiler
