#include "tools/play/trace/events.h"

#include <absl/algorithm/container.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_format.h>

#include "vm/sim/execution.h"

namespace spellvm::tools {
namespace {

// The fields of the events that the VM itself sends.
constexpr std::string_view kBuiltInNames[] = {"casting", "recast", "caster", "target", "point", "spell",
                                              "tags",    "refuse", "reason", "parent", "cast",  "outcome"};

}  // namespace

EventTeller::EventTeller(Narrator& narrator, std::span<const std::string> names) : narrator_(narrator) {
  for (const std::string& name : names) names_[hash_name(name)] = name;
  for (const std::string_view name : kBuiltInNames) names_[hash_name(name)] = name;
  for (size_t event = 0; event < std::size(kCastEventNames); ++event) {
    names_[spellvm::name_of(static_cast<CastEvent>(event))] = kCastEventNames[event];
  }
}

std::string EventTeller::name_of(Name name) {
  if (names_.contains(name)) return names_[name];
  const auto learn = [&](const Text& text) { names_.try_emplace(text.hash, text.view()); };
  for (const LinkedSpell* spell : narrator_.world().spells.all()) {
    for (const Variable& param : spell->code->params) learn(param.name);
    for (const Signature& signature : spell->code->signatures) {
      learn(signature.name);
      for (const Field& field : signature.fields) learn(field.name);
    }
  }
  return names_.try_emplace(name, absl::StrFormat("@%016x", name)).first->second;
}

std::vector<std::string> EventTeller::fields_of(const Event& event) const {
  std::vector<std::string> fields;
  for (const NamedValue& field : event.fields)
    fields.push_back(narrator_.words_for(field.value.type, field.value.slots));
  return fields;
}

void EventTeller::begin(const Event& event) {
  const Execution* running = narrator_.world().in_progress.execution;
  OpenEvent& open = open_.emplace_back(OpenEvent{&event, running != nullptr ? &running->cast() : nullptr});
  open.fields = fields_of(event);
  const bool is_followed =
      narrator_.follows_all() || (open.sender != nullptr && narrator_.follows(open.sender->spell().name));
  if (is_followed) tell(open);
}

void EventTeller::tell(OpenEvent& open) {
  if (std::exchange(open.is_told, true)) return;
  const Event& event = *open.event;
  std::string text = "event " + name_of(event.name);
  if (const Cast* signalled = event.to_cast != 0 ? narrator_.world().casts.find(event.to_cast) : nullptr) {
    text = absl::StrCat("signal recast to cast ", narrator_.number_of(*signalled));
  } else {
    const Slot from{event.from};
    text += " from=" + narrator_.words_for(Type::Entity, &from);
  }
  for (size_t index = 0; index < open.fields.size(); ++index) {
    absl::StrAppend(&text, " ", name_of(event.fields[index].name), "=", open.fields[index]);
  }
  open.line = narrator_.add(TraceLine::Kind::Event, open.sender, std::move(text));
}

// A handler's changes reach the event only after it has run.
void EventTeller::tell_changes(OpenEvent& open) {
  const std::vector<std::string> before = std::exchange(open.fields, fields_of(*open.event));
  for (size_t index = 0; index < before.size() && open.is_told; ++index) {
    if (before[index] == open.fields[index]) continue;
    TraceLine line = open.handler;
    line.text = absl::StrCat("changed ", name_of(open.event->fields[index].name), " of ", name_of(open.event->name),
                             ": ", before[index], " -> ", open.fields[index]);
    narrator_.add(std::move(line));
  }
}

bool EventTeller::note_listener(const Cast& cast) {
  if (open_.empty()) return false;
  OpenEvent& open = open_.back();
  open.is_heard = true;
  tell_changes(open);
  const Value* spell = find_field(open.event->fields, hash_name("spell"), Type::String);
  if (narrator_.follows(cast.spell().name) || (spell != nullptr && narrator_.follows(spell->slots[0].bits))) tell(open);
  return open.is_told;
}

void EventTeller::handler_begins(const Cast& cast, const Routine& handler) {
  if (!note_listener(cast)) return;
  const auto on = absl::c_find_if(cast.spell().instructions, [&](const Decoded& at) { return at.callee == &handler; });
  const Narrator::LineIndex line =
      narrator_.add(TraceLine::Kind::Event, &cast, "hears " + name_of(open_.back().event->name),
                    narrator_.place_of(cast.code(), on->position));
  if (line) open_.back().handler = narrator_.trace().lines[*line];
}

void EventTeller::woken(Strand& strand) {
  const Cast& cast = strand.cast();
  if (!note_listener(cast)) return;
  narrator_.add(TraceLine::Kind::Event, &cast, "is woken by " + name_of(open_.back().event->name),
                narrator_.place_of(cast.code(), strand.instruction().position));
}

void EventTeller::end() {
  OpenEvent& open = open_.back();
  tell_changes(open);
  if (!open.is_heard && narrator_.is_open(open.line)) narrator_.extend(*open.line, " (nothing hears it)");
  open_.pop_back();
}

}  // namespace spellvm::tools
