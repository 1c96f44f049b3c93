#include "tools/files/project.h"

#include <absl/algorithm/container.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <set>

#include "compiler/inputs/tuning.h"
#include "compiler/source/paths.h"
#include "compiler/syntax/json_writer.h"
#include "compiler/workspace/workspace.h"
#include "tools/play/bytes.h"
#include "tools/play/scene/scene_reader.h"
#include "tools/play/scene/stand_in.h"
#include "tools/play/scene/value_reader.h"
#include "tools/play/timeline/words.h"
#include "tools/play/trace/tracer.h"
#include "vm/format/file.h"

namespace spellvm::tools {
namespace {

using DocumentKind = compiler::Document::Kind;

// Where a file comes from. Of what a project file supplies, only errors are reported.
enum class Origin : uint8_t { Input, ProjectFile };

std::string item_in(const compiler::Expr& constant) {
  switch (constant.type) {
    case Type::Number: return compiler::json_number(constant.number);
    case Type::Bool: return compiler::json_bool(constant.number != 0);
    case Type::String: return std::string(constant.text);
    case Type::Vec3:
      return compiler::json_array(
          {item_in(constant.operands[0]), item_in(constant.operands[1]), item_in(constant.operands[2])});
    default: return "none";
  }
}

void add_defaults(const compiler::CheckedSpell& spell, std::vector<ParamDefault>& all) {
  for (const compiler::CheckedVariable* param : spell.params) {
    ParamDefault& added = all.emplace_back(ParamDefault{spell.name(), std::string(param->name), param->type, {}});
    const compiler::Expr& value = param->initial;
    for (const compiler::Expr& item : is_list(param->type) ? std::span(value.operands) : std::span(&value, 1)) {
      added.items.push_back(item_in(item));
    }
  }
}

class ProjectLoader {
 public:
  ProjectLoader(Files& files, const Sources& sources) : files_(files), sources_(sources) {}

  Project load() {
    const bool has_scene = !sources_.scene.empty();
    if (has_scene) scene_ = open_scene();
    if (has_scene && !scene_) return finish();
    choose_inputs();
    if (!find_project_files()) return finish();

    add_scene_list("hosts");
    add_scene_list("spells");
    for (const Input& input : inputs_) add_file(input, Origin::Input);
    supply_from_project_files();
    compile();
    read_the_scene();
    return finish();
  }

 private:
  struct Table {
    compiler::TuningTable table;
    Origin origin = Origin::Input;
  };

  // ---- The inputs ----

  std::optional<Json> open_scene() {
    std::optional<Json> scene =
        compiler::read_json(texts_.emplace_back(sources_.scene, files_.read(sources_.scene)), diagnostics_);
    if (!scene || scene->object() != nullptr) return scene;
    diagnostics_.error(scene->place, "type", std::string("a scene must be an object, not ") + scene->kind_name(),
                       R"(write {"spells": ["fireball.json"]})");
    return std::nullopt;
  }

  const Json* scene_list(std::string_view key) const { return scene_ ? scene_->find(key) : nullptr; }

  void choose_inputs() {
    for (const Input& input : sources_.inputs) {
      const bool yields = input.beside_scene && input.kind != Input::Kind::Tuning &&
                          scene_list(input.kind == Input::Kind::Host ? "hosts" : "spells") != nullptr;
      if (!yields && input.kind != Input::Kind::Scene) inputs_.push_back(input);
    }
  }

  // Returns false if one has errors, as all else that was reported might only follow from them.
  bool find_project_files() {
    const auto note = [&](const std::string& path) {
      const ProjectFile* found = sources_.project_files->of_file(files_, path);
      if (found == nullptr || absl::c_find(project_files_, found) != project_files_.end()) return;
      project_files_.push_back(found);
      file_errors_.insert(file_errors_.end(), found->errors.begin(), found->errors.end());
    };
    if (scene_) note(sources_.scene);
    for (const Input& input : inputs_) note(input.path);
    if (const ProjectFile* references = sources_.references.get()) {
      project_files_.push_back(references);
      file_errors_.insert(file_errors_.end(), references->errors.begin(), references->errors.end());
    }
    return file_errors_.empty();
  }

