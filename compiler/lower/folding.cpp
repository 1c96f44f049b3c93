#include "compiler/lower/folding.h"

#include "compiler/check/constants.h"

namespace spellvm::compiler {
namespace {

void fold_block(Block& block) {
  for (CheckedStep& step : block) {
    for (NamedExpr& field : step.fields) fold_all(field.value);
    for (NamedExpr& argument : step.arguments) fold_all(argument.value);
    for (Block& inner : step.blocks) fold_block(inner);
  }
}

}  // namespace

void fold_constants(CheckedSpell& spell) {
  for (Expr& requirement : spell.requirements) fold_all(requirement);
  if (spell.cooldown) fold_all(*spell.cooldown);
  if (spell.charges) fold_all(*spell.charges);
  fold_block(spell.steps);
  for (CheckedFunction& function : spell.functions) fold_block(function.steps);
}

}  // namespace spellvm::compiler
