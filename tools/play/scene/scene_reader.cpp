#include "tools/play/scene/scene_reader.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <limits>
#include <map>
#include <set>

#include "compiler/syntax/json_writer.h"
#include "tools/play/scene/game_reader.h"
#include "tools/play/scene/value_reader.h"

namespace spellvm::tools {
namespace {

using compiler::in_quotes;
using compiler::Member;
using namespace std::string_view_literals;

constexpr std::array kSceneKeys = {"spells"sv,  "hosts"sv,   "fps"sv,     "seconds"sv, "seed"sv,        "units"sv,
                                   "actions"sv, "queries"sv, "returns"sv, "guards"sv,  "description"sv, "$schema"sv};
constexpr std::array kUnitKeys = {"name"sv, "team"sv, "position"sv, "health"sv, "max_health"sv, "stats"sv};
constexpr std::array kActionKinds = {"cast"sv, "cancel"sv, "send"sv,      "damage"sv,
                                     "move"sv, "remove"sv, "time_rate"sv, "expect"sv};

// Past 2^53, a JSON number may not be the one that was written.
constexpr NumberRange kSeedRange{0, 0x1p53 - 1, true, "a whole number from 0 to 9007199254740991"};
constexpr NumberRange kHealthRange{0, std::numeric_limits<double>::max(), false, "0 or more"};

using Types = std::map<std::string_view, spell_type>;

std::vector<arena::Unit> default_units() {
  std::vector<arena::Unit> units(4);
  units[0].name = "hero";
  units[0].team = "blue";
  units[0].stats = {{spell_name_of("mana"), 1000}};
  for (int dummy = 1; dummy <= 3; ++dummy) {
    units[dummy].name = "dummy" + std::to_string(dummy);
    units[dummy].position.x = 2 + 3 * dummy;
  }
  return units;
}

arena::CastAction default_cast(const arena::Scene& scene) {
  arena::CastAction cast;
  cast.caster = unit_or_none(scene, 0);
  cast.target = unit_or_none(scene, 1);
  return cast;
}

void cast_first_spell(arena::Scene& scene, const spell_pack* pack) {
  const spell_spell_info* first = pack != nullptr ? spell_pack_spell(pack, 0) : nullptr;
  if (first == nullptr) return;
  arena::CastAction cast = default_cast(scene);
  cast.spell = first->name.hash;
  scene.actions.push_back({0, std::move(cast), "cast " + compiler::json_string(first->name.text)});
}

// Its kind comes first, as in `cast "beam" target="ogre"`.
std::string action_in_words(const Json& action, const Member& kind) {
  std::string words = kind.key + " " + compiler::json_text(kind.value);
  for (const Member& member : *action.object()) {
    if (&member != &kind && member.key != "at") words += " " + member.key + "=" + compiler::json_text(member.value);
  }
  return words;
}

std::string folder_to_add(const std::string& file) {
  const std::string folder = std::filesystem::path(file).parent_path().generic_string();
  return folder.empty() ? "." : folder;
}

class SceneReader {
 public:
  SceneReader(const spell_pack* pack, const compiler::Host& host, compiler::Diagnostics& diagnostics)
      : pack_(pack), diagnostics_(diagnostics), read_(diagnostics) {
    for (const auto& [name, event] : host.events) {
      Types& fields = events_[name];
      for (const compiler::HostParam& field : event.params) fields[field.name] = static_cast<spell_type>(field.type);
    }
    if (pack == nullptr) return;
    for (uint32_t index = 0; const spell_spell_info* spell = spell_pack_spell(pack, index); ++index) {
      Types& params = spells_[{spell->name.text, spell->name.length}];
      for (const spell_parameter& param : std::span(spell->params, spell->param_count)) params[param.name] = param.type;
      for (const spell_string& tag : std::span(spell->tags, spell->tag_count)) tags_.emplace(tag.text, tag.length);
    }
  }