  void add_scene_list(std::string_view key) {
    const Json* list = scene_list(key);
    if (list == nullptr) return;
    const bool hosts = key == "hosts";
    ValueReader read(diagnostics_);
    for (const Json& entry : read.list(*list, key)) {
      if (entry.string() != nullptr) {
        add_listed_path(entry, hosts);
      } else if (hosts && entry.object() != nullptr) {
        workspace_.add_part(DocumentKind::Host, entry, "");
        hosts_.emplace_back([&entry](compiler::Compiler& compiler) { compiler.add_host(entry); });
      } else if (!hosts && (entry.object() != nullptr || entry.array() != nullptr)) {
        const std::string name = compiler::utf8_of(compiler::path_of(sources_.scene).stem().stem());
        compiler::note_spell(entry, name, names_);
        note_compiled_part();
        workspace_.add_part(DocumentKind::Spell, entry, name);
      } else {
        read.wrong_type(entry, key, "a list of paths or objects");
      }
    }
  }

  void add_listed_path(const Json& entry, bool hosts) {
    const std::string& written = *entry.string();
    if (written.empty() || written.find('\0') != std::string::npos || has_suffix(written, kSceneSuffix)) {
      diagnostics_.error(entry.place, "bad-path",
                         compiler::in_quotes(written) + " is not the path of a spell or host file", "");
      return;
    }
    try {
      for (const Input& input : files_.find_listed(sources_.scene, written, hosts)) add_file(input, Origin::Input);
    } catch (const Failure& failure) {
      diagnostics_.error(entry.place, "unreadable-file", failure.what(), hint_for_listed(written, "scene"));
      project_.status = Exit::Usage;
    }
  }

  void add_file(const Input& input, Origin origin) {
    const std::string& path = input.path;
    if (input.kind == Input::Kind::Scene || input.kind == Input::Kind::ProjectFile) return;
    if (!added_.insert(identity_of(path)).second) return;
    if (origin == Origin::ProjectFile) supplied_files_.insert(path);
    std::string contents = files_.read(path);
    if (origin == Origin::Input && input.kind == Input::Kind::Spell && !project_files_.empty()) {
      names_.add(compiler::names_in_file(path, contents));
    }

    if (starts_like(FileKind::Pack, bytes_of(contents))) {
      add_pack(path, std::move(contents), origin);
    } else if (starts_like(FileKind::Recording, bytes_of(contents))) {
      report_wrong_file(path, "this is a recording, not a spell or a pack; play it with `spellvm replay`");
    } else if (starts_like(FileKind::Save, bytes_of(contents))) {
      report_wrong_file(path, "this is a save, not a spell or a pack; only a game can load it");
    } else if (input.kind == Input::Kind::Tuning) {
      tables_.push_back(
          {compiler::read_tuning_table(texts_.emplace_back(path, std::move(contents)), diagnostics_), origin});
    } else if (input.kind == Input::Kind::Host) {
      workspace_.add(DocumentKind::Host, path, contents);
      hosts_.emplace_back([path, contents](compiler::Compiler& compiler) { compiler.add_host(path, contents); });
    } else if (has_suffix(path, ".csv")) {
      report_wrong_file(path, "this is not a spell; end a tuning table's name in .tuning.csv");
    } else {
      add_spell(path, std::move(contents), origin);
    }
  }

  void add_spell(const std::string& path, std::string contents, Origin origin) {
    note_compiled_part();
    const compiler::Document& document = workspace_.add(DocumentKind::Spell, path, std::move(contents));
    if (origin == Origin::ProjectFile) supplied_spells_.insert(document.spell_file.name);
  }

  void add_pack(const std::string& path, std::string bytes, Origin origin) {
    const PackPointer pack = open_pack(bytes);
    for (uint32_t index = 0; const spell_spell_info* spell = spell_pack_spell(pack.get(), index); ++index) {
      const std::string name(text_of(spell->name));
      const bool is_new = packed_spells_.insert(name).second;
      project_.inputs_have_a_spell |= origin == Origin::Input;
      if (origin == Origin::ProjectFile && is_new) stand_ins_[name] = stand_in_for(*spell);
    }
    if (origin == Origin::ProjectFile && sources_.packs_only_inputs) return;
    parts_.push_back({.name = path, .bytes = std::move(bytes), .yields = origin == Origin::ProjectFile});
  }

  // The compiled spells go where the first of them was given, so that the first spell given stays the first.
  void note_compiled_part() {
    if (compiled_part_) return;
    compiled_part_ = parts_.size();
    parts_.push_back({.name = "the spell files", .bytes = "", .is_compiled = true});
  }

