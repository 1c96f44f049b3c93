#include "tools/cli/loading.h"

#include "tools/cli/console.h"
#include "tools/play/timeline/words.h"

namespace spellvm::tools {
namespace {

void require_a_spell(const Project& project) {
  if (spell_pack_spell(project.pack.get(), 0) != nullptr) return;
  throw Failure(Exit::Errors, "there is no spell among the inputs, other than abstract ones");
}

}  // namespace

void report(const Project& project) {
  print_diagnostics(project.diagnostics);
  if (project.status != Exit::Success)
    throw Failure(project.status, "stopped by " + count_of(project.error_count, "error"));
}

Project load_spells(Files& files, const std::vector<std::string>& paths) {
  Project project = load_project(files, sources_to_compile(files, paths));
  report(project);
  require_a_spell(project);
  return project;
}

Project load_playable(Files& files, const std::vector<std::string>& paths) {
  const Sources sources = sources_to_play(files, paths);
  Project project = load_project(files, sources);
  report(project);
  if (sources.scene.empty()) require_a_spell(project);
  return project;
}

}  // namespace spellvm::tools
