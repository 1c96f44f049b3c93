#include "vm/sim/callbacks.h"

#include "vm/sim/notices.h"

namespace spellvm {

SPELLVM_COLD void fail_call(World& world, Call& call, std::string_view message) {
  call.is_eventful = true;
  if (!std::exchange(call.has_failed, true)) call.failure = world.scratch.create<Message>();
  if (call.failure != nullptr) call.failure->set(message);
}

SPELLVM_COLD void take_failure(World& world, Call& call) {
  SPELLVM_ASSERT(call.has_failed);
  call.has_failed = false;
  if (call.failure == nullptr) {
    world.run_out();
    return;
  }
  world.error.set(call.site != nullptr ? call.site->binding->name.view() : "alive", " failed: ", call.failure->view());
  world.scratch.destroy(call.failure);
}

uint64_t op_key(const Cast& cast, uint32_t position, uint32_t ordinal) {
  return mix(cast.identity(), uint64_t{position} << 32 | ordinal);
}

const spell_context& describe(World& world, const Call& call, spell_context& context) {
  const Scheduler& clock = world.scheduler;
  context = {&world, 0, to_string({}), 0, 0, 0, clock.now(), clock.tick(), to_string({}), 0, call.handle};
  if (call.site != nullptr) context.op = to_string(call.site->binding->name);
  if (const Cast* cast = call.cast) {
    context.cast = cast->id();
    context.spell = to_string(cast->spell().entry->text);
    context.caster = cast->caster();
    context.target = cast->target();
    context.host_value = cast->host_value();
    if (call.site != nullptr && call.site->is_op) context.key = op_key(*cast, call.position(), call.ordinal);
  } else if (const Command* request = call.request) {
    context.spell = to_string(world.texts.hand_out(request->name));
    context.caster = request->subject;
    context.target = request->target;
    context.host_value = request->host_value;
  }
  return context;
}

SPELLVM_NOINLINE bool ask_alive(World& world, Entity entity, Cast* cast, const Command* request) {
  Call call(cast, request);
  call.returns = Type::Bool;
  call_back(world, call, [&] {
    const spell_entity_args args{entity};
    const bool alive = world.game.alive == nullptr || world.game.alive(world.game.user, &world.callback, &args) != 0;
    call.result[0].bits = alive ? 1 : 0;
  });
  if (SPELLVM_RARELY(call.has_failed)) {
    take_failure(world, call);
    notify_error(world, cast, nullptr, nullptr);
  }
  return call.result[0].bits != 0;
}

}  // namespace spellvm
