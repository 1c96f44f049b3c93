#include "vm/sim/callbacks.h"

#include "vm/sim/notices.h"

namespace spellvm {

SPELLVM_COLD void fail_call(World& world, Call& call, std::string_view message) {
  call.make_eventful();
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
  world.error.set(call.op_site() != nullptr ? call.op_site()->binding->name.view() : "alive",
                  " failed: ", call.failure->view());
  world.scratch.destroy(call.failure);
}

uint64_t op_key(const Cast& cast, uint32_t position, uint32_t ordinal) {
  return mix(cast.identity(), uint64_t{position} << 32 | ordinal);
}

const spell_context& describe(World& world, const Call& call, spell_context& context) {
  const CallSite* op = call.op_site();
  context.world = &world;
  context.time = world.scheduler.now();
  context.tick = world.scheduler.tick();
  context.op = op != nullptr ? op->op : to_string({});
  context.key = 0;
  context.handle = !call.is_op_or_query() || call.makes_handle() ? call.handle : 0;
  if (const Cast* cast = call.cast) {
    context.cast = cast->id();
    context.spell = to_string(cast->spell().entry->text);
    context.caster = cast->caster();
    context.target = cast->target();
    context.host_value = cast->host_value();
    if (op != nullptr && op->is_op()) context.key = op_key(*cast, call.position(), call.op_ordinal());
  } else {
    const Command request = call.request != nullptr ? *call.request : Command{};
    context.cast = 0;
    context.spell = to_string(world.texts.hand_out(request.name));
    context.caster = request.subject;
    context.target = request.target;
    context.host_value = request.host_value;
  }
  return context;
}

SPELLVM_NOINLINE bool ask_alive(World& world, Entity entity, Cast* cast, const Command* request) {
  Call call(cast, kYesOrNo, request);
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
