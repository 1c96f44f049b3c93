#include "compiler/lower/liveness.h"

#include <vector>

namespace spellvm::compiler {
namespace {

class Liveness {
 public:
  explicit Liveness(const CheckedSpell& spell) : candidates_(spell.variables.size()) {}

  // `loops` is how many loops lie around the block.
  void add_block(Block& block, uint32_t loops) {
    for (CheckedStep& step : block) {
      for (NamedExpr& field : step.fields) note_uses(field.value);
      for (NamedExpr& argument : step.arguments) note_uses(argument.value);
      for (NamedExpr& field : step.fields) {
        if (field.id == FieldId::Value) note_candidate(field.value, loops);
      }
      if (step.variable != nullptr) candidates_[step.variable->id] = nullptr;
      for (Block& inner : step.blocks) add_block(inner, loops + (is_loop(step) ? 1 : 0));
    }
  }

  void mark() const {
    for (Expr* use : candidates_) {
      if (use != nullptr) use->is_last_use = true;
    }
  }

 private:
  void note_uses(const Expr& formula) {
    visit_exprs(formula, [&](const Expr& part) {
      if (part.kind == ExprKind::Variable) candidates_[part.variable->id] = nullptr;
    });
  }

  // A variable that a block shares, or that outlives the loop around this use, may be read again from elsewhere.
  void note_candidate(Expr& formula, uint32_t loops) {
    if (formula.kind != ExprKind::Variable || !is_list(formula.type)) return;
    const CheckedVariable& variable = *formula.variable;
    if (variable.kind == CheckedVariable::Kind::Let && !variable.shared && variable.nesting.loops == loops) {
      candidates_[variable.id] = &formula;
    }
  }

  std::vector<Expr*> candidates_;  // For each variable, its latest use so far, if that could hand it over.
};

}  // namespace

void mark_last_uses(CheckedSpell& spell) {
  Liveness liveness(spell);
  liveness.add_block(spell.steps, 0);
  for (CheckedFunction& function : spell.functions) liveness.add_block(function.steps, 0);
  liveness.mark();
}

}  // namespace spellvm::compiler
