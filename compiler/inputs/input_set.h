// The files that a game gives the compiler library: those to build, and references, which are only checked against.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "compiler/inputs/folders.h"
#include "compiler/inputs/spell_index.h"
#include "compiler/workspace/workspace.h"

namespace spellvm::compiler {

enum class InputUse : uint8_t { Built, Reference };

// Spells and hosts that are built go to the workspace at once. The rest waits for complete(), since only then is it
// known which references are needed.
class InputSet {
 public:
  // Both must outlive this, and the tables that this keeps must last as long as the workspace is used.
  InputSet(Workspace& workspace, Diagnostics& diagnostics) : workspace_(workspace), diagnostics_(diagnostics) {}

  // Each returns false, with an error, if something cannot be read. A file that is added twice counts once.
  bool add_file(const std::string& path, InputUse use);
  bool add_folder(const std::string& path, InputUse use);
  bool add_reference(const std::string& file_or_folder);

  // Takes the file as if a search had found it, so it passes over one that a search would.
  void add_contents(std::string name, std::string contents, InputUse use);

  // Adds the references that the built spells need, and applies the tuning tables. Call it once, before the check.
  void complete();

  // The spells of the workspace that are there only to be checked against.
  const Words& referenced_spells() const { return referenced_spells_; }

  // Whether a diagnostic's file is a reference.
  bool is_reference(const std::string& file) const { return referenced_files_.contains(file); }

 private:
  struct Reference {
    std::string name;
    std::string contents;
    std::string identity;  // It is empty unless the file is on the disk.
  };

  void add_built(std::string name, std::string contents);
  void report_unreadable(const std::string& path, const std::error_code& error);
  void check_if_pack(const Reference& file);
  void supply_references(SpellNames& names);
  void supply_stand_ins(const Reference& pack, const SpellIndex& index, const Names& taken);

  Workspace& workspace_;
  Diagnostics& diagnostics_;
  std::set<std::string> built_identities_;
  std::set<std::string> reference_identities_;
  std::vector<Reference> references_;
  std::deque<Source> built_tables_;
  std::deque<Source> referenced_tables_;
  Words referenced_spells_;
  Names referenced_files_;
};

}  // namespace spellvm::compiler
