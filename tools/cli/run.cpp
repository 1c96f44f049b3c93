#include <chrono>
#include <thread>

#include "stdlib/arena/runner.h"
#include "tools/cli/commands.h"
#include "tools/cli/loading.h"
#include "tools/cli/pages/run_page.h"
#include "tools/files/output.h"
#include "tools/play/bytes.h"
#include "tools/play/expectations.h"
#include "tools/play/rollback.h"
#include "tools/play/timeline/timeline.h"

namespace spellvm::tools {
namespace {

constexpr uint32_t kTicksBetweenChecksums = 1;  // So that a replay names the very tick at which it differs.
constexpr std::chrono::milliseconds kWatchInterval{150};

struct Listeners {
  static void listener(void* user, const spell_notice* notice) {
    const Listeners& listeners = *static_cast<Listeners*>(user);
    listeners.timeline->hear(*notice);
    if (listeners.page) listeners.page->hear(*notice);
  }

  std::unique_ptr<Timeline> timeline;
  std::unique_ptr<RunPage> page;
};

Exit play(const Project& project, const RunOptions& options) {
  Listeners listeners{make_printed_timeline(options.json), nullptr};
  if (options.html) listeners.page = std::make_unique<RunPage>(project.scene, options.paths.front());
  std::string recording;
  arena::Runner runner(project.scene, project.pack.get());
  runner.listen(SPELL_NOTICES_ALL, Listeners::listener, &listeners);
  ExpectationChecker checker(runner, project.expectations, *listeners.timeline);
  if (options.record) {
    runner.require(spell_record_start(runner.world(), kTicksBetweenChecksums, append_to_string, &recording));
  }

  while (!runner.done()) {
    runner.step();
    listeners.timeline->flush();
    if (listeners.page) listeners.page->sample(runner);
  }
  runner.close();
  listeners.timeline->flush();
  flush_output();
  const std::string unmet = checker.report(uses_colour(stderr));
  print(unmet, stderr);

  if (options.record) {
    runner.require(spell_record_stop(runner.world()));
    write_file(*options.record, recording);
  }
  if (options.html) write_file(*options.html, listeners.page->finish(runner));
  return listeners.timeline->error_count() == 0 && unmet.empty() ? Exit::Success : Exit::Errors;
}

Exit run_once(Files& files, const RunOptions& options) {
  ChosenScene chosen(files, options.paths, options.scene);
  chosen.assign(assignments_of(options.scene));
  const Project& project = chosen.project();
  if (options.record) files.check_output(*options.record);
  if (options.html) files.check_output(*options.html);

  const Exit status = play(project, options);
  if (options.check_rollback) check_rollback(project.scene, project.pack.get());
  return status;
}

[[noreturn]] void watch(const RunOptions& options) {
  for (;;) {
    Files files;
    report_failures([&] { return run_once(files, options); });
    flush_output();
    print("\nWatching for changes; Ctrl-C stops.\n", stderr);
    while (!files.any_changed()) std::this_thread::sleep_for(kWatchInterval);
    // An editor may save in several steps.
    std::this_thread::sleep_for(kWatchInterval);
    print("\n", stderr);
  }
}

// What no edit of a file could mend should not be watched for.
void check_flags(const RunOptions& options) {
  arena::Scene scratch;
  apply_settings(options.scene, scratch);
  assignments_of(options.scene);
  if (options.record && options.html && identity_of(*options.record) == identity_of(*options.html)) {
    throw Failure(Exit::Usage, "--record and --html name the same file");
  }
  if (Files files; options.watch) sources_of(files, options.paths);
}

}  // namespace

Exit run(const RunOptions& options) {
  check_flags(options);
  if (options.watch) watch(options);
  Files files;
  return run_once(files, options);
}

}  // namespace spellvm::tools
