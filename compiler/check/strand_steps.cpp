// The part of StepChecker for strands and listeners.
#include <algorithm>

#include "compiler/check/constants.h"
#include "compiler/check/steps.h"
#include "compiler/source/text.h"
#include "compiler/syntax/builtin_events.h"

namespace spellvm::compiler {
namespace {

const HostEntry& recast_event(CheckedSpell& spell) {
  HostEntry& event = spell.recast_event;
  if (!event.name.empty()) return event;
  event = *find_builtin_event("recast");
  for (const CheckedVariable* param : spell.params) {
    HostParam& field = event.params.emplace_back();
    field.name = param->name;
    field.place = param->place;
    field.type = param->type;
  }
  event.index_params();
  return event;
}

}  // namespace

// A list of steps that runs apart from those around it.
Block StepChecker::check_apart(const BlockNode& node, std::string_view barrier) {
  const JumpLimits outer =
      std::exchange(jump_limits_, {.loop = jump_limits_.loop, .barrier = barrier, .loop_is_outside = true});
  ++scope_.nesting().blocks;
  Block block = check_block(node);
  --scope_.nesting().blocks;
  jump_limits_ = outer;
  return block;
}

void StepChecker::check_branches(CheckedStep& step) {
  size_t endless = 0;
  for (const BlockNode& branch : step.node->blocks) {
    step.blocks.push_back(check_apart(branch, "a branch"));
    if (!falls_through(step.blocks.back())) ++endless;
  }
  if (step.kind == StepKind::Parallel) {
    step.falls_through = endless == 0;
    return;
  }
  step.falls_through = step.blocks.empty() || endless < step.blocks.size();
  declare_as(step, Type::Number);
}

void StepChecker::check_fork(CheckedStep& step) {
  Effects::Surroundings& here = context_.effects.here();
  const Effects::Surroundings outer = here;
  here.forbidden = 0;
  here.contained = kWaits | kForks | kFinishes;
  scope_.enter_fork();
  step.blocks.push_back(check_apart(step.node->blocks[0], "a fork"));
  step.captures = scope_.leave_fork();
  here = outer;
}

void StepChecker::check_defer(CheckedStep& step) {
  Effects::Surroundings& here = context_.effects.here();
  const Effects::Surroundings outer = here;
  here.forbidden = here.contained = kWaits | kForks | kFinishes;
  here.forbidder = "defer";
  const size_t mark = scope_.open();
  CheckedVariable& cancelled = scope_.create("cancelled", step.place, CheckedVariable::Kind::Bound, Type::Bool);
  scope_.declare_unchecked(cancelled);
  step.variable = &cancelled;
  step.blocks.push_back(check_apart(step.node->blocks[0], "a defer"));
  scope_.close(mark);
  here = outer;
}

// A listener carries the constant defaults of the fields that it reads, for a sender that is older than they are.
void StepChecker::note_field_defaults(const CheckedStep& listener) {
  if (listener.variable == nullptr || listener.host == nullptr) return;
  for (CheckedVariable* field : listener.variable->fields) {
    if (field->declared_field->default_value == nullptr) continue;
    const Expr& value = formulas_.host_default(*listener.host, field->declared_field - listener.host->params.data());
    if (is_constant(value) && context_.may_copy(size_of(value), listener.place)) field->initial = value;
  }
}

void StepChecker::check_where(CheckedStep& step) {
  if (const ValueNode* where = step.node->field(FieldId::Where)) {
    context_.notes.note_scope(where->range(), scope_.latest());
    ++scope_.nesting().blocks;
    step.fields.push_back({"where", formulas_.declared(*where, Type::Bool, R"("where")"), FieldId::Where});
    --scope_.nesting().blocks;
  }
}

void StepChecker::check_on(CheckedStep& step) {
  find_event(step);
  Effects::Surroundings& here = context_.effects.here();
  const Effects::Surroundings outer = here;
  const bool plans = step.host != nullptr && plans_a_cast(*step.host);
  here.forbidden = (here.forbidden & ~kChanges) | kWaits | (plans ? kChanges : 0);
  here.contained |= kWaits;
  here.forbidder = plans ? std::string_view(step.host->name) : "on";
  context_.plans_casts |= plans;
  const CheckedStep* outer_planning = std::exchange(planning_, plans ? &step : nullptr);
  const uint32_t outer_blocks = std::exchange(planning_blocks_, scope_.nesting().blocks + 1);
  const size_t mark = scope_.open();
  declare_event(step);
  check_where(step);
  step.blocks.push_back(check_apart(step.node->blocks[0], "a handler"));
  scope_.close(mark);
  note_field_defaults(step);
  planning_ = outer_planning;
  planning_blocks_ = outer_blocks;
  here = outer;
}

void StepChecker::check_wait_for(CheckedStep& step) {
  find_event(step);
  if (step.host != nullptr && plans_a_cast(*step.host)) {
    diagnostics_.error(step.place, "bad-value", "wait_for cannot wait for " + step.host->name,
                       "listen with on, or wait for cast_started or cast_received");
  }
  const size_t mark = scope_.open();
  declare_event(step);
  check_where(step);
  step.blocks.push_back(check_block(step.node->blocks[0]));
  scope_.close(mark);
  note_field_defaults(step);
  step.blocks.push_back(check_block(step.node->blocks[1]));
  step.falls_through = falls_through(step.blocks[0]) || falls_through(step.blocks[1]);
}

void StepChecker::find_event(CheckedStep& step) {
  if (!step.node->subject) return;
  const auto& [name, place] = *step.node->subject;
  const Host::Entries& events = context_.spells.host.events;
  const HostEntry* builtin = context_.means_builtin(name, events) ? find_builtin_event(name) : nullptr;
  if (name == "recast") {
    step.host = &recast_event(context_.spell);
    if (const ValueNode* from = step.node->field(FieldId::From)) {
      diagnostics_.error(from->place, "bad-value", R"(the recast event takes no "from")",
                         "remove it; only this cast is sent the event");
    }
  } else if (builtin != nullptr) {
    step.host = builtin;
  } else if (const auto found = events.find(name); found != events.end()) {
    step.host = &found->second;
  } else if (!context_.is_lost_in_host(name)) {
    Closest closest(name);
    for (const HostEntry& event : builtin_events()) closest.consider(event.name);
    if (diagnostics_.worth_a_search(place)) {
      for (const auto& [known, event] : events) closest.consider(known);
    }
    diagnostics_.error(place, "unknown-event", "there is no event " + in_quotes(name),
                       closest.hint("a game's own events are declared in a .host.json file"));
  }
  if (step.host != nullptr) context_.notes.refer(place, *step.host, Symbol::Kind::Event);
}

void StepChecker::declare_event(CheckedStep& step) {
  const std::optional<NameNode>& name = step.node->as;
  if (!name) return;
  CheckedVariable& variable = scope_.create(name->text, name->place, CheckedVariable::Kind::Event, Type::Nothing);
  variable.event = step.host;
  variable.changeable = step.kind == StepKind::On;
  scope_.declare(variable);
  step.variable = &variable;
}

}  // namespace spellvm::compiler
