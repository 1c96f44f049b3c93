#include "tools/play/scene/stand_in.h"

#include <span>

#include "tools/play/timeline/words.h"

namespace spellvm::tools {

std::string stand_in_for(const spell_spell_info& spell) {
  compiler::PackedSpell packed;
  packed.name = text_of(spell.name);
  for (const spell_string& tag : std::span(spell.tags, spell.tag_count)) packed.tags.emplace_back(text_of(tag));
  for (const spell_parameter& param : std::span(spell.params, spell.param_count)) {
    packed.params.emplace_back(param.name, static_cast<Type>(param.type));
  }
  return compiler::stand_in_for(packed);
}

}  // namespace spellvm::tools
