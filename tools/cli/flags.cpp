#include "tools/cli/flags.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "compiler/syntax/json_writer.h"
#include "tools/cli/console.h"
#include "tools/play/scene/value_reader.h"
#include "vm/format/type.h"

namespace spellvm::tools {
namespace {

using compiler::in_quotes;

[[noreturn]] void refuse(std::string_view flag, std::string_view wanted, const std::string& text) {
  throw Failure(Exit::Usage, std::string(flag) + " must be " + std::string(wanted) + ", not " + in_quotes(text));
}

double number_flag(std::string_view flag, const std::string& text, const NumberRange& range) {
  double number = 0;
  if (!absl::SimpleAtod(text, &number) || !range.has(number)) refuse(flag, range.words, text);
  return number;
}

// A shell eats quotes, so strings and names need none, and a vec3 or a list needs no brackets.
std::string as_json(const std::string& text, spell_type type) {
  if (type == SPELL_ENTITY && (text == "none" || text == "null")) return "null";
  if (type == SPELL_STRING || type == SPELL_ENTITY) return text.starts_with('"') ? text : compiler::json_string(text);
  if (type == SPELL_VEC3) return text.starts_with('[') ? text : '[' + text + ']';
  if ((type & SPELL_LIST) == 0) return text;

  std::vector<std::string> items = split_values(text);
  if (const std::string only = items.size() == 1 ? items[0] : ""; only.starts_with('[') && only.ends_with(']')) {
    items = split_values(only.substr(1, only.size() - 2));
  }
  if (items.back().empty()) items.pop_back();
  for (std::string& item : items) item = as_json(item, type & ~spell_type{SPELL_LIST});
  return '[' + absl::StrJoin(items, ",") + ']';
}

arena::SceneValue read_value(const Assignment& param, spell_type type, arena::Scene& scene) {
  const std::string flag = param.flag() + " " + param.name;
  arena::SceneValue value;
  if (type == SPELL_NUMBER) {
    value.type = type;
    if (!absl::SimpleAtod(param.value, &value.number) || !std::isfinite(value.number)) {
      refuse(flag, "a number", param.value);
    }
    return value;
  }

  const compiler::Source source(flag, as_json(param.value, type));
  compiler::Diagnostics diagnostics;
  const std::optional<Json> json = compiler::read_json(source, diagnostics);
  if (!json) refuse(flag, std::string("a ") + type_name(static_cast<Type>(type)) + " as JSON writes it", param.value);
  ValueReader read(diagnostics);
  for (size_t index = 0; index < scene.units.size(); ++index) {
    read.add_unit(scene.units[index].name, arena::entity_of_unit(index));
  }
  value = read.value(type, *json, param.name);
  scene.names_things |= read.has_named_a_thing();
  if (diagnostics.error_count() == 0) return value;
  const compiler::Diagnostic first = diagnostics.sorted().front();
  throw Failure(Exit::Usage, flag + ": " + first.message + (first.hint.empty() ? "" : "; " + first.hint));
}

// The param's value for each spell that the scene casts and that has it.
std::map<spell_name, arena::SceneValue> values_by_spell(const Assignment& param, const spell_pack* pack,
                                                        arena::Scene& scene) {
  std::set<spell_name> cast_spells;
  for (const arena::Action& action : scene.actions) {
    if (const auto* cast = std::get_if<arena::CastAction>(&action.what)) cast_spells.insert(cast->spell);
  }

  std::map<spell_name, arena::SceneValue> values;
  NameHint names(param.name);
  for (uint32_t index = 0; const spell_spell_info* spell = spell_pack_spell(pack, index); ++index) {
    if (!cast_spells.contains(spell->name.hash)) continue;
    for (const spell_parameter& declared : std::span(spell->params, spell->param_count)) {
      names.consider(declared.name);
      if (declared.name == param.name) values[spell->name.hash] = read_value(param, declared.type, scene);
    }
  }
  if (!values.empty()) return values;
  throw Failure(Exit::Usage,
                "--param: no spell that is cast has a param " + in_quotes(param.name) + "; " + names.text("params"));
}

// Throws unless the map has the name. `missing` is such as "--param: there is no spell".
template <class Map>
const auto& find_or_refuse(const Map& all, const std::string& name, const std::string& missing,
                           std::string_view plural) {
  if (const auto found = all.find(name); found != all.end()) return found->second;
  NameHint names(name);
  for (const auto& [other, value] : all) names.consider(other);
  throw Failure(Exit::Usage, missing + " " + in_quotes(name) + "; " + names.text(plural));
}

}  // namespace

uint64_t whole_number_flag(std::string_view flag, const std::string& text, uint64_t least, uint64_t most) {
  uint64_t number = 0;
  if (absl::SimpleAtoi(text, &number) && number >= least && number <= most) return number;
  refuse(flag, "a whole number from " + std::to_string(least) + " to " + std::to_string(most), text);
}

std::vector<std::string> split_values(const std::string& text) {
  std::vector<std::string> values(1);
  int depth = 0;
  bool quoted = false;
  bool escaped = false;
  for (const char c : text) {
    if (c == ',' && depth == 0 && !quoted) {
      values.emplace_back();
      continue;
    }
    values.back() += c;
    if (c == '"' && !escaped) quoted = !quoted;
    if (c == '[' && !quoted) ++depth;
    if (c == ']' && !quoted && depth > 0) --depth;
    escaped = quoted && c == '\\' && !escaped;
  }
  for (std::string& value : values) absl::StripAsciiWhitespace(&value);
  return values;
}

void apply_settings(const SceneFlags& flags, arena::Scene& scene) {
  if (flags.fps) scene.fps = number_flag("--fps", *flags.fps, kFpsRange);
  if (flags.seconds) scene.seconds = number_flag("--seconds", *flags.seconds, kSecondsRange);
  if (flags.seed) scene.seed = whole_number_flag("--seed", *flags.seed);
  if (!flags.max_instructions) return;
  const uint64_t limit = whole_number_flag("--max-instructions", *flags.max_instructions);
  scene.guards["family_instructions"] = limit;
  if (limit == 0) scene.guards["world_instructions"] = scene.guards["cast_memory"] = scene.guards["world_memory"] = 0;
}

std::vector<Assignment> assignments_of(const SceneFlags& flags) {
  std::vector<Assignment> assignments;
  std::set<std::string> names;
  for (const bool is_stat : {false, true}) {
    for (const std::string& text : is_stat ? flags.stats : flags.params) {
      const size_t equals = text.find('=');
      const Assignment assignment{std::string(absl::StripAsciiWhitespace(text.substr(0, equals))),
                                  text.substr(equals + 1), is_stat};
      if (equals == std::string::npos || assignment.member().empty() || (is_stat && assignment.holder().empty())) {
        refuse(assignment.flag(), is_stat ? "UNIT.NAME=VALUE" : "NAME=VALUE", text);
      }
      const std::string given = assignment.flag() + " " + in_quotes(assignment.name);
      if (!names.insert(given).second) throw Failure(Exit::Usage, given + " is given twice");
      assignments.push_back(assignment);
    }
  }
  return assignments;
}

spell_type set_param(const Assignment& param, const spell_pack* pack, arena::Scene& scene) {
  const std::map<spell_name, arena::SceneValue> values = values_by_spell(param, pack, scene);
  const spell_name name = spell_name_of(param.name.c_str());
  for (arena::Action& action : scene.actions) {
    auto* cast = std::get_if<arena::CastAction>(&action.what);
    const auto value = cast != nullptr ? values.find(cast->spell) : values.end();
    if (value == values.end()) continue;
    std::erase_if(cast->params, [&](const arena::SceneField& field) { return field.name == name; });
    cast->params.push_back({name, value->second});
  }
  return values.begin()->second.type;
}

NewDefault new_default(const Assignment& param, Project& project) {
  const auto& params =
      find_or_refuse(project.tunable_params, param.holder(), "--param: no spell file has the spell", "spells");
  const spell_type type =
      find_or_refuse(params, param.member(), "--param: " + in_quotes(param.holder()) + " has no param", "params");
  if ((type & ~spell_type{SPELL_LIST}) == SPELL_ENTITY) {
    throw Failure(Exit::Usage, "--param " + param.name + ": a default cannot be a unit; leave out the spell's name");
  }
  const arena::SceneValue value = read_value(param, type, project.scene);
  return {param.holder(), param.member(),
          type == SPELL_NUMBER ? compiler::json_number(value.number) : as_json(param.value, type)};
}

void leave_to_default(const NewDefault& change, arena::Scene& scene) {
  const spell_name param = spell_name_of(change.param.c_str());
  for (arena::Action& action : scene.actions) {
    auto* cast = std::get_if<arena::CastAction>(&action.what);
    if (cast == nullptr || cast->spell != spell_name_of(change.spell.c_str())) continue;
    std::erase_if(cast->params, [&](const arena::SceneField& field) { return field.name == param; });
  }
}

void set_stat(const Assignment& stat, arena::Scene& scene) {
  std::map<std::string, arena::Unit*> units;
  for (arena::Unit& unit : scene.units) units[unit.name] = &unit;
  arena::Unit& unit = *find_or_refuse(units, stat.holder(), "--stat: there is no unit", "units");
  const double value = read_value(stat, SPELL_NUMBER, scene).number;
  const spell_name name = spell_name_of(stat.member().c_str());
  const bool had_stat = std::erase_if(unit.stats, [&](const arena::Unit::Stat& old) { return old.name == name; }) > 0;
  if (had_stat || (stat.member() != "health" && stat.member() != "max_health")) {
    unit.stats.push_back({name, value});
    return;
  }
  if (value < 0) refuse("--stat " + stat.name, "0 or more", stat.value);
  if (stat.member() == "health") unit.health = value;
  unit.max_health = stat.member() == "health" ? std::max(unit.max_health, value) : value;
  unit.health = std::min(unit.health, unit.max_health);
}

}  // namespace spellvm::tools
