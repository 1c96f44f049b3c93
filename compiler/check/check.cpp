#include "compiler/check/check.h"

#include <absl/strings/str_cat.h>

#include "compiler/check/formulas.h"
#include "compiler/check/hosts.h"
#include "compiler/check/inherit.h"
#include "compiler/check/merge.h"
#include "compiler/check/steps.h"
#include "compiler/source/text.h"

namespace spellvm::compiler {
namespace {

// What is left of the root frame when the most variables that may be live there are all vectors, and formulas have
// room.
constexpr uint32_t kMaxGlobalSlots = kMaxFrameSlots + 1 - 4 * kMaxLiveVariables;

void declare_globals(Context& context) {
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
  context.scope.end_of_globals();
}

void check_function(Context& context, CheckedFunction& function) {
  const FunctionDeclaration& declaration = *function.declaration;
  if (declaration.broken) return;
  context.enter(*function.file);
  context.effects.here().function = &function;
  const size_t mark = context.scope.open();
  for (CheckedVariable* param : function.params) context.scope.declare(*param);
  StepChecker checker(context);
  if (declaration.steps) function.steps = checker.check_block(*declaration.steps);
  context.scope.close(mark);
  context.effects.here().function = nullptr;

  if (declaration.returns && declaration.steps && !checker.skipped_a_step() && falls_through(function.steps)) {
    context.diagnostics.error(declaration.place, "missing-return",
                              "the function " + in_quotes(declaration.name) + " does not return on every path",
                              "end its steps with a return");
  }
}

void check_body(Context& context) {
  CheckedSpell& spell = context.spell;
  declare_globals(context);
  context.enter(*spell.file);
  context.notes.note_scope(spell.file->range, context.scope.latest());
  FormulaChecker formulas(context);
  const MergedParts& parts = spell.merged;
  for (const auto& [requirement, file] : parts.requirements) {
    context.enter(*file);
    spell.requirements.push_back(formulas.declared(*requirement, Type::Bool, R"("requires")"));
  }
  if (parts.cooldown.node != nullptr) {
    context.enter(*parts.cooldown.file);
    spell.cooldown = formulas.declared(*parts.cooldown.node, Type::Number, R"("cooldown")");
  }
  if (parts.steps.node != nullptr) {
    context.enter(*parts.steps.file);
    spell.steps = StepChecker(context).check_block(*parts.steps.node);
  } else if (!spell.file->abstract && spell.lineage.size() > 1 && !context.is_lost_in_spell("steps")) {
    context.diagnostics.error(spell.file->place, "missing-key",
                              "neither " + in_quotes(spell.name()) + R"( nor what it extends has "steps")",
                              R"(add them, or make this spell abstract)");
  }
  for (CheckedFunction& function : spell.functions) check_function(context, function);
  context.effects.check_calls();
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
  for (CheckedSpell* spell : unchecked) {
    // Once the limit is passed nothing can be built, so the copies that were within it are not made either.
    if (copies.is_spent() && spell->lineage.size() > 1) spell->has_gaps = true;
    if (spell->lineage.empty() || (copies.is_spent() && spell->lineage.size() > 1)) continue;
    Context context(spells, *spell, copies);
    check_body(context);
  }
}

}  // namespace spellvm::compiler
