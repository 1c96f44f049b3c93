#include <absl/strings/str_format.h>

#include <algorithm>
#include <chrono>

#include "stdlib/arena/runner.h"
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

// What the listener keeps of one run.
struct Watcher {
  static void listener(void* user, const spell_notice* notice) {
    Watcher& watcher = *static_cast<Watcher*>(user);
    if (notice->kind == SPELL_NOTICE_END) {
      watcher.last_end = notice->context->time;
    } else if (watcher.first_error.empty()) {
      if (notice->stack_count > 0) {
        watcher.first_error = absl::StrFormat("%s:%d: ", notice->stack[0].file, notice->stack[0].line);
      }
      watcher.first_error += text_of(*notice);
    }
  }

  int64_t last_end = 0;
  std::string first_error;
};

// Every combination of the values, with the first param changing the slowest. Each value is tried on the scene, so
// that a wrong one is refused before any run.
Study plan(const BalanceOptions& options, Project& project) {
  Study study;
  study.runs = whole_number_flag("--runs", options.runs, 1, kMostRuns);
  study.first_seed = project.scene.seed;
  study.trials.emplace_back();
  for (const Assignment& param : assignments_of(options.scene)) {
    const std::vector<std::string> values = split_values(param.value);
    if (study.trials.size() * values.size() > kMostTrials) {
      throw Failure(Exit::Usage, absl::StrFormat("too many combinations of values; the limit is %d", kMostTrials));
    }
    spell_type type = SPELL_NOTHING;
    for (const std::string& value : values) type = set_param({param.name, value}, project.pack.get(), project.scene);

    std::vector<Trial> trials;
    for (const Trial& trial : study.trials) {
      for (const std::string& value : values) trials.emplace_back(trial).values.push_back(value);
    }
    study.trials = std::move(trials);
    study.params.push_back({param.name, type == SPELL_NUMBER});
  }
  if (study.runs * study.trials.size() > kMostRuns) {
    throw Failure(Exit::Usage, absl::StrFormat("too many runs; the limit for all values together is %d", kMostRuns));
  }
  return study;
}

// Returns the run's first error, if it had one.
std::string run_once(const Project& project, Trial& trial) {
  Watcher watcher;
  arena::Runner runner(project.scene, project.pack.get());
  runner.listen(SPELL_NOTICE_END | SPELL_NOTICE_ERROR, Watcher::listener, &watcher);
  runner.run();
  auto& [damage, healing, duration] = trial.samples;
  damage.push_back(runner.arena().state().damage_by_spells);
  healing.push_back(runner.arena().state().healing_by_spells);
  duration.push_back(arena::seconds_of(watcher.last_end));
  return watcher.first_error;
}

// Returns what to say of the runs that had errors, if any had.
std::string carry_out(Study& study, Project& project) {
  ProgressBar progress(study.runs * study.trials.size());
  size_t failed_runs = 0;
  std::string first_failure;
  for (Trial& trial : study.trials) {
    std::string flags;
    for (size_t index = 0; index < study.params.size(); ++index) {
      set_param({study.params[index].name, trial.values[index]}, project.pack.get(), project.scene);
      flags += " --param " + study.params[index].name + "=" + trial.values[index];
    }
    for (uint64_t run = 0; run < study.runs; ++run) {
      project.scene.seed = study.first_seed + run;
      const std::string error = run_once(project, trial);
      if (!error.empty() && failed_runs++ == 0) {
        first_failure = absl::StrFormat("--seed %d%s: %s", project.scene.seed, flags, error);
      }
      progress.advance();
    }
    for (std::vector<double>& samples : trial.samples) std::sort(samples.begin(), samples.end());
  }
  return failed_runs == 0 ? "" : count_of(failed_runs, "run") + " had errors; the first, with " + first_failure;
}

}  // namespace

Exit balance(const BalanceOptions& options) {
  Files files;
  Project project = load_playable(files, options.paths);
  apply_settings(options.scene, project.scene);
  Study study = plan(options, project);
  if (options.html) files.check_output(*options.html);

  const std::string errors = carry_out(study, project);
  print(options.csv ? as_csv(study) : as_table(study, uses_colour(stdout)));
  if (options.html) write_file(*options.html, balance_page(study, options.paths.front()));
  if (!errors.empty()) throw Failure(Exit::Errors, errors);
  return Exit::Success;
}

}  // namespace spellvm::tools
