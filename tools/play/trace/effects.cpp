#include "tools/play/trace/effects.h"

#include <absl/strings/str_cat.h>

#include "tools/play/timeline/words.h"
#include "vm/sim/delivery.h"

namespace spellvm::tools {
namespace {

// It is empty if no charge is spent.
std::string cooldown_in_words(const World& world, Entity caster, Name spell) {
  const Recharge recharge = world.cooldowns.recharge(world.scheduler.now(), caster, spell);
  if (recharge.spent == 0) return "";
  const std::string charges = recharge.spent > 1 ? absl::StrCat(", with ", recharge.spent, " charges spent") : "";
  return duration_in_words(recharge.left) + " left" + charges;
}

std::string new_cooldown_in_words(const Narrator& narrator, const Slot* spell, Entity caster) {
  const std::string state = cooldown_in_words(narrator.world(), caster, spell->bits);
  const Slot whose{caster};
  return absl::StrCat("cooldown of ", narrator.words_for(Type::String, spell), " for ",
                      narrator.words_for(Type::Entity, &whose), ": ", state.empty() ? "ready" : state);
}

std::string new_param_in_words(const Narrator& narrator, const Slot* name, Type type) {
  const HeardAttempt* attempt = narrator.world().in_progress.attempt;
  if (attempt == nullptr) return "";
  const Value* param = find_field(attempt->params, name->bits, type);
  const std::string subject = absl::StrCat("param ", narrator.words_for(Type::String, name), " of ",
                                           std::string(attempt->spell.code->name.view()));
  return param != nullptr ? subject + " = " + narrator.words_for(type, param->slots)
                          : "there is no " + std::string(type_name(type)) + " " + subject;
}

}  // namespace

void tell_of_attempt(Narrator& narrator, const spell_notice& notice) {
  const World& world = narrator.world();
  const spell_context& context = *notice.context;
  if (notice.kind == SPELL_NOTICE_START || notice.refusal == SPELL_REFUSED_COOLDOWN) {
    const std::string state = cooldown_in_words(world, context.caster, context.spell.hash);
    if (!state.empty()) narrator.add(TraceLine::Kind::Event, context, "cooldown: " + state);
  }
  if (notice.kind == SPELL_NOTICE_START) {
    const Cast& cast = *world.casts.find(context.cast);
    const RatedCast* rated = world.rates.find(cast);
    if (rated != nullptr && rated->time.rate != kUsualRate) tell_rate(narrator, cast, rated->time.rate);
  } else if (const std::string_view blocker = text_of(notice.reasons->blocked_by); !blocker.empty()) {
    narrator.add(TraceLine::Kind::Event, context, "blocked by " + std::string(blocker), narrator.place_of(notice));
  }
}

void tell_effect(Narrator& narrator, const Execution& run, const Decoded& instruction) {
  const auto operand = [&](size_t which) { return run.at(instruction.operands[which]); };
  std::string words;
  switch (instruction.opcode) {
    case Opcode::SetCooldown: words = new_cooldown_in_words(narrator, operand(0), run.cast().caster()); break;
    case Opcode::SetCooldownOf: words = new_cooldown_in_words(narrator, operand(0), operand(2)->bits); break;
    case Opcode::SetParam: words = new_param_in_words(narrator, operand(0), instruction.type); break;
    default: break;
  }
  if (words.empty()) return;
  narrator.add(TraceLine::Kind::Event, &run.cast(), words, narrator.place_of(run.cast().code(), instruction.position));
}

// A cast may get its first rate before its start is heard, and that rate is then told with the start.
void tell_rate(Narrator& narrator, const Cast& cast, int64_t rate) {
  if (!narrator.follows(cast.spell().name) || !narrator.has_met(cast)) return;
  std::string words = "rate: ";
  write_rounded(factor_of(rate), words);
  narrator.add(TraceLine::Kind::Event, &cast, words);
}

}  // namespace spellvm::tools
