// Waits that do not wait, and waits that tie.
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cmath>

#include "compiler/check/constants.h"
#include "compiler/lint/families.h"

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

class RaceLint {
 public:
  RaceLint(const LintedSpell& linted, const Behaviours& behaviours) : linted_(linted), behaviours_(behaviours) {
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

  void check(const CheckedStep& race) const {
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

 private:
  void remember(const CheckedVariable& variable, const Expr& value) {
    if (variable.writes > 0) return;
    if (const std::optional<double> number = number_of(&value)) numbers_[&variable] = *number;
  }

  void substitute(Expr& expr) const {
    for (Expr& operand : expr.operands) substitute(operand);
    if (const auto found = numbers_.find(expr.variable); found != numbers_.end()) {
      expr = make_constant(Type::Number, found->second, expr.place);
    }
    fold(expr);
  }

  // With the params at their defaults.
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

  // False if the branch's timing cannot be known.
  bool follow(const Block& block, Schedule& schedule) const {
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

  // Null unless the step is a wait in seconds, or one for an event that does not wait again after its timeout.
  const Expr* duration_of(const CheckedStep& step) const {
    if (step.kind == StepKind::Wait) return step.field(FieldId::Seconds);
    const bool is_timer = step.kind == StepKind::WaitFor && !behaviours_.of(step.blocks[1]).may(kPassesTime);
    return is_timer ? step.field(FieldId::Timeout) : nullptr;
  }

  void check_tie(const CheckedStep& race, const Schedule& pulses, int64_t deadline, bool pulse_wins) const {
    const CheckedStep& every = *pulses.every;
    const std::optional<int64_t> period = flicks_of(every.field(FieldId::Seconds));
    const std::optional<int64_t> first =
        every.field(FieldId::First) != nullptr ? flicks_of(every.field(FieldId::First)) : period;
    if (!period || !first || *period == 0) return;
    const int64_t span = deadline - pulses.waited - *first;
    if (span < 0 || span % *period != 0) return;

    const int64_t count = span / *period + 1;
    if (every.field(FieldId::Times) != nullptr) {
      const double times = std::floor(number_of(every.field(FieldId::Times)).value_or(0));
      if (times < static_cast<double>(count) || (times == static_cast<double>(count) && pulse_wins)) return;
    }
    if (linted_.site_of(every).allows(Rule::RaceTie)) return;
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

void lint_timing(const LintedSpell& linted, const Behaviours& behaviours) {
  std::optional<RaceLint> races;
  for (const CheckedStep* step : linted.steps()) {
    check_wait(linted, *step);
    if (step->kind != StepKind::Race) continue;
    if (!races) races.emplace(linted, behaviours);
    races->check(*step);
  }
}

}  // namespace spellvm::compiler
