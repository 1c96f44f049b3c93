#include "compiler/lower/inlining.h"

#include <algorithm>

namespace spellvm::compiler {
namespace {

// In steps and parts of formulas, with all that it calls. So each call grows the code by a bounded amount.
constexpr size_t kMaxInlinedSize = 120;

// Callers before callees. Functions that recursion can reach are left out.
std::vector<const Function*> callers_first(const Spell& spell) {
  std::vector<size_t> callers(spell.functions.size());
  for (const Function& function : spell.functions) {
    for (const Function* callee : function.callees) ++callers[callee->id];
  }
  std::vector<const Function*> order;
  for (const Function& function : spell.functions) {
    if (callers[function.id] == 0) order.push_back(&function);
  }
  for (size_t i = 0; i < order.size(); ++i) {
    for (const Function* callee : order[i]->callees) {
      if (--callers[callee->id] == 0) order.push_back(callee);
    }
  }
  return order;
}

// Callees before callers. Functions that can reach recursion are left out.
std::vector<const Function*> callees_first(const Spell& spell) {
  std::vector<std::vector<const Function*>> callers(spell.functions.size());
  std::vector<size_t> calls_left(spell.functions.size());
  std::vector<const Function*> order;
  for (const Function& function : spell.functions) {
    for (const Function* callee : function.callees) callers[callee->id].push_back(&function);
    calls_left[function.id] = function.callees.size();
    if (function.callees.empty()) order.push_back(&function);
  }
  for (size_t i = 0; i < order.size(); ++i) {
    for (const Function* caller : callers[order[i]->id]) {
      if (--calls_left[caller->id] == 0) order.push_back(caller);
    }
  }
  return order;
}

// A frame that waits should stay small, and a block reaches the variables of a real frame.
bool needs_own_frame(const Step& step) { return step.kind >= StepKind::Wait && step.kind <= StepKind::WaitFor; }

// Just past the limit if it cannot be inlined.
size_t size_of(const Function& function, const std::vector<size_t>& sizes) {
  size_t size = 0;
  const auto count_part = [&](const Expr& expr) {
    size += 1 + (expr.kind == ExprKind::Function ? sizes[expr.function->id] : 0);
  };
  const auto count_step = [&](const Step& step) {
    size += needs_own_frame(step) ? kMaxInlinedSize + 1 : 1;
    if (step.kind == StepKind::Call) size += sizes[step.function->id];
    if (step.kind == StepKind::While) visit_exprs(*step.field("cond"), count_part);  // It is emitted twice.
  };
  for (const Step& step : function.steps) {
    visit_steps(step, count_step);
    visit_exprs(step, count_part);
  }
  return std::min(size, kMaxInlinedSize + 1);
}

}  // namespace

std::vector<InlinePlan> plan_inlining(const Spell& spell) {
  constexpr uint32_t kDeep = kUncheckedCallDepth + 1;
  std::vector<InlinePlan> plans(spell.functions.size(), {.call_depth = kDeep});

  std::vector<uint32_t> depths(spell.functions.size(), 1);
  for (const Function* function : callers_first(spell)) {
    const uint32_t depth = plans[function->id].call_depth = std::min(depths[function->id], kDeep);
    for (const Function* callee : function->callees) depths[callee->id] = std::max(depths[callee->id], depth + 1);
  }

  std::vector<size_t> sizes(spell.functions.size());
  for (const Function* function : callees_first(spell)) {
    sizes[function->id] = size_of(*function, sizes);
    plans[function->id].is_inlined = sizes[function->id] <= kMaxInlinedSize;
  }
  return plans;
}

}  // namespace spellvm::compiler