  SceneFile read(const Json& json, const compiler::Host& host, const AddHosts& add_hosts) {
    read_.allow_keys(json, "a scene", kSceneKeys);
    scene_.file = json.place.source->name();
    // `spellvm test FOLDER` gives such a scene the spells beside it, and so it may never have needed a list.
    if (json.find("spells") == nullptr && spells_.empty()) {
      no_spells_hint_ = "add the folder of spells to the command, as in `spellvm run " + json.place.source->name() +
                        " " + folder_to_add(json.place.source->name()) + R"(`, or list them in "spells")";
    }
    if (const Json* fps = json.find("fps")) scene_.fps = read_.number_in(kFpsRange, *fps, "fps");
    if (const Json* seconds = json.find("seconds"))
      scene_.seconds = read_.number_in(kSecondsRange, *seconds, "seconds");
    if (const Json* seed = json.find("seed")) {
      scene_.seed = static_cast<uint64_t>(read_.number_in(kSeedRange, *seed, "seed"));
    }
    read_units(json.find("units"));
    if (const Json* guards = json.find("guards")) read_guards(*guards, read_, scene_);
    SceneFormulas formulas(scene_.units, diagnostics_);
    if (pack_ != nullptr) read_answers(json, host, pack_, read_, formulas, scene_);
    if (const Json* actions = json.find("actions")) {
      for (const Json& action : read_.list(*actions, "actions")) read_action(action, formulas);
    } else {
      cast_first_spell(scene_, pack_);
      if (pack_ != nullptr && scene_.actions.empty()) {
        diagnostics_.error(json.place, "no-spell", "the scene has no spell to cast",
                           no_spells_hint_.empty()
                               ? R"(list one that is not abstract, as in "spells": ["fireball.json"])"
                               : no_spells_hint_);
      }
    }
    scene_.names_things = read_.has_named_a_thing();
    if (pack_ != nullptr) scene_.formulas = formulas.compile(add_hosts, pack_);
    return {std::move(scene_), formulas.take_expectations()};
  }

 private:
  void read_units(const Json* units) {
    if (units == nullptr) {
      for (arena::Unit& unit : default_units()) add_unit(std::move(unit));
      return;
    }
    for (const Json& unit : read_.list(*units, "units")) {
      if (unit.object() != nullptr) {
        read_unit(unit);
      } else {
        read_.wrong_type(unit, "units", "a list of objects", R"(write a unit as {"name": "hero"})");
      }
    }
  }

  bool add_unit(arena::Unit unit) {
    const bool is_new = read_.add_unit(unit.name, arena::entity_of_unit(scene_.units.size()));
    scene_.units.push_back(std::move(unit));
    return is_new;
  }

