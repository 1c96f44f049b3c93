// The short way to call an op or query whose link is simple. It is a template so that each typed callback can have a
// copy of its own, with its arguments read straight from the frame.
#pragma once

#include "vm/world/activity.h"
#include "vm/world/host.h"

namespace spellvm {

SPELLVM_INLINE bool is_infinite_or_nan(Slot slot) { return slot.bits << 1 >= uint64_t{0x7FF} << 53; }

// A tape traces everything, so it also means the long way.
SPELLVM_INLINE bool may_take_short_way(const Activity& run, const Link& link) {
  const bool is_traced = (run.world().notice_kinds & (SPELL_NOTICE_OP | SPELL_NOTICE_OP_DONE)) != 0;
  if (SPELLVM_RARELY(is_traced)) return false;
  return !SPELLVM_RARELY(run.mode == Activity::Mode::Formula) || (link.flags & Signature::kQuery) != 0;
}

SPELLVM_INLINE void begin_op(Call& call, uint8_t flags, uint32_t step) {
  if ((flags & Signature::kQuery) != 0) return;
  call.step = step;
  call.ordinal = ++call.cast->instance.ops_performed;
}

// After a callback that failed or called the world. False if the run must stop.
bool finish_eventful_op(Activity& run, const Link& link, Call& call);

// `invoke` calls the host, and `give` passes on its result.
template <class Invoke, class Give>
SPELLVM_INLINE bool call_simple_op(Activity& run, const Step& step, const Link& link, Invoke invoke, Give give) {
  World& world = run.world();
  run.limit -= link.cost;
  Call call{run.cast, link.binding, nullptr, world.call};
  call.returns = link.binding->returns;
  begin_op(call, link.flags, step.index);
  world.call = &call;
  invoke(call);
  world.call = call.outer;
  if (step.type != Type::Nothing && !call.has_failed) give(call);
  return !SPELLVM_RARELY(call.has_failed || run.is_disturbed) || finish_eventful_op(run, link, call);
}

}  // namespace spellvm
