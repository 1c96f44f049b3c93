#include "tools/play/expectations.h"

#include "compiler/source/text.h"
#include "stdlib/arena/scene_values.h"
#include "stdlib/arena/values.h"
#include "tools/play/timeline/words.h"

namespace spellvm::tools {
namespace {

std::string seconds_in_words(double seconds) {
  std::string words;
  write_rounded(seconds, words);
  return words + " s";
}

// Part 0 is the whole formula.
arena::FormulaResult value_of(arena::Runner& runner, const Expectation& expectation, size_t part) {
  const spell_field which{spell_name_of(kPartParam), arena::number_value(static_cast<double>(part))};
  return runner.work_out(expectation.formula, {which});
}

}  // namespace

ExpectationChecker::ExpectationChecker(arena::Runner& runner, std::span<const Expectation> expectations,
                                       const Timeline& timeline)
    : runner_(runner), expectations_(expectations), timeline_(timeline), reached_(expectations.size()) {
  runner.on_expect([this](size_t index) {
    reached_[index] = true;
    check(expectations_[index]);
  });
}

void ExpectationChecker::check(const Expectation& expectation) {
  // In a copy, the formula can leave no trace in the run or its recording, and the scene's guards do not hinder it.
  const std::unique_ptr<arena::Runner> copy = runner_.copy_for_formulas();
  const arena::FormulaResult verdict = value_of(*copy, expectation, 0);
  if (!verdict.error && verdict.value.id != 0) return;

  std::string values;
  for (size_t part = 0; part < expectation.parts.size(); ++part) {
    const arena::FormulaResult result = value_of(*copy, expectation, part + 1);
    arena::ValueViews views(copy->arena());
    const std::string outcome = result.error ? " fails" : " is " + timeline_.describe(views.of(result.value));
    values += "        " + compiler::harmless(expectation.parts[part] + outcome) + "\n";
  }

  const spell_world_info& now = *spell_inspect(runner_.world());
  const std::string when =
      " at " + seconds_in_words(arena::seconds_of(now.time)) + " (tick " + std::to_string(now.tick) + ")";
  compiler::Diagnostic error = expectation.place;
  error.message = verdict.error ? "this fails" + when + ": " + *verdict.error : "this is false" + when;
  unmet_.push_back({std::move(error), std::move(values)});
}

std::string ExpectationChecker::report(bool colour) const {
  std::string text;
  for (const Unmet& unmet : unmet_) text += compiler::render(unmet.error, colour) + unmet.values;
  for (size_t index = 0; index < expectations_.size(); ++index) {
    if (reached_[index]) continue;
    compiler::Diagnostic error = expectations_[index].place;
    error.message = "this is never reached, as the time is up at " +
                    seconds_in_words(arena::seconds_of(spell_inspect(runner_.world())->time));
    error.hint = R"(give the scene more "seconds")";
    text += compiler::render(error, colour);
  }
  return text;
}

}  // namespace spellvm::tools