  void read_unit(const Json& json) {
    read_.allow_keys(json, "a unit", kUnitKeys);
    arena::Unit unit;
    if (const Json* team = json.find("team")) unit.team = read_.text(*team, "team");
    if (const Json* position = json.find("position")) unit.position = read_.vector(*position, "position");
    read_health(json, unit);
    if (const Json* stats = json.find("stats")) {
      for (const Member& stat : read_.members(*stats, "stats")) {
        unit.stats.push_back({spell_name_of(stat.key.c_str()), read_.number(stat.value, stat.key)});
      }
    }

    const Json* name = read_.required(json, "a unit", "name", R"("hero")");
    if (name == nullptr) return;
    unit.name = read_.text(*name, "name");
    if (name->string() == nullptr) return;
    if (unit.name.empty() || unit.name.starts_with('#') || unit.name.find('\0') != std::string::npos) {
      diagnostics_.error(name->place, "bad-name", "a unit cannot be named " + in_quotes(unit.name),
                         R"(use plain text that does not start with "#", which marks things in the timeline)");
    }
    if (!add_unit(std::move(unit))) {
      diagnostics_.error(name->place, "name-in-use", "there is already a unit " + in_quotes(*name->string()),
                         "give each unit a name of its own");
    }
  }

  void read_health(const Json& json, arena::Unit& unit) {
    if (const Json* health = json.find("health")) unit.health = read_.number_in(kHealthRange, *health, "health");
    const Json* max = json.find("max_health");
    unit.max_health = max != nullptr ? read_.number_in(kHealthRange, *max, "max_health") : unit.health;
    if (max != nullptr && max->number() != nullptr && unit.max_health < unit.health) {
      diagnostics_.warning(max->place, "health-above-max", R"(the unit starts with more "health" than "max_health")",
                           R"("health" is 1000 unless it is given)");
    }
  }

  void read_action(const Json& json, SceneFormulas& formulas) {
    if (json.object() == nullptr) {
      read_.wrong_type(json, "actions", "a list of objects", R"(write an action as {"at": 0, "cast": "fireball"})");
      return;
    }
    const Member* kind = kind_of(json);
    if (kind == nullptr) return;
    arena::Action& action = scene_.actions.emplace_back();
    const compiler::LineColumn where = json.place.source->locate(json.place.offset);
    action.words = action_in_words(json, *kind);
    action.line = where.line;
    action.column = where.column;
    if (const Json* at = json.find("at")) action.at = read_.number_in(kSecondsRange, *at, "at");
    if (kind->key == "cast") action.what = read_cast(json, kind->value);
    if (kind->key == "cancel") action.what = read_cancel(json, kind->value);
    if (kind->key == "send") action.what = read_send(json, kind->value);
    if (kind->key == "damage") action.what = read_damage(json, kind->value);
    if (kind->key == "move") action.what = read_move(json, kind->value);
    if (kind->key == "remove") action.what = read_remove(json, kind->value);
    if (kind->key == "time_rate") action.what = read_time_rate(json, kind->value);
    if (kind->key == "expect") action.what = read_expect(json, kind->value, formulas);
  }

  // The one member that says what the action does.
  const Member* kind_of(const Json& action) {
    const Member* kind = nullptr;
    for (const Member& member : *action.object()) {
      if (std::find(kActionKinds.begin(), kActionKinds.end(), member.key) == kActionKinds.end()) continue;
      if (kind != nullptr) {
        diagnostics_.error(member.key_place, "bad-action",
                           "an action cannot both " + in_quotes(kind->key) + " and " + in_quotes(member.key),
                           "write two actions");
        return nullptr;
      }
      kind = &member;
    }
    if (kind == nullptr) report_no_kind(action);
    return kind;
  }

  void report_no_kind(const Json& action) {
    const std::string message =
        R"(an action needs one of "cast", "cancel", "send", "damage", "move", "remove", "time_rate" and "expect")";
    for (const Member& member : *action.object()) {
      compiler::Closest closest(member.key);
      for (const std::string_view kind : kActionKinds) closest.consider(kind);
      const std::string hint = closest.hint("");
      if (hint.empty() || member.key == "caster") continue;
      diagnostics_.error(member.key_place, "bad-action", message + ", not " + in_quotes(member.key), hint);
      return;
    }
    diagnostics_.error(action.place, "bad-action", message, R"(for example, {"at": 0, "cast": "fireball"})");
  }

  arena::CastAction read_cast(const Json& json, const Json& spell) {
    read_.allow_keys(json, "a cast action", std::array{"at"sv, "cast"sv, "caster"sv, "target"sv, "point"sv, "with"sv});
    arena::CastAction cast = default_cast(scene_);
    const std::string name = read_.text(spell, "cast");
    cast.spell = spell_name_of(name.c_str());
    if (const Json* caster = json.find("caster")) cast.caster = read_.entity_or_none(*caster, "caster");
    if (const Json* target = json.find("target")) cast.target = read_.entity_or_none(*target, "target");
    if (const Json* point = json.find("point")) cast.point = read_.vector(*point, "point");
    if (pack_ == nullptr) return cast;
    if (const Types* params = find_named(spells_, spell, "spell"))
      cast.params = read_with(json, name, *params, "param");
    return cast;
  }

  arena::CancelAction read_cancel(const Json& json, const Json& tag) {
    read_.allow_keys(json, "a cancel action", std::array{"at"sv, "cancel"sv, "on"sv});
    const std::string name = read_.text(tag, "cancel");
    if (pack_ != nullptr && tag.string() != nullptr && !tags_.contains(name)) {
      NameHint names(name);
      if (diagnostics_.worth_a_search(tag.place)) {
        for (const std::string_view known : tags_) names.consider(known);
      }
      diagnostics_.warning(tag.place, "unknown-tag", "no spell has the name or tag " + in_quotes(name),
                           names.text("tags"));
    }
    return {spell_name_of(name.c_str()), subject(json, "on")};
  }

  arena::SendAction read_send(const Json& json, const Json& event) {
    read_.allow_keys(json, "a send action", std::array{"at"sv, "send"sv, "from"sv, "with"sv});
    const std::string name = read_.text(event, "send");
    arena::SendAction send{spell_name_of(name.c_str()), subject(json, "from"), {}};
    if (const Types* fields = find_named(events_, event, "event"))
      send.fields = read_with(json, name, *fields, "field");
    return send;
  }

  arena::DamageAction read_damage(const Json& json, const Json& amount) {
    constexpr std::string_view kWhat = "a damage action";
    read_.allow_keys(json, kWhat, std::array{"at"sv, "damage"sv, "target"sv, "source"sv, "kind"sv});
    arena::DamageAction damage;
    damage.amount = read_.number(amount, "damage");
    if (const Json* target = read_.required(json, kWhat, "target", R"("hero")")) {
      damage.target = read_.entity_or_none(*target, "target");
    }
    if (const Json* source = json.find("source")) damage.source = read_.entity_or_none(*source, "source");
    if (const Json* kind = json.find("kind")) damage.kind = read_.text(*kind, "kind");
    return damage;
  }

  arena::MoveAction read_move(const Json& json, const Json& unit) {
    read_.allow_keys(json, "a move action", std::array{"at"sv, "move"sv, "to"sv});
    const Json* to = read_.required(json, "a move action", "to", "[9, 0, 0]");
    return {read_.entity(unit, "move"), to != nullptr ? read_.vector(*to, "to") : spell_vec3{}};
  }

  arena::RemoveAction read_remove(const Json& json, const Json& unit) {
    read_.allow_keys(json, "a remove action", std::array{"at"sv, "remove"sv});
    return {read_.entity(unit, "remove")};
  }

  arena::TimeRateAction read_time_rate(const Json& json, const Json& rate) {
    read_.allow_keys(json, "a time_rate action", std::array{"at"sv, "time_rate"sv, "on"sv});
    const double number = read_.number(rate, "time_rate");
    if (number < 0)
      diagnostics_.error(rate.place, "bad-value", "a time rate cannot be negative", "0 stops time, and 1 is usual");
    return {number, subject(json, "on")};
  }

  arena::ExpectAction read_expect(const Json& json, const Json& value, SceneFormulas& formulas) {
    read_.allow_keys(json, "an expect action", std::array{"at"sv, "expect"sv});
    if (const Json* formula = formula_in(value)) return {formulas.add_expectation(*formula)};
    read_.wrong_type(value, "expect", "a formula", R"(write one such as "ogre.health == 950")");
    return {};
  }

  spell_entity subject(const Json& action, std::string_view key) {
    const Json* unit = action.find(key);
    return unit != nullptr ? read_.entity_or_none(*unit, key) : unit_or_none(scene_, 0);
  }

  // The params of a spell, or the fields of an event.
  std::vector<arena::SceneField> read_with(const Json& action, const std::string& of, const Types& types,
                                           const std::string& noun) {
    std::vector<arena::SceneField> fields;
    const Json* with = action.find("with");
    if (with == nullptr) return fields;
    for (const Member& member : read_.members(*with, "with")) {
      if (const auto type = types.find(member.key); type != types.end()) {
        fields.push_back({spell_name_of(member.key.c_str()), read_.value(type->second, member.value, member.key)});
      } else {
        diagnostics_.error(member.key_place, "unknown-" + noun,
                           in_quotes(of) + " has no " + noun + " " + in_quotes(member.key),
                           hint_among(types, member.key, member.key_place, noun));
      }
    }
    return fields;
  }

  const Types* find_named(const std::map<std::string_view, Types>& all, const Json& name, const std::string& noun) {
    if (name.string() == nullptr) return nullptr;
    if (const auto found = all.find(*name.string()); found != all.end()) return &found->second;
    diagnostics_.error(name.place, "unknown-" + noun,
                       "there is no " + noun + " " + in_quotes(*name.string()) + (noun == "spell" ? " to cast" : ""),
                       noun == "spell" && !no_spells_hint_.empty() ? no_spells_hint_
                                                                   : hint_among(all, *name.string(), name.place, noun));
    return nullptr;
  }

  template <class Map>
  std::string hint_among(const Map& all, const std::string& word, const compiler::Place& place,
                         const std::string& noun) {
    if (!diagnostics_.worth_a_search(place)) return "";
    NameHint names(word);
    for (const auto& entry : all) names.consider(entry.first);
    return names.text(noun + "s");
  }

  const spell_pack* pack_;
  compiler::Diagnostics& diagnostics_;
  ValueReader read_;
  std::map<std::string_view, Types> spells_;
  std::map<std::string_view, Types> events_;
  std::set<std::string_view> tags_;
  std::string no_spells_hint_;  // Empty unless neither the scene nor the command gives a spell.
  arena::Scene scene_;
};

}  // namespace

SceneFile read_scene(const Json& scene, const spell_pack* pack, const compiler::Host& host, const AddHosts& add_hosts,
                     compiler::Diagnostics& diagnostics) {
  return SceneReader(pack, host, diagnostics).read(scene, host, add_hosts);
}

arena::Scene default_scene(const spell_pack* pack) {
  arena::Scene scene;
  scene.units = default_units();
  cast_first_spell(scene, pack);
  return scene;
}

}  // namespace spellvm::tools
