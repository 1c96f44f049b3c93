#include "vm/sim/owning.h"

#include "vm/sim/callbacks.h"
#include "vm/sim/notices.h"
#include "vm/sim/ties.h"
#include "vm/sim/timing.h"

namespace spellvm {
namespace {

// Once half of the world's allowance is used, the rest is for the casts that have no more than this.
constexpr uint32_t kFewUnguardedThings = 16;

Thing* find_thing(const World& world, Type type, uint64_t id) {
  return type == Type::Entity ? world.things.find_entity(id) : world.things.find_handle(id);
}

// The game may have given the cast the same entity twice, and then this gives the newer.
Thing* find_owned(const World& world, const Cast& cast, Type type, uint64_t id) {
  if (is_inner(type, id)) {
    Thing* thing = world.things.find_inner(id);
    return thing != nullptr && &thing->strand->cast() == &cast ? thing : nullptr;
  }
  Thing* newest = nullptr;
  for (Thing* thing = find_thing(world, type, id); thing != nullptr; thing = Things::next_with_same_id(thing)) {
    if (&thing->strand->cast() != &cast || thing->has(kThingIsKept) || thing->has(kThingIsPending)) continue;
    if (newest == nullptr || thing->ordinal > newest->ordinal) newest = thing;
  }
  return newest;
}

SPELLVM_COLD void report_failed_release(World& world, Call& call) {
  take_failure(world, call);
  notify_error(world, call.cast, nullptr, nullptr);
}

// Readies the callback for a thing, which is about to be freed.
SPELLVM_INLINE void describe_release(const Thing& thing, spell_reason reason, Call& call, spell_release_args& args) {
  call.about = thing.site;
  call.ordinal = thing.ordinal;
  args.op = thing.site->op;
  args.handle = {thing.id, thing.host_value};
  args.reason = reason;
}

// The thing is forgotten before the game hears of it, so nothing that the callback does can release it again.
SPELLVM_NOINLINE void release_one(World& world, Thing& thing, spell_reason reason) {
  if (thing.has(kThingIsTie)) return release_tie(world, thing);
  if (thing.has(kThingIsRate)) return release_rate(world, static_cast<Rate&>(thing));
  if (thing.has(kThingIsKept)) return world.things.free(world, thing);
  Call call(&thing.strand->cast());
  spell_release_args args = {};
  describe_release(thing, reason, call, args);
  if (thing.has(kThingIsEntity)) args.entity = std::exchange(args.handle, {}).id;
  call.open_position = thing.position();
  world.things.free(world, thing);

  if (world.game.wants_notice(SPELL_NOTICE_RELEASE)) notify_release(world, call, args);
  call_back(world, call, [&] {
    if (world.game.release != nullptr && call.about->is_bound)
      world.game.release(world.game.user, &world.callback, &args);
  });
  if (SPELLVM_RARELY(call.has_failed)) report_failed_release(world, call);
}

}  // namespace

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

// It does what release_one() does, with one record for all the callbacks.
SPELLVM_NOINLINE void release_things(World& world, Cast& cast, Strand& strand, bool cancelled) {
  Call call(&cast);
  spell_release_args args;
  args.entity = 0;
  Call* outer = std::exchange(world.callback.current, &call);
  const bool is_plain = !world.game.is_watched() && world.game.release != nullptr;
  do {
    Thing& thing = *strand.things.last();
    const spell_reason reason =
        cancelled && !thing.has(kThingIsFromDefer) ? SPELL_RELEASE_CANCELLED : SPELL_RELEASE_FINISHED;
    if (SPELLVM_RARELY(!is_plain || !Things::is_usual(thing) || !thing.site->is_bound)) {
      release_one(world, thing, reason);
      continue;
    }
    describe_release(thing, reason, call, args);
    world.things.free_usual(world, cast, strand, thing);
    world.game.release(world.game.user, &world.callback, &args);
    if (SPELLVM_RARELY(call.has_failed)) report_failed_release(world, call);
  } while (!strand.things.empty());
  world.callback.current = outer;
}

void stop_thing(World& world, Cast& cast, Type type, uint64_t id) {
  if (Thing* thing = find_owned(world, cast, type, id)) release_one(world, *thing, SPELL_RELEASE_STOPPED);
}

void keep_thing(World& world, Cast& cast, Type type, uint64_t id) {
  Thing* thing = find_owned(world, cast, type, id);
  if (thing == nullptr || thing->has(kThingIsRate)) return;
  if (thing->has(kThingIsTie)) return cut_tie(world, *thing);
  if (thing->has(kThingIsEntity)) return world.things.free(world, *thing);
  const bool was_guarded = !thing->has(kThingIsOutsideGuards);
  world.things.keep(world, *thing);
  if (was_guarded) keep_within_limits(world, id);
}

void forget_thing(World& world, Type type, uint64_t id) {
  for (Thing* next = find_thing(world, type, id); next != nullptr;) {
    Thing* thing = std::exchange(next, Things::next_with_same_id(next));
    if (thing->has(kThingIsPending)) {
      thing->flags |= kThingIsGone;
    } else {
      world.things.free(world, *thing);
    }
  }
}

}  // namespace spellvm
