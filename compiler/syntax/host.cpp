#include "compiler/syntax/host.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "compiler/source/text.h"
#include "compiler/syntax/builtins.h"
#include "compiler/syntax/fields.h"
#include "compiler/syntax/json_writer.h"
#include "compiler/syntax/lexer.h"
#include "compiler/syntax/nesting.h"
#include "compiler/syntax/step_table.h"

namespace spellvm::compiler {
namespace {

enum class Section : uint8_t { Ops, Queries, Events };

constexpr double kMaxCost = 1'000'000'000;

bool is_reserved_entry(Section section, std::string_view name) {
  if (section == Section::Events) return name == "recast" || name == "casting";
  const auto is_reserved = [](const auto* builtin) { return builtin != nullptr && !builtin->gives_way; };
  return section == Section::Ops ? is_reserved(find_builtin_step(name)) : is_reserved(find_builtin_function(name));
}

bool is_reserved_param(Section section, std::string_view name) {
  constexpr std::array<std::string_view, 4> kStepKeys = {"op", "as", "keep", "comment"};
  if (section == Section::Events) return name == "from" || name == "comment";
  return std::find(kStepKeys.begin(), kStepKeys.end(), name) != kStepKeys.end();
}

class HostParser {
 public:
  HostParser(HostFile& file, Diagnostics& diagnostics) : file_(file), diagnostics_(diagnostics) {}

  std::vector<HostEntry> parse_section(Section section, const Json* json) {
    std::vector<HostEntry> entries;
    for (const Member& member : read_members(json, diagnostics_)) {
      if (!check_name(member.key, member.key_place, diagnostics_)) continue;
      if (is_reserved_entry(section, member.key)) {
        diagnostics_.error(member.key_place, "bad-name", in_quotes(member.key) + " is the name of a built-in",
                           "choose another name");
        continue;
      }
      const size_t errors_before = diagnostics_.error_count();
      HostEntry entry = parse_entry(section, member);
      if (diagnostics_.error_count() == errors_before && !has_syntax_error(&member.value)) {
        entries.push_back(std::move(entry));
      } else {
        file_.faulty_entries.push_back(entry.name);
      }
    }
    return entries;
  }

 private:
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
    entry.description = read_text(json.find("description"), diagnostics_).value_or("");
    entry.params = parse_params(section, json.find(section == Section::Events ? "fields" : "params"));
    entry.index_params();
    entry.returns = read_type(json.find("returns"), diagnostics_);
    entry.owned = read_flag(json.find("owned"), diagnostics_);
    entry.cosmetic = read_flag(json.find("cosmetic"), diagnostics_);
    if (const Json* cost = json.find("cost")) entry.cost = read_cost(*cost);

    if (has_syntax_error(&json)) return entry;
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
    if (json.is_unreadable()) return 0;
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
    param.default_value = read_default(json.find("default"), diagnostics_);
    if (param.default_value != nullptr) param.default_json = json_text(*json.find("default"), JsonLayout::Wrapped);
    param.one_of = read_texts(json.find("one_of"), diagnostics_);
    param.one_of_set = Words(param.one_of.begin(), param.one_of.end());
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

  HostFile& file_;
  Diagnostics& diagnostics_;
};

}  // namespace

void HostEntry::index_params() {
  by_name_.resize(params.size());
  std::iota(by_name_.begin(), by_name_.end(), 0);
  std::stable_sort(by_name_.begin(), by_name_.end(),
                   [&](uint32_t a, uint32_t b) { return params[a].name < params[b].name; });
}

const HostParam* HostEntry::find_param(std::string_view name) const {
  const auto found =
      std::partition_point(by_name_.begin(), by_name_.end(), [&](uint32_t i) { return params[i].name < name; });
  return found != by_name_.end() && params[*found].name == name ? &params[*found] : nullptr;
}

HostFile parse_host_file(const Json& json, Diagnostics& diagnostics) {
  const size_t errors_before = diagnostics.error_count();
  check_keys(json, "a host file", {{"ops"}, {"queries"}, {"events"}, {"names"}, {"description"}, {"$schema"}},
             diagnostics);
  HostFile file;
  HostParser parser(file, diagnostics);
  file.ops = parser.parse_section(Section::Ops, json.find("ops"));
  file.queries = parser.parse_section(Section::Queries, json.find("queries"));
  file.events = parser.parse_section(Section::Events, json.find("events"));
  for (const Member& member : read_members(json.find("names"), diagnostics)) {
    file.names.emplace_back(NameNode{member.key, member.key_place}, read_texts(&member.value, diagnostics));
  }
  if (diagnostics.error_count() > errors_before) {
    collect_words(json.place.source->text().substr(json.place.offset, json.range().length), file.doubtful_words);
  }
  return file;
}

HostFile parse_host_file(const Source& source, Diagnostics& diagnostics) {
  HostFile file;
  file.is_deep = read_with_enough_stack(source, diagnostics, [&](const JsonFile& json) {
    Diagnostics found;
    file = parse_host_file(json.root, found);
    if (!json.has_odd_brackets) diagnostics.add(found);  // Otherwise they may come from a wrong guess at the brackets.
    file.is_unreadable = json.root.is_unreadable() || json.is_cut_off;
    if (json.has_syntax_errors) collect_words(source.text(), file.doubtful_words);
  });
  return file;
}

}  // namespace spellvm::compiler
