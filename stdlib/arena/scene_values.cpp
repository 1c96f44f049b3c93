#include "stdlib/arena/scene_values.h"

#include "stdlib/arena/values.h"

namespace spellvm::arena {

SceneValue copy_of(const spell_value& value) {
  SceneValue copy{value.type, value.number, value.id, value.vector, {}, {}};
  if (value.type == SPELL_STRING) {
    copy.text = std::string_view(value.text, value.count);
  } else if ((value.type & SPELL_LIST) != 0) {
    for (const spell_value& item : std::span(value.items, value.count)) copy.items.push_back(copy_of(item));
  }
  return copy;
}

spell_value ValueViews::of(const SceneValue& value) {
  if (value.type == SPELL_STRING) return string_value(value.text);
  if (value.type == SPELL_ENTITY) return entity_value(arena_.resolve(value.id));
  spell_value view = empty_value(value.type);
  view.number = value.number;
  view.id = value.id;
  view.vector = value.vector;
  if (value.items.empty()) return view;

  std::vector<spell_value> items;
  items.reserve(value.items.size());
  for (const SceneValue& item : value.items) items.push_back(of(item));
  view.count = static_cast<uint32_t>(items.size());
  view.items = lists_.emplace_back(std::move(items)).data();
  return view;
}

std::vector<spell_field> ValueViews::of(std::span<const SceneField> fields) {
  std::vector<spell_field> views;
  views.reserve(fields.size());
  for (const SceneField& field : fields) views.push_back({field.name, of(field.value)});
  return views;
}

}  // namespace spellvm::arena
