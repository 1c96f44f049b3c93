#include "compiler/syntax/spell_file.h"

#include "compiler/source/text.h"
#include "compiler/syntax/fields.h"
#include "compiler/syntax/nesting.h"
#include "compiler/syntax/steps.h"

namespace spellvm::compiler {
namespace {

void read_type_and_default(const Json& json, Declaration& declaration, Diagnostics& diagnostics) {
  declaration.type = read_type(json.find("type"), diagnostics);
  declaration.default_value = read_default(json.find("default"), diagnostics);
  declaration.description = read_text(json.find("description"), diagnostics).value_or("");
}

Declaration parse_declaration(const Member& member, Diagnostics& diagnostics) {
  if (member.value.object() == nullptr || member.value.find("expr") != nullptr) {
    return parse_bare_declaration({member.key, member.key_place}, member.value, diagnostics);
  }
  Declaration declaration;
  declaration.name = member.key;
  declaration.place = member.key_place;
  check_keys(member.value, "a declaration", {{"type", kRequired}, {"default"}, {"description"}}, diagnostics);
  read_type_and_default(member.value, declaration, diagnostics);
  return declaration;
}

std::vector<Declaration> parse_declarations(const Json* json, Diagnostics& diagnostics) {
  std::vector<Declaration> declarations;
  for (const Member& member : read_members(json, diagnostics)) {
    if (check_name(member.key, member.key_place, diagnostics))
      declarations.push_back(parse_declaration(member, diagnostics));
  }
  return declarations;
}

bool has_reason_form(const Json& json) { return json.find("cond") != nullptr || json.find("reason") != nullptr; }

RequirementNode parse_requirement(const Json& json, Diagnostics& diagnostics) {
  if (!has_reason_form(json)) return {read_value(json, diagnostics), ""};
  check_keys(json, "a requirement", {{"cond", kRequired}, {"reason"}}, diagnostics);
  RequirementNode requirement;
  requirement.cond.place = json.place;
  if (const Json* cond = json.find("cond")) requirement.cond = read_value(*cond, diagnostics);
  requirement.reason = read_text(json.find("reason"), diagnostics).value_or("");
  return requirement;
}

void parse_requirements(const Json& json, SpellFile& file, Diagnostics& diagnostics) {
  file.lists_requirements = json.array() != nullptr || has_reason_form(json);
  for (const Json& item : json.array() != nullptr ? std::span(*json.array()) : std::span(&json, 1)) {
    if (!item.is_only_comments || &item == &json) file.requirements.push_back(parse_requirement(item, diagnostics));
  }
}

std::optional<Declaration> parse_parameter(const Json& json, Diagnostics& diagnostics) {
  check_keys(json, "a parameter", {{"name", kRequired}, {"type", kRequired}, {"default"}, {"description"}},
             diagnostics);
  const std::optional<std::string> name = read_text(json.find("name"), diagnostics);
  if (!name) return std::nullopt;
  Declaration parameter;
  parameter.name = *name;
  parameter.place = json.find("name")->place;
  read_type_and_default(json, parameter, diagnostics);
  return parameter;
}

FunctionDeclaration parse_function(const Member& member, bool may_lack_steps, Diagnostics& diagnostics) {
  const size_t errors_before = diagnostics.error_count();
  const Json& json = member.value;
  FunctionDeclaration function;
  function.name = member.key;
  function.place = member.key_place;
  check_name(member.key, member.key_place, diagnostics);
  const Json* formula = json.find("value");
  check_keys(json, "a function",
             {{"params"}, {"returns"}, {"steps", !may_lack_steps && formula == nullptr}, {"value"}, {"description"}},
             diagnostics);
  if (formula != nullptr && json.find("steps") != nullptr) {
    diagnostics.error(formula->place, "bad-value", R"(a function has "steps" or "value", but not both)",
                      "end its steps with a return instead");
  }
  function.has_params = json.find("params") != nullptr;
  function.is_formula = formula != nullptr;
  function.range = member.key_place.through(json.range());
  function.description = read_text(json.find("description"), diagnostics).value_or("");
  for (const Json& item : read_list(json.find("params"), diagnostics)) {
    if (auto parameter = parse_parameter(item, diagnostics)) function.params.push_back(std::move(*parameter));
  }
  if (const Json* returns = json.find("returns")) function.returns = read_type(returns, diagnostics);
  function.broken = diagnostics.error_count() > errors_before || json.is_unreadable() || json.lacks_parts ||
                    has_syntax_error(json.find("params"));
  if (const Json* steps = json.find("steps")) function.steps = parse_block(steps, diagnostics);
  if (formula != nullptr) function.steps = parse_result(*formula, diagnostics);
  return function;
}

std::vector<FunctionDeclaration> parse_values(const Json* json, Diagnostics& diagnostics) {
  std::vector<FunctionDeclaration> values;
  for (const Member& member : read_members(json, diagnostics)) {
    if (!check_name(member.key, member.key_place, diagnostics)) continue;
    FunctionDeclaration& value = values.emplace_back();
    value.name = member.key;
    value.place = member.key_place;
    value.range = member.key_place.through(member.value.range());
    value.steps = parse_result(member.value, diagnostics);
    value.is_formula = value.is_value = true;
  }
  return values;
}

std::vector<HandlerDeclaration> parse_handlers(const Json* json, Diagnostics& diagnostics) {
  std::vector<HandlerDeclaration> handlers;
  for (const Member& member : read_members(json, diagnostics)) {
    HandlerDeclaration& handler = handlers.emplace_back();
    handler.name = {member.key, member.key_place};
    if (!member.value.is_null()) handler.step = parse_handler(member, diagnostics);
  }
  return handlers;
}

std::vector<NameNode> parse_bases(const Json* json, Diagnostics& diagnostics) {
  if (json == nullptr) return {};
  std::vector<NameNode> bases;
  for (const Json& item : json->array() != nullptr ? std::span(*json->array()) : std::span(json, 1)) {
    if (auto name = read_name(&item, diagnostics)) bases.push_back(std::move(*name));
  }
  return bases;
}

void parse_name(const Json* json, SpellFile& file, Diagnostics& diagnostics) {
  if (auto name = read_text(json, diagnostics)) {
    file.name = std::move(*name);
    file.place = json->place;
  }
}

void parse_settings(const Json& json, SpellFile& file, Diagnostics& diagnostics) {
  read_text(json.find("$schema"), diagnostics);
  file.description = read_text(json.find("description"), diagnostics).value_or("");
  file.abstract = read_flag(json.find("abstract"), diagnostics);
  file.has_language_key = read_choice(json.find("language"), kLanguageNames, diagnostics).has_value();
  file.allow = read_names(json.find("allow"), diagnostics);
  file.tags = read_names(json.find("tags"), diagnostics);
  if (auto owner = read_choice(json.find("owner"), kOwnerNames, diagnostics)) file.owner = Owner(*owner);
  if (auto recast = read_choice(json.find("recast"), kRecastNames, diagnostics)) {
    file.recast = Recast(*recast);
    file.recast_place = json.find("recast")->place;
  }
  if (const Json* flag = json.find("outlives_owner")) file.outlives_owner = read_flag(flag, diagnostics);
  if (const Json* flag = json.find("per_caster")) file.per_caster = read_flag(flag, diagnostics);
  if (const Json* cooldown = json.find("cooldown")) file.cooldown = read_value(*cooldown, diagnostics);
  if (const Json* charges = json.find("charges")) file.charges = read_value(*charges, diagnostics);
  if (const Json* requirements = json.find("requires")) parse_requirements(*requirements, file, diagnostics);
  // No formula reads these, so their names are free.
  for (const Member& member : read_members(json.find("meta"), diagnostics)) {
    file.meta.push_back(parse_declaration(member, diagnostics));
  }
  if (const Json* steps = json.find("steps")) file.steps = parse_block(steps, diagnostics);
}

// Whether the key is one whose names would be missed everywhere, and the file has it in a form that cannot be read.
bool hides_names(const Json& json, std::string_view key) {
  if (const Json* value = json.find(key))
    return key == "extends" ? has_syntax_error(value) : value->object() == nullptr;
  Closest closest(key);
  for (const Member& member : *json.object()) {
    if (member.key != "tags") closest.consider(member.key);
  }
  return !closest.best().empty();
}

void parse_object_form(const Json& json, SpellFile& file, Diagnostics& diagnostics) {
  parse_name(json.find("name"), file, diagnostics);
  parse_settings(json, file, diagnostics);
  file.bases = parse_bases(json.find("extends"), diagnostics);
  file.params = parse_declarations(json.find("params"), diagnostics);
  file.vars = parse_declarations(json.find("vars"), diagnostics);
  for (const Member& member : read_members(json.find("functions"), diagnostics)) {
    file.functions.push_back(parse_function(member, file.abstract, diagnostics));
  }
  file.values = parse_values(json.find("values"), diagnostics);
  file.handlers = parse_handlers(json.find("handlers"), diagnostics);
  for (const char* key : {"params", "vars", "values", "functions", "extends"}) file.broken |= hides_names(json, key);

  const bool needs_steps = !file.abstract && !file.broken && json.find("extends") == nullptr;
  Keys keys;
  for (const FieldInfo& field : spell_fields())
    keys.push_back({field.name, needs_steps && field.name == "steps", field.name == "allow"});
  check_keys(json, "a spell", json.place, keys, diagnostics);
}

// Only its name tells a host file or a scene from a spell, so a wrong name would give an error for every key.
bool report_misnamed(const Json& json, Diagnostics& diagnostics) {
  if (json.object() == nullptr || json.find("steps") != nullptr) return false;
  for (const Member& member : *json.object()) {
    const bool of_host =
        member.key == "ops" || member.key == "queries" || member.key == "events" || member.key == "names";
    if (!of_host && member.key != "spells" && member.key != "units") continue;
    diagnostics.error(member.key_place, "unknown-key", "a spell has no field " + in_quotes(member.key),
                      of_host ? "if this is a host file, end its name in .host.json"
                              : "if this is a scene, end its name in .scene.json");
    return true;
  }
  return false;
}

}  // namespace

SpellFile parse_spell_file(const Json& json, std::string default_name, Diagnostics& diagnostics) {
  SpellFile file;
  file.name = std::move(default_name);
  file.place = json.place;
  file.range = json.range();
  if (json.array() != nullptr) {
    file.steps = parse_block(&json, diagnostics);
  } else if (json.find("op") != nullptr) {
    diagnostics.error(json.place, "bad-value", "this is one step, but a spell is a list of steps", "put it in [ ]");
    file.broken = true;
  } else if (report_misnamed(json, diagnostics)) {
    file.broken = true;
  } else if (json.object() != nullptr) {
    parse_object_form(json, file, diagnostics);
  } else {
    report_wrong_kind(json, "a list of steps or an object", R"(write [{"op": ...}])", diagnostics);
    file.broken = true;
  }
  if (file.name.empty()) diagnostics.error(file.place, "bad-name", "the spell has no name", R"(give it a "name")");
  return file;
}

SpellFile parse_spell_file(const Source& source, std::string default_name, Diagnostics& diagnostics) {
  SpellFile file;
  file.is_deep = read_with_enough_stack(source, diagnostics, [&](JsonFile& json) {
    Diagnostics found;
    file = parse_spell_file(json.root, std::move(default_name), found);
    file.lost_words = std::move(json.lost_words);
    file.is_cut_off = json.is_cut_off && json.root.object() != nullptr;

    // Without its bases, or without knowing that it is abstract, most of a file would look wrong.
    const bool lacks_keys = json.root.object() != nullptr && json.root.lacks_parts;
    file.broken |= lacks_keys && (file.lost_words.contains("extends") || file.lost_words.contains("abstract"));

    // If a guess at the brackets gives something that is not shaped like a spell, the guess is the likely mistake.
    const bool is_bad_guess = json.has_odd_brackets && found.error_count() > 0;
    file.broken |= is_bad_guess;
    if (!is_bad_guess) diagnostics.add(found);
  });
  return file;
}

Declaration parse_bare_declaration(NameNode name, const Json& value, Diagnostics& diagnostics) {
  Declaration declaration;
  declaration.name = std::move(name.text);
  declaration.place = name.place;
  declaration.is_bare_constant = true;
  declaration.default_value = read_default(&value, diagnostics);
  return declaration;
}

}  // namespace spellvm::compiler
