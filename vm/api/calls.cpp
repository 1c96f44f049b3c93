// The C functions that a callback uses to learn about its call and to answer it.
#include "vm/api/checks.h"
#include "vm/sim/callbacks.h"

using namespace spellvm;

namespace {

// Gives null outside a callback.
Call* call_of(spell_call* handle) { return handle != nullptr ? handle->current : nullptr; }

// A wrong answer fails the cast, since going on with an empty value would hide the mistake.
spell_status reject(World& world, Call& call, spell_status status) {
  fail_call(world, call, world.error.view());
  return status;
}

bool expects(const Call& call, spell_type type) { return type == static_cast<spell_type>(call.returns()); }

SPELLVM_COLD spell_status reject_type(World& world, Call& call) {
  return reject(world, call, world.refuse(SPELL_INVALID, "the callback's result must be ", type_name(call.returns())));
}

// A list has been found to fit the cast's account, but only goes on it when the callback is over.
void set_list(World& world, Call& call, List* list) {
  world.stop_counting(call.cast->account(), list);
  world.free_uncounted(std::exchange(call.result[0].list, list));
}

SPELLVM_NOINLINE spell_status return_list(World& world, Call& call, const spell_value& result) {
  Value value;
  const spell_status status = import_value(world, world.texts, call.cast->account(), result, value);
  if (status != SPELL_OK) return reject(world, call, status);
  set_list(world, call, value.list());
  return SPELL_OK;
}

SPELLVM_NOINLINE spell_status return_any_value(World& world, Call& call, const spell_value& result) {
  if (!expects(call, result.type)) return reject_type(world, call);
  if (call.returns() == Type::Nothing) return SPELL_OK;
  if (is_list(call.returns())) return return_list(world, call, result);
  Slot slots[3];
  const spell_status status = import_plain(world, world.texts, result, slots);
  if (status != SPELL_OK) return reject(world, call, status);
  copy_plain(call.result, slots, call.returns());
  return SPELL_OK;
}

}  // namespace

const spell_context* spell_call_context(spell_call* call) {
  const Call* current = call_of(call);
  return current != nullptr ? &describe(*call->world, *current, call->world->context) : nullptr;
}

spell_status spell_return(spell_call* call, const spell_value* result) {
  Call* current = call_of(call);
  if (current == nullptr || result == nullptr) return SPELL_INVALID;
  if (expects(*current, result->type)) {
    if (Slot word; import_simple_value(*result, word)) {
      current->result[0] = word;
      return SPELL_OK;
    }
    if (current->makes_handle()) {
      current->result[0].bits = result->host_value;
      return SPELL_OK;
    }
  }
  return return_any_value(*call->world, *current, *result);
}

spell_status spell_return_entities(spell_call* call, const spell_entity* entities, uint32_t count) {
  Call* current = call_of(call);
  if (current == nullptr || (entities == nullptr && count > 0)) return SPELL_INVALID;
  World& world = *call->world;
  if (!expects(*current, SPELL_LIST | SPELL_ENTITY)) return reject_type(world, *current);
  List* list = nullptr;
  if (count > 0) {
    list = world.create_list(current->cast->account(), uint64_t{count} * sizeof(spell_entity));
    if (list == nullptr) return reject(world, *current, SPELL_NO_MEMORY);
    list->size = list->capacity;
    std::memcpy(list->bytes(), entities, list->size);
  }
  set_list(world, *current, list);
  return SPELL_OK;
}

spell_status spell_decline(spell_call* call) {
  Call* current = call_of(call);
  if (current == nullptr || !current->makes_handle()) return SPELL_INVALID;
  current->is_declined = true;
  current->make_eventful();
  return SPELL_OK;
}

spell_status spell_fail(spell_call* call, const char* message) {
  Call* current = call_of(call);
  if (current == nullptr) return SPELL_INVALID;
  fail_call(*call->world, *current, message != nullptr ? message : "no reason was given");
  return SPELL_OK;
}
