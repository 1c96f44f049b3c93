#include "compiler/lower/inlining.h"

#include <algorithm>

#include "compiler/check/arguments.h"
#include "compiler/check/constants.h"

namespace spellvm::compiler {
namespace {

// An inlined function may have this many steps and parts of formulas, with all that it calls. So each call grows the
// code by a bounded amount.
constexpr size_t kMaxInlinedSize = 120;

// In the same units, inlining may add this much to one spell, and a little more for each call that the spell has.
constexpr size_t kMaxGrowth = 20'000;
constexpr size_t kMaxGrowthForCall = 8;

// Callers before callees. Functions that recursion can reach are left out.
std::vector<const CheckedFunction*> callers_first(const CheckedSpell& spell) {
  std::vector<size_t> callers(spell.functions.size());
  for (const CheckedFunction& function : spell.functions) {
    for (const CheckedFunction* callee : function.callees) ++callers[callee->id];
  }
  std::vector<const CheckedFunction*> order;
  for (const CheckedFunction& function : spell.functions) {
    if (callers[function.id] == 0) order.push_back(&function);
  }
  for (size_t i = 0; i < order.size(); ++i) {
    for (const CheckedFunction* callee : order[i]->callees) {
      if (--callers[callee->id] == 0) order.push_back(callee);
    }
  }
  return order;
}

// Callees before callers. Functions that can reach recursion are left out.
std::vector<const CheckedFunction*> callees_first(const CheckedSpell& spell) {
  std::vector<std::vector<const CheckedFunction*>> callers(spell.functions.size());
  std::vector<size_t> calls_left(spell.functions.size());
  std::vector<const CheckedFunction*> order;
  for (const CheckedFunction& function : spell.functions) {
    for (const CheckedFunction* callee : function.callees) callers[callee->id].push_back(&function);
    calls_left[function.id] = function.callees.size();
    if (function.callees.empty()) order.push_back(&function);
  }
  for (size_t i = 0; i < order.size(); ++i) {
    for (const CheckedFunction* caller : callers[order[i]->id]) {
      if (--calls_left[caller->id] == 0) order.push_back(caller);
    }
  }
  return order;
}

// Gives a size past the limit if the function cannot be inlined.
size_t inlined_size_of(const SpellSet& spells, const CheckedFunction& function, const std::vector<size_t>& sizes) {
  size_t size = 0;
  const auto count_defaults = [&](const std::vector<const Expr*>& all) {
    for (const Expr* argument : all) {
      if (argument->is_default && is_constant(*argument)) visit_exprs(*argument, [&](const Expr&) { ++size; });
    }
  };
  const auto count_part = [&](const Expr& expr) {
    size += 1 + (expr.kind == ExprKind::Function ? sizes[expr.function->id] : 0);
    if (expr.kind != ExprKind::Function && expr.kind != ExprKind::Query) return;
    std::vector<const Expr*> left_out = all_operands(spells, expr);
    left_out.erase(left_out.begin(), left_out.begin() + std::ssize(expr.operands));
    count_defaults(left_out);
  };
  const auto count_step = [&](const CheckedStep& step) {
    // A frame that waits should stay small, and a block reaches the variables of a real frame.
    size += waits_or_has_block(step.kind) ? kMaxInlinedSize + 1 : 1;
    count_defaults(all_arguments(spells, step));
    if (step.kind == StepKind::Call) size += sizes[step.function->id];
    if (step.kind == StepKind::While) visit_exprs(*step.field(FieldId::Cond), count_part);  // It is emitted twice.
  };
  for (const CheckedStep& step : function.steps) {
    visit_steps(step, count_step);
    visit_exprs(step, count_part);
  }
  return std::min(size, kMaxInlinedSize + 1);
}

// The size up to which functions can be inlined without growing the spell too much.
size_t affordable_size(const CheckedSpell& spell, const std::vector<size_t>& sizes) {
  for (size_t limit = kMaxInlinedSize; limit > 0; limit /= 2) {
    size_t growth = 0;
    size_t allowance = kMaxGrowth;
    const auto add_calls = [&](const std::vector<const CheckedFunction*>& callees) {
      allowance += kMaxGrowthForCall * callees.size();
      for (const CheckedFunction* callee : callees) growth += sizes[callee->id] <= limit ? sizes[callee->id] : 0;
    };
    add_calls(spell.callees);
    for (const CheckedFunction& function : spell.functions) {
      if (sizes[function.id] > limit) add_calls(function.callees);
    }
    if (growth <= allowance) return limit;
  }
  return 0;
}

}  // namespace

bool waits_or_has_block(StepKind kind) {
  using enum StepKind;
  constexpr std::array kKinds = {Wait, WaitUntil, Every, Parallel, Race, Fork, Defer, On, WaitFor};
  return std::find(kKinds.begin(), kKinds.end(), kind) != kKinds.end();
}

std::vector<InlinePlan> plan_inlining(const SpellSet& spells, const CheckedSpell& spell) {
  constexpr uint32_t kDeep = kUncheckedCallDepth + 1;
  std::vector<InlinePlan> plans(spell.functions.size(), {.call_depth = kDeep});

  std::vector<uint32_t> depths(spell.functions.size(), 1);
  for (const CheckedFunction* function : callers_first(spell)) {
    const uint32_t depth = plans[function->id].call_depth = std::min(depths[function->id], kDeep);
    for (const CheckedFunction* callee : function->callees)
      depths[callee->id] = std::max(depths[callee->id], depth + 1);
  }

  std::vector<size_t> sizes(spell.functions.size(), kMaxInlinedSize + 1);
  for (const CheckedFunction* function : callees_first(spell))
    sizes[function->id] = inlined_size_of(spells, *function, sizes);
  const size_t limit = affordable_size(spell, sizes);
  for (size_t id = 0; id < plans.size(); ++id) plans[id].is_inlined = sizes[id] <= limit;
  return plans;
}

}  // namespace spellvm::compiler
