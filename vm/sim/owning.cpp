#include "vm/sim/owning.h"

#include "vm/sim/callbacks.h"
#include "vm/sim/notices.h"

namespace spellvm {
namespace {

Thing* find_thing(const World& world, Type type, uint64_t id) {
  return type == Type::Entity ? world.things.find_entity(id) : world.things.find_handle(id);
}

SPELLVM_COLD void report_failed_release(World& world, Call& call) {
  take_failure(world, call);
  notify_error(world, call.cast, nullptr, nullptr);
}

SPELLVM_NOINLINE void release_watched(World& world, Call& call, const spell_release_args& args, bool tells_game) {
  if (world.game.wants_notice(SPELL_NOTICE_RELEASE)) notify_release(world, call, args);
  call_watched(world, call, [&] {
    if (tells_game) world.game.release(world.game.user, &world.callback, &args);
  });
}

// The world's innermost callback is `call`. The thing is forgotten before the game hears of it, so nothing that the
// callback does can release it again.
SPELLVM_INLINE void release(World& world, Call& call, Thing& thing, spell_reason reason) {
  if (SPELLVM_RARELY(thing.has(kThingIsKept))) return discard_thing(world, thing);
  const Binding& binding = *thing.site->binding;
  spell_release_args args{to_string(binding.name), {thing.id, thing.host_value}, 0, reason};
  if (thing.has(kThingIsEntity)) args.entity = std::exchange(args.handle, {}).id;
  call.site = thing.site;
  call.ordinal = thing.ordinal;
  if (SPELLVM_RARELY(thing.is_open())) call.open_position = thing.position();
  world.things.free(world, *call.cast, thing);

  // The game made nothing for a cosmetic op that it left unbound.
  const bool tells_game = world.game.release != nullptr && binding.invoke != nullptr;
  if (SPELLVM_RARELY(world.game.is_watched())) {
    release_watched(world, call, args, tells_game);
  } else if (tells_game) {
    world.game.release(world.game.user, &world.callback, &args);
  }
  if (SPELLVM_RARELY(call.has_failed)) report_failed_release(world, call);
}

SPELLVM_NOINLINE void release_one(World& world, Thing& thing, spell_reason reason) {
  Call call(&thing.strand->cast());
  Call* outer = std::exchange(world.callback.current, &call);
  release(world, call, thing, reason);
  world.callback.current = outer;
}

}  // namespace

SPELLVM_NOINLINE void discard_thing(World& world, Thing& thing) {
  world.things.free(world, thing.strand->cast(), thing);
}

// Cosmetic things and kept handles are counted apart, so that a sound can never change what a gameplay op is given.
void keep_within_limits(World& world, uint64_t handle) {
  Thing* thing = world.things.find_handle(handle);
  if (thing == nullptr || !thing->has(kThingIsOutsideGuards)) return;
  Cast& cast = thing->strand->cast();
  const bool is_cosmetic = thing->has(kThingIsCosmetic);
  const uint32_t kept = cast.extras() != nullptr ? cast.extras()->kept_handles : 0;
  uint32_t count = is_cosmetic ? cast.cosmetic_things : kept;
  if (!world.counts_all_work) count = cast.cosmetic_things + kept;

  if (cast.has_thing_queues) world.things.join_queue(world.heap, cast, *thing);
  if (count > kMostUnguardedThings) {
    if (!cast.has_thing_queues) world.things.start_queues(world, cast);
    Thing* oldest = world.things.oldest_beside(cast, *thing);
    if (oldest != nullptr && oldest != thing) return release_one(world, *oldest, SPELL_RELEASE_FINISHED);
  }
  const uint64_t allowance = world.things.allowance() / (count > kFewUnguardedThings ? 2 : 1);
  if (world.things.words_held(is_cosmetic) > allowance || count > kLargestGuard) {
    release_one(world, *thing, SPELL_RELEASE_FINISHED);
  }
}

void release_things(World& world, Cast& cast, Strand& strand, bool cancelled) {
  Call call(&cast);
  Call* outer = std::exchange(world.callback.current, &call);
  do {
    Thing& thing = *strand.things.last();
    const bool is_cancelled = cancelled && !thing.has(kThingIsFromDefer);
    release(world, call, thing, is_cancelled ? SPELL_RELEASE_CANCELLED : SPELL_RELEASE_FINISHED);
  } while (!strand.things.empty());
  world.callback.current = outer;
}

void stop_thing(World& world, Cast& cast, Type type, uint64_t id) {
  Thing* newest = nullptr;
  for (Thing* thing = find_thing(world, type, id); thing != nullptr; thing = Things::next_with_same_id(thing)) {
    if (&thing->strand->cast() != &cast || thing->has(kThingIsKept) || thing->has(kThingIsPending)) continue;
    if (newest == nullptr || thing->ordinal > newest->ordinal) newest = thing;
  }
  if (newest != nullptr) release_one(world, *newest, SPELL_RELEASE_STOPPED);
}

void forget_thing(World& world, Type type, uint64_t id) {
  for (Thing* next = find_thing(world, type, id); next != nullptr;) {
    Thing* thing = std::exchange(next, Things::next_with_same_id(next));
    if (thing->has(kThingIsPending)) {
      thing->flags |= kThingIsGone;
    } else {
      discard_thing(world, *thing);
    }
  }
}

}  // namespace spellvm
