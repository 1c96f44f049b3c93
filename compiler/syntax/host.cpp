#include "compiler/syntax/host.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "compiler/source/text.h"
#include "compiler/syntax/builtins.h"
#include "compiler/syntax/fields.h"
#include "compiler/syntax/lexer.h"
#include "compiler/syntax/step_table.h"

namespace spellvm::compiler {
namespace {

enum class Section : uint8_t { Ops, Queries, Events };

constexpr double kMaxCost = 1'000'000'000;

bool is_reserved_entry(Section section, std::string_view name) {
  if (section == Section::Events) return name == "recast" || name == "casting";
  if (section == Section::Ops) return find_builtin_step(name) != nullptr;
  return find_builtin_function(name) != nullptr;
}

bool is_reserved_param(Section section, std::string_view name) {
  constexpr std::array<std::string_view, 4> kStepKeys = {"op", "as", "keep", "comment"};
  if (section == Section::Events) return name == "from" || name == "comment";
  return std::find(kStepKeys.begin(), kStepKeys.end(), name) != kStepKeys.end();
}

class HostParser {
 public:
  HostParser(bool standard, Host& host, Diagnostics& diagnostics)
      : standard_(standard), host_(host), diagnostics_(diagnostics) {}

  void parse_section(Section section, const Json* json, Host::Entries& entries) {
    for (const Member& member : read_members(json, diagnostics_)) {
      if (!check_name(member.key, member.key_place, diagnostics_)) continue;
      Host::Entries& rivals = rivals_of(section, member.key);
      const auto earlier = rivals.find(member.key);
      if (is_reserved_entry(section, member.key)) {
        diagnostics_.error(member.key_place, "bad-name", in_quotes(member.key) + " is the name of a built-in",
                           "choose another name");
      } else if (earlier != rivals.end() && !earlier->second.standard) {
        diagnostics_.error(member.key_place, "name-in-use",
                           in_quotes(member.key) + " is already declared in " + earlier->second.place.source->name(),
                           "keep one of the two");
      } else {
        rivals.erase(member.key);
        entries[member.key] = parse_entry(section, member);
      }
    }
  }

 private:
  // Where an earlier entry with the name would be. A game binds by name alone, so ops and queries share their names.
  Host::Entries& rivals_of(Section section, std::string_view name) {
    if (section == Section::Events) return host_.events;
    return host_.ops.contains(name) ? host_.ops : host_.queries;
  }

  void check_entry_keys(Section section, const Json& json) {
    if (section == Section::Ops) {
      check_keys(json, "an op", {{"params"}, {"returns"}, {"owned"}, {"cosmetic"}, {"cost"}, {"description"}},
                 diagnostics_);
    } else if (section == Section::Queries) {
      check_keys(json, "a query", {{"params"}, {"returns", kRequired}, {"cost"}, {"description"}}, diagnostics_);
    } else {
      check_keys(json, "an event", {{"fields"}, {"description"}}, diagnostics_);
    }
  }

  HostEntry parse_entry(Section section, const Member& member) {
    const Json& json = member.value;
    check_entry_keys(section, json);
    HostEntry entry;
    entry.name = member.key;
    entry.place = member.key_place;
    entry.standard = standard_;
    entry.description = read_text(json.find("description"), diagnostics_).value_or("");
    entry.params = parse_params(section, json.find(section == Section::Events ? "fields" : "params"));
    entry.returns = read_type(json.find("returns"), diagnostics_);
    entry.owned = read_flag(json.find("owned"), diagnostics_);
    entry.cosmetic = read_flag(json.find("cosmetic"), diagnostics_);
    if (const Json* cost = json.find("cost")) entry.cost = read_cost(*cost);

    if (entry.owned && entry.returns != Type::Handle && entry.returns != Type::Entity) {
      diagnostics_.error(json.find("owned")->place, "bad-value", "an owned op must return a handle or an entity",
                         R"(add "returns": "handle")");
    }
    if (entry.cosmetic && entry.returns != Type::Nothing && entry.returns != Type::Handle) {
      diagnostics_.error(json.find("cosmetic")->place, "bad-value", "a cosmetic op returns nothing or a handle",
                         "any other result could change the simulation");
    }
    return entry;
  }

  uint32_t read_cost(const Json& json) {
    const double cost = json.number() != nullptr ? *json.number() : -1;
    if (cost >= 0 && cost <= kMaxCost && cost == std::floor(cost)) return static_cast<uint32_t>(cost);
    diagnostics_.error(json.place, "bad-value", "a cost is a whole number from 0 to 1000000000",
                       "it counts as that many instructions; the default is 20");
    return 0;
  }

  std::vector<HostParam> parse_params(Section section, const Json* json) {
    std::vector<HostParam> params;
    absl::flat_hash_set<std::string> names;
    for (const Json& item : read_list(json, diagnostics_)) {
      std::optional<HostParam> param = parse_param(section, item);
      if (!param) continue;
      if (is_reserved_param(section, param->name)) {
        diagnostics_.error(param->place, "bad-name", in_quotes(param->name) + " already has a meaning in a step",
                           "choose another name");
      } else if (!names.insert(param->name).second) {
        diagnostics_.error(param->place, "name-in-use", in_quotes(param->name) + " is declared twice",
                           "remove or rename one");
      } else {
        params.push_back(std::move(*param));
      }
    }
    return params;
  }

  std::optional<HostParam> parse_param(Section section, const Json& json) {
    const bool is_field = section == Section::Events;
    check_keys(json, is_field ? "an event's field" : "a parameter",
               {{"name", kRequired},
                {"type", kRequired},
                {"default"},
                {"one_of"},
                {is_field ? "changeable" : "asset"},
                {"description"}},
               diagnostics_);
    const std::optional<std::string> name = read_text(json.find("name"), diagnostics_);
    if (!name) return std::nullopt;
    HostParam param;
    param.name = *name;
    param.place = json.find("name")->place;
    param.type = read_type(json.find("type"), diagnostics_);
    param.default_value = json.find("default");
    param.one_of = read_texts(json.find("one_of"), diagnostics_);
    param.asset = read_flag(json.find("asset"), diagnostics_);
    param.changeable = read_flag(json.find("changeable"), diagnostics_);
    param.description = read_text(json.find("description"), diagnostics_).value_or("");
    // A parameter is only ever a step's key, so it may be a word such as "for".
    if (is_field || !is_keyword(*name)) check_name(*name, param.place, diagnostics_);

    const bool holds_text = item_of(param.type) == Type::String || param.type == Type::Nothing;
    if (!holds_text && (param.asset || !param.one_of.empty())) {
      diagnostics_.error(json.find(param.asset ? "asset" : "one_of")->place, "bad-value",
                         "only a string can be an asset or have one_of", "remove it, or change the type");
    }
    return param;
  }

  bool standard_;
  Host& host_;
  Diagnostics& diagnostics_;
};

}  // namespace

void parse_host(const Json& file, bool standard, Host& host, Diagnostics& diagnostics) {
  check_keys(file, "a host file", {{"ops"}, {"queries"}, {"events"}, {"description"}, {"$schema"}}, diagnostics);
  HostParser parser(standard, host, diagnostics);
  parser.parse_section(Section::Ops, file.find("ops"), host.ops);
  parser.parse_section(Section::Queries, file.find("queries"), host.queries);
  parser.parse_section(Section::Events, file.find("events"), host.events);
}

}  // namespace spellvm::compiler
