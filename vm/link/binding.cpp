#include "vm/link/binding.h"

#include <algorithm>
#include <cstring>

#include "vm/format/verifier.h"
#include "vm/link/call_site.h"

namespace spellvm {
namespace {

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
    if (!parameter.has_default && first_word_for(parameter, import) == kNotPassed) {
      return error.set(name, " needs a default for \"", parameter.name.view(), "\", which the spells do not pass");
    }
  }
  return true;
}

// The fields of a typed callback's struct are all whole words, so they follow one another without padding.
uint32_t size_in(ArgumentForm form, Type type) {
  static_assert(sizeof(spell_string) % sizeof(Slot) == 0 && sizeof(spell_value) % sizeof(Slot) == 0);
  if (form == ArgumentForm::Values || is_list(type)) return sizeof(spell_value);
  if (type == Type::String) return sizeof(spell_string);
  return type == Type::Handle ? sizeof(spell_handle) : width_of(type) * sizeof(Slot);
}

}  // namespace

uint32_t first_word_for(const Parameter& parameter, const Signature& import) {
  uint32_t word = 0;
  for (const Field& field : import.fields) {
    if (field.name.hash == parameter.name.hash && field.type == parameter.type) return word;
    word += width_of(field.type);
  }
  return kNotPassed;
}

spell_status Bindings::run_out() {
  memory_.run_out();
  return SPELL_NO_MEMORY;
}

Binding* Bindings::create(std::string_view name, size_t parameter_count) {
  void* block = memory_.scratch.allocate(sizeof(Binding) + parameter_count * sizeof(Parameter));
  if (block == nullptr) return nullptr;
  auto* binding = new (block) Binding;
  binding->parameters = {reinterpret_cast<Parameter*>(binding + 1), parameter_count};
  std::uninitialized_default_construct(binding->parameters.begin(), binding->parameters.end());
  return texts_.keep(name, binding->name) ? binding : nullptr;
}

spell_status Bindings::publish(Binding& binding) {
  for (Parameter& parameter : binding.parameters) {
    parameter.offset = binding.arguments_size;
    binding.arguments_size += size_in(binding.form, parameter.type);
    binding.words += width_of(parameter.type);
    binding.takes_lists = binding.takes_lists || is_list(parameter.type);
  }
  binding.open_site = create_open_site(memory_.scratch, texts_, binding);
  if (binding.open_site == nullptr) return run_out();
  if (Binding* earlier = table_.find(binding.name.hash)) table_.remove(earlier);
  table_.add(memory_.scratch, &binding);
  return SPELL_OK;
}

spell_status Bindings::read_default(const spell_value& given, Parameter& parameter) {
  if (given.type != static_cast<spell_type>(parameter.type)) {
    memory_.error.set("the default of \"", parameter.name.view(), "\" is not a ", type_name(parameter.type));
    return SPELL_INVALID;
  }
  const Memory::Unguarded unguarded(memory_);
  Value value;
  const spell_status status = import_value(memory_, texts_, nullptr, given, value);
  if (status != SPELL_OK) return status;
  std::copy_n(value.slots, 3, parameter.default_value);
  parameter.has_default = true;

  // A binding outlasts any state, so it keeps its texts, and its list leaves the state's heap.
  bool is_kept = true;
  const std::span<const spell_value> items =
      is_list(value.type) ? std::span(given.items, given.count) : std::span(&given, 1);
  for (const spell_value& item : items) {
    Text kept;
    if (item.type == SPELL_STRING) is_kept = texts_.keep({item.text, item.count}, kept) && is_kept;
  }
  if (const List* list = value.list()) {
    void* copy = memory_.scratch.allocate(sizeof(List) + list->size);
    if (copy != nullptr) std::memcpy(copy, list, sizeof(List) + list->size);
    parameter.default_value[0].list = static_cast<List*>(copy);
    is_kept = is_kept && copy != nullptr;
    memory_.drop(nullptr, value.list());
  }
  return is_kept ? SPELL_OK : run_out();
}

spell_status Bindings::read_parameters(const spell_signature& signature, Binding& binding) {
  for (uint32_t i = 0; i < signature.parameter_count; ++i) {
    const spell_parameter& given = signature.parameters[i];
    Parameter& parameter = binding.parameters[i];
    if (given.name == nullptr || !is_value_type(given.type)) {
      memory_.error.set("parameter ", i, " of \"", signature.name, "\" needs a name and a type");
      return SPELL_INVALID;
    }
    if (!texts_.keep(given.name, parameter.name)) return run_out();
    const auto is_namesake = [&](const Parameter& other) { return other.name.hash == parameter.name.hash; };
    if (std::any_of(binding.parameters.data(), &parameter, is_namesake)) {
      memory_.error.set("\"", signature.name, "\" has two parameters named \"", given.name, "\"");
      return SPELL_INVALID;
    }
    parameter.type = static_cast<Type>(given.type);
    const spell_status status =
        given.default_value != nullptr ? read_default(*given.default_value, parameter) : SPELL_OK;
    if (status != SPELL_OK) return status;
  }
  return SPELL_OK;
}

spell_status Bindings::add(const spell_signature& signature, const Callee& callee) {
  const bool has_parameters = signature.parameter_count == 0 || signature.parameters != nullptr;
  const bool has_result = signature.returns == SPELL_NOTHING || is_value_type(signature.returns);
  const bool makes_thing = signature.returns == SPELL_HANDLE || signature.returns == SPELL_ENTITY;
  if (signature.name == nullptr || !has_parameters || !has_result || signature.parameter_count > kMaxFields ||
      ((signature.flags & SPELL_OP_OWNED) != 0 && !makes_thing)) {
    memory_.error.set("a signature needs a name, its parameters and a result that suits its flags");
    return SPELL_INVALID;
  }
  Binding* binding = create(signature.name, signature.parameter_count);
  const spell_status status = binding != nullptr ? read_parameters(signature, *binding) : run_out();
  if (status != SPELL_OK) return status;
  static_cast<Callee&>(*binding) = callee;
  binding->returns = static_cast<Type>(signature.returns);
  binding->flags = static_cast<uint8_t>(signature.flags);
  return publish(*binding);
}

// A placeholder stands in for a cosmetic op that the game has left unbound.
spell_status Bindings::add_placeholder(const Signature& import) {
  Binding* binding = create(import.name.view(), import.fields.size());
  if (binding == nullptr) return run_out();
  for (size_t i = 0; i < import.fields.size(); ++i) {
    if (!texts_.keep(import.fields[i].name.view(), binding->parameters[i].name)) return run_out();
    binding->parameters[i].type = import.fields[i].type;
  }
  binding->returns = import.returns;
  binding->flags = import.flags;
  return publish(*binding);
}

spell_status Bindings::match(const Signature& import, const Binding*& binding) {
  binding = find(import.name.hash);
  if (binding != nullptr && binding->invoke != nullptr) {
    return matches(*binding, import, memory_.error) ? SPELL_OK : SPELL_UNBOUND;
  }
  if (!import.has(Signature::kCosmetic) || !allows_unbound_cosmetics_) {
    memory_.error.set(import.name.view(), " is not bound");
    return SPELL_UNBOUND;
  }
  if (binding != nullptr && matches(*binding, import, memory_.error)) return SPELL_OK;
  const spell_status status = add_placeholder(import);
  binding = find(import.name.hash);
  return status;
}

}  // namespace spellvm
