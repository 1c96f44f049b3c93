// The linter's entry: warnings about spells that compile, but do not do what they seem to. It reads the checked trees
// of spells that have no errors, after their constants are folded.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "compiler/check/tree.h"
#include "compiler/lint/late_names.h"
#include "compiler/lint/tags.h"
#include "compiler/lint/timing.h"
#include "compiler/lint/unused.h"

namespace spellvm::compiler {

// What the rules that look at all the spells together need to know of one. It points into that spell's tree.
struct LintSummary {
  std::vector<TagUse> tags;
  NameUses names;
  std::vector<LateUse> late_names;
  Timing timing;
};

struct SummarisedSpell {
  const CheckedSpell* spell = nullptr;
  const LintSummary* summary = nullptr;  // It is null if the spell has errors.
};

// Applies the rules that need only this spell.
LintSummary lint_spell(const SpellSet& spells, const CheckedSpell& spell, Diagnostics& diagnostics);

// Applies the other rules, which is quick unless it has to look for assets.
void lint_together(const SpellSet& spells, std::span<const SummarisedSpell> all,
                   const std::optional<std::filesystem::path>& assets, Diagnostics& diagnostics);

}  // namespace spellvm::compiler
