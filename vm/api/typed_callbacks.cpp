// Calls the callbacks that take a struct of arguments: those of spell_engine, and those given to spell_bind_typed().
// The call site has filled in the struct, so only the type of the result matters here.
#include <type_traits>

#include "vm/api/checks.h"
#include "vm/sim/ops.h"

namespace spellvm {
namespace {

template <class Result>
SPELLVM_CALLS_LOOSELY SPELLVM_INLINE bool invoke_typed(const CallSite& site, spell_call* handle, const void* args,
                                                       Call& call) {
  const auto callback = reinterpret_cast<Result (*)(void*, spell_call*, const void*)>(site.function);
  if constexpr (std::is_void_v<Result>) {
    call.result[0] = {};  // A callback that owes a string or a list may leave it empty.
    callback(site.user, handle, args);
  } else if constexpr (std::is_same_v<Result, double>) {
    call.result[0].number = callback(site.user, handle, args);
    return is_finite(call.result[0]);
  } else if constexpr (std::is_same_v<Result, int32_t>) {
    call.result[0].bits = callback(site.user, handle, args) != 0 ? 1 : 0;
  } else {
    call.result[0].bits = callback(site.user, handle, args);
  }
  return true;
}

SPELLVM_CALLS_LOOSELY SPELLVM_INLINE bool invoke_for_vec3(const CallSite& site, spell_call* handle, const void* args,
                                                          Call& call) {
  const auto callback = reinterpret_cast<void (*)(void*, spell_call*, const void*, spell_vec3*)>(site.function);
  spell_vec3 given = {};
  callback(site.user, handle, args, &given);
  store_vec3(call.result, import_vec3(given));
  return is_finite(given);
}

// `none` is never alive, and without the game's callback everything else is.
SPELLVM_INLINE bool invoke_alive(const CallSite& site, spell_call* handle, const void* arguments, Call& call) {
  const auto callback = reinterpret_cast<decltype(spell_engine::alive)>(site.function);
  const auto* args = static_cast<const spell_entity_args*>(arguments);
  const bool is_alive = args->entity != 0 && (callback == nullptr || callback(site.user, handle, args) != 0);
  call.result[0].bits = is_alive ? 1 : 0;
  return true;
}

HostCall::Perform choose_routine_for_void(const CallSite& site) {
  if (site.result_kind == ResultKind::List) return perform<invoke_typed<void>, ResultKind::List>;
  return choose_routine<invoke_typed<void>, ResultKind::Plain>(site);
}

HostCall::Perform choose_routine_for_id(const CallSite& site) {
  if (site.result_kind == ResultKind::OwnedEntity) return perform<invoke_typed<uint64_t>, ResultKind::OwnedEntity>;
  if (site.result_kind == ResultKind::Handle) return choose_routine<invoke_typed<uint64_t>, ResultKind::Handle>(site);
  return choose_plain_routine<invoke_typed<uint64_t>, ArgumentForm::Struct>(site);
}

// Most callbacks that give a bool or a vector are queries with one or two arguments, so they get fewer routines.
template <Callee::Invoke kInvoke, size_t kMostWords = 2>
Callee plain_callee(spell_typed_callback callback, void* user) {
  return {ArgumentForm::Struct, kInvoke, choose_plain_routine<kInvoke, ArgumentForm::Struct, kMostWords>, callback,
          user};
}

}  // namespace

Callee typed_callee(spell_type returns, spell_typed_callback callback, void* user) {
  if (returns == SPELL_NOTHING || returns == SPELL_STRING || (returns & SPELL_LIST) != 0) {
    return {ArgumentForm::Struct, invoke_typed<void>, choose_routine_for_void, callback, user};
  }
  if (returns == SPELL_NUMBER) return plain_callee<invoke_typed<double>, CallSite::kFewWords>(callback, user);
  if (returns == SPELL_BOOL) return plain_callee<invoke_typed<int32_t>>(callback, user);
  if (returns == SPELL_VEC3) return plain_callee<invoke_for_vec3>(callback, user);
  return {ArgumentForm::Struct, invoke_typed<uint64_t>, choose_routine_for_id, callback, user};
}

Callee alive_callee(decltype(spell_engine::alive) callback, void* user) {
  return plain_callee<invoke_alive, 1>(reinterpret_cast<spell_typed_callback>(callback), user);
}

}  // namespace spellvm
