#include "compiler/lint/timing.h"

#include <absl/algorithm/container.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cmath>

#include "compiler/check/constants.h"
#include "compiler/source/text.h"

namespace spellvm::compiler {
namespace {

constexpr double kFlicksInSecond = 705'600'000;
constexpr double kMaxSeconds = 1e9;

// How far the first wait of a branch is looked for, so that many races into one long function stay cheap.
constexpr size_t kMaxStepsSearched = 64;

void check_wait(const LintedSpell& linted, const CheckedStep& step) {
  if (step.kind == StepKind::WaitFor && constant_number(step.field(FieldId::Timeout)).value_or(1) <= 0) {
    linted.warn(Rule::WaitZero, step, "wait_for with a timeout of zero or less does not wait, and hears nothing",
                R"(leave "timeout" out to wait without a limit)");
  }
  if (step.kind != StepKind::Wait) return;
  if (constant_number(step.field(FieldId::Seconds)).value_or(1) <= 0) {
    linted.warn(Rule::WaitZero, step, "a wait of zero seconds or less does not wait at all",
                R"(to go on in the next tick, write "frames": 1)");
  } else if (constant_number(step.field(FieldId::Frames)).value_or(1) < 1) {
    linted.warn(Rule::WaitZero, step, "frames are rounded down, and a wait of zero frames does not wait at all",
                R"(write "frames": 1 for the next tick, or give "seconds")");
  }
}

// How a branch spends its time, in flicks: plain waits, and then its end or an `every`.
struct Schedule {
  int64_t waited = 0;
  const CheckedStep* every = nullptr;
  bool has_timeout = false;  // one of the waits is that of a wait_for
  size_t steps_searched = 0;
};

// When a strand will end the whole cast, in flicks from now.
struct Deadline {
  int64_t flicks = 0;
  const CheckedStep* finish = nullptr;
};

// The number of the pulse that is due at the deadline, if there is one and that matters.
std::optional<int64_t> pulse_at(const Pulses& pulses, int64_t deadline, bool pulse_wins) {
  const int64_t span = deadline - pulses.first;
  if (span < 0 || span % pulses.period != 0) return std::nullopt;
  const int64_t count = span / pulses.period + 1;
  if (!pulses.times) return count;
  const auto number = static_cast<double>(count);
  if (*pulses.times < number || (*pulses.times == number && pulse_wins)) return std::nullopt;
  return count;
}

bool is_tied_cast(const CheckedStep& step) { return step.kind == StepKind::Cast && step.node->has_flag(FieldId::Tied); }

class TieLint {
 public:
  TieLint(const LintedSpell& linted, const Behaviours& behaviours) : linted_(linted), behaviours_(behaviours) {
    for (const CheckedVariable* param : linted.spell().params) {
      remember(*param, param->initial);
    }
    for (const CheckedVariable* var : linted.spell().vars) {
      remember(*var, var->initial);
    }
    for (const CheckedStep* step : linted.steps()) {
      if (step->kind == StepKind::Let) remember(*step->variable, *step->field(FieldId::Value));
    }
  }

  void check_race(const CheckedStep& race) const {
    std::vector<Schedule> schedules(race.blocks.size());
    std::optional<size_t> timer;
    for (size_t i = 0; i < schedules.size(); ++i) {
      if (!follow(race.blocks[i], schedules[i])) {
        schedules[i] = {};
      } else if (schedules[i].every == nullptr && (!timer || schedules[i].waited < schedules[*timer].waited)) {
        timer = i;
      }
    }
    if (!timer || schedules[*timer].waited == 0) return;
    for (size_t i = 0; i < schedules.size(); ++i) {
      const CheckedStep* every = schedules[i].every;
      // A timeout is often only a safety net around pulses that steer or show something.
      if (every == nullptr || (schedules[*timer].has_timeout && !behaviours_.of(*every).may(kWork))) continue;
      check_tie(race, schedules[i], schedules[*timer].waited, i < *timer);
    }
  }

  // Of two waits that end together the older strand's comes first, and if that finishes the cast, the pulse is lost.
  void check_parallel(const CheckedStep& parallel) const {
    std::optional<Deadline> earliest;
    for (const Block& branch : parallel.blocks) {
      if (earliest) check_finish(branch, *earliest);
      earliest = earlier_of(earliest, deadline_of(branch));
    }
  }

  void check_forks(const Block& list) const {
    std::optional<Deadline> of_earlier_forks;
    for (size_t i = 0; i < list.size(); ++i) {
      if (behaviours_.of(list[i]).may(kPassesTime)) of_earlier_forks.reset();
      if (list[i].kind != StepKind::Fork) continue;
      const Block& fork = list[i].blocks[0];
      if (const auto deadline = earlier_of(of_earlier_forks, deadline_of(std::span(list).subspan(i + 1))))
        check_finish(fork, *deadline);
      of_earlier_forks = earlier_of(of_earlier_forks, deadline_of(fork));
    }
  }

