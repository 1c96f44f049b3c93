#include "compiler/check/scope.h"

#include <absl/strings/str_cat.h>

#include "compiler/check/inherit.h"
#include "compiler/source/text.h"
#include "compiler/syntax/builtin_events.h"
#include "compiler/syntax/keys.h"
#include "vm/format/verifier.h"

namespace spellvm::compiler {

CheckedVariable& Scope::create(std::string_view name, const Place& place, CheckedVariable::Kind kind, Type type) {
  CheckedVariable& variable = spell_.variables.emplace_back();
  variable.id = static_cast<uint32_t>(spell_.variables.size() - 1);
  variable.kind = kind;
  variable.type = type;
  variable.name = name;
  variable.place = place;
  variable.nesting = nesting_;
  return variable;
}

void Scope::declare(CheckedVariable& variable) {
  notes_.refer(variable.place, variable, Reference::Role::Declares);
  check_name(variable.name, variable.place, diagnostics_);
  const BuiltinName* builtin = find_builtin_name(variable.name);
  if (builtin != nullptr && builtin->id != Builtin::Cancelled && !may_be_hidden(*builtin)) {
    diagnostics_.error(variable.place, "name-in-use", in_quotes(variable.name) + " is a built-in name",
                       "choose another name");
  } else if (const CheckedVariable* earlier = find(variable.name);
             earlier != nullptr && !(is_inherited_ && earlier->is_global() && !variable.is_global())) {
    const Source& source = *earlier->place.source;
    diagnostics_.error(variable.place, "name-in-use",
                       absl::StrCat(in_quotes(variable.name), " is already declared on line ",
                                    source.locate(earlier->place.offset).line,
                                    &source == variable.place.source ? "" : " of " + source.name()),
                       variable.kind == CheckedVariable::Kind::Let ? "choose another name, or change it with set"
                                                                   : "choose another name");
  }
  declare_unchecked(variable);
  if (stack_.size() > globals_ && stack_.size() - globals_ == kMaxLiveVariables + 1) {
    diagnostics_.error(variable.place, "limit",
                       absl::StrCat("more variables are live at once than the limit of ", kMaxLiveVariables),
                       "keep values in a list, or move steps into functions");
  }
}

CheckedVariable& Scope::declare(std::string_view name, const Place& place, CheckedVariable::Kind kind, Type type) {
  CheckedVariable& variable = create(name, place, kind, type);
  declare(variable);
  return variable;
}

void Scope::declare_unchecked(CheckedVariable& variable) {
  variable.previous = latest();
  stack_.push_back({&variable, std::exchange(visible_[variable.name], &variable)});
}

void Scope::close(size_t mark) {
  for (; stack_.size() > mark; stack_.pop_back()) visible_[stack_.back().variable->name] = stack_.back().hidden;
}

CheckedVariable* Scope::find(std::string_view name) const {
  const auto found = visible_.find(name);
  return found == visible_.end() ? nullptr : found->second;
}

void Scope::report_unknown(std::string_view name, const Place& place, std::string otherwise) {
  if (name == "cancelled") {
    return diagnostics_.error(place, "unknown-name", R"("cancelled" is known only inside defer)",
                              "move this step into a defer");
  }
  if (visible_.contains(name)) {
    return diagnostics_.error(place, "unknown-name", in_quotes(name) + " is not visible here",
                              "a variable ends with its list of steps; declare it further out, or in vars");
  }
  Closest closest(name);
  for (const BuiltinName& builtin : builtin_names()) closest.consider(builtin.name);
  for (const char* word : {"true", "false", "none"}) closest.consider(word);
  if (diagnostics_.worth_a_search(place)) {
    for (const Entry& entry : stack_) closest.consider(entry.variable->name);
    for (const Versions& value : spell_.merged.values) closest.consider(value[0].node->name);
  }
  if (name == "null" || name == "nil") otherwise = "write none";
  diagnostics_.error(place, "unknown-name", "there is no value named " + in_quotes(name),
                     closest.hint(std::move(otherwise)));
}

CheckedVariable* Scope::field_of(CheckedVariable& event, std::string_view name, const Place& place) {
  if (event.event == nullptr) return nullptr;
  const auto create_part = [&](std::string_view part_name, Type type) {
    CheckedVariable& part = create(part_name, event.place, CheckedVariable::Kind::Field, type);
    part.nesting = event.nesting;
    return &part;
  };
  ++event.reads;
  for (CheckedVariable* field : event.fields) {
    if (field->name == name) return field;
  }
  const HostParam* declared = event.event->find_param(name);
  if (declared == nullptr && name == cause_field().name) declared = &cause_field();
  if (declared != nullptr) {
    if (event.fields.size() == kMaxFields) {
      diagnostics_.error(place, "limit",
                         absl::StrCat("more fields of one event are used than the limit of ", kMaxFields),
                         "pass related values in a list");
      return nullptr;
    }
    CheckedVariable* field = event.fields.emplace_back(create_part(declared->name, declared->type));
    field->declared_field = declared;
    field->changeable = declared->changeable && event.changeable;
    return field;
  }
  if (name == "from") {
    if (event.subject == nullptr) event.subject = create_part("from", Type::Entity);
    return event.subject;
  }

  if (event.event == &spell_.recast_event && may_lack_name(spell_, name)) return nullptr;
  std::vector<std::string_view> names;
  if (event.event->params.size() < 100 || diagnostics_.worth_a_search(place)) {
    for (const HostParam& field : event.event->params) names.push_back(field.name);
  }
  names.emplace_back("from");
  Closest closest(name);
  for (const std::string_view known : names) closest.consider(known);
  closest.consider(cause_field().name);
  diagnostics_.error(place, "unknown-field",
                     "the event " + in_quotes(event.event->name) + " has no field " + in_quotes(name),
                     closest.hint("use " + alternatives(names)));
  return nullptr;
}

void Scope::note_read(CheckedVariable& variable) {
  ++variable.reads;
  note_use(variable);
}

void Scope::note_write(CheckedVariable& variable) {
  ++variable.writes;
  note_use(variable);
}

void Scope::note_use(CheckedVariable& variable) {
  if (variable.is_global()) return;
  if (variable.nesting.blocks < nesting_.blocks) variable.shared = true;
  for (size_t i = variable.nesting.forks; i < forks_.size(); ++i) {
    if (forks_[i].seen.insert(&variable).second) forks_[i].captures.push_back(&variable);
  }
}

void Scope::enter_fork() {
  ++nesting_.forks;
  forks_.emplace_back();
}

std::vector<const CheckedVariable*> Scope::leave_fork() {
  --nesting_.forks;
  std::vector<const CheckedVariable*> captures = std::move(forks_.back().captures);
  forks_.pop_back();
  return captures;
}

}  // namespace spellvm::compiler
