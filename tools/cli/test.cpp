#include <algorithm>
#include <filesystem>

#include "compiler/source/paths.h"
#include "compiler/source/text.h"
#include "stdlib/arena/runner.h"
#include "tools/cli/commands.h"
#include "tools/cli/loading.h"
#include "tools/files/output.h"
#include "tools/play/expectations.h"
#include "tools/play/timeline/comparison.h"
#include "tools/play/timeline/timeline.h"
#include "tools/play/timeline/update.h"
#include "tools/play/timeline/words.h"

namespace spellvm::tools {
namespace {

struct PlayedScene {
  std::string timeline;
  size_t error_count = 0;
  bool has_expectations = false;
  std::string unmet;  // The report of the expectations that did not hold.
};

PlayedScene play_scene(const Project& project) {
  std::string text;
  const std::unique_ptr<Timeline> timeline = make_json_timeline([&](std::string_view lines) { text += lines; });
  arena::Runner runner(project.scene, project.pack.get());
  runner.listen(SPELL_NOTICES_ALL, Timeline::listener, timeline.get());
  ExpectationChecker checker(runner, project.expectations, *timeline);
  runner.run();
  timeline->flush();
  return {std::move(text), timeline->error_count(), !project.expectations.empty(), checker.report(uses_colour(stdout))};
}

// NAME.expected.jsonl, or the file beside the scene whose extension differs from that only in letter case.
std::string expected_file_of(const std::string& scene) {
  namespace fs = std::filesystem;
  constexpr std::string_view kSuffix = ".expected.jsonl";
  const std::string stem = scene.substr(0, scene.size() - kSceneSuffix.size());
  std::string usual = stem + std::string(kSuffix);
  if (fs::exists(compiler::path_of(usual))) return usual;
  const std::string name = compiler::file_name_of(stem);
  for (const fs::directory_entry& entry :
       fs::directory_iterator(fs::absolute(compiler::path_of(scene)).parent_path())) {
    const std::string other = compiler::utf8_of(entry.path().filename());
    if (other.size() == name.size() + kSuffix.size() && other.starts_with(name) && has_suffix(other, kSuffix)) {
      return stem + other.substr(name.size());
    }
  }
  return usual;
}

class Tester {
 public:
  explicit Tester(bool update) : update_(update) {}

  void test(Files& files, const Sources& sources) {
    std::string difference;
    const Exit status = report_failures([&] {
      const Project project = load_project(files, sources);
      report(project);
      difference = check(sources.scene, play_scene(project));
      return difference.empty() ? Exit::Success : Exit::Errors;
    });
    status_ = std::max(status_, status);
    if (status == Exit::Success) return;
    ++failed_;
    print_verdict(palette_.red, "FAIL", sources.scene);
    print(difference);
  }

  Exit conclude() const {
    const std::string updated = update_ ? std::to_string(updated_) + " updated, " : "";
    print(std::to_string(passed_) + " passed, " + updated + std::to_string(failed_) + " failed\n");
    return status_;
  }

 private:
  // Returns why the test fails, or nothing.
  std::string check(const std::string& scene, const PlayedScene& played) {
    if (!played.unmet.empty()) return played.unmet;

    const std::string file = expected_file_of(scene);
    const bool has_file = std::filesystem::exists(compiler::path_of(file));
    const std::string expected = has_file ? read_whole_file(file) : "";
    std::optional<std::string> difference;
    if (has_file) {
      difference = first_difference(file, expected, played.timeline, palette_);
    } else if (!played.has_expectations) {
      difference = "  " + compiler::harmless(file) + " does not exist; `spellvm test --update` writes it\n";
    } else if (played.error_count > 0) {
      return "  the timeline has " + count_of(played.error_count, "error") + "; `spellvm run` shows where\n";
    }
    if (difference && !update_) return *difference;
    if (difference) {
      write_file(file, updated_timeline(expected, played.timeline));
      ++updated_;
      print_verdict(palette_.yellow, "wrote", file);
    } else {
      ++passed_;
      print_verdict(palette_.green, "ok", scene);
    }
    return "";
  }

  void print_verdict(std::string_view colour, std::string verdict, const std::string& path) const {
    verdict.resize(6, ' ');
    print(std::string(colour) + verdict + std::string(palette_.plain) + compiler::harmless(path) + "\n");
  }

  bool update_;
  Palette palette_{uses_colour(stdout)};
  size_t passed_ = 0;
  size_t updated_ = 0;
  size_t failed_ = 0;
  Exit status_ = Exit::Success;
};

}  // namespace

Exit test(const TestOptions& options) {
  Files files;
  Sources sources = sources_of(files, options.paths, options.references);
  const std::vector<std::string> scenes = scenes_among(sources.inputs);
  if (scenes.empty()) throw Failure(Exit::Usage, "there is nothing to test: a scene is named NAME.scene.json");

  Tester tester(options.update);
  for (const std::string& scene : scenes) {
    sources.scene = scene;
    tester.test(files, sources);
  }
  return tester.conclude();
}

}  // namespace spellvm::tools
