#include "tools/cli/loading.h"

#include <absl/algorithm/container.h>

#include <set>

#include "tools/cli/console.h"
#include "tools/play/bytes.h"
#include "tools/play/timeline/words.h"

namespace spellvm::tools {
namespace {

void require_a_spell(const Project& project) {
  if (project.inputs_have_a_spell) return;
  throw Failure(Exit::Errors, "there is no spell among the inputs, other than abstract ones");
}

}  // namespace

void report(const Project& project) {
  print_diagnostics(project.diagnostics);
  if (project.status != Exit::Success)
    throw Failure(project.status, "stopped by " + count_of(project.error_count, "error"));
}

Project load_spells(Files& files, const std::vector<std::string>& paths, const std::vector<std::string>& references) {
  Project project = load_project(files, sources_to_compile(files, paths, references));
  report(project);
  require_a_spell(project);
  return project;
}

bool load_hosts(Files& files, const std::vector<std::string>& paths, compiler::Compiler& compiler) {
  std::set<std::string> added;
  const auto add_host = [&](const Input& input) {
    const bool is_new_host = input.kind == Input::Kind::Host && added.insert(identity_of(input.path)).second;
    if (is_new_host) compiler.add_host(input.path, files.read(input.path));
  };
  const Sources sources = paths.empty() ? Sources() : sources_of(files, paths);
  for (const Input& input : sources.inputs) {
    if (!input.in_folder && input.kind != Input::Kind::Host && input.kind != Input::Kind::ProjectFile) {
      throw Failure(Exit::Usage, "\"" + input.path + "\" is not a host file, whose name would end in .host.json");
    }
    add_host(input);
  }
  const std::string folder = sources.inputs.empty() ? "." : folder_of(sources.inputs[0].path);
  if (const ProjectFile* project = sources.project_files->above(files, folder)) {
    print_diagnostics(project->errors);
    if (!project->errors.empty()) return false;
    absl::c_for_each(project->hosts_and_tables, add_host);
  }
  const bool is_sound = compiler.check();
  print_diagnostics(compiler.diagnostics().sorted());
  return is_sound;
}

std::span<const Code> code_of(const Project& project, Region& memory) {
  std::span<const Code> spells;
  Message error;
  if (read_pack(bytes_of(project.pack_bytes), memory, spells, error) != ReadResult::Ok)
    throw Failure(Exit::Errors, error.c_str());
  return spells;
}

ChosenScene::ChosenScene(Files& files, const std::vector<std::string>& paths, const SceneFlags& flags)
    : files_(files), flags_(flags), sources_(sources_to_play(files, paths, flags.references)) {
  for (const Assignment& assignment : assignments_of(flags)) {
    sources_.mentioned.push_back(assignment.holder());
    for (const std::string& value : split_values(assignment.value)) sources_.mentioned.push_back(value);
  }
  project_ = load_project(files, sources_);
  report(project_);
  if (sources_.scene.empty()) require_a_spell(project_);
  apply_settings(flags, project_.scene);
  units_ = project_.scene.units;
}

spell_type ChosenScene::check(const Assignment& assignment) {
  if (assignment.is_stat) {
    set_stat(assignment, project_.scene);
    return SPELL_NUMBER;
  }
  if (assignment.holder().empty()) return set_param(assignment, project_.pack.get(), project_.scene);
  const NewDefault change = new_default(assignment, project_);
  return project_.tunable_params[change.spell][change.param];
}

void ChosenScene::assign(const std::vector<Assignment>& assignments) {
  std::vector<NewDefault> defaults;
  for (const Assignment& assignment : assignments) {
    if (!assignment.is_stat && !assignment.holder().empty()) defaults.push_back(new_default(assignment, project_));
  }
  if (defaults != sources_.defaults) {
    sources_.defaults = defaults;
    project_ = load_project(files_, sources_);
    if (project_.status != Exit::Success) report(project_);
    apply_settings(flags_, project_.scene);
  }
  project_.scene.units = units_;
  for (const Assignment& assignment : assignments) check(assignment);
  for (const NewDefault& change : defaults) leave_to_default(change, project_.scene);
}

}  // namespace spellvm::tools
