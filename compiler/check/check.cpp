#include "compiler/check/check.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "compiler/check/formulas.h"
#include "compiler/check/functions.h"
#include "compiler/check/hosts.h"
#include "compiler/check/inherit.h"
#include "compiler/check/merge.h"
#include "compiler/check/signatures.h"
#include "compiler/check/steps.h"
#include "compiler/source/text.h"

namespace spellvm::compiler {
namespace {

// What is left of the root frame when the most variables that may be live there are all vectors, and formulas have
// room.
constexpr uint32_t kMaxGlobalSlots = kMaxFrameSlots + 1 - 4 * kMaxLiveVariables;

void declare_globals(Context& context) {
  context.notes.cover(nullptr);  // Merging has noted their declarations.
  uint32_t slots = 0;
  for (const std::vector<CheckedVariable*>* variables : {&context.spell.params, &context.spell.vars}) {
    for (CheckedVariable* variable : *variables) {
      context.scope.declare(*variable);
      const bool had_room = slots <= kMaxGlobalSlots;
      slots += width_of(variable->type);
      if (!had_room || slots <= kMaxGlobalSlots) continue;
      context.diagnostics.error(
          variable->place, "limit",
          absl::StrCat("params and vars hold more than the limit of ", kMaxGlobalSlots, " values"),
          "keep values in a list");
    }
  }
  // A refresh writes the params of a running cast, so no code may count on their staying as they are.
  for (CheckedVariable* param : context.spell.params) param->writes = context.spell.recast == Recast::Refresh ? 1 : 0;
  context.scope.end_of_globals();
  context.enter(*context.spell.file);
}

void check_body(Context& context) {
  CheckedSpell& spell = context.spell;
  context.enter(*spell.file);
  declare_functions(context);
  declare_globals(context);
  context.notes.note_scope(spell.file->range, context.scope.latest());
  check_functions_without_types(context);

  FormulaChecker formulas(context);
  const MergedParts& parts = spell.merged;
  for (const auto& [requirement, file] : parts.requirements) {
    context.enter(*file);
    spell.requirements.push_back(formulas.declared(requirement->cond, Type::Bool, R"("requires")"));
  }
  if (parts.cooldown.node != nullptr) {
    context.enter(*parts.cooldown.file);
    spell.cooldown = formulas.declared(*parts.cooldown.node, Type::Number, R"("cooldown")");
  }
  if (parts.charges.node != nullptr) {
    context.enter(*parts.charges.file);
    spell.charges = formulas.declared(*parts.charges.node, Type::Number, R"("charges")");
  }
  spell.steps = StepChecker(context).check_main(parts);
  if (parts.steps.node == nullptr && !spell.file->abstract && spell.lineage.size() > 1 &&
      !context.is_lost_in_spell("steps")) {
    context.diagnostics.error(spell.file->place, "missing-key",
                              "neither " + in_quotes(spell.name()) + R"( nor what it extends has "steps")",
                              R"(add them, or make this spell abstract)");
  }
  check_other_functions(context);
  context.effects.check_calls();
  check_repeatable_code(context);
}

}  // namespace

void check_spells(SpellSet& spells, std::span<CheckedSpell* const> unchecked, CopyBudget& copies,
                  Diagnostics& host_diagnostics) {
  link_spells(spells, unchecked, copies);
  check_host_defaults(spells, copies, host_diagnostics);
  Pruner pruner;
  for (CheckedSpell* spell : unchecked) {
    Context context(spells, *spell, copies);
    if (!spell->lineage.empty()) merge_lineage(context, pruner);
  }
  std::vector<CheckedSpell*> bases_first(unchecked.begin(), unchecked.end());
  std::stable_sort(bases_first.begin(), bases_first.end(),
                   [](const CheckedSpell* a, const CheckedSpell* b) { return a->depth < b->depth; });
  for (CheckedSpell* spell : bases_first) {
    // Once the limit is passed nothing can be built, so the copies that were within it are not made either.
    if (copies.is_spent() && spell->lineage.size() > 1) spell->has_gaps = true;
    if (spell->lineage.empty() || (copies.is_spent() && spell->lineage.size() > 1)) continue;
    Context context(spells, *spell, copies);
    check_body(context);
  }
}

}  // namespace spellvm::compiler
