#include "vm/sim/questions.h"

#include "vm/sim/casting.h"
#include "vm/sim/proposal.h"
#include "vm/sim/reading.h"

namespace spellvm {
namespace {

spell_status failure(const World& world) { return world.error.is_out_of_memory() ? SPELL_NO_MEMORY : SPELL_FAILED; }

spell_status read_by_name(World& world, Cast& cast, Name name, Family& budget, Value& answer) {
  const Readable* readable = cast.spell().find_readable(name);
  if (readable == nullptr) return world.refuse(SPELL_NOT_FOUND, cast.code().name.view(), " has nothing of that name");
  answer = {readable->type};
  if (!read_named(world, cast, *readable, budget, nullptr, answer.slots)) return failure(world);
  return is_finite(answer.slots, answer.type) ? SPELL_OK
                                              : world.refuse(SPELL_FAILED, "the value is infinite or not a number");
}

spell_status read_cooldown(World& world, Cast& proposed, Family& budget, Value& answer) {
  const AtExpenseOf expense(budget, proposed);
  if (proposed.spell().draws_random_numbers) {
    proposed.rank = world.casts.starts(world.scheduler.now(), proposed.caster(), proposed.spell().name);
  }
  CooldownTerms terms;
  if (work_out_charges(world, proposed, terms) != SPELL_OK || work_out_cooldown(world, proposed, terms) != SPELL_OK) {
    return failure(world);
  }
  answer.slots[0].number = to_seconds(std::max<Flicks>(terms.length, 0));
  answer.slots[1].bits = terms.charges;
  return SPELL_OK;
}

spell_status preview(World& world, Command& question, Family& budget, Value& answer) {
  LinkedSpell* spell = world.spells.find(question.name);
  if (spell == nullptr) return world.refuse(SPELL_NOT_FOUND, "no such spell is loaded");
  Plan plan(world, *spell, question);
  spell_status status = plan.make({.question = &budget});
  if (status != SPELL_OK && status != SPELL_REFUSED_BLOCKED) return failure(world);

  Cast* proposed = nullptr;
  if (!propose(world, *spell, question, nullptr, proposed)) {
    status = failure(world);
  } else if (question.kind == Command::Kind::PreviewCooldown) {
    status = read_cooldown(world, *proposed, budget, answer);
    if (question.ignores_cooldown) answer.slots[0].number = 0;
  } else {
    status = read_by_name(world, *proposed, question.asked, budget, answer);
  }
  if (proposed != nullptr) discard_cast(world, *proposed);
  return status;
}

spell_status answer_within(World& world, Command question, Family& budget, Value& answer) {
  if (question.kind == Command::Kind::CanCast) {
    Origin asker{.question = &budget};
    uint64_t unused = 0;
    return attempt_cast(world, question, asker, unused);
  }
  if (question.kind != Command::Kind::GetValue) return preview(world, question, budget, answer);
  Cast* cast = world.casts.find_live(question.subject);
  return cast != nullptr ? read_by_name(world, *cast, question.name, budget, answer)
                         : world.refuse(SPELL_NOT_FOUND, "no live cast has that id");
}

}  // namespace

spell_status answer_question(World& world, const Command& question, Value& answer) {
  SPELLVM_ASSERT(question.is_question());
  const Deeper asking(world.in_progress.questions);
  const int64_t spent = world.budget.spent();
  if (world.counts_all_work) world.budget.refund_to(0);
  Family budget = world.budget.new_family();
  const spell_status status = answer_within(world, question, budget, answer);
  world.budget.refund_to(spent);
  return status;
}

}  // namespace spellvm
