// The files that the server checks together: those of a project, or of a folder that has no project file.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "compiler/inputs/tuning.h"
#include "compiler/workspace/workspace.h"
#include "tools/files/project_file.h"
#include "tools/lsp/protocol.h"

namespace spellvm::tools::lsp {

// A file that the editor has open. Its text counts in place of the disk's.
struct Buffer {
  std::string uri;
  std::string path;  // It is the address again, if that is not a file's.
  std::string text;
};

// By the identity of their paths.
using Buffers = std::map<std::string, Buffer>;

struct SceneCheck {
  std::set<std::string> used;  // The identities of the files that it depends on.
  std::vector<compiler::Diagnostic> found;
  bool is_stale = false;
};

struct File {
  std::string name;  // It is its identity, and its Source's name.
  std::string uri;
  Input::Kind kind = Input::Kind::Spell;
  bool is_reference = false;
  bool is_open = false;
  std::string text;

  // A spell or host file has a document in the workspace. Any other file has a source of its own.
  const compiler::Document* document = nullptr;
  std::unique_ptr<compiler::Source> own_source;
  Json scene;
  std::optional<SceneCheck> scene_check;  // A scene has none until it has been checked.
  compiler::TuningTable table;

  const compiler::Source& source() const { return document != nullptr ? *document->source : *own_source; }

  // An offset counts bytes of source().text().
  uint32_t offset_at(Position position) const;
  Position position_at(uint32_t offset) const;
  std::string json_range(uint32_t start, uint32_t end) const;
  std::string json_range(const Place& place) const { return json_range(place.offset, place.end()); }
};

class Codebase {
 public:
  // `home` is the folder of the project file, or the folder to search if there is none. Without a home, the codebase
  // has only the buffers that are opened in it.
  explicit Codebase(std::string home) : home_(std::move(home)) {}

  // Brings all files up to date with the disk, if anything has changed there, and with the buffers.
  void refresh(const Buffers& buffers);

  bool is_behind_disk() const { return project_files_ == nullptr || disk_.any_changed() || has_gained_project_file(); }
  bool has_project_file() const { return project_ != nullptr; }

  // After a change in one buffer only.
  void set_text(const std::string& name, std::string text);

  // Puts the spells and hosts that lie inside this scene into the workspace, in place of those of the last one. Scenes
  // take turns, because each may use the same names. Any other file, or null, puts none in. It then checks the
  // workspace, so whatever pointed into checked spells is no longer valid.
  void enter(const File* file);

  // Of the scene that was entered.
  const std::vector<const compiler::Document*>& scene_parts() const { return parts_; }

  // The file's document, or else that of the part of the entered scene which holds the offset; or null.
  const compiler::Document* document_at(const File& file, uint32_t offset) const;

  // By the file's name. References are checked only if they are open.
  std::map<std::string, std::vector<compiler::Diagnostic>> diagnostics();

  const File* find(const std::string& name) const;
  const std::map<std::string, File>& files() const { return files_; }
  const compiler::Workspace& workspace() const { return workspace_; }

 private:
  struct Listed {
    Input input;
    bool is_reference = false;
  };

  bool has_gained_project_file() const {
    return project_ == nullptr && !home_.empty() && !project_file_above(home_).empty();
  }
  std::vector<Listed> list_files();
  void list_project(const ProjectFile& project, std::vector<Listed>& listed);
  void update(File& file, std::string text);
  void drop(File& file);
  void leave_scene();
  void apply_tables();
  SceneCheck check_scene(const File& scene);
  void check_scenes(bool is_thorough);

  std::string home_;
  std::map<std::string, File> files_;
  std::vector<std::string> tables_;  // Their names, in the order that they apply.

  // What was last read from the disk.
  Files disk_;
  std::shared_ptr<ProjectFiles> project_files_;
  const ProjectFile* project_ = nullptr;
  std::vector<Listed> listed_;
  std::vector<const compiler::Document*> stand_ins_;

  compiler::Workspace workspace_{compiler::Workspace::Use::Editing};
  const File* entered_ = nullptr;
  std::vector<const compiler::Document*> parts_;
  compiler::Diagnostics table_errors_;
  bool needs_check_ = true;
  bool needs_tuning_ = false;
  bool is_thorough_next_ = false;  // A file has been opened, saved or closed, or has changed on the disk.

  // These are about the time since the scenes were last checked.
  std::set<std::string> changed_;
  bool may_have_new_spell_ = false;
  bool affects_all_scenes_ = false;
};

}  // namespace spellvm::tools::lsp
