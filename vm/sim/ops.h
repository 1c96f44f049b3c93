// Calling the game's ops and queries. There is one routine for it, call_game(). It is inline, so that each kind of
// callback gets a copy with what it knows as constants. perform_with_care() wraps the tracing around one more copy.
#pragma once

#include "vm/sim/callbacks.h"
#include "vm/sim/execution.h"
#include "vm/sim/owning.h"

namespace spellvm {

// Writes the arguments that are not plain copies. Returns false if a number is not finite.
bool convert_arguments(Execution& run, const CallSite& site, std::byte* arguments, Exporter* lists);

// Writes the arguments that change from call to call. Returns false if a number is not finite.
SPELLVM_INLINE bool write_arguments(Execution& run, const CallSite& site, std::byte* arguments, Exporter* lists) {
  for (const CallSite::Copy& copy : site.copies) {
    const Slot word = run.spaces[static_cast<size_t>(copy.space)][copy.slot];
    if (SPELLVM_RARELY(!is_finite(word)) && copy.is_number) return false;
    std::memcpy(arguments + copy.offset, &word, sizeof word);
  }
  return site.conversions.empty() || convert_arguments(run, site, arguments, lists);
}

// A typed callback returns its answer, where one that is bound by name gives it to spell_return(). Both refuse one that
// is not finite, and in the same words.
SPELLVM_INLINE void check_answer(World& world, Call& call, bool is_good) {
  if (!SPELLVM_RARELY(!is_good)) return;
  call.result[0] = call.result[1] = call.result[2] = {};
  fail_call(world, call, kNotFinite);
}

// Does all that can follow a callback. Returns false if the run must stop.
bool finish_call(Execution& run, const CallSite& site, Thing* thing);

SPELLVM_INLINE uint8_t flags_for_new_thing(const Execution& run, const CallSite& site) {
  return site.thing_flags | kThingIsPending | (run.mode == Execution::Mode::Defer ? kThingIsFromDefer : 0);
}

SPELLVM_INLINE Strand& owner_of_new_thing(const Execution& run, const CallSite& site) {
  return SPELLVM_RARELY((site.thing_flags & kThingIsKept) != 0) ? run.cast() : *run.strand;
}

SPELLVM_INLINE Thing* create_thing_at_site(Execution& run, const CallSite& site) {
  World& world = run.world();
  Thing* thing =
      world.things.create(world, run.cast(), owner_of_new_thing(run, site), site, flags_for_new_thing(run, site));
  if (SPELLVM_RARELY(thing == nullptr)) return nullptr;
  Slot* word = thing->words();
  for (const Operand operand : site.varying) *word++ = *run.at(operand);
  return thing;
}

SPELLVM_COLD bool refuse_thing(Execution& run, Thing* unindexed);

// The arguments are ready. `create_thing` makes the record of what the op will make, and `invoke` calls the game.
template <class CreateThing, class Invoke>
SPELLVM_INLINE bool call_game(Execution& run, const CallSite& site, ResultKind kind, CreateThing create_thing,
                              Invoke invoke) {
  World& world = run.world();
  Call& call = run.call;
  call.site = &site;
  call.returns = site.returns;
  call.ordinal = run.instance().ops_performed += site.is_op ? 1 : 0;
  if (kind == ResultKind::Handle) call.handle = world.things.next_handle();

  // The record is made first, so that nothing can fail between the game's making a thing and the cast's owning it.
  Thing* thing = nullptr;
  if ((kind == ResultKind::Handle || kind == ResultKind::OwnedEntity) && site.makes_thing) {
    const bool is_guarded = (site.thing_flags & kThingIsOutsideGuards) == 0;
    if (is_guarded && SPELLVM_RARELY(run.cast().guarded_things >= world.config.things))
      return refuse_thing(run, nullptr);
    thing = create_thing();
    if (SPELLVM_RARELY(thing == nullptr)) return refuse_thing(run, nullptr);
    thing->born = world.scheduler.now();
    thing->ordinal = call.ordinal;
    if (kind == ResultKind::Handle && !world.things.index_handle(world.heap, *thing, call.handle))
      return refuse_thing(run, thing);
  }
  if (kind == ResultKind::OwnedEntity) call.removals = world.in_progress.removals;

  invoke();
  if (kind == ResultKind::List || kind == ResultKind::OwnedEntity || SPELLVM_RARELY(call.is_eventful)) {
    return finish_call(run, site, thing);
  }

  // The callback only answered, so most of what finish_call() looks at cannot have happened.
  if (kind == ResultKind::Handle) {
    if (thing != nullptr) {
      if (SPELLVM_RARELY(may_be_one_too_many(world, run.cast(), *thing))) return finish_call(run, site, thing);
      thing->flags &= ~kThingIsPending;
      thing->host_value = call.result[0].bits;
    }
    call.result[0].bits = std::exchange(call.handle, 0);
  }
  if (site.result_words == 0) return true;
  Slot* result = run.spaces[0] + index_of(site.result);
  result[0] = call.result[0];
  if (kind == ResultKind::Plain && site.result_words > 1) {
    result[1] = call.result[1];
    result[2] = call.result[2];
  }
  return true;
}

// This is what a call site runs, unless it takes lists or its result lies outside the running frame.
template <Callee::Invoke kInvoke, ResultKind kKind>
bool perform(Run& base, HostCall& entry) {
  Execution& run = Execution::of(base);
  auto& site = static_cast<CallSite&>(entry);
  const bool is_refused = SPELLVM_RARELY(run.mode == Execution::Mode::Formula) && site.is_op;
  if (SPELLVM_RARELY(run.needs_care | site.is_in_use) || is_refused ||
      SPELLVM_RARELY(!write_arguments(run, site, site.arguments, nullptr))) {
    return perform_with_care(run, site);
  }
  const auto create_thing = [&]() SPELLVM_INLINE_LAMBDA { return create_thing_at_site(run, site); };
  return call_game(run, site, kKind, create_thing, [&]() SPELLVM_INLINE_LAMBDA {
    site.is_in_use = true;
    kInvoke(*site.binding, &run.world().callback, site.arguments, run.call);
    site.is_in_use = false;
  });
}

// Describes a callback whose signature is only known at run time. Without a function, it does nothing.
Callee callee_by_name(spell_callback callback, void* user);

// Calls an op or a query for spell_perform(). `words` has its arguments in the binding's order, and then room for the
// result. A list comes back on the cast's account. Returns false, with the world's error set, if the cast must fail.
bool perform_for_game(World& world, Cast& cast, const Binding& binding, Slot* words);

}  // namespace spellvm
