#include "tools/lsp/codebase.h"

#include <absl/algorithm/container.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "compiler/source/paths.h"
#include "tools/files/project.h"
#include "tools/play/scene/stand_in.h"
#include "tools/play/timeline/words.h"

namespace spellvm::tools::lsp {
namespace {

using compiler::Document;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// A Source drops a byte-order mark, and so does an editor that opens the file. Only a buffer that has kept one counts
// it.
uint32_t width_of_mark(const File& file) { return file.is_open && file.text.starts_with(kByteOrderMark) ? 1 : 0; }

// A folder without a project file may hold any JSON, such as package.json.
bool may_be_a_spell(const std::string& text) {
  return absl::c_any_of(std::array{R"("op")", R"("steps")", R"("extends")", R"("abstract")"},
                        [&](const char* key) { return text.find(key) != std::string::npos; });
}

// A file may go at any moment, even between a search and its reading.
std::optional<std::string> try_to_read(Files& disk, const std::string& path) {
  try {
    return disk.read(path);
  } catch (const Failure&) {
    return std::nullopt;
  }
}

}  // namespace

uint32_t File::offset_at(Position position) const {
  if (position.line == 0) position.character -= std::min(position.character, width_of_mark(*this));
  return static_cast<uint32_t>(offset_of(source().text(), position));
}

Position File::position_at(uint32_t offset) const {
  const std::string_view all = source().text();
  offset = std::min(offset, static_cast<uint32_t>(all.size()));
  const uint32_t line = source().locate(offset).line;
  const auto start = static_cast<size_t>(source().line(line).data() - all.data());
  return {line - 1, utf16_length(all.substr(start, offset - start)) + (line == 1 ? width_of_mark(*this) : 0)};
}

std::string File::json_range(uint32_t start, uint32_t end) const {
  const auto json_position = [this](uint32_t offset) {
    const Position position = position_at(offset);
    return json_object({{"line", std::to_string(position.line)}, {"character", std::to_string(position.character)}});
  };
  return json_object({{"start", json_position(start)}, {"end", json_position(end)}});
}

// ---- Keeping up with the disk and the editor ----

void Codebase::list_project(const ProjectFile& project, std::vector<Listed>& listed) {
  listed.push_back({{.path = project.path, .kind = Input::Kind::ProjectFile}});
  for (const Input& input : project.references) {
    const std::string text = input.kind == Input::Kind::Spell ? try_to_read(disk_, input.path).value_or("") : "";
    if (!is_binary(text)) {
      const bool counts =
          input.kind != Input::Kind::Spell ||
          project.index.is_home_of(*compiler::names_in_file(input.path, text).spells.begin(), input.path);
      if (counts && input.kind != Input::Kind::Scene) listed.push_back({input, true});
      continue;
    }
    const PackPointer pack = open_pack(text);
    for (uint32_t index = 0; const spell_spell_info* spell = spell_pack_spell(pack.get(), index); ++index) {
      const std::string name(text_of(spell->name));
      if (!project.index.is_home_of(name, input.path)) continue;
      stand_ins_.push_back(&workspace_.add(Document::Kind::Spell, kStandInPrefix + name, stand_in_for(*spell)));
    }
  }
  for (const Input& input : project.own) listed.push_back({input});
}

std::vector<Codebase::Listed> Codebase::list_files() {
  for (const Document* stand_in : std::exchange(stand_ins_, {})) workspace_.remove(*stand_in);
  disk_ = {};
  project_files_ = std::make_shared<ProjectFiles>();
  project_ = nullptr;
  std::vector<Listed> listed;
  if (home_.empty()) return listed;
  try {
    project_ = project_files_->above(disk_, home_);
    if (project_ != nullptr) list_project(*project_, listed);
    for (const Input& input : project_ == nullptr ? disk_.find(home_) : std::vector<Input>()) {
      const bool counts =
          input.kind != Input::Kind::Spell || may_be_a_spell(try_to_read(disk_, input.path).value_or(""));
      if (counts && input.kind != Input::Kind::ProjectFile) listed.push_back({input});
    }
  } catch (const Failure&) {
    // The open files can still be checked, and the next refresh tries again.
    project_files_ = nullptr;
  }
  return listed;
}

void Codebase::refresh(const Buffers& buffers) {
  leave_scene();
  const bool disk_has_changed = is_behind_disk();
  if (disk_has_changed) listed_ = list_files();
  may_have_new_spell_ = true;
  std::vector<Listed> wanted = listed_;
  for (const auto& [name, buffer] : buffers) wanted.push_back({{.path = name, .kind = kind_of(buffer.path)}});

  std::set<std::string> present;
  tables_.clear();
  for (const auto& [input, is_reference] : wanted) {
    const std::string name = buffers.contains(input.path) ? input.path : identity_of(input.path);
    if (present.contains(name)) continue;
    const auto buffer = buffers.find(name);
    const bool is_open = buffer != buffers.end();
    const File* old = find(name);
    std::optional<std::string> text;
    if (is_open) {
      text = buffer->second.text;
    } else {
      text = old != nullptr && !old->is_open && !disk_has_changed ? old->text : try_to_read(disk_, input.path);
    }
    if (!text || is_binary(*text)) continue;

    present.insert(name);
    File& file = files_[name];
    file.name = name;
    file.uri = is_open ? buffer->second.uri : uri_of_path(input.path);
    if (old == nullptr) file.kind = input.kind;
    file.is_reference = is_reference;
    file.is_open = is_open;
    const bool is_different = old == nullptr || file.text != *text;
    // The project file counts as it is on the disk, so an open one may have changed there while its buffer has not.
    const bool is_shared = file.kind != Input::Kind::Spell && file.kind != Input::Kind::Scene;
    affects_all_scenes_ |=
        (is_shared && is_different) || (file.kind == Input::Kind::ProjectFile && is_open && disk_has_changed);
    if (is_different) update(file, std::move(*text));
    if (file.kind == Input::Kind::Tuning) tables_.push_back(name);
  }
  for (auto& [name, file] : files_) {
    if (!present.contains(name)) drop(file);
  }
  std::erase_if(files_, [&](const auto& entry) { return !present.contains(entry.first); });
  needs_tuning_ = needs_check_ = is_thorough_next_ = true;
}

void Codebase::set_text(const std::string& name, std::string text) {
  if (const auto file = files_.find(name); file != files_.end()) update(file->second, std::move(text));
}

void Codebase::update(File& file, std::string text) {
  leave_scene();
  needs_check_ = true;
  file.text = std::move(text);
  changed_.insert(file.name);
  if (file.document != nullptr) {
    workspace_.replace(*file.document, file.text);
  } else if (file.kind == Input::Kind::Spell || file.kind == Input::Kind::Host) {
    const Document::Kind kind = file.kind == Input::Kind::Host ? Document::Kind::Host : Document::Kind::Spell;
    file.document = &workspace_.add(kind, file.name, file.text);
  } else {
    drop(file);
    file.own_source = std::make_unique<compiler::Source>(file.name, file.text);
    compiler::Diagnostics ignored;
    if (file.kind == Input::Kind::Scene) file.scene = compiler::read_json_file(*file.own_source, ignored).root;
  }
}

// Afterwards nothing that is still to be used points into the file.
void Codebase::drop(File& file) {
  changed_.insert(file.name);
  if (file.document != nullptr) workspace_.remove(*std::exchange(file.document, nullptr));
  if (file.kind != Input::Kind::Tuning) return;
  workspace_.restore_defaults();
  needs_tuning_ = true;
}

// ---- Checking ----

// This checks every tuned spell twice, so a keystroke in a spell does not do it again.
void Codebase::apply_tables() {
  workspace_.restore_defaults();
  table_errors_ = {};
  if (!tables_.empty()) workspace_.check();
  for (const std::string& name : tables_) {
    File& file = files_.at(name);
    file.table = compiler::read_tuning_table(file.source(), table_errors_);
    const auto explain_absence = [&](const std::string& spell) {
      return workspace_.spells().find_spell(spell) != nullptr ? compiler::AbsentSpell::IsInAPack
                                                              : compiler::AbsentSpell::IsUnknown;
    };
    compiler::apply_tuning_table(file.table, explain_absence, workspace_, table_errors_);
  }
}

void Codebase::leave_scene() {
  needs_check_ |= !parts_.empty();
  for (const Document* part : std::exchange(parts_, {})) workspace_.remove(*part);
  entered_ = nullptr;
}

void Codebase::enter(const File* file) {
  if (file != entered_) leave_scene();
  if (std::exchange(needs_tuning_, false)) apply_tables();
  if (file != nullptr && file != entered_ && file->kind == Input::Kind::Scene) {
    entered_ = file;
    const std::string name = compiler::utf8_of(compiler::path_of(file->name).stem().stem());
    for (const auto& [key, kind] :
         {std::pair("hosts", Document::Kind::Host), std::pair("spells", Document::Kind::Spell)}) {
      const Json* list = file->scene.find(key);
      if (list == nullptr || list->array() == nullptr) continue;
      for (const Json& entry : *list->array()) {
        if (entry.object() != nullptr || entry.array() != nullptr)
          parts_.push_back(&workspace_.add_part(kind, entry, name));
      }
    }
    needs_check_ |= !parts_.empty();
  }
  if (std::exchange(needs_check_, false)) workspace_.check();
}

const Document* Codebase::document_at(const File& file, uint32_t offset) const {
  if (&file != entered_) return file.document;
  const auto holds = [&](const Document* part) {
    return part->spell_file.range.source != nullptr && part->spell_file.range.contains(offset);
  };
  const auto found = absl::c_find_if(parts_, holds);
  return found == parts_.end() ? nullptr : *found;
}

// A scene is checked against the compiled spells, just as `lint` checks it.
SceneCheck Codebase::check_scene(const File& scene) {
  std::vector<compiler::Diagnostic> found;
  Files files;
  Sources sources{.scene = scene.name};
  if (project_files_ != nullptr) sources.project_files = project_files_;
  for (const auto& [name, file] : files_) {
    if (file.is_open) files.substitute(name, file.text);
    if (project_ == nullptr)
      sources.inputs.push_back({.path = name, .kind = file.kind, .in_folder = true, .beside_scene = true});
  }
  try {
    for (compiler::Diagnostic& diagnostic : load_project(files, sources).diagnostics) {
      if (diagnostic.file == scene.name) found.push_back(std::move(diagnostic));
    }
  } catch (const Failure& failure) {
    found.push_back(error_in_file(scene.name, "unreadable-file", failure.what()));
  }
  return {files.used(), std::move(found)};
}

// A keystroke in a base of many would take too long, so then the scenes that are not open wait for a save.
void Codebase::check_scenes(bool is_thorough) {
  constexpr size_t kMostScenesForAKeystroke = 8;
  std::vector<File*> stale;
  for (auto& [name, file] : files_) {
    if (file.kind != Input::Kind::Scene) continue;
    std::optional<SceneCheck>& check = file.scene_check;
    const auto is_used = [&](const std::string& changed) { return check->used.contains(changed); };
    if (check &&
        (affects_all_scenes_ || (may_have_new_spell_ && !check->found.empty()) || absl::c_any_of(changed_, is_used))) {
      check->is_stale = true;
    }
    if (file.is_open || !check || check->is_stale) stale.push_back(&file);
  }
  changed_.clear();
  may_have_new_spell_ = affects_all_scenes_ = false;
  for (File* scene : stale) {
    if (is_thorough || scene->is_open || stale.size() <= kMostScenesForAKeystroke)
      scene->scene_check = check_scene(*scene);
  }
}

std::map<std::string, std::vector<compiler::Diagnostic>> Codebase::diagnostics() {
  // Looking for assets takes a look at every spell, so it waits for a file to be opened or saved.
  const bool is_thorough = std::exchange(is_thorough_next_, false);
  if (is_thorough && project_ != nullptr && !project_->assets.empty()) {
    workspace_.look_for_assets_in(compiler::path_of(project_->assets));
    needs_check_ = true;
  }
  enter(nullptr);
  workspace_.look_for_assets_in(std::nullopt);

  compiler::Diagnostics all = workspace_.diagnostics();
  all.add(table_errors_);
  std::map<std::string, std::vector<compiler::Diagnostic>> by_file;
  for (compiler::Diagnostic& diagnostic : all.sorted()) {
    const File* file = find(diagnostic.file);
    if (file != nullptr && (file->is_open || !file->is_reference)) by_file[file->name].push_back(std::move(diagnostic));
  }
  if (project_ != nullptr && !project_->errors.empty()) by_file[identity_of(project_->path)] = project_->errors;
  check_scenes(is_thorough);
  for (const auto& [name, file] : files_) {
    if (file.scene_check && !file.scene_check->found.empty()) by_file[name] = file.scene_check->found;
  }
  return by_file;
}

const File* Codebase::find(const std::string& name) const {
  const auto found = files_.find(name);
  return found == files_.end() ? nullptr : &found->second;
}

}  // namespace spellvm::tools::lsp
