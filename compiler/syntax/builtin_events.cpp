#include "compiler/syntax/builtin_events.h"

#include <array>

namespace spellvm::compiler {
namespace {

HostParam field(std::string_view name, Type type, std::string_view description) {
  HostParam param;
  param.name = name;
  param.type = type;
  param.description = description;
  return param;
}

HostParam changeable(HostParam param) {
  param.changeable = true;
  return param;
}

HostParam with_outcomes(HostParam param) {
  param.one_of = {"finished", "cancelled", "failed"};
  param.one_of_set = Words(param.one_of.begin(), param.one_of.end());
  return param;
}

HostEntry event(std::string_view name, std::string_view description, std::vector<HostParam> fields) {
  HostEntry entry;
  entry.name = name;
  entry.description = description;
  entry.params = std::move(fields);
  entry.index_params();
  return entry;
}

HostEntry event(CastEvent id, std::string_view description, std::vector<HostParam> fields) {
  HostEntry entry = event(kCastEventNames[static_cast<size_t>(id)], description, std::move(fields));
  entry.cast_event = id;
  return entry;
}

std::vector<HostEntry> make_events() {
  const HostParam cast = field("cast", Type::Cast, "The cast.");
  const HostParam spell = field("spell", Type::String, "The spell's name.");
  const HostParam tags = field("tags", list_of(Type::String), "The spell's name, and then its tags.");
  const HostParam caster = field("caster", Type::Entity, "Who casts it.");
  const HostParam target = field("target", Type::Entity, "Whom it is cast at.");
  const HostParam point = field("point", Type::Vec3, "Where it is cast at.");
  const HostParam parent = field("parent", Type::Cast, "The cast whose step made the attempt; none if the game did.");
  const HostParam refuse = changeable(field("refuse", Type::Bool, "Set it to refuse the attempt."));
  const HostParam reason = changeable(field("reason", Type::String, "Why it is refused, for the game to show."));
  const HostParam outcome = with_outcomes(field("outcome", Type::String, "How the cast ended."));
  const std::vector<HostParam> of_start = {cast, spell, tags, caster, parent};
  const std::vector<HostParam> of_end = {cast, spell, tags, caster, outcome};
  using enum CastEvent;
  return {
      event("casting", "The subject is about to cast.", {spell, tags, target, point, refuse, parent}),
      event("recast", "This spell was cast again. The new params are fields too.", {caster, target, point}),
      event(Planned, "The subject attempts a cast, or the game asks about one. Handlers only compute.",
            {spell, tags, caster, parent, changeable(target), changeable(point), refuse, reason}),
      event(Incoming, "An attempt is aimed at the subject. Handlers only compute.",
            {spell, tags, caster, parent, target, point, refuse, reason}),
      event(Gained, "A cast that the subject owns has started.", of_start),
      event(Started, "A cast by the subject has started.", of_start),
      event(Received, "A cast at the subject has started.", of_start),
      event(Lost, "A cast that the subject owned has ended.", of_end),
      event(Ended, "A cast by the subject has ended.", of_end),
  };
}

HostEntry make_cast_members() {
  constexpr std::array<std::string_view, std::size(kCastMembers)> kDescriptions = {
      "Whether it has started and has no outcome yet.",
      "Its spell's name.",
      "Its spell's name, and then its tags.",
      "Who cast it.",
      "Whom it was cast at.",
      "Where it was cast at.",
      "Whom it is attached to.",
      "The seconds that its own clock has run.",
      "How fast its clock runs.",
      "How it ended; empty while it is live."};
  std::vector<HostParam> members;
  members.reserve(kDescriptions.size());
  for (size_t i = 0; i < kDescriptions.size(); ++i) {
    members.push_back(field(kCastMembers[i].name, kCastMembers[i].type, kDescriptions[i]));
  }
  HostParam& outcome = members[static_cast<size_t>(CastMember::Outcome)];
  outcome = with_outcomes(outcome);
  return event("cast", "", std::move(members));
}

}  // namespace

std::span<const HostEntry> builtin_events() {
  static const std::vector<HostEntry> events = make_events();
  return events;
}

const HostEntry* find_builtin_event(std::string_view name) {
  for (const HostEntry& entry : builtin_events()) {
    if (entry.name == name) return &entry;
  }
  return nullptr;
}

bool plans_a_cast(const HostEntry& event) {
  return event.cast_event == CastEvent::Planned || event.cast_event == CastEvent::Incoming;
}

bool tells_of_attempt(const HostEntry& event) { return plans_a_cast(event) || event.name == "casting"; }

const HostParam& cause_field() {
  static const HostParam cause = field("cause", Type::Cast, "The cast whose step sent the event, or none.");
  return cause;
}

const HostEntry& cast_members() {
  static const HostEntry members = make_cast_members();
  return members;
}

}  // namespace spellvm::compiler
