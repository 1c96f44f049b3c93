// Named values and requests, for the C++ wrapper. Include ability.hpp.
#ifndef SPELLVM_REQUEST_HPP
#define SPELLVM_REQUEST_HPP

#include <spellvm/spellvm.h>

#include <string_view>
#include <vector>

namespace spellvm {
inline namespace v1 {

// A param of a Request, or an argument for Ability::perform(). Text is not copied.
struct Field : spell_field {
  static Field number(const char* name, double number) {
    Field field(name, SPELL_NUMBER);
    field.value.number = number;
    return field;
  }

  static Field string(const char* name, std::string_view text) {
    Field field(name, SPELL_STRING);
    field.value.text = text.empty() ? "" : text.data();
    field.value.count = static_cast<uint32_t>(text.size());
    return field;
  }

  static Field vec3(const char* name, const spell_vec3& vector) {
    Field field(name, SPELL_VEC3);
    field.value.vector = vector;
    return field;
  }

  static Field boolean(const char* name, bool truth) { return {name, SPELL_BOOL, truth ? 1U : 0U}; }
  static Field entity(const char* name, spell_entity entity) { return {name, SPELL_ENTITY, entity}; }
  static Field handle(const char* name, spell_handle_id handle) { return {name, SPELL_HANDLE, handle}; }
  static Field cast(const char* name, spell_cast_id cast) { return {name, SPELL_CAST, cast}; }

 private:
  Field(const char* text, spell_type type, uint64_t id = 0) : spell_field{spell_name_of(text), {}} {
    value.type = type;
    value.id = id;
  }
};

// A cast that the game wants, or asks about: Request("bomb", hero, ogre).with(Field::number("level", 2)).
struct Request {
  explicit Request(const char* name, spell_entity by = 0, spell_entity at = 0)
      : spell(spell_name_of(name)), caster(by), target(at) {}

  Request& with(const Field& param) {
    params.push_back(param);
    return *this;
  }

  // It points to `params`, so it is valid until they change.
  spell_request get() const {
    spell_request request;
    spell_request_init(&request, sizeof request);
    request.spell = spell;
    request.caster = caster;
    request.target = target;
    request.point = point;
    request.params = params.data();
    request.param_count = static_cast<uint32_t>(params.size());
    request.host_value = host_value;
    request.ignore_cooldown = ignore_cooldown ? 1 : 0;
    request.unmodified = unmodified ? 1 : 0;
    return request;
  }

  spell_name spell;
  spell_entity caster;
  spell_entity target;
  spell_vec3 point = {};
  std::vector<spell_field> params;
  uint64_t host_value = 0;
  bool ignore_cooldown = false;
  bool unmodified = false;
};

}  // namespace v1
}  // namespace spellvm

#endif
