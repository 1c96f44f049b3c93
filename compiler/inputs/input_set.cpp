#include "compiler/inputs/input_set.h"

#include "compiler/inputs/stand_in.h"
#include "compiler/inputs/tuning.h"
#include "compiler/source/paths.h"

namespace spellvm::compiler {
namespace {

// Scenes and project files are the program's business.
bool is_compiled(const std::string& name) {
  return kind_of(name) != InputKind::Scene && kind_of(name) != InputKind::ProjectFile;
}

// The limit on a file's size is for text, so a pack is read whole.
std::error_code read_input(const std::string& path, std::string& contents) {
  const std::error_code error = read_file(path, contents);
  return !error && contents.size() > kMaxFileBytes && is_pack(contents) ? read_file(path, contents, SIZE_MAX) : error;
}

// A spell that has no file of its own is part of a scene, and those have no references.
SpellNames names_in_spells_of(const Workspace& workspace) {
  SpellNames names;
  for (const std::unique_ptr<Document>& document : workspace.documents()) {
    if (document->kind == Document::Kind::Spell && document->source != nullptr)
      names.add(names_in_file(document->name, std::string(document->source->text())));
  }
  return names;
}

}  // namespace

bool InputSet::add_file(const std::string& path, InputUse use) {
  std::string identity = identity_of(path);
  std::string contents;
  if (const std::error_code error = read_input(path, contents)) {
    report_unreadable(path, error);
    return false;
  }
  if (!(use == InputUse::Built ? built_identities_ : reference_identities_).insert(identity).second) return true;
  if (use == InputUse::Built) {
    add_built(path, std::move(contents));
  } else {
    references_.push_back({path, std::move(contents), std::move(identity)});
  }
  return true;
}

bool InputSet::add_folder(const std::string& path, InputUse use) {
  const FolderSearch search = search_folder(path);
  if (search.error) {
    report_unreadable(search.failed_at, search.error);
    return false;
  }
  bool has_read_all = true;
  for (const std::string& file : search.found) {
    if (is_compiled(file)) has_read_all &= add_file(file, use);
  }
  return has_read_all;
}

bool InputSet::add_reference(const std::string& file_or_folder) {
  std::error_code missing;  // Reading it as a file will report that.
  return std::filesystem::is_directory(path_of(file_or_folder), missing)
             ? add_folder(file_or_folder, InputUse::Reference)
             : add_file(file_or_folder, InputUse::Reference);
}

void InputSet::add_contents(std::string name, std::string contents, InputUse use) {
  const bool would_be_found = is_searched_for(name) && is_compiled(name) && !is_hidden(name);
  if (use == InputUse::Reference && (would_be_found || is_pack(contents))) {
    references_.push_back({std::move(name), std::move(contents), ""});
  } else if (would_be_found) {
    add_built(std::move(name), std::move(contents));
  }
}

void InputSet::add_built(std::string name, std::string contents) {
  if (kind_of(name) == InputKind::Tuning) {
    built_tables_.emplace_back(std::move(name), std::move(contents));
  } else {
    const Document::Kind kind = kind_of_file(name);
    diagnostics_.add(workspace_.add(kind, std::move(name), std::move(contents)).syntax_errors);
  }
}

void InputSet::report_unreadable(const std::string& path, const std::error_code& error) {
  diagnostics_.add(workspace_.add_unreadable(kind_of_file(path), path, error.message()).syntax_errors);
}

// A damaged pack has no spells, so it would never be needed, and nothing would explain why they are missing.
void InputSet::check_if_pack(const Reference& file) {
  if (!is_pack(file.contents)) return;
  const Source no_text(file.name, "");
  const std::string error = contents_of_pack(file.contents).error;
  if (!error.empty()) diagnostics_.error({&no_text}, "bad-pack", error, "");
}

void InputSet::complete() {
  std::vector<TuningTable> built_tables;
  for (const Source& table : built_tables_) built_tables.push_back(read_tuning_table(table, diagnostics_));
  if (!references_.empty()) {
    SpellNames names = names_in_spells_of(workspace_);
    for (const TuningTable& table : built_tables) {
      for (const TuningRow& row : table.rows) names.mentioned.insert(row.spell.text);
    }
    supply_references(names);
  }

  // A cell is read by its param's type, which takes a check to find. A later table wins, so the references' go first.
  if (!built_tables_.empty() || !referenced_tables_.empty()) workspace_.check();
  for (const Source& table : referenced_tables_) {
    const auto not_needed = [](const std::string& /*spell*/) { return AbsentSpell::IsElsewhere; };
    apply_tuning_table(read_tuning_table(table, diagnostics_), not_needed, workspace_, diagnostics_);
  }
  const auto explain_absence = [this](const std::string& spell) {
    return referenced_spells_.contains(spell) ? AbsentSpell::IsInAPack : AbsentSpell::IsUnknown;
  };
  for (const TuningTable& table : built_tables) apply_tuning_table(table, explain_absence, workspace_, diagnostics_);
}

// Only the spells that are needed are compiled, so a mistake elsewhere among the references stops nothing.
void InputSet::supply_references(SpellNames& names) {
  SpellIndex index;
  std::map<std::string, const Reference*> by_name;
  for (const Reference& file : references_) {
    if (built_identities_.contains(file.identity) || !by_name.emplace(file.name, &file).second) continue;
    if (kind_of(file.name) == InputKind::Host) {
      referenced_files_.insert(workspace_.add(Document::Kind::Host, file.name, file.contents).name);
    } else if (kind_of(file.name) == InputKind::Tuning) {
      referenced_files_.insert(referenced_tables_.emplace_back(file.name, file.contents).name());
    } else {
      check_if_pack(file);
      index.add(file.name, names_in_file(file.name, file.contents));
    }
  }

  const Names taken = names.spells;
  const std::vector<std::string> needed = index.files_needed_by(names);
  for (const std::string& name : needed) {
    const Reference& file = *by_name.at(name);
    if (is_pack(file.contents)) {
      supply_stand_ins(file, index, taken);
    } else {
      referenced_files_.insert(name);
      referenced_spells_.insert(workspace_.add(Document::Kind::Spell, name, file.contents).spell_file.name);
    }
  }
}

void InputSet::supply_stand_ins(const Reference& pack, const SpellIndex& index, const Names& taken) {
  for (const PackedSpell& spell : contents_of_pack(pack.contents).spells) {
    if (taken.contains(spell.name) || !index.is_home_of(spell.name, pack.name)) continue;
    referenced_files_.insert(
        workspace_.add(Document::Kind::Spell, kStandInPrefix + spell.name, stand_in_for(spell)).name);
    referenced_spells_.insert(spell.name);
  }
}

}  // namespace spellvm::compiler
