#include <algorithm>
#include <filesystem>
#include <set>
#include <tuple>

#include "compiler/source/paths.h"
#include "compiler/syntax/json_writer.h"
#include "tools/cli/commands.h"
#include "tools/files/project.h"
#include "tools/play/timeline/words.h"

namespace spellvm::tools {
namespace {

using compiler::Diagnostic;
using compiler::Severity;

// Prints each finding once, though a spell is compiled again for each scene that uses it.
class Findings {
 public:
  explicit Findings(bool json) : json_(json) {}

  void add(const Project& project) {
    status_ = std::max(status_, project.status);
    for (const Diagnostic& diagnostic : project.diagnostics) {
      const std::string file = key_of(diagnostic.file);
      if (diagnostic.severity == Severity::Warning && settled_.contains(file)) continue;
      if (!seen_.emplace(file, diagnostic.line, diagnostic.column, diagnostic.code).second) continue;
      print(json_ ? compiler::render_json(diagnostic) : compiler::render(diagnostic, colour_));
      if (diagnostic.severity == Severity::Error) ++errors_;
      if (diagnostic.severity == Severity::Warning) ++warnings_;
    }
  }

  // A scene may hold only some of the spells, and so make a warning such as "no spell has this tag" look true.
  void take_no_more_warnings_on(const std::string& path) { settled_.insert(key_of(path)); }

  // Whether the spell file names a spell that is missing from this project, but not from those that were added.
  bool lacks_a_spell_only_here(const Project& project, const std::string& path) const {
    return std::any_of(project.diagnostics.begin(), project.diagnostics.end(), [&](const Diagnostic& found) {
      return found.code == "unknown-spell" && key_of(found.file) == key_of(path) &&
             !seen_.contains({key_of(path), found.line, found.column, found.code});
    });
  }

  Exit conclude(size_t files, bool strict) const {
    // Only people get a summary: for a tool, silence means clean.
    if (!json_ && is_terminal(stdout)) {
      print(count_of(files, "file") + ": " + count_of(errors_, "error") + ", " + count_of(warnings_, "warning") + "\n");
    }
    return strict && warnings_ > 0 ? std::max(status_, Exit::Errors) : status_;
  }

 private:
  static std::string key_of(const std::string& path) {
    return compiler::utf8_of(std::filesystem::absolute(compiler::path_of(path)).lexically_normal());
  }

  bool json_;
  bool colour_ = uses_colour(stdout);
  std::set<std::tuple<std::string, uint32_t, uint32_t, std::string>> seen_;
  std::set<std::string> settled_;
  size_t errors_ = 0;
  size_t warnings_ = 0;
  Exit status_ = Exit::Success;
};

// A scene may list only some of the spells. An input that needs the others has been checked with them, so it is left
// out.
Project load_scene(Files& files, Sources sources, const Findings& findings) {
  while (true) {
    Project project = load_project(files, sources);
    const auto needs_others = [&](const Input& input) { return findings.lacks_a_spell_only_here(project, input.path); };
    if (std::erase_if(sources.inputs, needs_others) == 0) return project;
  }
}

}  // namespace

Exit lint(const LintOptions& options) {
  std::error_code error;
  if (options.assets && !std::filesystem::is_directory(compiler::path_of(*options.assets), error)) {
    throw Failure(Exit::Usage, "--assets must be a folder, and \"" + *options.assets + "\" is not one");
  }

  Files files;
  Sources sources = sources_of(files, options.paths, options.references);
  sources.assets = options.assets.value_or("");
  sources.checks_project_assets = true;
  Findings findings(options.format == "json");
  findings.add(load_project(files, sources));
  for (const Input& input : sources.inputs) {
    if (input.kind != Input::Kind::Scene) findings.take_no_more_warnings_on(input.path);
  }
  for (const std::string& scene : scenes_among(sources.inputs)) {
    sources.scene = scene;
    findings.add(load_scene(files, sources, findings));
  }
  return findings.conclude(sources.inputs.size(), options.strict);
}

}  // namespace spellvm::tools
