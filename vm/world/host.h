// Calling the host: ops, queries, and the two fixed callbacks.
#pragma once

#include "vm/world/world.h"

namespace spellvm {

// One callback in progress. What few callbacks need is left unset, as filling it would slow all the others.
struct Call {
  SPELLVM_INLINE Call(Cast* by, const Binding* op, Type type = Type::Nothing) : cast(by), binding(op), returns(type) {}

  // For a callback that may give no answer.
  SPELLVM_INLINE void clear_result() { result[0].bits = result[1].bits = result[2].bits = 0; }

  Cast* cast;
  const Binding* binding;
  uint32_t step = 0;
  Type returns;
  bool is_declined = false;
  bool has_failed = false;
  uint64_t handle = 0;
  uint32_t ordinal = 0;  // With `step`, it makes an op's key. 0 if this is no op.

  Call* outer;
  const Command* request;  // Set if there is no cast: the one that does not exist yet, or null.
  Message* failure;        // Set if it has failed; null without the memory.
  Slot result[3];          // For an op that makes a handle, the host's value. A list is on the cast's account.
};

// Every callback goes through here, so that a tape misses none.
template <class Callback>
SPELLVM_INLINE void call_back(World& world, Call& call, Callback callback) {
  call.outer = std::exchange(world.call, &call);
  callback();
  if (SPELLVM_RARELY(world.tape != nullptr)) world.tape->exchange(call);
  world.call = call.outer;
}

void fail_call(World& world, Call& call, std::string_view message);
// Moves a failed call's message to the world's error.
void take_failure(World& world, Call& call);

uint64_t op_key(Cast& cast, uint32_t step, uint32_t ordinal);
const spell_context& describe(World& world, const Call& call, spell_context& context);

// The step of an op that the host performs itself.
constexpr uint32_t kNativeStep = UINT32_MAX;

// How an op or query is being used.
struct OpUse {
  const Binding* binding;
  uint8_t flags;  // Signature::Flags
  uint32_t step;
  bool keep;
  bool wants_result;
  bool is_parting;  // It is in a `defer`.
};

enum class OpResult : uint8_t { Done, Failed, Report };

// Calls it, and makes its thing. Unless that is Done, the world's error says why; Report does not fail the cast.
OpResult perform_op(World& world, Strand& strand, const OpUse& use, const Slot* arguments, Slot* result);

// The Link::Function that suits a link.
Link::Function choose_link_function(const Link& link);
// The one that suits any.
bool call_in_full(Run& run, const Step& step, const Link& link);

// `cast` and `request` are only for the callback's context.
bool ask_alive(World& world, Entity entity, Cast* cast, const Command* request);

SPELLVM_INLINE bool is_alive(World& world, Entity entity, Cast* cast, const Command* request) {
  if (entity == 0) return false;
  return (world.engine.alive == nullptr && world.tape == nullptr) || ask_alive(world, entity, cast, request);
}

// A Binding::Invoke for those that were bound by name.
void invoke_by_name(World& world, const Slot* arguments, Call& call);

}  // namespace spellvm
