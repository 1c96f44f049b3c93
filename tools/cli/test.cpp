#include <algorithm>
#include <filesystem>

#include "compiler/source/text.h"
#include "stdlib/arena/runner.h"
#include "tools/cli/commands.h"
#include "tools/cli/loading.h"
#include "tools/files/output.h"
#include "tools/play/timeline/comparison.h"
#include "tools/play/timeline/timeline.h"

namespace spellvm::tools {
namespace {

std::string timeline_of(const Project& project) {
  std::string text;
  const std::unique_ptr<Timeline> timeline = make_json_timeline([&](std::string_view lines) { text += lines; });
  arena::Runner runner(project.scene, project.pack.get());
  runner.listen(SPELL_NOTICES_ALL, Timeline::listener, timeline.get());
  runner.run();
  timeline->flush();
  return text;
}

// NAME.expected.jsonl, or the file beside the scene whose extension differs from that only in letter case.
std::string expected_file_of(const std::string& scene) {
  namespace fs = std::filesystem;
  constexpr std::string_view kSuffix = ".expected.jsonl";
  const std::string stem = scene.substr(0, scene.size() - kSceneSuffix.size());
  std::string usual = stem + std::string(kSuffix);
  if (fs::exists(usual)) return usual;
  const std::string name = fs::path(stem).filename().string();
  for (const fs::directory_entry& entry : fs::directory_iterator(fs::absolute(scene).parent_path())) {
    const std::string other = entry.path().filename().string();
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
      difference = check(sources.scene, timeline_of(project));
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
  // Returns the difference that fails the test, if there is one.
  std::string check(const std::string& scene, const std::string& timeline) {
    const std::string file = expected_file_of(scene);
    const std::optional<std::string> difference =
        std::filesystem::exists(file)
            ? first_difference(file, read_whole_file(file), timeline, palette_)
            : "  " + compiler::harmless(file) + " does not exist; `spellvm test --update` writes it\n";
    if (difference && !update_) return *difference;
    if (difference) {
      write_file(file, timeline);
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
  Sources sources;
  sources.inputs = files.find(options.paths);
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
