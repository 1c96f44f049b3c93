#include "tools/play/scene/stand_in.h"

#include <span>

#include "compiler/syntax/json_writer.h"
#include "tools/play/timeline/words.h"
#include "vm/format/type.h"

namespace spellvm::tools {

std::string stand_in_for(const spell_spell_info& spell) {
  using compiler::json_object;
  using compiler::json_string;
  std::vector<std::string> tags;
  for (const spell_string& tag : std::span(spell.tags, spell.tag_count)) tags.push_back(json_string(text_of(tag)));
  compiler::JsonMembers params;
  for (const spell_parameter& param : std::span(spell.params, spell.param_count)) {
    params.emplace_back(param.name, json_object({{"type", json_string(type_name(static_cast<Type>(param.type)))}}));
  }
  return json_object({{"name", json_string(text_of(spell.name))},
                      {"tags", compiler::json_array(tags)},
                      {"params", json_object(params)},
                      {"steps", "[]"}});
}

}  // namespace spellvm::tools
