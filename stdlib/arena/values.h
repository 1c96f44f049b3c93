// Making the C API's values.
#pragma once

#include <spellvm/values.h>

#include <string_view>

namespace spellvm::arena {

inline spell_value empty_value(spell_type type) {
  spell_value value{};
  value.type = type;
  return value;
}

inline spell_value number_value(double number) {
  spell_value value = empty_value(SPELL_NUMBER);
  value.number = number;
  return value;
}

inline spell_value entity_value(spell_entity entity) {
  spell_value value = empty_value(SPELL_ENTITY);
  value.id = entity;
  return value;
}

// It points into the text.
inline spell_value string_value(std::string_view text) {
  spell_value value = empty_value(SPELL_STRING);
  value.text = text.empty() ? "" : text.data();
  value.count = static_cast<uint32_t>(text.size());
  return value;
}

}  // namespace spellvm::arena
