#include <chrono>
#include <thread>

#include "compiler/source/text.h"
#include "stdlib/arena/runner.h"
#include "tools/cli/commands.h"
#include "tools/cli/listeners.h"
#include "tools/cli/loading.h"
#include "tools/files/output.h"
#include "tools/play/bytes.h"
#include "tools/play/expectations.h"
#include "tools/play/rollback.h"
#include "tools/play/timeline/words.h"

namespace spellvm::tools {
namespace {

constexpr uint32_t kTicksBetweenChecksums = 1;  // So that a replay names the very tick at which it differs.
constexpr std::chrono::milliseconds kWatchInterval{150};

void check_traced_spell(const std::string& name, const spell_pack* pack) {
  compiler::Closest closest(name);
  for (uint32_t index = 0; const spell_spell_info* spell = spell_pack_spell(pack, index); ++index) {
    if (text_of(spell->name) == name) return;
    closest.consider(text_of(spell->name));
  }
  throw Failure(Exit::Usage, "--trace: this run has no spell " + compiler::in_quotes(name) + "; " +
                                 closest.hint("name one that is cast, and not its base"));
}

Exit play(const Project& project, const RunOptions& options) {
  Listeners listeners(options.json, options.trace, project.event_names);
  if (options.html) listeners.page = std::make_unique<RunPage>(project.scene, options.paths.front());
  std::string recording;
  arena::Runner runner(project.scene, project.pack.get());
  runner.listen(SPELL_NOTICES_ALL, Listeners::listener, &listeners);
  if (listeners.tracer) listeners.tracer->follow(runner);
  ExpectationChecker checker(runner, project.expectations, *listeners.timeline);
  if (options.record) {
    runner.require(spell_record_start(runner.world(), kTicksBetweenChecksums, append_to_string, &recording));
  }

  while (!runner.done()) {
    runner.step();
    listeners.flush();
    if (listeners.page) listeners.page->sample(runner);
  }
  runner.close();
  listeners.finish();
  const std::string unmet = checker.report(uses_colour(stderr));
  print(unmet, stderr);

  if (options.record) {
    runner.require(spell_record_stop(runner.world()));
    write_file(*options.record, recording);
  }
  if (options.html)
    write_file(*options.html, listeners.page->finish(runner, listeners.tracer ? &listeners.tracer->trace() : nullptr));
  const size_t errors =
      listeners.timeline->error_count() + (options.strict ? listeners.timeline->failed_attempt_count() : 0);
  return errors == 0 && unmet.empty() ? Exit::Success : Exit::Errors;
}

Exit run_once(Files& files, const RunOptions& options) {
  ChosenScene chosen(files, options.paths, options.scene);
  chosen.assign(assignments_of(options.scene));
  const Project& project = chosen.project();
  if (!options.trace.value_or("").empty()) check_traced_spell(*options.trace, project.pack.get());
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
  if (options.trace && options.json && !options.html) print(kTraceIsNotInJson, stderr);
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
