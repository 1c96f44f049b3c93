#include "compiler/lint/lint.h"

#include "compiler/lint/assets.h"
#include "compiler/lint/families.h"

namespace spellvm::compiler {

LintSummary lint_spell(const SpellSet& spells, const CheckedSpell& spell, Diagnostics& diagnostics) {
  const LintedSpell linted(spells, spell, diagnostics);
  const Behaviours behaviours(spell);
  lint_lifetimes(linted, behaviours);
  lint_piles(linted, behaviours);
  lint_aims(linted, behaviours);
  lint_flow(linted, behaviours);
  lint_timing(linted, behaviours);
  lint_text(linted);
  lint_settings(linted);
  lint_failures(linted, behaviours);
  lint_deaths(linted, behaviours);
  lint_stats(linted, behaviours);
  lint_names(linted);
  return {.tags = find_tag_uses(linted), .names = find_name_uses(linted)};
}

void lint_together(const SpellSet& spells, std::span<const SummarisedSpell> all,
                   const std::optional<std::filesystem::path>& assets, Diagnostics& diagnostics) {
  const TagLint tags(spells);
  UnusedLint unused(spells);
  AssetLint asset_lint;
  for (const auto& [spell, summary] : all) {
    if (summary == nullptr) continue;
    for (const TagUse& use : summary->tags) tags.check(use, diagnostics);
    unused.add_unused(*spell, summary->names);
    if (assets) asset_lint.add(LintedSpell(spells, *spell, diagnostics));
  }
  for (const auto& [spell, summary] : all) unused.add_heir(*spell, summary != nullptr ? &summary->names : nullptr);
  unused.report(diagnostics);
  if (assets) asset_lint.report(*assets);
}

}  // namespace spellvm::compiler
