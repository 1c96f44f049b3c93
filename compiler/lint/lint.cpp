#include "compiler/lint/lint.h"

#include <algorithm>

#include "compiler/lint/assets.h"
#include "compiler/lint/families.h"
#include "compiler/lint/params.h"
#include "compiler/lint/tags.h"

namespace spellvm::compiler {
namespace {

bool is_whole(const Spell& spell, const Diagnostics& diagnostics) {
  const auto has_error = [&](const SpellFile* file) { return diagnostics.has_error_in(*file->place.source); };
  return !spell.lineage.empty() && std::none_of(spell.lineage.begin(), spell.lineage.end(), has_error);
}

}  // namespace

void lint_program(const Program& program, const std::optional<std::filesystem::path>& assets,
                  Diagnostics& diagnostics) {
  const TagLint tags(program);
  ParamLint params(program);
  AssetLint asset_lint;
  for (const Spell& spell : program.spells) {
    if (!is_whole(spell, diagnostics)) {
      params.excuse_bases_of(spell);
      continue;
    }
    const LintedSpell linted(spell, diagnostics);
    const Activities activities(spell);
    lint_lifetimes(linted, activities);
    lint_piles(linted, activities);
    lint_aims(linted, activities);
    lint_flow(linted, activities);
    lint_timing(linted, activities);
    lint_text(linted);
    lint_settings(linted);
    lint_constants(linted);
    tags.check(linted);
    params.add(linted);
    if (assets) asset_lint.add(linted);
  }
  params.report();
  if (assets) asset_lint.report(*assets);
}

}  // namespace spellvm::compiler