  void report_wrong_file(const std::string& path, const char* message) {
    file_errors_.push_back(error_in_file(path, "wrong-file", message));
  }

  // ---- What they need ----

  // Only the spells that the inputs need are compiled, so a mistake elsewhere in a project stops nothing.
  void supply_from_project_files() {
    if (scene_) compiler::note_mentions(*scene_, names_);
    names_.mentioned.insert(sources_.mentioned.begin(), sources_.mentioned.end());
    for (const Table& named : tables_) {
      for (const compiler::TuningRow& row : named.table.rows) names_.mentioned.insert(row.spell.text);
    }
    const auto named_tables = static_cast<std::ptrdiff_t>(tables_.size());
    for (const ProjectFile* file : project_files_) {
      for (const Input& input : file->hosts_and_tables) add_file(input, Origin::ProjectFile);
    }
    add_needed_spells();
    // A later table wins, and those of the command should.
    std::rotate(tables_.begin(), tables_.begin() + named_tables, tables_.end());
  }

  void add_needed_spells() {
    // A spell of one project may need a spell of another.
    compiler::SpellIndex joined;
    if (project_files_.size() > 1) {
      for (const ProjectFile* file : project_files_) joined.add(file->index);
    }
    const compiler::SpellIndex& index = project_files_.size() == 1 ? project_files_[0]->index : joined;
    for (;;) {
      note_mentions_in_tables();
      const std::vector<std::string> needed = index.files_needed_by(names_);
      if (needed.empty()) break;
      for (const std::string& path : needed) add_file({.path = path}, Origin::ProjectFile);
    }
    workspace_.set_uses_elsewhere(index.uses_beyond(names_));
  }

  // A row may give a spell at hand the name of another.
  void note_mentions_in_tables() {
    for (const Table& one : tables_) {
      for (const compiler::TuningRow& row : one.table.rows) {
        if (!names_.spells.contains(row.spell.text)) continue;
        for (const compiler::Cell& cell : row.values) names_.mentioned.insert(cell.text);
      }
    }
  }

  // A table may cover many scenes' spells, of which this load has only some.
  bool is_among_other_inputs(const std::string& spell) {
    if (!other_inputs_spells_) {
      other_inputs_spells_.emplace();
      for (const Input& input : sources_.inputs) {
        if (input.kind == Input::Kind::Spell)
          other_inputs_spells_->merge(compiler::names_in_file(input.path, files_.read(input.path)).spells);
      }
    }
    return other_inputs_spells_->contains(spell);
  }

  // ---- Compiling ----

  void add_stand_ins() {
    for (const auto& document : workspace_.documents()) stand_ins_.erase(document->spell_file.name);
    for (const auto& [name, text] : stand_ins_) {
      supplied_files_.insert(kStandInPrefix + name);
      add_spell(kStandInPrefix + name, text, Origin::ProjectFile);
    }
  }

  void tune() {
    // A cell is read by its param's type, which takes a check to find.
    if (!tables_.empty()) workspace_.check();
    for (const Table& one : tables_) {
      const auto explain_absence = [&](const std::string& spell) {
        if (one.origin == Origin::ProjectFile) return compiler::AbsentSpell::IsElsewhere;
        if (packed_spells_.contains(spell)) return compiler::AbsentSpell::IsInAPack;
        return is_among_other_inputs(spell) ? compiler::AbsentSpell::IsElsewhere : compiler::AbsentSpell::IsUnknown;
      };
      compiler::apply_tuning_table(one.table, explain_absence, workspace_, diagnostics_);
    }
    for (const NewDefault& change : sources_.defaults) {
      const std::optional<Json> value = compiler::read_json(texts_.emplace_back("--param", change.json), diagnostics_);
      if (value) workspace_.replace_default({change.spell, value->place}, {change.param, value->place}, *value);
    }
  }

