// spellvm.project.json, which lists a project's files so that commands need not.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "compiler/inputs/spell_index.h"
#include "compiler/source/diagnostics.h"
#include "tools/files/files.h"

namespace spellvm::tools {

struct ProjectFile {
  std::string path;
  std::vector<compiler::Diagnostic> errors;

  std::vector<Input> own;         // What `spells` and `hosts` hold, of every kind.
  std::vector<Input> references;  // What the project may use, but does not build.
  std::string assets;

  std::vector<Input> hosts_and_tables;  // Of both lists, the references' first. These always apply.
  compiler::SpellIndex index;           // Of both lists, the project's own first.
  std::set<std::string> reference_identities;

  bool is_reference(const std::string& file) const {
    return !reference_identities.empty() && reference_identities.contains(identity_of(file));
  }
};

// What --reference gives: a project with no file and nothing of its own. A project file among the paths stands for all
// that it lists. A path that cannot be read is thrown as a Failure.
ProjectFile project_of_references(Files& files, const std::vector<std::string>& paths);

// The path of the nearest project file in this folder or those above it; or "".
std::string project_file_above(const std::string& folder);

// Reads each project file once.
class ProjectFiles {
 public:
  // The nearest in this folder or those above it; or null.
  const ProjectFile* above(Files& files, const std::string& folder);

  // The nearest above a file, or the file itself.
  const ProjectFile* of_file(Files& files, const std::string& file);

 private:
  std::map<std::string, const ProjectFile*> by_folder_;
  std::map<std::string, ProjectFile> by_path_;
};

}  // namespace spellvm::tools
