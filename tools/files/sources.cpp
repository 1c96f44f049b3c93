// What the paths of a command stand for; see project.h.
#include <absl/algorithm/container.h>

#include <set>

#include "tools/files/project.h"

namespace spellvm::tools {
namespace {

// The one scene among the inputs, or "".
std::string only_scene(const std::vector<Input>& inputs, bool look_in_folders) {
  std::string scene;
  for (const Input& input : inputs) {
    if (input.kind != Input::Kind::Scene || (input.in_folder && !look_in_folders)) continue;
    if (!scene.empty() && identity_of(scene) != identity_of(input.path)) {
      throw Failure(Exit::Usage, "there is more than one scene, such as \"" + scene + "\" and \"" + input.path +
                                     "\"; name one, or run them all with `spellvm test`");
    }
    scene = input.path;
  }
  return scene;
}

}  // namespace

Sources sources_of(Files& files, const std::vector<std::string>& paths, const std::vector<std::string>& references) {
  Sources sources;
  if (!references.empty()) sources.references = std::make_shared<ProjectFile>(project_of_references(files, references));
  for (const std::string& path : paths) {
    // A search of a whole project passes over its references, but one of a reference's own folder does not.
    std::vector<Input> found = files.find(path);
    const auto is_reference = [&](const Input& input) {
      if (sources.references != nullptr && sources.references->is_reference(input.path)) return true;
      const ProjectFile* project = sources.project_files->of_file(files, input.path);
      return project != nullptr && project->is_reference(input.path);
    };
    if (!absl::c_all_of(found, is_reference)) std::erase_if(found, is_reference);
    sources.inputs.insert(sources.inputs.end(), found.begin(), found.end());

    if (found.empty() || found[0].in_folder || found[0].kind != Input::Kind::ProjectFile) continue;
    const ProjectFile* project = sources.project_files->of_file(files, path);
    if (project != nullptr) sources.inputs.insert(sources.inputs.end(), project->own.begin(), project->own.end());
  }
  if (sources.inputs.empty()) throw Failure(Exit::Usage, "there are no *.json files in \"" + paths.front() + "\"");
  return sources;
}

Sources sources_to_compile(Files& files, const std::vector<std::string>& paths,
                           const std::vector<std::string>& references) {
  Sources sources = sources_of(files, paths, references);
  sources.scene = only_scene(sources.inputs, false);
  sources.packs_only_inputs = true;
  for (Input& input : sources.inputs) input.beside_scene = false;
  return sources;
}

Sources sources_to_play(Files& files, const std::vector<std::string>& paths,
                        const std::vector<std::string>& references) {
  Sources sources = sources_to_compile(files, paths, references);
  sources.packs_only_inputs = false;
  // Whoever names a spell wants that cast, and not a scene that lies in a folder of other spells.
  const bool names_a_spell = absl::c_any_of(
      sources.inputs, [](const Input& input) { return input.kind == Input::Kind::Spell && !input.in_folder; });
  if (sources.scene.empty() && !names_a_spell) sources.scene = only_scene(sources.inputs, true);
  return sources;
}

std::vector<std::string> scenes_among(const std::vector<Input>& inputs) {
  std::vector<std::string> scenes;
  std::set<std::string> seen;
  for (const Input& input : inputs) {
    if (input.kind == Input::Kind::Scene && seen.insert(identity_of(input.path)).second) scenes.push_back(input.path);
  }
  return scenes;
}

}  // namespace spellvm::tools
