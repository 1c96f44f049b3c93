// A set of spell and host files that may change, as in an editor. It parses each file once, and after a change it
// checks only the changed spells, their heirs, and the spells that name any of those.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compiler/syntax/json.h"
#include "compiler/workspace/document.h"

namespace spellvm::compiler {

class Workspace {
 public:
  enum class Use : uint8_t { Building, Editing };

  // It starts with the standard host. For editing it also keeps the annotations that queries.h needs.
  explicit Workspace(Use use);
  ~Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  // A document stays at its address until it is removed. After any change, call check() before reading checked trees.
  const Document& add(Document::Kind kind, std::string name, std::string text);
  void replace(const Document& document, std::string text);
  void remove(const Document& document);

  // Adds a host or spell that lies inside another file, whose Source must outlive the workspace.
  const Document& add_part(Document::Kind kind, const Json& json, std::string default_name);

  // Adds a file that could not be read, so that what depends on it gets no errors of its own.
  const Document& add_unreadable(Document::Kind kind, std::string name, const std::string& reason);

  // Replaces a param's default, as if the spell's own file had said so. The Sources of the names and of the value must
  // outlive the workspace, or last until restore_defaults().
  void replace_default(NameNode spell, NameNode param, const Json& value);
  void restore_defaults();

  // Makes check() warn of asset paths that are not in the folder, which costs a look at every spell each time.
  void look_for_assets_in(std::optional<std::filesystem::path> folder) { assets_ = std::move(folder); }

  // Spares what other spells use from being reported as unused. Call it before check().
  void set_uses_elsewhere(UsesElsewhere uses) { spells_.elsewhere = std::move(uses); }

  // Checks and lints what has changed, and gives the number of spells that it had to check.
  size_t check();

  // Gives all that is wrong in all documents, as of the latest check().
  Diagnostics diagnostics() const;

  // Gives the pack of every spell that is not abstract or left out. The latest check() must have found no error.
  std::optional<std::vector<uint8_t>> build(Diagnostics& diagnostics, const Words& left_out = {});

  // Gives the first document of that name, or null.
  const Document* find(std::string_view name) const;
  std::span<const std::unique_ptr<Document>> documents() const { return documents_; }

  // The host is always up to date. The spells are so after check().
  const Host& host();
  const SpellSet& spells() const { return spells_; }

 private:
  Document& new_document(Document::Kind kind, std::string name);
  Document& own(const Document& document);
  void parse(Document& document, std::string text);
  void note_change(Document& document);
  void join_hosts();
  void list_spells();
  void uncheck_dependents();
  size_t check_unchecked();
  bool has_errors_in_lineage(const Document& document) const;
  void lint_all_together();

  std::vector<std::unique_ptr<Document>> documents_;
  absl::flat_hash_map<const SpellFile*, const Document*> owners_;
  SpellSet spells_;
  std::optional<std::filesystem::path> assets_;
  std::vector<NameNode> tuned_spells_;

  Words changed_names_;  // The names that spells have gained, lost or changed under since the latest check.
  bool host_has_changed_ = true;
  bool must_check_all_ = true;
  bool is_deep_ = false;  // Some document needs, or has needed, a deep stack.

  size_t searches_ = 0;
  Diagnostics host_clashes_;
  Diagnostics tuning_errors_;
  Diagnostics shared_findings_;  // These belong to no one spell, and are found anew by each check.
};

// The name that a spell has unless it gives another: its file's, without the folder and ".json".
std::string spell_name_of_file(std::string_view path);

// A file whose name ends in ".host.json", in any letter case, is a host file.
Document::Kind kind_of_file(std::string_view path);

}  // namespace spellvm::compiler