  void compile() {
    const bool has_one_project = project_files_.size() == (sources_.references != nullptr ? 2U : 1U);
    if (!sources_.assets.empty()) {
      workspace_.look_for_assets_in(compiler::path_of(sources_.assets));
    } else if (sources_.checks_project_assets && has_one_project && !project_files_[0]->assets.empty()) {
      workspace_.look_for_assets_in(compiler::path_of(project_files_[0]->assets));
    }
    add_stand_ins();
    tune();
    workspace_.check();
    diagnostics_.add(workspace_.diagnostics());
    if (diagnostics_.error_count() > 0 || !file_errors_.empty()) return;

    for (const compiler::CheckedSpell* spell : workspace_.spells().all) {
      project_.inputs_have_a_spell |= !spell->file->abstract && !supplied_spells_.contains(spell->name());
      if (stand_ins_.contains(spell->name())) continue;
      if (spell->file->abstract && !supplied_spells_.contains(spell->name()))
        add_defaults(*spell, project_.abstract_params);
      auto& params = project_.tunable_params[spell->name()];
      for (const auto* param : spell->params) params.emplace(param->name, static_cast<spell_type>(param->type));
    }
    if (const auto compiled = workspace_.build(diagnostics_)) make_pack(*compiled);
  }

  void make_pack(Bytes compiled) {
    if (parts_.empty()) note_compiled_part();
    if (compiled_part_) {
      PackPart& part = parts_[*compiled_part_];
      part.bytes = text_of(compiled);
      if (sources_.packs_only_inputs) part.left_out = supplied_spells_;
      for (const auto& [name, text] : stand_ins_) part.left_out.insert(name);
    }
    // What yields must come after all that it may yield to.
    std::stable_partition(parts_.begin(), parts_.end(), [](const PackPart& part) { return !part.yields; });
    project_.pack_bytes = join_packs(parts_, file_errors_);
    if (!file_errors_.empty()) return;
    spell_message error;
    project_.pack = open_pack(project_.pack_bytes, &error);
    if (!project_.pack) file_errors_.push_back(error_in_file(parts_[0].name, "bad-pack", error.text));
  }

  void read_the_scene() {
    project_.event_names = names_in_events(workspace_.host());
    if (!scene_) {
      project_.scene = default_scene(project_.pack.get());
      return;
    }
    const AddHosts add_hosts = [this](compiler::Compiler& compiler) {
      for (const AddHosts& add : hosts_) add(compiler);
    };
    SceneFile file = read_scene(*scene_, project_.pack.get(), workspace_.host(), add_hosts, diagnostics_);
    project_.scene = std::move(file.scene);
    project_.expectations = std::move(file.expectations);
  }

  Project finish() {
    project_.diagnostics = diagnostics_.sorted();
    std::erase_if(project_.diagnostics, [&](const compiler::Diagnostic& found) {
      return found.severity != compiler::Severity::Error && supplied_files_.contains(found.file);
    });
    project_.diagnostics.insert(project_.diagnostics.end(), file_errors_.begin(), file_errors_.end());
    project_.error_count = diagnostics_.error_count() + file_errors_.size();
    if (project_.error_count > 0) project_.status = std::max(project_.status, Exit::Errors);
    return std::move(project_);
  }

  Files& files_;
  const Sources& sources_;
  std::deque<compiler::Source> texts_;  // The scene and the tables, which the workspace points into.
  std::optional<Json> scene_;
  std::vector<Input> inputs_;
  std::vector<const ProjectFile*> project_files_;

  compiler::Workspace workspace_{compiler::Workspace::Use::Building};
  std::vector<AddHosts> hosts_;  // The scene's formulas are compiled apart from its spells, but need the same hosts.
  std::vector<Table> tables_;
  std::vector<PackPart> parts_;
  std::optional<size_t> compiled_part_;

  std::set<std::string> added_;
  compiler::SpellNames names_;
  compiler::Names supplied_files_;
  compiler::Names supplied_spells_;
  compiler::Names packed_spells_;
  std::map<std::string, std::string> stand_ins_;  // By name, for the spells of the packs that a project file supplies.
  std::optional<compiler::Names> other_inputs_spells_;

  compiler::Diagnostics diagnostics_;
  std::vector<compiler::Diagnostic> file_errors_;
  Project project_;
};

}  // namespace

void Project::require_no_errors() const {
  if (status == Exit::Success) return;
  std::string rendered;
  for (const compiler::Diagnostic& diagnostic : diagnostics) rendered += compiler::render(diagnostic);
  throw Failure(status, rendered);
}

Project load_project(Files& files, const Sources& sources) { return ProjectLoader(files, sources).load(); }

}  // namespace spellvm::tools
