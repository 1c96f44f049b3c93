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
  Timing timing = lint_timing(linted, behaviours);
  lint_text(linted);
  lint_settings(linted);
  lint_failures(linted, behaviours);
  lint_deaths(linted, behaviours);
  lint_stats(linted, behaviours);
  lint_names(linted);
  return {.tags = find_tag_uses(linted),
          .names = find_name_uses(linted),
          .late_names = find_late_uses(linted),
          .timing = std::move(timing)};
}

void lint_together(const SpellSet& spells, std::span<const SummarisedSpell> all,
                   const std::optional<std::filesystem::path>& assets, Diagnostics& diagnostics) {
  const TagLint tags(spells);
  UnusedLint unused(spells);
  AssetLint asset_lint;
  LateNameLint late_names(spells);
  absl::flat_hash_map<const CheckedSpell*, Pulses> pulses;
  for (const auto& [spell, summary] : all) {
    if (summary == nullptr) continue;
    for (const TagUse& use : summary->tags) tags.check(use, diagnostics);
    for (const LateUse& use : summary->late_names) late_names.add(use);
    if (summary->timing.pulses) pulses[spell] = *summary->timing.pulses;
    unused.add_unused(*spell, summary->names);
    if (assets) asset_lint.add(LintedSpell(spells, *spell, diagnostics));
  }
  late_names.find_holders();
  for (const auto& [spell, summary] : all) {
    if (summary == nullptr) continue;
    for (const LateUse& use : summary->late_names) late_names.check(use, diagnostics);
    for (const Tie& tie : summary->timing.ties) {
      if (const auto found = pulses.find(tie.step->spell); found != pulses.end())
        check_tie(tie, found->second, diagnostics);
    }
  }
  for (const auto& [spell, summary] : all) unused.add_heir(*spell, summary != nullptr ? &summary->names : nullptr);
  unused.report(late_names, diagnostics);
  if (assets) asset_lint.report(*assets);
}

}  // namespace spellvm::compiler
