// What the C functions check before they call inward.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "vm/sim/world.h"

namespace spellvm {

// A function that works on the whole world may not be called from a callback, and checks that with this.
inline spell_status check_idle(World* world) {
  if (world == nullptr) return SPELL_INVALID;
  const bool is_busy =
      world->callback.current != nullptr || world->in_progress.visitors > 0 || world->in_progress.is_read_only;
  return is_busy ? world->refuse(SPELL_BUSY, "this works on the whole world, so it cannot be called inside a callback")
                 : SPELL_OK;
}

// The status of a call with a null or malformed argument.
inline spell_status invalid(World* world,
                            const char* why = "an argument is null, or was not set up by its init function") {
  return world != nullptr ? world->refuse(SPELL_INVALID, why) : SPELL_INVALID;
}

// Structs that start with their size. One that has gained fields may still have the size of its first release, and what
// it then lacks takes its default.
template <class Struct>
constexpr size_t kFirstSize = sizeof(Struct);
template <>
inline constexpr size_t kFirstSize<spell_request> = offsetof(spell_request, ignore_cooldown);
template <>
inline constexpr size_t kFirstSize<spell_config> = offsetof(spell_config, strict);

template <class Struct>
bool is_set_up(const Struct* given) {
  return given != nullptr && given->size >= kFirstSize<Struct>;
}

template <class Struct>
spell_status set_up(Struct* given, size_t size, const Struct& defaults) {
  if (given == nullptr || size < kFirstSize<Struct> || size > UINT32_MAX) return SPELL_INVALID;
  std::memset(static_cast<void*>(given), 0, size);
  std::memcpy(given, &defaults, std::min(size, sizeof(Struct)));
  given->size = static_cast<uint32_t>(size);
  return SPELL_OK;
}

// Returns false if it has only one of its two functions.
inline bool read_allocator(const spell_allocator* given, Allocator& allocator) {
  if (given == nullptr || (given->allocate == nullptr && given->free == nullptr)) return true;
  allocator = Allocator(given->allocate, given->free, given->user);
  return given->allocate != nullptr && given->free != nullptr;
}

inline spell_status pass_on(spell_status status, const Message& message, spell_message* out) {
  static_assert(sizeof out->text == Message::kCapacity);
  if (out != nullptr) std::strcpy(out->text, status == SPELL_OK ? "" : message.c_str());  // NOLINT(*insecureAPI*)
  return status;
}

// Describes a callback that takes a struct of arguments, and returns a C type.
Callee typed_callee(spell_type returns, spell_typed_callback callback, void* user);
// Does the same for the query `alive`, whose callback may be null.
Callee alive_callee(decltype(spell_engine::alive) callback, void* user);

// Binds an engine's callbacks. Returns false if memory ran out.
bool bind_standard_engine(World& world, const spell_engine& engine);

}  // namespace spellvm
