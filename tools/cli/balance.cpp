#include <absl/strings/str_format.h>

#include <algorithm>
#include <chrono>

#include "compiler/source/text.h"
#include "tools/cli/balance/run_summary.h"
#include "tools/cli/balance/study.h"
#include "tools/cli/commands.h"
#include "tools/cli/loading.h"
#include "tools/cli/pages/balance_page.h"
#include "tools/files/output.h"
#include "tools/play/timeline/words.h"

namespace spellvm::tools {
namespace {

constexpr uint64_t kMostRuns = 10'000'000;  // of all trials together
constexpr size_t kMostTrials = 10'000;

// On standard error, if that is a terminal. It leaves no trace.
class ProgressBar {
 public:
  explicit ProgressBar(uint64_t total) : total_(total) {}
  ~ProgressBar() {
    if (drawn_ > 0) std::fprintf(stderr, "\r%*s\r", drawn_, "");
  }
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void advance() {
    constexpr uint64_t kCells = 30;
    ++done_;
    if (!visible_ || Clock::now() < next_drawing_) return;
    next_drawing_ = Clock::now() + std::chrono::milliseconds(100);
    std::string bar(done_ * kCells / total_, '#');
    bar.resize(kCells, '-');
    const std::string line = absl::StrFormat("[%s] %3d%%  %d of %d runs", bar, done_ * 100 / total_, done_, total_);
    print("\r" + line, stderr);
    drawn_ = static_cast<int>(line.size());
  }

 private:
  using Clock = std::chrono::steady_clock;

  uint64_t total_;
  uint64_t done_ = 0;
  bool visible_ = is_terminal(stderr);
  Clock::time_point next_drawing_;
  int drawn_ = 0;
};

// One value for each --param and --stat.
using Combination = std::vector<Assignment>;

// Gives every combination, with the first flag changing the slowest, and fills in the study's columns. Each value is
// tried on the scene, so that a wrong one is refused before any run.
std::vector<Combination> plan(const BalanceOptions& options, ChosenScene& chosen, Study& study) {
  study.runs = whole_number_flag("--runs", options.runs, 1, kMostRuns);
  study.first_seed = chosen.project().scene.seed;
  std::vector<Combination> combinations(1);
  for (const Assignment& flag : assignments_of(options.scene)) {
    const std::vector<std::string> values = split_values(flag.value);
    if (combinations.size() * values.size() > kMostTrials) {
      throw Failure(Exit::Usage, absl::StrFormat("too many combinations of values; the limit is %d", kMostTrials));
    }
    spell_type type = SPELL_NOTHING;
    for (const std::string& value : values) type = chosen.check({flag.name, value, flag.is_stat});
    study.params.push_back({flag.name, type == SPELL_NUMBER});

    std::vector<Combination> longer;
    for (const Combination& start : combinations) {
      for (const std::string& value : values) longer.emplace_back(start).push_back({flag.name, value, flag.is_stat});
    }
    combinations = std::move(longer);
  }
  if (!options.by.empty()) study.params.push_back({options.by, false});
  if (study.runs * combinations.size() > kMostRuns) {
    throw Failure(Exit::Usage, absl::StrFormat("too many runs; the limit for all values together is %d", kMostRuns));
  }
  return combinations;
}

// Plays the combinations, and adds their trials to the study.
class StudyRunner {
 public:
  StudyRunner(Study& study, Grouping grouping) : study_(study), grouping_(grouping) {}

  void run_all(const std::vector<Combination>& combinations, ChosenScene& chosen) {
    ProgressBar progress(study_.runs * combinations.size());
    for (const Combination& combination : combinations) {
      chosen.assign(combination);
      run_seeds(combination, chosen.project(), progress);
    }
  }

  // Each is empty if there were none.
  const std::string& refusals() const { return refusals_; }
  std::string errors() const {
    return failed_runs_ == 0 ? "" : count_of(failed_runs_, "run") + " had errors; the first, with " + first_failure_;
  }

 private:
  void run_seeds(const Combination& combination, Project& project, ProgressBar& progress) {
    std::string flags;
    for (const Assignment& one : combination) flags += " " + one.flag() + " " + one.name + "=" + one.value;
    std::map<std::string, Trial> trials;
    Refusals refusals;
    for (uint64_t run = 0; run < study_.runs; ++run) {
      project.scene.seed = study_.first_seed + run;
      const RunSummary summary = summarise_run(project, grouping_);
      for (const auto& [group, measures] : summary.measures) {
        Trial& trial = trials[group];
        for (size_t index = 0; index < measures.size(); ++index) trial.samples[index].push_back(measures[index]);
      }
      if ((study_.trials.size() + trials.size()) * study_.runs > kMostRuns) {
        throw Failure(Exit::Usage,
                      absl::StrFormat("too many runs; with --by, the limit of %d counts each row's", kMostRuns));
      }
      for (const auto& [which, count] : summary.refusals) refusals[which] += count;
      if (!summary.first_error.empty() && failed_runs_++ == 0) {
        first_failure_ = absl::StrFormat("--seed %d%s: %s", project.scene.seed, flags, summary.first_error);
      }
      progress.advance();
    }
    if (trials.empty()) trials["none"] = {};
    for (auto& [group, trial] : trials) add_trial(std::move(trial), combination, group);
    for (const auto& [which, count] : refusals) {
      const std::string line =
          absl::StrFormat("refused: %s of %s (%s) in %s%s", count_of(count, "cast"), which.first, which.second,
                          count_of(study_.runs, "run"), flags.empty() ? "" : " with" + flags);
      refusals_ += compiler::harmless(line) + '\n';
    }
  }

  // A spell or caster counts as 0 in the runs where it did nothing.
  void add_trial(Trial trial, const Combination& combination, const std::string& group) {
    for (const Assignment& one : combination) trial.values.push_back(one.value);
    if (grouping_ != Grouping::None) trial.values.push_back(group);
    for (std::vector<double>& samples : trial.samples) {
      samples.resize(study_.runs);
      std::sort(samples.begin(), samples.end());
    }
    study_.trials.push_back(std::move(trial));
  }

  Study& study_;
  Grouping grouping_;
  std::string refusals_;
  size_t failed_runs_ = 0;
  std::string first_failure_;
};

Grouping grouping_of(const std::string& by) {
  if (by.empty()) return Grouping::None;
  return by == "spell" ? Grouping::BySpell : Grouping::ByCaster;
}

}  // namespace

Exit balance(const BalanceOptions& options) {
  Files files;
  ChosenScene chosen(files, options.paths, options.scene);
  Study study;
  const std::vector<Combination> combinations = plan(options, chosen, study);
  if (options.html) files.check_output(*options.html);

  StudyRunner runner(study, grouping_of(options.by));
  runner.run_all(combinations, chosen);
  print(options.csv ? as_csv(study) : as_table(study, uses_colour(stdout)));
  flush_output();
  print(runner.refusals(), options.csv ? stderr : stdout);
  if (options.html) write_file(*options.html, balance_page(study, options.paths.front()));
  if (!runner.errors().empty()) throw Failure(Exit::Errors, runner.errors());
  return Exit::Success;
}

}  // namespace spellvm::tools
