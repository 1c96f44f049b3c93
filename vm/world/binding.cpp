// The host's ops and queries, and matching a spell's imports with them.
#include <algorithm>
#include <cstring>

#include "vm/format/verifier.h"
#include "vm/world/convert.h"
#include "vm/world/world.h"

namespace spellvm {
namespace {

Binding* create_binding(World& world, std::string_view name, size_t parameter_count) {
  void* block = world.scratch.allocate(sizeof(Binding) + parameter_count * sizeof(Parameter));
  if (block == nullptr) return nullptr;
  auto* binding = new (block) Binding;
  binding->parameters = {reinterpret_cast<Parameter*>(binding + 1), parameter_count};
  std::uninitialized_default_construct(binding->parameters.begin(), binding->parameters.end());
  return learn_text(world, name, binding->name) ? binding : nullptr;
}

void publish(World& world, Binding& binding) {
  for (const Parameter& parameter : binding.parameters) {
    binding.words += width_of(parameter.type);
    binding.takes_lists = binding.takes_lists || is_list(parameter.type);
  }
  if (Binding* earlier = world.bindings.find(binding.name.hash)) world.bindings.remove(earlier);
  world.bindings.add(world.scratch, &binding);
}

spell_status read_default(World& world, const spell_value& given, Parameter& parameter) {
  if (given.type != static_cast<spell_type>(parameter.type)) {
    return world.refuse(SPELL_INVALID, "the default of \"", parameter.name.view(), "\" is not a ",
                        type_name(parameter.type));
  }
  Value value;
  const spell_status status = import_value(world, nullptr, given, value);
  if (status != SPELL_OK) return status;
  std::copy_n(value.slots, 3, parameter.default_value);
  parameter.has_default = true;
  if (value.list() == nullptr) return SPELL_OK;
  // A binding outlasts any state, so its list leaves the state's heap.
  void* copy = world.scratch.allocate(sizeof(List) + value.list()->size);
  if (copy != nullptr) std::memcpy(copy, value.list(), sizeof(List) + value.list()->size);
  parameter.default_value[0].list = static_cast<List*>(copy);
  world.drop(nullptr, value.list());
  return copy != nullptr ? SPELL_OK : world.no_memory();
}

spell_status read_parameters(World& world, const spell_signature& signature, Binding& binding) {
  for (uint32_t i = 0; i < signature.parameter_count; ++i) {
    const spell_parameter& given = signature.parameters[i];
    Parameter& parameter = binding.parameters[i];
    if (given.name == nullptr || !is_value_type(given.type)) {
      return world.refuse(SPELL_INVALID, "parameter ", i, " of \"", signature.name, "\" needs a name and a type");
    }
    if (!learn_text(world, given.name, parameter.name)) return world.no_memory();
    const auto is_namesake = [&](const Parameter& other) { return other.name.hash == parameter.name.hash; };
    if (std::any_of(binding.parameters.data(), &parameter, is_namesake)) {
      return world.refuse(SPELL_INVALID, "\"", signature.name, "\" has two parameters named \"", given.name, "\"");
    }
    parameter.type = static_cast<Type>(given.type);
    const spell_status status =
        given.default_value != nullptr ? read_default(world, *given.default_value, parameter) : SPELL_OK;
    if (status != SPELL_OK) return status;
  }
  return SPELL_OK;
}

// Stands in for a cosmetic op that the host has left unbound.
Binding* add_placeholder(World& world, const Signature& import) {
  Binding* binding = create_binding(world, import.name.view(), import.fields.size());
  if (binding == nullptr) return nullptr;
  for (size_t i = 0; i < import.fields.size(); ++i) {
    if (!learn_text(world, import.fields[i].name.view(), binding->parameters[i].name)) return nullptr;
    binding->parameters[i].type = import.fields[i].type;
  }
  binding->returns = import.returns;
  binding->flags = import.flags;
  publish(world, *binding);
  return binding;
}

// The first word of the spell's argument for a parameter.
uint32_t source_of(const Parameter& parameter, const Signature& import) {
  uint32_t word = 0;
  for (const Field& field : import.fields) {
    if (field.name.hash == parameter.name.hash && field.type == parameter.type) return word;
    word += width_of(field.type);
  }
  return Link::kUseDefault;
}

bool matches(const Binding& binding, const Signature& import, Message& error) {
  const std::string_view name = import.name.view();
  if (binding.returns != import.returns) {
    return error.set(name, " must return ", type_name(import.returns), ", not ", type_name(binding.returns));
  }
  for (const Field& field : import.fields) {
    const auto takes_it = [&](const Parameter& own) {
      return own.name.hash == field.name.hash && own.type == field.type;
    };
    if (std::none_of(binding.parameters.begin(), binding.parameters.end(), takes_it)) {
      return error.set(name, " must take the ", type_name(field.type), " \"", field.name.view(), "\"");
    }
  }
  for (const Parameter& parameter : binding.parameters) {
    if (!parameter.has_default && source_of(parameter, import) == Link::kUseDefault) {
      return error.set(name, " needs a default for \"", parameter.name.view(), "\", which the spells do not pass");
    }
  }
  return true;
}

bool has_same_order(const Binding& binding, const Signature& import) {
  return std::equal(
      binding.parameters.begin(), binding.parameters.end(), import.fields.begin(), import.fields.end(),
      [](const Parameter& parameter, const Field& field) { return parameter.name.hash == field.name.hash; });
}

}  // namespace

Binding* add_binding(World& world, const spell_signature& signature, spell_status& status) {
  const bool has_parameters = signature.parameter_count == 0 || signature.parameters != nullptr;
  const bool has_result = signature.returns == SPELL_NOTHING || is_value_type(signature.returns);
  const bool makes_thing = signature.returns == SPELL_HANDLE || signature.returns == SPELL_ENTITY;
  if (signature.name == nullptr || !has_parameters || !has_result || signature.parameter_count > kMaxFields ||
      ((signature.flags & SPELL_OP_OWNED) != 0 && !makes_thing)) {
    status = world.refuse(SPELL_INVALID, "a signature needs a name, its parameters and a result that suits its flags");
    return nullptr;
  }
  Binding* binding = create_binding(world, signature.name, signature.parameter_count);
  status = binding != nullptr ? read_parameters(world, signature, *binding) : world.no_memory();
  if (status != SPELL_OK) return nullptr;
  binding->returns = static_cast<Type>(signature.returns);
  binding->flags = static_cast<uint8_t>(signature.flags);
  publish(world, *binding);
  return binding;
}

spell_status link_import(World& world, const Signature& import, Link& link) {
  const Binding* binding = world.bindings.find(import.name.hash);
  if (binding == nullptr || binding->invoke == nullptr) {
    if (!import.has(Signature::kCosmetic) || !world.allow_unbound_cosmetics) {
      return world.refuse(SPELL_UNBOUND, import.name.view(), " is not bound");
    }
    if (binding == nullptr || !matches(*binding, import, world.error)) binding = add_placeholder(world, import);
    if (binding == nullptr) return world.no_memory();
  }
  if (!matches(*binding, import, world.error)) return SPELL_UNBOUND;

  link = {nullptr, import.cost * kOpSize, binding, nullptr, import.flags};
  if (has_same_order(*binding, import)) return SPELL_OK;
  link.sources = static_cast<uint32_t*>(world.scratch.allocate(binding->parameters.size() * sizeof(uint32_t)));
  if (link.sources == nullptr) return world.no_memory();
  for (size_t i = 0; i < binding->parameters.size(); ++i) link.sources[i] = source_of(binding->parameters[i], import);
  return SPELL_OK;
}

void unlink_import(World& world, Link& link) {
  if (link.sources != nullptr) world.scratch.free(link.sources, link.binding->parameters.size() * sizeof(uint32_t));
  link = {};
}

void arrange_arguments(const Link& link, const Slot* given, Slot* arranged) {
  if (link.sources == nullptr) {
    std::copy_n(given, link.binding->words, arranged);
    return;
  }
  const uint32_t* source = link.sources;
  for (const Parameter& parameter : link.binding->parameters) {
    const Slot* value = *source == Link::kUseDefault ? parameter.default_value : given + *source;
    arranged = std::copy_n(value, width_of(parameter.type), arranged);
    ++source;
  }
}

}  // namespace spellvm
