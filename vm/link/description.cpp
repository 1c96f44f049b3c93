#include "vm/link/description.h"

#include "vm/link/value.h"
#include "vm/support/sort.h"

namespace spellvm {
namespace {

template <class Named>
std::span<spell_parameter> describe_parameters(Region& region, std::span<const Named> all) {
  const std::span<spell_parameter> parameters = region.array<spell_parameter>(all.size());
  for (size_t i = 0; i < parameters.size(); ++i) {
    parameters[i] = {all[i].name.data, static_cast<spell_type>(all[i].type), nullptr};
  }
  return parameters;
}

// Any that `texts` lacks are empty.
const spell_string* describe_texts(Region& region, std::span<const Text> texts, size_t count) {
  const std::span<spell_string> strings = region.array<spell_string>(count);
  for (size_t i = 0; i < strings.size(); ++i) strings[i] = to_string(i < texts.size() ? texts[i] : Text{});
  return strings.data();
}

// Turns the words in which a pack holds a constant into a value. `text_of` gives the text of a string's word.
template <class TextOf>
spell_value describe_constant(Region& region, Type type, std::span<const uint64_t> words, const TextOf& text_of) {
  spell_value value = {};
  value.type = static_cast<spell_type>(type);
  if (is_list(type)) {
    const uint32_t width = width_of(item_of(type));
    const std::span<spell_value> items = region.array<spell_value>(words.size() / width);
    for (size_t i = 0; i < items.size(); ++i) {
      items[i] = describe_constant(region, item_of(type), words.subspan(i * width, width), text_of);
    }
    value.items = items.data();
    value.count = static_cast<uint32_t>(items.size());
    return value;
  }
  Slot slots[3] = {};
  for (size_t i = 0; i < words.size(); ++i) slots[i].bits = words[i];
  if (type == Type::Number) {
    value.number = slots[0].number;
  } else if (type == Type::Vec3) {
    value.vector = export_vec3(slots);
  } else if (type == Type::String) {
    const Text text = text_of(slots[0].bits);
    value.text = text.data;
    value.count = text.size;
    value.id = text.hash;
  } else {
    value.id = slots[0].bits;
  }
  return value;
}

const spell_parameter* describe_params(Region& region, const Code& code) {
  const auto is_string = [](const Variable& param) { return item_of(param.type) == Type::String; };
  const bool needs_texts = std::any_of(code.params.begin(), code.params.end(), is_string);
  const std::span<Text> texts = region.copy(code.texts.first(needs_texts ? code.texts.size() : 0));
  sort_compactly(texts.begin(), texts.end(), [](const Text& a, const Text& b) { return a.hash < b.hash; });
  const auto text_of = [&](Name hash) {
    const auto found =
        std::partition_point(texts.begin(), texts.end(), [&](const Text& text) { return text.hash < hash; });
    return found != texts.end() && found->hash == hash ? *found : Text{};
  };

  const std::span<spell_parameter> params = describe_parameters(region, code.params);
  const std::span<spell_value> defaults = region.array<spell_value>(params.size());
  for (size_t i = 0; i < defaults.size(); ++i) {
    defaults[i] = describe_constant(region, code.params[i].type, code.params[i].initial, text_of);
    params[i].default_value = &defaults[i];
  }
  return params.data();
}

const spell_argument* describe_meta(Region& region, const Code& code) {
  const auto text_of = [&](uint64_t index) { return code.meta_texts[index]; };
  const std::span<spell_argument> entries = region.array<spell_argument>(code.meta.size());
  for (size_t i = 0; i < entries.size(); ++i) {
    entries[i] = {code.meta[i].name.data, describe_constant(region, code.meta[i].type, code.meta[i].words, text_of)};
  }
  return entries.data();
}

}  // namespace

spell_spell_info describe_spell(Region& region, const Code& code) {
  static_assert(static_cast<spell_owner>(Owner::None) == SPELL_OWNER_NONE &&
                static_cast<spell_recast>(Recast::Refresh) == SPELL_RECAST_REFRESH);
  spell_spell_info info = {};
  info.name = to_string(code.name);
  info.params = describe_params(region, code);
  info.param_count = static_cast<uint32_t>(code.params.size());
  info.tags = describe_texts(region, code.tags, code.tags.size());
  info.tag_count = static_cast<uint32_t>(code.tags.size());
  info.description = to_string(code.description);
  info.param_descriptions = describe_texts(region, code.param_descriptions, code.params.size());
  info.owner = static_cast<spell_owner>(code.owner);
  info.recast = static_cast<spell_recast>(code.recast);
  info.per_caster = code.per_caster ? 1 : 0;
  info.meta = describe_meta(region, code);
  info.meta_count = static_cast<uint32_t>(code.meta.size());
  info.values = describe_parameters(region, code.values).data();
  info.value_count = static_cast<uint32_t>(code.values.size());
  return info;
}

spell_signature describe_import(Region& region, const Signature& import) {
  const std::span<spell_parameter> parameters = describe_parameters(region, import.fields);
  return {sizeof(spell_signature),
          import.name.data,
          parameters.data(),
          static_cast<uint32_t>(parameters.size()),
          static_cast<spell_type>(import.returns),
          import.flags & uint32_t{SPELL_OP_QUERY | SPELL_OP_OWNED | SPELL_OP_COSMETIC}};
}

}  // namespace spellvm
