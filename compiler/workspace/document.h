// One input of a workspace, with all that has been worked out from it.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "compiler/check/tree.h"
#include "compiler/lint/lint.h"

namespace spellvm::compiler {

struct Document {
  enum class Kind : uint8_t { Spell, Host };

  Kind kind = Kind::Spell;
  std::string name;  // It is what diagnostics show as the file, and is empty for a part of another file.
  std::unique_ptr<const Source> source;  // It is null for a part of another file.
  Diagnostics syntax_errors;

  // A document has the syntax tree that fits its kind.
  SpellFile spell_file;
  HostFile host_file;

  // The rest is for a spell, and is up to date after Workspace::check().
  CheckedSpell spell;
  std::optional<LintSummary> lint_summary;  // A spell has none if it or an ancestor has errors.
  Diagnostics warnings;
  bool is_checked = false;
};

}  // namespace spellvm::compiler
