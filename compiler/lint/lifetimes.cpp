// Handlers, defers and owned things that end before they can matter. Each list is read backwards, gathering what may
// still happen in it, which bounds an `on` or `defer`, and in its strand, which bounds a thing.
#include <algorithm>
#include <array>
#include <functional>

#include "compiler/check/arguments.h"
#include "compiler/lint/families.h"
#include "compiler/source/text.h"

namespace spellvm::compiler {
namespace {

// What the strand may still do after each way out of a list.
struct Onward {
  Deeds at_end = 0;
  Deeds at_break = 0;
  Deeds at_continue = 0;
  Deeds at_return = 0;

  Deeds from_start_of(const Behaviour& step) const {
    return step.deeds | (step.goes_on ? at_end : 0) | (step.breaks ? at_break : 0) |
           (step.continues ? at_continue : 0) | (step.returns ? at_return : 0);
  }
};

// What may follow a step in its own list.
struct Rest {
  Deeds deeds = 0;
  bool has_steps = false;  // other than on and defer
  bool may_jump = false;
};

// What may send the event while the strand does not wait.
Deeds causes_of(const HostEntry& event) {
  if (event.name == "recast" || event.name == "casting") return kRunsSpells | kCallsGame;
  if (!event.standard) return kChangesGame;
  const bool follows_damage = event.name != "hit" && event.name != "interrupted";
  return kRunsSpells | kCallsGame | (follows_damage ? kHurts : 0);
}

// A modifier of armour or power may be meant for one blow, but one of movement needs time.
bool is_about_movement(const SpellSet& spells, const CheckedStep& modifier) {
  constexpr std::array kWords = {"speed", "slow", "haste", "stun", "root"};
  const HostParam* param = modifier.host->find_param("stat");
  if (param == nullptr) return false;
  const Expr* stat = all_arguments(spells, modifier)[param - modifier.host->params.data()];
  if (stat->kind != ExprKind::Constant) return false;
  return std::any_of(kWords.begin(), kWords.end(),
                     [&](const char* word) { return stat->text.find(word) != std::string::npos; });
}

// What shows that the thing was wanted, even though no time passes.
Deeds uses_of(const SpellSet& spells, const CheckedStep& op) {
  const bool is_named = op.variable != nullptr && op.variable->reads > 0;
  const Deeds by_name = is_named ? kStops | kCallsGame : 0;
  if (op.host->cosmetic || op.host->returns == Type::Entity) return by_name;
  return by_name | kReadsStats | (is_about_movement(spells, op) ? 0 : kWork);
}

class LifetimeLint {
 public:
  LifetimeLint(const LintedSpell& linted, const Behaviours& behaviours)
      : linted_(linted), spell_(linted.spell()), behaviours_(behaviours), after_calls_(spell_.functions.size()) {}

  void run() {
    const Behaviour main = behaviours_.of(spell_.steps);
    const bool stays_open = main.may(kLingers) || (main.may(kHandlerLingers) && main.may(kPassesTime | kWork));
    const Deeds at_end = stays_open ? kPassesTime : 0;
    check_block(spell_.steps, {.at_end = at_end, .at_return = at_end});

    const std::vector<const CheckedFunction*>& order = behaviours_.callees_first();
    for (auto function = order.rbegin(); function != order.rend(); ++function) {
      const bool knows_callers = !spell_.file->abstract && !behaviours_.is_recursive(**function);
      const Deeds after = knows_callers ? after_calls_[(*function)->id].value_or(kAnyDeed) : kAnyDeed;
      check_block((*function)->steps, {.at_end = after, .at_return = after});
    }
  }

 private:
  void check_block(const Block& block, const Onward& exits) {
    // The spell's own list stays open for the forks, and its defers run when all is over.
    const bool is_main = &block == &spell_.steps;
    const Onward list_exits = is_main ? exits : Onward();
    const Deeds after_list = is_main ? 0 : exits.at_end | exits.at_break | exits.at_continue | exits.at_return;

    Onward strand = exits;
    Onward list = list_exits;
    Rest rest{.deeds = list.at_end};
    for (auto step = block.rbegin(); step != block.rend(); ++step) {
      check_step(*step, strand, rest, after_list);
      const Behaviour& behaviour = behaviours_.of(*step);
      strand.at_end = strand.from_start_of(behaviour);
      rest.deeds = list.at_end = list.from_start_of(behaviour);
      rest.has_steps |= step->kind != StepKind::On && step->kind != StepKind::Defer;
      rest.may_jump |= behaviour.breaks || behaviour.continues || behaviour.returns;
    }
  }

