// Calling the game's ops and queries. There is one routine for it, call_game(). It is inline, so that each kind of
// callback gets copies with what it knows as constants. perform_with_care() wraps the tracing around one more copy.
#pragma once

#include <cstddef>
#include <cstring>

#include "vm/sim/callbacks.h"
#include "vm/sim/execution.h"

namespace spellvm {

// ---- Arguments. Each of these returns false if a number is not finite. ----

SPELLVM_INLINE bool copy_argument(const Execution& run, const CallSite::Copy& copy, std::byte* arguments, Slot& word) {
  word = run.spaces[static_cast<size_t>(copy.space)][copy.slot];
  std::memcpy(arguments + copy.offset, &word, sizeof word);
  return !SPELLVM_RARELY(!is_finite(word)) || !copy.is_number;
}

// Writes the arguments that are not plain copies.
bool convert_arguments(Execution& run, const CallSite& site, std::byte* arguments, Exporter* lists);

// Writes all that change from call to call.
SPELLVM_INLINE bool write_arguments(Execution& run, const CallSite& site, std::byte* arguments, Exporter* lists) {
  for (const CallSite::Copy& copy : site.copies) {
    if (Slot word; !copy_argument(run, copy, arguments, word)) return false;
  }
  return site.conversions.empty() || convert_arguments(run, site, arguments, lists);
}

// ---- The call ----

// A typed callback returns its answer, where one that is bound by name gives it to spell_return(). This refuses one
// that is not finite in the same words as that does.
SPELLVM_COLD void refuse_answer(Execution& run);

// Makes the record of any thing. `words` are the op's arguments, if the site takes lists or is open. Past a guard, it
// gives null and fails the run.
Thing* begin_thing(Execution& run, const Slot* words);

// These do what can follow a callback: all of it, or what a list needs. They return false if the run must stop.
bool finish_call(Execution& run, Thing* thing);
bool take_list_answer(Execution& run);

// The arguments are ready. `make_thing` makes the record of what the op will make, and `invoke` calls the game, as a
// Callee's does. With kIsQuery, the site is known to be a query whose answer is wanted.
template <bool kIsQuery = false, class MakeThing, class Invoke>
SPELLVM_INLINE bool call_game(Execution& run, const CallSite& site, ResultKind kind, MakeThing make_thing,
                              Invoke invoke) {
  Call& call = run.call;
  call.site = &site;
  if (!kIsQuery) run.instance().ops_performed += site.ops;
  if (kind == ResultKind::Handle) call.handle = run.world().things.next_handle();
  if (kind == ResultKind::OwnedEntity) call.removals = run.world().in_progress.removals;

  // The record is made first, so that nothing can fail between the game's making a thing and the cast's owning it.
  Thing* thing = nullptr;
  if ((kind == ResultKind::Handle || kind == ResultKind::OwnedEntity) && !make_thing(thing)) return false;
  if (SPELLVM_RARELY(!invoke())) {
    refuse_answer(run);
    return finish_call(run, thing);
  }
  if (SPELLVM_RARELY(call.is_eventful)) return finish_call(run, thing);

  // The callback only answered, so most of what finish_call() looks at cannot have happened.
  if (kind == ResultKind::List) return take_list_answer(run);
  Slot word = call.result[0];
  if (kind == ResultKind::Handle) {
    if (thing != nullptr) {
      thing->flags &= ~kThingIsPending;
      thing->host_value = word.bits;
    }
    word.bits = call.handle;
  }
  if (kind == ResultKind::OwnedEntity) {
    World& world = run.world();
    if (SPELLVM_RARELY(word.bits == 0 || thing == nullptr || world.config.strict != 0)) return finish_call(run, thing);
    thing->flags &= ~kThingIsPending;
    world.things.index_entity(world.heap, *thing, word.bits);
  }
  if (!kIsQuery && call.site->result_words == 0) return true;
  Slot* result = run.spaces[0] + call.site->result_slot;
  result[0] = word;
  if (kind == ResultKind::Plain && call.site->result_words > 1) {
    result[1] = call.result[1];
    result[2] = call.result[2];
  }
  return true;
}

SPELLVM_INLINE bool make_any_thing(Execution& run, const Slot* words, Thing*& thing) {
  return !run.call.site->makes_thing || (thing = begin_thing(run, words)) != nullptr;
}

// A site runs this, unless it takes lists or its result lies outside the running frame.
template <Callee::Invoke kInvoke, ResultKind kKind>
bool perform(Run& base, HostCall& entry) {
  Execution& run = Execution::of(base);
  auto& site = static_cast<CallSite&>(entry);
  if (SPELLVM_RARELY((run.care & site.care) != 0 || !write_arguments(run, site, site.arguments(), nullptr))) {
    return perform_with_care(run, site);
  }
  return call_game(
      run, site, kKind, [&](Thing*& thing) SPELLVM_INLINE_LAMBDA { return make_any_thing(run, nullptr, thing); },
      [&]() SPELLVM_INLINE_LAMBDA { return kInvoke(site, &run.world().callback, site.arguments(), run.call); });
}

// This does the same for a site that only copies so many words, and whose thing, if any, is an owned handle.
template <Callee::Invoke kInvoke, ResultKind kKind, size_t kWords>
bool perform_few(Run& base, HostCall& entry) {
  Execution& run = Execution::of(base);
  auto& site = static_cast<CallSite&>(entry);
  World& world = run.world();
  if (SPELLVM_RARELY((run.care & site.care) != 0)) return perform_with_care(run, site);
  if (kKind == ResultKind::Handle &&
      SPELLVM_RARELY(!world.things.has_room_for_usual(world, run.cast(), site, world.config.things))) {
    return perform<kInvoke, kKind>(run, site);
  }
  Slot words[kWords + 1];
  SPELLVM_UNROLL
  for (size_t i = 0; i != kWords; ++i) {
    if (!copy_argument(run, site.first_copies[i], site.arguments(), words[i])) return perform_with_care(run, site);
  }
  const auto make_thing = [&](Thing*& thing) SPELLVM_INLINE_LAMBDA {
    thing = &world.things.create_usual(world, run.cast(), *run.strand, site, site.thing_flags | run.thing_flags,
                                       run.call.handle);
    thing->born = world.scheduler.now();
    thing->ordinal = run.instance().ops_performed;
    SPELLVM_UNROLL
    for (size_t i = 0; i != kWords; ++i) thing->words()[i] = words[i];
    return true;
  };
  return call_game(run, site, kKind, make_thing,
                   [&]() SPELLVM_INLINE_LAMBDA { return kInvoke(site, &world.callback, site.arguments(), run.call); });
}

// This does the same for the commonest site of all: a query about one entity of the running frame. A spell often
// branches on the answer, so each load that is spared before the callback counts.
template <Callee::Invoke kInvoke, size_t kOffset>
bool ask_about_entity(Run& base, HostCall& entry) {
  Execution& run = Execution::of(base);
  auto& site = static_cast<CallSite&>(entry);
  if (SPELLVM_RARELY((run.care & kCareWhenWatched) != 0)) return perform_with_care(run, site);
  std::memcpy(site.arguments() + kOffset, run.spaces[0] + site.first_copies[0].slot, sizeof(Slot));
  return call_game<true>(
      run, site, ResultKind::Plain, [](Thing*&) { return true; },
      [&]() SPELLVM_INLINE_LAMBDA { return kInvoke(site, &run.world().callback, site.arguments(), run.call); });
}

// Chooses among the routines above, for a callback whose sites vary at most kMostWords of its arguments' words.
template <Callee::Invoke kInvoke, ResultKind kKind, size_t kMostWords = CallSite::kFewWords>
HostCall::Perform choose_routine(const CallSite& site) {
  if (site.result_kind != kKind) return perform_with_care;
  if constexpr (kKind != ResultKind::OwnedEntity) {
    const bool has_usual_thing = kKind != ResultKind::Handle || (site.thing_flags & kThingIsKept) == 0;
    if (has_usual_thing && site.conversions.empty() && site.copies.size() == kMostWords) {
      return perform_few<kInvoke, kKind, kMostWords>;
    }
    if constexpr (kMostWords > 0) return choose_routine<kInvoke, kKind, kMostWords - 1>(site);
  }
  return perform<kInvoke, kKind>;
}

// Does the same for a callback whose answer is neither a list nor a thing.
template <Callee::Invoke kInvoke, ArgumentForm kForm, size_t kMostWords = CallSite::kFewWords>
HostCall::Perform choose_plain_routine(const CallSite& site) {
  constexpr size_t kFirstEntity = kForm == ArgumentForm::Struct ? 0 : offsetof(spell_value, id);
  if (site.is_query_about_entity(kFirstEntity)) return ask_about_entity<kInvoke, kFirstEntity>;
  return choose_routine<kInvoke, ResultKind::Plain, kMostWords>(site);
}

// Describes a callback whose signature is only known at run time. Without a function, it does nothing.
Callee callee_by_name(spell_callback callback, void* user);

// Calls an op or a query for spell_perform(). `words` has its arguments in the binding's order, and then room for the
// result. A list comes back on the cast's account. Returns false, with the world's error set, if the cast must fail.
bool perform_for_game(World& world, Cast& cast, const Binding& binding, Slot* words);

}  // namespace spellvm
