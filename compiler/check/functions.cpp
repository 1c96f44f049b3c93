#include "compiler/check/functions.h"

#include <algorithm>

#include "compiler/check/call_graph.h"
#include "compiler/check/steps.h"
#include "compiler/syntax/builtin_events.h"
#include "compiler/syntax/mentions.h"

namespace spellvm::compiler {
namespace {

void check_function(Context& context, CheckedFunction& function) {
  const FunctionDeclaration& declaration = *function.declaration;
  function.is_checked = true;
  context.enter(*function.file);
  if (function.broken) return;
  context.effects.here().function = &function;
  const size_t mark = context.scope.open();
  context.scope.set_is_inherited(function.file != context.spell.file || !declaration.has_params);
  for (CheckedVariable* param : function.params) context.scope.declare(*param);
  context.enter(*function.file);
  StepChecker checker(context);
  if (declaration.steps) function.steps = checker.check_block(*declaration.steps);
  context.scope.close(mark);
  context.effects.here().function = nullptr;

  if (function.returns && declaration.steps && !checker.skipped_a_step() && falls_through(function.steps)) {
    context.diagnostics.error(declaration.place, "missing-return",
                              "the function " + in_quotes(declaration.name) + " does not return on every path",
                              "end its steps with a return");
  }
}

// The functions and values that this one's formula names, and whose types are still to be found.
std::vector<uint32_t> awaited_by(const Context& context, const CheckedFunction& function) {
  Mentions mentions;
  if (const std::optional<BlockNode>& steps = function.declaration->steps) mentions.add(*steps);
  for (const Declaration& param : function.declared_params) mentions.bound.emplace_back(param.name);
  mentions.tidy();
  std::vector<uint32_t> awaited;
  const auto add = [&](const CheckedFunction* used) {
    if (used != nullptr && used->awaits_type) awaited.push_back(used->id);
  };
  for (const std::string_view name : mentions.called) add(context.spell.find_function(name));
  for (const std::string_view name : mentions.read) {
    if (!std::binary_search(mentions.bound.begin(), mentions.bound.end(), name)) add(context.spell.find_value(name));
  }
  return awaited;
}

bool draws_random_numbers(const CheckedFunction& function) {
  bool draws = false;
  for (const CheckedStep& step : function.steps) {
    visit_exprs(step, [&](const Expr& part) { draws |= part.kind == ExprKind::Builtin && is_random(part.builtin); });
  }
  return draws;
}

// `draws` says for each function whether it uses random numbers, itself or by what it calls.
void check_planning_handlers(const Block& block, const std::vector<bool>& draws, Diagnostics& diagnostics) {
  for (const CheckedStep& step : block) {
    if (step.kind != StepKind::On || step.host == nullptr || !plans_a_cast(*step.host)) {
      for (const Block& inner : step.blocks) check_planning_handlers(inner, draws, diagnostics);
      continue;
    }
    const auto report = [&](const Place& place) {
      diagnostics.error(place, "effect", "a handler of " + step.host->name + " cannot use random numbers",
                        "the game's questions run it too; draw the number in a handler of casting or cast_received");
    };
    visit_steps(step, [&](const CheckedStep& inner) {
      if (inner.function != nullptr && draws[inner.function->id]) report(inner.place);
    });
    visit_exprs(step, [&](const Expr& part) {
      const bool calls_drawer = part.kind == ExprKind::Function && draws[part.function->id];
      if (calls_drawer || (part.kind == ExprKind::Builtin && is_random(part.builtin))) report(part.place);
    });
  }
}

}  // namespace

void check_functions_without_types(Context& context) {
  std::vector<CheckedFunction>& functions = context.spell.functions;
  if (std::none_of(functions.begin(), functions.end(), [](const CheckedFunction& one) { return one.awaits_type; }))
    return;
  CallGraph graph(functions.size());
  for (const CheckedFunction& function : functions) {
    if (function.awaits_type) graph[function.id] = awaited_by(context, function);
  }
  for (const uint32_t id : callees_before_callers(graph)) {
    if (functions[id].awaits_type) check_function(context, functions[id]);
  }
}

void check_other_functions(Context& context) {
  CheckedSpell& spell = context.spell;
  for (size_t id = 0; id < spell.functions.size(); ++id) {
    if (!spell.functions[id].is_checked) check_function(context, spell.functions[id]);
  }
  context.enter(*spell.file);
  if (!context.notes.is_on()) return;
  for (const std::vector<FunctionDeclaration>* declarations : {&spell.file->functions, &spell.file->values}) {
    for (const FunctionDeclaration& own : *declarations) {
      const CheckedFunction* merged = own.is_value ? spell.find_value(own.name) : spell.find_function(own.name);
      context.notes.refer(own.place, *merged, Reference::Role::Declares);
    }
  }
}

void check_repeatable_code(Context& context) {
  const CheckedSpell& spell = context.spell;
  if (spell.merged.values.empty() && !context.plans_casts) return;
  CallGraph graph(spell.functions.size());
  std::vector<bool> draws(spell.functions.size());
  for (const CheckedFunction& function : spell.functions) {
    for (const CheckedFunction* callee : function.callees) graph[function.id].push_back(callee->id);
    draws[function.id] = draws_random_numbers(function);
  }
  spread_to_callers(graph, draws);
  if (context.plans_casts) {
    check_planning_handlers(spell.steps, draws, context.diagnostics);
    for (const CheckedFunction& function : spell.functions)
      check_planning_handlers(function.steps, draws, context.diagnostics);
  }
  const std::vector<bool> is_recursive = find_recursive(graph);
  for (const CheckedFunction& value : spell.functions) {
    const FunctionDeclaration& declaration = *value.declaration;
    if (!declaration.is_value) continue;
    if (is_recursive[value.id]) {
      report_circle(value, value, context.diagnostics);
    } else if (draws[value.id]) {
      context.diagnostics.error(declaration.place, "effect",
                                "the value " + in_quotes(declaration.name) + " cannot use random numbers",
                                "make it a function, or draw the number in a step and keep it in vars");
    }
  }
}

}  // namespace spellvm::compiler