  std::optional<Pulses> own_pulses() const {
    Schedule schedule;
    if (!follow(linted_.spell().steps, schedule) || schedule.every == nullptr) return std::nullopt;
    return behaviours_.of(*schedule.every).may(kWork | kLogs) ? pulses_of(schedule) : std::nullopt;
  }

  // A number in `with` or from `like` may change the timetable, and a name may be used to keep or stop the cast.
  void find_ties(const Block& strand, std::vector<Tie>& ties) const {
    const auto is_number = [](const NamedExpr& param) { return param.value.type == Type::Number; };
    for (size_t i = 0; i < strand.size(); ++i) {
      const CheckedStep& step = strand[i];
      if (!is_tied_cast(step) || step.spell == nullptr || step.field(FieldId::Like) != nullptr) continue;
      if (absl::c_any_of(step.arguments, is_number) || (step.named != nullptr && step.named->reads > 0)) continue;
      Schedule rest;
      if (follow(std::span(strand).subspan(i + 1), rest) && rest.every == nullptr && rest.waited > 0) {
        ties.push_back({&step, linted_.site_of(step), rest.waited});
      }
    }
  }

 private:
  static std::optional<Deadline> earlier_of(const std::optional<Deadline>& a, const std::optional<Deadline>& b) {
    return !a || (b && b->flicks < a->flicks) ? b : a;
  }

  // The result is empty unless the steps are sure to reach a finish after waits of known length, if no event comes.
  std::optional<Deadline> deadline_of(std::span<const CheckedStep> steps) const {
    int64_t waited = 0;
    for (const CheckedStep& step : steps.first(std::min(steps.size(), kMaxStepsSearched))) {
      if (step.kind == StepKind::Finish) return Deadline{waited, &step};
      const Behaviour& behaviour = behaviours_.of(step);
      if (behaviour.may(kPassesTime)) {
        const std::optional<int64_t> flicks = flicks_of(duration_of(step));
        if (!flicks) return std::nullopt;
        waited += *flicks;
      }
      const bool finishes_at_timeout =
          step.kind == StepKind::WaitFor && !step.blocks[1].empty() && step.blocks[1].back().kind == StepKind::Finish;
      if (finishes_at_timeout) return Deadline{waited, &step.blocks[1].back()};
      if (!behaviour.goes_on) break;
    }
    return std::nullopt;
  }

  // Pulses that only steer or show something are not missed.
  void check_finish(const Block& strand, const Deadline& deadline) const {
    Schedule pulses;
    if (!follow(strand, pulses) || pulses.every == nullptr || deadline.flicks == 0) return;
    if (!behaviours_.of(*pulses.every).may(kWork | kLogs)) return;
    const std::optional<int64_t> count = tied_pulse(pulses, deadline.flicks, false);
    if (!count) return;
    linted_.warn(Rule::RaceTie, *deadline.finish,
                 absl::StrCat("this finish ties with pulse ", *count, " of every at ",
                              static_cast<double>(deadline.flicks) / kFlicksInSecond,
                              " s, and comes first, so that pulse is lost"),
                 absl::StrCat(R"(drop the wait and the finish, and give every "times": )", *count));
  }

  void remember(const CheckedVariable& variable, const Expr& value) {
    if (variable.writes > 0 && variable.kind != CheckedVariable::Kind::Param) return;
    if (const std::optional<double> number = number_of(&value)) numbers_[&variable] = *number;
  }

  void substitute(Expr& expr) const {
    for (Expr& operand : expr.operands) substitute(operand);
    if (const auto found = numbers_.find(expr.variable); found != numbers_.end()) {
      expr = make_constant(Type::Number, found->second, expr.place);
    }
    fold(expr);
  }

  // Gives the formula's value with the params at their defaults, if that is known.
  std::optional<double> number_of(const Expr* expr) const {
    if (expr == nullptr || expr->type != Type::Number) return std::nullopt;
    Expr copy = *expr;
    substitute(copy);
    return constant_number(&copy);
  }

  std::optional<int64_t> flicks_of(const Expr* expr) const {
    const std::optional<double> seconds = number_of(expr);
    if (!seconds || *seconds < 0 || *seconds >= kMaxSeconds / kMaxStepsSearched) return std::nullopt;
    return static_cast<int64_t>(std::floor(*seconds * kFlicksInSecond + 0.5));
  }

