// Steps in a loop over entities that act on the spell's target or owner, and not on the loop's entity.
#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "compiler/lint/families.h"
#include "compiler/source/text.h"

namespace spellvm::compiler {
namespace {

// The field that says whom the step acts on, if it is left at a default of target or owner. Otherwise null.
const NamedExpr* default_aim_of(const CheckedStep& step) {
  if (step.kind == StepKind::On || step.kind == StepKind::WaitFor) return nullptr;
  for (const NamedExpr& field : step.kind == StepKind::HostOp ? step.arguments : step.fields) {
    const Expr& value = field.value;
    if (value.is_default && (value.is_call_of(Builtin::Target) || value.is_call_of(Builtin::Owner))) return &field;
  }
  return nullptr;
}

struct Surroundings {
  const CheckedVariable* entity = nullptr;  // of the innermost loop over entities
  bool is_read = false;                     // whether anything reads that, or the entity of a loop further out
};

class AimLint {
 public:
  AimLint(const LintedSpell& linted, const Behaviours& behaviours) : linted_(linted), behaviours_(behaviours) {}

  void check_block(const Block& block, Surroundings around) {
    for (const CheckedStep& step : block) {
      check_step(step, around);
      if (singles_out_target(step) && behaviours_.of(step).continues) around = {};
    }
  }

 private:
  void check_step(const CheckedStep& step, Surroundings around) {
    if (around.entity != nullptr) check_aim(step, around);
    const bool is_entity_loop = step.kind == StepKind::ForEach && step.variable->type == Type::Entity;
    if (is_entity_loop) around = {step.variable, around.is_read || step.variable->reads > 0};
    if (step.variable != nullptr && (is_entity_loop || uses_entity(step))) {
      derived_.insert(step.variable);
      if (step.variable->subject != nullptr) derived_.insert(step.variable->subject);
      derived_.insert(step.variable->fields.begin(), step.variable->fields.end());
    }
    if (step.kind == StepKind::On || singles_out_target(step)) around = {};
    for (const Block& block : step.blocks) check_block(block, around);
  }

  bool uses_entity(const CheckedStep& step) const {
    const auto uses = [&](const NamedExpr& field) {
      return any_part(field.value, [&](const Expr& part) { return derived_.contains(part.variable); });
    };
    return std::any_of(step.fields.begin(), step.fields.end(), uses) ||
           std::any_of(step.arguments.begin(), step.arguments.end(), uses);
  }

  // Where the loop's entity is compared with the target, the target is meant.
  bool singles_out_target(const CheckedStep& step) const {
    const auto is_target = [](const Expr& part) { return part.is_call_of(Builtin::Target); };
    return step.kind == StepKind::If && any_part(*step.field(FieldId::Cond), is_target) && uses_entity(step);
  }

  void check_aim(const CheckedStep& step, const Surroundings& around) const {
    if (step.kind == StepKind::Call && !around.is_read && behaviours_.of(step).may(kAimsByDefault)) {
      const std::string entity = in_quotes(around.entity->name);
      linted_.warn(Rule::IgnoredLoopVariable, step,
                   "the function " + in_quotes(step.function->declaration->name) +
                       R"( leaves a "target" at its default, and nothing uses the loop's )" + entity,
                   "pass " + entity + " to the function, and make it the target there");
    }
    const NamedExpr* aim = default_aim_of(step);
    if (aim == nullptr || uses_entity(step)) return;
    // A reward for the owner, such as mana for each enemy hit, is usual in a loop that does use its entity.
    if (around.is_read && aim->value.is_call_of(Builtin::Owner) && !makes_lasting_thing(step)) return;
    const std::string field = in_quotes(aim->name);
    const std::string entity = in_quotes(around.entity->name);
    linted_.warn(Rule::IgnoredLoopVariable, step,
                 op_of(step) + " leaves " + field + " at its default, and never uses the loop's " + entity,
                 "add " + field + ": " + entity + ", or write out whom you mean");
  }

  const LintedSpell& linted_;
  const Behaviours& behaviours_;
  absl::flat_hash_set<const CheckedVariable*> derived_;  // the loops' entities, and what is computed from them
};

}  // namespace

void lint_aims(const LintedSpell& linted, const Behaviours& behaviours) {
  AimLint lint(linted, behaviours);
  lint.check_block(linted.spell().steps, {});
  for (const CheckedFunction& function : linted.spell().functions) lint.check_block(function.steps, {});
}

}  // namespace spellvm::compiler