  void check_step(const CheckedStep& step, const Onward& onward, const Rest& rest, Deeds after_list) {
    Onward inner = onward;
    if (is_loop(step)) {
      inner.at_break = onward.at_end;
      inner.at_end = inner.at_continue = onward.at_end | (behaviours_.of(step).deeds & (kPassesTime | kStops));
    } else if (step.kind == StepKind::On) {
      inner = {.at_end = check_handler(step, rest) ? onward.at_end : kAnyDeed};
    } else if (step.kind == StepKind::Defer) {
      inner = {.at_end = check_defer(step, rest, after_list) ? after_list : kAnyDeed};
    } else if (step.kind == StepKind::Fork || step.kind == StepKind::Parallel || step.kind == StepKind::Race) {
      inner = {};
    } else if (step.kind == StepKind::Call) {
      std::optional<Deeds>& after = after_calls_[step.function->id];
      after = after.value_or(0) | onward.at_end;
    } else if (makes_lasting_thing(step)) {
      check_thing(step, onward.at_end);
    } else if (step.kind == StepKind::TimeRate) {
      check_rate_or_tie(step, step.variable, onward.at_end);
    } else if (step.kind == StepKind::Cast && step.node->has_flag(FieldId::Tied)) {
      check_rate_or_tie(step, step.named, onward.at_end);
    }
    for (const Block& block : step.blocks) check_block(block, inner);
  }

  // Returns false if it is faulty, and then nothing inside it needs a warning of its own.
  bool check_handler(const CheckedStep& on, const Rest& rest) {
    // An heir may supply the steps that follow one of a base's "handlers".
    const std::span<const CheckedStep> named = std::span(spell_.steps).first(spell_.merged.handlers.size());
    if (spell_.file->abstract && !named.empty() && std::less_equal()(&named.front(), &on) &&
        std::less_equal()(&on, &named.back()))
      return true;
    if ((rest.deeds & (kPassesTime | causes_of(*on.host))) != 0) return true;
    linted_.warn(Rule::HandlerEndsAtOnce, on,
                 "this on handler for " + in_quotes(on.host->name) + " ends at once with its list, so it never runs",
                 "wait after it in the same list, or move it to a list that waits; in a loop, fork each pass");
    return false;
  }

  // Like check_handler(), it returns false if the step is faulty.
  bool check_defer(const CheckedStep& defer, const Rest& rest, Deeds after_list) {
    if ((rest.deeds & kPassesTime) != 0) return true;
    const bool guards_work = rest.may_jump || (rest.deeds & (kWork | kReadsStats | kLogs | kEndsCast)) != 0;
    if (rest.has_steps && (guards_work || (after_list & kPassesTime) == 0)) return true;
    linted_.warn(Rule::DeferRunsAtOnce, defer, "this defer runs at once, because its list ends with no wait after it",
                 "move it to the list that waits, ahead of the wait; a condition can go inside the defer");
    return false;
  }

  void check_thing(const CheckedStep& op, Deeds after) {
    if ((after & (kPassesTime | uses_of(linted_.spells(), op))) != 0) return;
    linted_.warn(Rule::ThingEndsAtOnce, op,
                 "what " + op.host->name + " makes is released at once, because its strand ends with no wait after it",
                 R"(wait for as long as it should last, or leave it to the game with "keep": true)");
  }

  void check_rate_or_tie(const CheckedStep& step, const CheckedVariable* name, Deeds after) {
    const bool is_tie = step.kind == StepKind::Cast;
    const Deeds by_name = is_tie && name != nullptr && name->reads > 0 ? kStops : 0;
    if ((after & (kPassesTime | by_name)) != 0) return;
    linted_.warn(
        Rule::ThingEndsAtOnce, step,
        std::string(is_tie ? "this tied cast is cancelled" : "this time_rate is released") +
            " at once, because its strand ends with no wait after it",
        is_tie ? R"(wait for as long as it should last, or remove "tied")" : "wait for as long as it should last");
  }

  const LintedSpell& linted_;
  const CheckedSpell& spell_;
  const Behaviours& behaviours_;
  std::vector<std::optional<Deeds>> after_calls_;  // for each function; empty if no call step has been seen
};

}  // namespace

void lint_lifetimes(const LintedSpell& linted, const Behaviours& behaviours) { LifetimeLint(linted, behaviours).run(); }

}  // namespace spellvm::compiler