  // Returns false if the branch's timing cannot be known.
  bool follow(std::span<const CheckedStep> block, Schedule& schedule) const {
    for (const CheckedStep& step : block) {
      if (schedule.every != nullptr) return true;
      if (++schedule.steps_searched > kMaxStepsSearched) return false;
      if (!behaviours_.of(step).may(kPassesTime)) continue;
      if (step.kind == StepKind::Every) {
        schedule.every = &step;
      } else if (step.kind == StepKind::Call) {
        if (linted_.spell().file->abstract || !follow(step.function->steps, schedule)) return false;
      } else if (const std::optional<int64_t> flicks = flicks_of(duration_of(step))) {
        schedule.waited += *flicks;
        schedule.has_timeout |= step.kind == StepKind::WaitFor;
      } else {
        return false;
      }
    }
    return true;
  }

  // Gives null unless the step is a wait in seconds, or one for an event that does not wait again after its timeout.
  const Expr* duration_of(const CheckedStep& step) const {
    if (step.kind == StepKind::Wait) return step.field(FieldId::Seconds);
    const bool is_timer = step.kind == StepKind::WaitFor && !behaviours_.of(step.blocks[1]).may(kPassesTime);
    return is_timer ? step.field(FieldId::Timeout) : nullptr;
  }

  std::optional<Pulses> pulses_of(const Schedule& schedule) const {
    const CheckedStep& every = *schedule.every;
    const std::optional<int64_t> period = flicks_of(every.field(FieldId::Seconds));
    const std::optional<int64_t> first =
        every.field(FieldId::First) != nullptr ? flicks_of(every.field(FieldId::First)) : period;
    if (!period || !first || *period == 0 || linted_.site_of(every).allows(Rule::RaceTie)) return std::nullopt;
    Pulses pulses{schedule.waited + *first, *period, std::nullopt};
    if (const Expr* times = every.field(FieldId::Times)) pulses.times = std::floor(number_of(times).value_or(0));
    return pulses;
  }

  std::optional<int64_t> tied_pulse(const Schedule& schedule, int64_t deadline, bool pulse_wins) const {
    const std::optional<Pulses> pulses = pulses_of(schedule);
    return pulses ? pulse_at(*pulses, deadline, pulse_wins) : std::nullopt;
  }

  void check_tie(const CheckedStep& race, const Schedule& pulses, int64_t deadline, bool pulse_wins) const {
    const std::optional<int64_t> tied = tied_pulse(pulses, deadline, pulse_wins);
    if (!tied) return;
    const int64_t count = *tied;
    linted_.warn(
        Rule::RaceTie, race,
        absl::StrCat("in this race, pulse ", count, " of every ties with the end of the wait at ",
                     static_cast<double>(deadline) / kFlicksInSecond,
                     " s, so only the order of the branches decides that it ", pulse_wins ? "runs" : "is lost"),
        absl::StrCat(R"(drop the wait, and give every "times": )", count));
  }

  const LintedSpell& linted_;
  const Behaviours& behaviours_;
  absl::flat_hash_map<const CheckedVariable*, double> numbers_;
};

}  // namespace

Timing lint_timing(const LintedSpell& linted, const Behaviours& behaviours) {
  for (const CheckedStep* step : linted.steps()) check_wait(linted, *step);
  const auto may_tie = [](const CheckedStep* step) { return step->kind == StepKind::Every || is_tied_cast(*step); };
  if (absl::c_none_of(linted.steps(), may_tie)) return {};
  const TieLint ties(linted, behaviours);
  Timing timing{ties.own_pulses(), {}};
  // The first strand keeps its things for as long as any fork runs.
  if (!behaviours.of(linted.spell().steps).may(kLingers | kHandlerLingers))
    ties.find_ties(linted.spell().steps, timing.ties);
  for (const CheckedStep* step : linted.steps()) {
    if (step->kind == StepKind::Race) ties.check_race(*step);
    if (step->kind == StepKind::Parallel) ties.check_parallel(*step);
    if (step->kind != StepKind::Parallel && step->kind != StepKind::Fork) continue;
    for (const Block& strand : step->blocks) ties.find_ties(strand, timing.ties);
  }
  for (const Block* list : linted.lists()) ties.check_forks(*list);
  return timing;
}

void check_tie(const Tie& tie, const Pulses& pulses, Diagnostics& diagnostics) {
  const std::optional<int64_t> count = pulse_at(pulses, tie.flicks, false);
  if (!count) return;
  tie.site.reporting_to(diagnostics)
      .warn(Rule::RaceTie, tie.step->place,
            absl::StrCat("this strand ends at ", static_cast<double>(tie.flicks) / kFlicksInSecond,
                         " s, in a tie with pulse ", *count, " of ", in_quotes(tie.step->spell->name()),
                         ", and comes first, so that pulse is lost"),
            "wait for the cast to end, or wait a little longer");
}

}  // namespace spellvm::compiler
