#include "tools/files/project_file.h"

#include <array>
#include <filesystem>

#include "compiler/inputs/stand_in.h"
#include "compiler/source/paths.h"
#include "tools/files/packs.h"
#include "tools/play/scene/value_reader.h"

namespace spellvm::tools {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

void index_files(Files& files, ProjectFile& project) {
  for (const auto* list : {&project.references, &project.own}) {
    for (const Input& input : *list) {
      if (input.kind == Input::Kind::Host || input.kind == Input::Kind::Tuning)
        project.hosts_and_tables.push_back(input);
    }
  }
  for (const auto* list : {&project.own, &project.references}) {
    for (const Input& input : *list) {
      if (input.kind == Input::Kind::Spell)
        project.index.add(input.path, compiler::names_in_file(input.path, files.read(input.path)));
    }
  }
}

class ProjectFileReader {
 public:
  ProjectFileReader(Files& files, const std::string& path)
      : files_(files), source_(path, files.read(path)), read_(diagnostics_) {
    project_.path = path;
  }

  ProjectFile read() {
    const std::optional<Json> json = compiler::read_json(source_, diagnostics_);
    if (json && json->object() == nullptr) {
      read_.wrong_type(*json, kProjectFileName, "an object", R"(write {"spells": ["spells"]})");
    } else if (json) {
      read_lists(*json);
    }
    project_.errors = diagnostics_.sorted();
    return std::move(project_);
  }

 private:
  void read_lists(const Json& json) {
    read_.allow_keys(json, "a project",
                     std::array{"spells"sv, "hosts"sv, "references"sv, "assets"sv, "description"sv, "$schema"sv});
    if (const Json* assets = json.find("assets")) read_assets(*assets);
    project_.references = inputs_under(json, "references");
    for (const Input& input : project_.references) project_.reference_identities.insert(identity_of(input.path));
    project_.own = inputs_under(json, "hosts");
    for (Input& input : inputs_under(json, "spells")) {
      if (!input.in_folder || !project_.is_reference(input.path)) project_.own.push_back(std::move(input));
    }
    index_files(files_, project_);
  }

  void read_assets(const Json& written) {
    const Json& json = written.array() != nullptr && written.array()->size() == 1 ? written.array()->front() : written;
    const std::string folder = joined_path(folder_of(project_.path), read_.text(json, "assets"));
    if (std::error_code error; fs::is_directory(compiler::path_of(folder), error)) {
      project_.assets = folder;
    } else {
      diagnostics_.error(json.place, "unreadable-file", "there is no folder " + compiler::in_quotes(folder),
                         "paths are relative to the project file");
    }
  }

  std::vector<Input> inputs_under(const Json& project, std::string_view key) {
    std::vector<Input> inputs;
    const Json* list = project.find(key);
    if (list == nullptr) return inputs;
    for (const Json& entry : list->string() != nullptr ? std::span(list, 1) : read_.list(*list, key)) {
      if (entry.string() == nullptr) {
        read_.wrong_type(entry, key, "a list of paths");
        continue;
      }
      try {
        for (Input& input : files_.find_listed(project_.path, *entry.string(), key == "hosts"))
          inputs.push_back(std::move(input));
      } catch (const Failure& failure) {
        diagnostics_.error(entry.place, "unreadable-file", failure.what(),
                           hint_for_listed(*entry.string(), "project file"));
      }
    }
    return inputs;
  }

  Files& files_;
  compiler::Source source_;
  compiler::Diagnostics diagnostics_;
  ValueReader read_;
  ProjectFile project_;
};

}  // namespace

ProjectFile project_of_references(Files& files, const std::vector<std::string>& paths) {
  ProjectFile project;
  const auto add = [&](const auto& from, auto& to) { to.insert(to.end(), from.begin(), from.end()); };
  for (const std::string& path : paths) {
    if (kind_of(path) != Input::Kind::ProjectFile) {
      add(files.find(path), project.references);
      continue;
    }
    const ProjectFile other = ProjectFileReader(files, path).read();
    add(other.errors, project.errors);
    add(other.own, project.references);
    add(other.references, project.references);
  }
  for (const Input& input : project.references) {
    project.reference_identities.insert(identity_of(input.path));
    // A damaged pack has no spells, so it would never be needed, and nothing would explain why they are missing.
    const std::string named = input.in_folder ? "" : files.read(input.path);
    const std::string error = compiler::is_pack(named) ? compiler::contents_of_pack(named).error : "";
    if (!error.empty()) project.errors.push_back(error_in_file(input.path, "bad-pack", error));
  }
  index_files(files, project);
  return project;
}

std::string project_file_above(const std::string& folder) {
  for (fs::path level = (fs::absolute(compiler::path_of(folder)) / "").lexically_normal().parent_path();;
       level = level.parent_path()) {
    const fs::path file = level / kProjectFileName;
    std::error_code error;
    // With a relative path, messages and packs name files as they would if the command had listed them.
    if (fs::is_regular_file(file, error))
      return compiler::utf8_of((fs::proximate(level, error) / kProjectFileName).lexically_normal());
    if (level == level.parent_path()) return "";
  }
}

const ProjectFile* ProjectFiles::above(Files& files, const std::string& folder) {
  if (const auto known = by_folder_.find(folder); known != by_folder_.end()) return known->second;
  const std::string path = project_file_above(folder);
  if (path.empty()) return by_folder_[folder] = nullptr;
  if (!by_path_.contains(path)) by_path_.emplace(path, ProjectFileReader(files, path).read());
  return by_folder_[folder] = &by_path_.at(path);
}

const ProjectFile* ProjectFiles::of_file(Files& files, const std::string& file) {
  return above(files, folder_of(file));
}

}  // namespace spellvm::tools
