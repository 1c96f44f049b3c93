// The short way to call the host, for a link whose arguments are few, in the same order, and not lists. It is inline so
// that each typed callback can have a copy of its own, with what it knows of its op as constants.
#pragma once

#include "vm/world/activity.h"
#include "vm/world/host.h"
#include "vm/world/things.h"

namespace spellvm {

SPELLVM_INLINE bool is_infinite_or_nan(Slot slot) { return slot.bits << 1 >= uint64_t{0x7FF} << 53; }

// A tape traces everything, so it also means the long way. `flags` are Signature::Flags, here and below.
SPELLVM_INLINE bool may_take_short_way(const Activity& run, uint8_t flags) {
  const bool is_traced = (run.world().notice_kinds & (SPELL_NOTICE_OP | SPELL_NOTICE_OP_DONE)) != 0;
  if (SPELLVM_RARELY(is_traced)) return false;
  return (flags & Signature::kQuery) != 0 || !SPELLVM_RARELY(run.mode == Activity::Mode::Formula);
}

SPELLVM_INLINE void begin_op(Call& call, uint8_t flags, uint32_t step) {
  if ((flags & Signature::kQuery) != 0) return;
  call.step = step;
  call.ordinal = ++call.cast->instance.ops_performed;
}

// `invoke` calls the host, and leaves its answer in the call. False if the callback failed.
template <class Invoke>
SPELLVM_INLINE bool call_untraced(World& world, Call& call, Invoke invoke) {
  call.outer = std::exchange(world.call, &call);
  invoke();
  world.call = call.outer;
  return !SPELLVM_RARELY(call.has_failed);
}

// After a callback that failed or called the world. False if the run must stop.
bool finish_eventful_op(Activity& run, const Step& step, Call& call);
// The same after one that was given a late call.
bool finish_late_call(Activity& run, const Step& step, const Slot* result);

// For a typed op or query that makes no thing. `invoke` calls the host, and writes its answer. Whatever the callback
// asks of the world goes through current_call().
template <class Invoke>
SPELLVM_INLINE bool call_simple_op(Activity& run, const Step& step, uint8_t flags, Type returns, Invoke invoke) {
  if ((flags & Signature::kQuery) == 0) ++run.instance->ops_performed;
  Slot result[3] = {};
  invoke(result);
  if (SPELLVM_RARELY(run.has_late_call)) {
    const Slot copy[] = {result[0], result[1], result[2]};  // So that the result itself can stay in registers.
    return finish_late_call(run, step, copy);
  }
  if (step.type != Type::Nothing) copy_plain(run.spaces[0] + index_of(step.operands[0]), result, returns);
  return true;
}

// For an owned op that returns a handle, in a step without `keep`.
template <class Invoke>
SPELLVM_INLINE bool call_handle_op(Activity& run, const Step& step, const Link& link, uint8_t flags,
                                   std::span<const Slot> arguments, Invoke invoke) {
  World& world = run.world();
  Call call(run.cast, link.binding, Type::Handle);
  begin_op(call, flags, step.index);
  call.handle = ++world.last_handle;
  const bool is_cosmetic = (flags & Signature::kCosmetic) != 0;
  const uint8_t kind = (is_cosmetic ? Thing::kLoose : 0) | (run.mode == Activity::Mode::Defer ? Thing::kParting : 0);
  Thing* thing = add_thing(world, *run.strand, *call.binding, kind, static_cast<uint32_t>(arguments.size()));
  if (SPELLVM_RARELY(thing == nullptr)) return run.halt(Stop::Failed);
  for (size_t i = 0; i < arguments.size(); ++i) thing->arguments()[i].bits = arguments[i].bits;
  begin_thing(world, *thing, call);

  const bool made = call_untraced(world, call, [&] { invoke(call.result); }) && !SPELLVM_RARELY(call.is_declined);
  complete_thing(world, *thing, made, call.result[0].bits);
  if (step.type != Type::Nothing) run.within_reach(step.operands[0])->bits = made || is_cosmetic ? call.handle : 0;
  if (SPELLVM_RARELY(run.cast->loose_things > kMostLooseThings) && made) {
    release_oldest_loose(world, *run.cast, step.index, call.handle);
  }
  return !SPELLVM_RARELY(call.has_failed || run.is_disturbed) || finish_eventful_op(run, step, call);
}

}  // namespace spellvm
