#include "compiler/lint/behaviour.h"

#include "compiler/lint/linted_spell.h"

namespace spellvm::compiler {
namespace {

Deeds deeds_of_op(const CheckedStep& step) {
  const HostEntry& op = *step.host;
  const Expr* target = argument_of(step, "target");
  const Deeds aim = target != nullptr && target->is_default && target->is_call_of(Builtin::Target) ? kAimsByDefault : 0;
  if (op.cosmetic) return aim;
  if (!op.standard) return aim | kCallsGame;
  if (op.name == "deal_damage") return aim | kHurts;
  return aim | (op.name == "heal" || op.name == "move" ? kActs : kPrepares);
}

bool wait_passes_time(const CheckedStep& wait) {
  return constant_number(wait.field(FieldId::Seconds)).value_or(1) > 0 &&
         constant_number(wait.field(FieldId::Frames)).value_or(1) >= 1;
}

// Leaves out the step's formulas and the steps inside it.
Deeds deeds_of(const CheckedStep& step) {
  switch (step.kind) {
    case StepKind::Wait: return wait_passes_time(step) ? kPassesTime : 0;
    case StepKind::WaitFor: return constant_number(step.field(FieldId::Timeout)).value_or(1) > 0 ? kPassesTime : 0;
    case StepKind::WaitUntil:
    case StepKind::Every: return kPassesTime;
    case StepKind::Set:
    case StepKind::Push:
    case StepKind::Remove: return step.variable->kind == CheckedVariable::Kind::Var ? kSetsVars : 0;
    case StepKind::Cast:
    case StepKind::Cancel:
    case StepKind::Emit: return kRunsSpells;
    case StepKind::SetCooldown:
    case StepKind::TimeRate: return kPrepares;
    case StepKind::Keep:
    case StepKind::Stop: return kStops;
    case StepKind::Log: return kLogs;
    case StepKind::Finish: return kEndsCast;
    case StepKind::HostOp: return deeds_of_op(step);
    default: return 0;
  }
}

// Adds all of the part's behaviour to the whole's, except goes_on.
void include(Behaviour& whole, const Behaviour& part) {
  whole.deeds |= part.deeds;
  whole.breaks |= part.breaks;
  whole.continues |= part.continues;
  whole.returns |= part.returns;
}

}  // namespace

Behaviours::Behaviours(const CheckedSpell& spell) : spell_(spell), functions_(spell.functions.size()) {
  for (const CheckedFunction& function : spell.functions) add_with_callees(function);
  add_block(spell.steps);
}

// Goes depth first with a stack of its own, since a chain of calls may be as long as the list of functions.
void Behaviours::add_with_callees(const CheckedFunction& first) {
  struct Visit {
    const CheckedFunction* function;
    size_t next_callee;
  };
  if (std::exchange(functions_[first.id].seen, true)) return;
  std::vector<Visit> path = {{&first, 0}};
  while (!path.empty()) {
    const CheckedFunction& function = *path.back().function;
    if (path.back().next_callee < function.callees.size()) {
      const CheckedFunction* callee = function.callees[path.back().next_callee++];
      FunctionState& state = functions_[callee->id];
      state.recursive |= state.seen && !state.done;
      if (!std::exchange(state.seen, true)) path.push_back({callee, 0});
      continue;
    }
    const Behaviour body = add_block(function.steps);
    functions_[function.id].behaviour = {.deeds = body.deeds, .goes_on = body.goes_on || body.returns};
    functions_[function.id].done = true;
    order_.push_back(&function);
    path.pop_back();
  }
}

Behaviour Behaviours::of(const Block& block) const {
  Behaviour whole;
  for (const CheckedStep& step : block) {
    include(whole, of(step));
    whole.goes_on = of(step).goes_on;
    if (!whole.goes_on) break;
  }
  return whole;
}

Behaviour Behaviours::add_block(const Block& block) {
  for (const CheckedStep& step : block) {
    const Behaviour behaviour = add_step(step);
    steps_[&step] = behaviour;
  }
  return of(block);
}

Behaviour Behaviours::add_step(const CheckedStep& step) {
  Behaviour inner;
  size_t ending_blocks = 0;
  for (const Block& block : step.blocks) {
    const Behaviour behaviour = add_block(block);
    include(inner, behaviour);
    if (behaviour.goes_on) ++ending_blocks;
  }

  inner.goes_on = step.falls_through;
  switch (step.kind) {
    case StepKind::If:
    case StepKind::WaitFor:
    case StepKind::Race: inner.goes_on = ending_blocks > 0; break;
    case StepKind::Parallel: inner.goes_on = ending_blocks == step.blocks.size(); break;
    case StepKind::Fork: inner.deeds = (inner.deeds & ~kPassesTime) | (inner.may(kPassesTime) ? kLingers : 0); break;
    case StepKind::On: inner.deeds = inner.may(kLingers | kHandlerLingers) ? kHandlerLingers : 0; break;
    case StepKind::Call: inner = of_call(*step.function); break;
    case StepKind::Break: inner.breaks = true; break;
    case StepKind::Continue: inner.continues = true; break;
    case StepKind::Return: inner.returns = true; break;
    default: break;
  }
  if (is_loop(step)) inner.breaks = inner.continues = false;
  inner.deeds |= deeds_of(step) | deeds_of_formulas(step);
  return inner;
}

Behaviour Behaviours::of_call(const CheckedFunction& function) const {
  // An heir may replace any function of an abstract spell.
  if (spell_.file->abstract) return {.deeds = kAnyDeed};
  if (functions_[function.id].done) return functions_[function.id].behaviour;

  // A recursive call, of which only the checker's coarser effects are known yet.
  Deeds deeds = function.effects == 0 ? kReadsStats : kAnyDeed;
  if ((function.effects & kWaits) == 0) deeds &= ~kPassesTime;
  if ((function.effects & kForks) == 0) deeds &= ~(kLingers | kHandlerLingers);
  if ((function.effects & kFinishes) == 0) deeds &= ~kEndsCast;
  return {.deeds = deeds};
}

Deeds Behaviours::deeds_of_formulas(const CheckedStep& step) const {
  Deeds deeds = 0;
  const auto note = [&](const Expr& expr) {
    if (reads_stats(expr)) deeds |= kReadsStats;
    if (expr.kind == ExprKind::Function) deeds |= of_call(*expr.function).deeds & kReadsStats;
  };
  for (const NamedExpr& field : step.fields) visit_exprs(field.value, note);
  for (const NamedExpr& argument : step.arguments) visit_exprs(argument.value, note);
  return deeds;
}

bool reads_stats(const Expr& expr) {
  return expr.kind == ExprKind::Query && (!expr.query->standard || expr.query->name == "stat");
}

// A host file does not say which cosmetic things play out after their release, so only loop_sfx is known not to.
bool makes_lasting_thing(const CheckedStep& step) {
  if (step.kind != StepKind::HostOp || !step.host->owned || step.node->has_flag(FieldId::Keep)) return false;
  const std::string& name = step.host->name;
  return name == "loop_sfx" || (!step.host->cosmetic && name != "play_sfx" && name != "spawn_fx");
}

}  // namespace spellvm::compiler
