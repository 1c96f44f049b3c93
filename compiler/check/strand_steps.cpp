// The part of StepChecker for strands, events and other casts.
#include <algorithm>

#include "compiler/check/fold.h"
#include "compiler/check/steps.h"
#include "compiler/source/text.h"
#include "compiler/syntax/fields.h"

namespace spellvm::compiler {
namespace {

void add_field(HostEntry& event, std::string name, Type type) {
  HostParam& field = event.params.emplace_back();
  field.name = std::move(name);
  field.type = type;
}

HostEntry make_casting_event() {
  HostEntry event;
  event.name = "casting";
  add_field(event, "spell", Type::String);
  add_field(event, "tags", list_of(Type::String));
  add_field(event, "target", Type::Entity);
  add_field(event, "point", Type::Vec3);
  add_field(event, "refuse", Type::Bool);
  event.params.back().changeable = true;
  return event;
}

const HostEntry& casting_event() {
  static const HostEntry event = make_casting_event();
  return event;
}

const HostEntry& recast_event(Spell& spell) {
  HostEntry& event = spell.recast_event;
  if (!event.name.empty()) return event;
  event.name = "recast";
  add_field(event, "caster", Type::Entity);
  add_field(event, "target", Type::Entity);
  add_field(event, "point", Type::Vec3);
  for (const Variable* param : spell.params) add_field(event, param->name, param->type);
  return event;
}

}  // namespace

// A list of steps that runs apart from those around it.
Block StepChecker::check_apart(const Json* json, std::string_view barrier) {
  const Exits outer = std::exchange(exits_, {.loop = exits_.loop, .barrier = barrier, .loop_is_outside = true});
  ++scope_.nesting().blocks;
  Block block = check_block(json);
  --scope_.nesting().blocks;
  exits_ = outer;
  return block;
}

void StepChecker::check_branches(Step& step) {
  const Json* branches = step.json->find("branches");
  size_t endless = 0;
  for (const Json& branch : read_list(branches, diagnostics_)) {
    step.blocks.push_back(check_apart(&branch, "a branch"));
    if (!falls_through(step.blocks.back())) ++endless;
  }
  if (step.kind == StepKind::Parallel) {
    step.falls_through = endless == 0;
    return;
  }
  step.falls_through = step.blocks.empty() || endless < step.blocks.size();
  if (step.blocks.empty() && branches != nullptr) {
    diagnostics_.error(branches->place, "bad-value", "a race needs at least one branch", "add a list of steps");
  }
  declare_as(step, Type::Number);
}

void StepChecker::check_fork(Step& step) {
  Effects::Surroundings& here = context_.effects.here();
  const Effects::Surroundings outer = here;
  here.forbidden = 0;
  here.contained = kWaits | kForks | kFinishes;
  scope_.enter_fork();
  step.blocks.push_back(check_apart(step.json->find("do"), "a fork"));
  step.captures = scope_.leave_fork();
  here = outer;
}

void StepChecker::check_defer(Step& step) {
  Effects::Surroundings& here = context_.effects.here();
  const Effects::Surroundings outer = here;
  here.forbidden = here.contained = kWaits | kForks | kFinishes;
  here.forbidder = "defer";
  const size_t mark = scope_.open();
  Variable& cancelled = scope_.create("cancelled", step.place, Variable::Kind::Bound, Type::Bool);
  scope_.declare_unchecked(cancelled);
  step.variable = &cancelled;
  step.blocks.push_back(check_apart(step.json->find("do"), "a defer"));
  scope_.close(mark);
  here = outer;
}

// A listener carries the constant defaults of the fields that it reads, for a sender that is older than they are.
void StepChecker::note_field_defaults(const Step& listener) {
  if (listener.variable == nullptr || listener.host == nullptr) return;
  for (Variable* field : listener.variable->fields) {
    for (const HostParam& declared : listener.host->params) {
      if (declared.name != field->name || declared.default_value == nullptr) continue;
      Expr value = formulas_.host_default(declared, listener.place);
      if (is_constant(value)) field->initial = std::move(value);
    }
  }
}

void StepChecker::check_on(Step& step) {
  find_event(step);
  if (const Json* priority = step.json->find("priority")) {
    if (priority->number() == nullptr) {
      report_wrong_kind(*priority, "a number", "a priority is a constant, not a formula", diagnostics_);
    } else {
      step.priority = *priority->number();
    }
  }
  Effects::Surroundings& here = context_.effects.here();
  const Effects::Surroundings outer = here;
  here.forbidden |= kWaits;
  here.contained |= kWaits;
  here.forbidder = "on";
  const size_t mark = scope_.open();
  declare_event(step);
  step.blocks.push_back(check_apart(step.json->find("do"), "a handler"));
  scope_.close(mark);
  note_field_defaults(step);
  here = outer;
}

void StepChecker::check_wait_for(Step& step) {
  find_event(step);
  const size_t mark = scope_.open();
  declare_event(step);
  if (const Json* where = step.json->find("where")) {
    ++scope_.nesting().blocks;
    step.fields.push_back({"where", formulas_.declared(*where, Type::Bool, R"("where")")});
    --scope_.nesting().blocks;
  }
  step.blocks.push_back(check_block(step.json->find("then")));
  scope_.close(mark);
  note_field_defaults(step);
  step.blocks.push_back(check_block(step.json->find("else")));
  step.falls_through = falls_through(step.blocks[0]) || falls_through(step.blocks[1]);
}

void StepChecker::check_emit(Step& step) {
  find_event(step);
  if (step.host == nullptr) return;
  if (!context_.program.host.events.contains(step.host->name)) {
    return diagnostics_.error(step.json->find("event")->place, "bad-value",
                              "the built-in event " + in_quotes(step.host->name) + " cannot be emitted",
                              "declare an event of your own in a .host.json file");
  }
  std::vector<Key> keys;
  for (const HostParam& field : step.host->params) keys.push_back({field.name});
  const Given given = check_with(step, step.host->name, keys);
  for (const HostParam& field : step.host->params) {
    if (const auto value = given.find(field.name); value != given.end()) {
      step.arguments.push_back({field.name, formulas_.host_argument(*value->second, field)});
    } else if (field.default_value != nullptr) {
      step.arguments.push_back({field.name, formulas_.host_default(field, step.place)});
    } else {
      step.arguments.push_back(
          {field.name, FormulaChecker::as_default(empty_value(field.type, step.place), step.place)});
    }
  }
}

void StepChecker::check_cast(Step& step) {
  const Expr* name = step.field("spell");
  const Json* with = step.json->find("with");
  if (name != nullptr && name->is_plain_text) {
    step.spell = context_.castable_spell(*name);
  } else if (name != nullptr && name->type != Type::Nothing && with != nullptr) {
    diagnostics_.error(with->place, "bad-value", R"(a computed spell takes no "with")",
                       "name the spell as plain text, so that its params can be checked");
  }
  if (step.spell != nullptr && with != nullptr) check_cast_params(*with, step);
  declare_as(step, Type::Bool);
}

// Goes by what is given, because a spell may have very many params.
void StepChecker::check_cast_params(const Json& with, Step& step) {
  const std::vector<Variable*>& params = step.spell->params;
  for (const Member& member : read_members(&with, diagnostics_)) {
    const auto param = std::partition_point(params.begin(), params.end(),
                                            [&](const Variable* other) { return other->name < member.key; });
    if (param != params.end() && (*param)->name == member.key) {
      step.arguments.push_back({member.key, formulas_.declared(member.value, (*param)->type, in_quotes(member.key))});
      continue;
    }
    Closest closest(member.key);
    if (diagnostics_.worth_a_search(member.key_place)) {
      for (const Variable* other : params) closest.consider(other->name);
    }
    diagnostics_.error(member.key_place, "unknown-key",
                       in_quotes(step.spell->name()) + " has no param " + in_quotes(member.key),
                       closest.hint(R"(declare it in that spell's "params")"));
  }
  std::sort(step.arguments.begin(), step.arguments.end(),
            [](const Argument& a, const Argument& b) { return a.name < b.name; });
}

void StepChecker::find_event(Step& step) {
  const Json* json = step.json->find("event");
  const std::optional<std::string> name = read_text(json, diagnostics_);
  if (!name) return;
  const Host::Entries& events = context_.program.host.events;
  if (const auto found = events.find(*name); found != events.end()) {
    step.host = &found->second;
  } else if (*name == "casting") {
    step.host = &casting_event();
  } else if (*name == "recast") {
    step.host = &recast_event(context_.spell);
    if (const Json* from = step.json->find("from")) {
      diagnostics_.error(from->place, "bad-value", R"(the recast event takes no "from")",
                         "remove it; only this cast is sent the event");
    }
  } else {
    Closest closest(*name);
    for (const char* builtin : {"casting", "recast"}) closest.consider(builtin);
    if (diagnostics_.worth_a_search(json->place)) {
      for (const auto& [known, event] : events) closest.consider(known);
    }
    diagnostics_.error(json->place, "unknown-event", "there is no event " + in_quotes(*name),
                       closest.hint("a game's own events are declared in a .host.json file"));
  }
}

void StepChecker::declare_event(Step& step) {
  const Json* name = step.json->find("as");
  if (!read_text(name, diagnostics_)) return;
  Variable& variable = scope_.declare(*name->string(), name->place, Variable::Kind::Event, Type::Nothing);
  variable.event = step.host;
  variable.changeable = step.kind == StepKind::On;
  step.variable = &variable;
}

}  // namespace spellvm::compiler
