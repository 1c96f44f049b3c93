#include "vm/sim/ops.h"

#include "vm/sim/notices.h"
#include "vm/sim/owning.h"
#include "vm/sim/strictness.h"
#include "vm/sim/ties.h"

namespace spellvm {
namespace {

const Slot* word_of(const Execution& run, const CallSite::Source& source) {
  return source.is_fixed ? &source.value : run.at(source.operand);
}

void write_handle(ArgumentForm form, std::byte* place, spell_handle handle) {
  if (form == ArgumentForm::Struct) {
    *reinterpret_cast<spell_handle*>(place) = handle;
    return;
  }
  auto& value = *reinterpret_cast<spell_value*>(place);
  value.id = handle.id;
  value.host_value = handle.host_value;
}

// The listener that heard of the op may have ended a handle that the op is given.
void refresh_handles(const World& world, const CallSite& site, std::byte* arguments) {
  const auto refresh = [&](spell_value& value) { value.host_value = export_handle(world.things, value.id).host_value; };
  for (const CallSite::Source* source : site.conversions) {
    if (item_of(source->type) != Type::Handle) continue;
    std::byte* place = arguments + source->offset;
    if (site.binding->form == ArgumentForm::Struct && !is_list(source->type)) {
      write_handle(ArgumentForm::Struct, place,
                   export_handle(world.things, reinterpret_cast<spell_handle*>(place)->id));
      continue;
    }
    auto& value = *reinterpret_cast<spell_value*>(place);
    if (!is_list(source->type)) refresh(value);
    for (const spell_value& item : std::span(value.items, value.count)) refresh(const_cast<spell_value&>(item));
  }
}

SPELLVM_COLD bool refuse_number(Execution& run, const Decoded& host, size_t word) {
  const Field* field = host.signature->fields.data();
  while (word >= width_of(field->type)) word -= width_of((field++)->type);
  return run.fail("\"", field->name.view(), "\" of ", host.signature->name.view(), " is infinite or not a number");
}

// It goes in the spell's order, so that the error is the same however the game has bound the op.
bool check_arguments(Execution& run, const Decoded& host) {
  for (size_t i = 0; i < host.words.size(); ++i) {
    const Argument& word = host.words[i];
    if (word.type == Type::Number && !is_finite(*run.at(word.operand))) return refuse_number(run, host, i);
  }
  for (size_t i = 0; i < host.words.size(); ++i) {
    const Argument& word = host.words[i];
    if (!is_list(word.type)) continue;
    const Slot* list = run.at(word.operand);
    if (!spend(run, length_of(list->list, item_of(word.type)))) return false;
    if (!is_finite(list, word.type)) return refuse_number(run, host, i);
  }
  return true;
}

// A copy of a call's arguments as they were when it began, in the binding's order. It holds on to the spell's lists,
// since a handler may change the variable that one came from while the game still looks at it.
class ArgumentWords {
 public:
  ArgumentWords(Execution& run, const CallSite& site)
      : run_(run), site_(site), words_(run.world().scratch, site.sources.size()) {
    for (size_t i = 0; i < words_.span().size(); ++i) {
      words_[i] = *word_of(run, site.sources[i]);
      if (is_held(i)) share(words_[i].list);
    }
  }
  ArgumentWords(const ArgumentWords&) = delete;
  ArgumentWords& operator=(const ArgumentWords&) = delete;
  ~ArgumentWords() {
    for (size_t i = 0; i < words_.span().size(); ++i) {
      if (is_held(i)) run_.world().drop(run_.account(), words_[i].list);
    }
  }

  bool failed() const { return words_.failed(); }
  const Slot* data() const { return words_.data(); }

 private:
  bool is_held(size_t i) const {
    return site_.instruction != nullptr && is_list(site_.sources[i].type) && !site_.sources[i].is_fixed;
  }

  Execution& run_;
  const CallSite& site_;
  Borrowed<Slot> words_;
};

// It writes the arguments to a copy of the site's, and tells the listener and the tape.
// An op that finds no memory is forgotten, since nothing cosmetic may fail a cast.
SPELLVM_NOINLINE void keep_as_latest_op(World& world, const CallSite& site, const Slot* words) {
  for (size_t i = 0; i < site.sources.size(); ++i) {
    Thing* thing = site.sources[i].type == Type::Handle ? world.things.find_handle(words[i].bits) : nullptr;
    if (thing != nullptr) world.things.keep_latest_op(world.heap, *thing, *site.binding, words, world.scheduler.now());
  }
}

bool call_with_care(Execution& run, const CallSite& site) {
  World& world = run.world();
  const Binding& binding = *site.binding;
  const ArgumentWords words(run, site);
  if (words.failed()) return run.run_out();
  if (world.config.keep_latest_ops != 0 && site.is_cosmetic) keep_as_latest_op(world, site, words.data());
  Exporter exporter = world.exporter();
  auto* arguments = reinterpret_cast<std::byte*>(exporter.array<Slot>(binding.arguments_size / sizeof(Slot)).data());
  if (arguments != nullptr && binding.invoke != nullptr) {
    std::memcpy(arguments, site.arguments(), binding.arguments_size);
    write_arguments(run, site, arguments, &exporter);
  }

  const auto make_thing = [&](Thing*& thing) { return make_any_thing(run, words.data(), thing); };
  return call_game(run, site, site.result_kind, make_thing, [&] {
    Call& call = run.call;
    call.make_eventful();
    call.result[0] = call.result[1] = call.result[2] = {};
    if (site.is_op() && world.game.wants_notice(SPELL_NOTICE_OP)) {
      notify_op(world, call, words.data());
      if (!exporter.failed() && binding.invoke != nullptr) refresh_handles(world, site, arguments);
      call.removals = world.in_progress.removals;
    }
    if (exporter.failed()) fail_call(world, call, "out of memory");
    call_watched(world, call, [&] {
      if (binding.invoke == nullptr || exporter.failed()) return;
      // The tape must see the refusal, so it cannot wait for call_game().
      if (!binding.invoke(site, &world.callback, arguments, call)) refuse_answer(run);
    });
    return true;
  });
}

// A list that the game gave goes on the cast's account now, or fails the call.
void count_answer(World& world, Call& call) {
  List*& list = call.result[0].list;
  if (world.count_again(call.cast->account(), list)) return;
  list = nullptr;
  if (!call.has_failed) fail_call(world, call, world.error.view());
}

// Settles what an op that can make a thing has made, and turns the game's answer into the spell's result.
bool complete_thing(World& world, Call& call, const CallSite& site, Thing* thing) {
  const bool is_handle = site.result_kind == ResultKind::Handle;
  const uint64_t answer = call.result[0].bits;
  const bool is_made = !call.has_failed && !std::exchange(call.is_declined, false) && (is_handle || answer != 0);
  if (is_handle) call.result[0].bits = is_made || site.is_cosmetic ? call.handle : 0;
  if (thing != nullptr && (!is_made || thing->has(kThingIsGone))) {
    world.things.free(world, *thing);
  } else if (thing != nullptr) {
    thing->flags &= ~kThingIsPending;
    if (is_handle) {
      thing->host_value = answer;
    } else {
      world.things.index_entity(world.heap, *thing, answer);
    }
  }
  if (SPELLVM_RARELY(world.config.strict != 0) && is_made && !is_handle &&
      world.in_progress.removals == call.removals) {
    const Game::TheirModes modes(world.game);
    check_not_reused(world, answer);
  }
  // A removal that was reported before the op returned could not be matched with its entity, so the game is asked.
  if (is_made && !is_handle && SPELLVM_RARELY(world.in_progress.removals != call.removals) &&
      !is_alive(world, answer, call.cast, nullptr)) {
    forget_thing(world, Type::Entity, answer);
  }
  return is_made;
}

// Returns false if the cast must fail. An error in a cosmetic op is only reported.
SPELLVM_COLD bool survive_failure(Execution& run, const CallSite& site) {
  run.call.is_declined = false;
  if (site.result_kind == ResultKind::List) run.world().replace(run.account(), run.call.result[0], nullptr);
  take_failure(run.world(), run.call);
  if (!site.is_cosmetic) return run.halt(Stop::Failed);
  notify_error(run.world(), &run.cast(), site.instruction != nullptr ? run.frame() : nullptr, run.ip);
  return true;
}

// Stores a list that is already on the cast's account, and says how long it is.
SPELLVM_INLINE uint32_t store_list_answer(Execution& run, const CallSite& site) {
  List* list = run.call.result[0].list;
  const uint32_t length = length_of(list, item_of(site.returns));
  if (site.result_words > 0) list = std::exchange(run.at(site.result)->list, list);
  run.world().drop(run.account(), list);
  return length;
}

SPELLVM_INLINE bool invoke_by_name(const CallSite& site, spell_call* handle, const void* arguments, Call& call) {
  std::memset(call.result, 0, sizeof call.result);
  const auto callback = reinterpret_cast<spell_callback>(site.function);
  callback(site.user, handle, static_cast<const spell_value*>(arguments), site.parameter_count);
  return true;
}

HostCall::Perform choose_routine_by_name(const CallSite& site) {
  switch (site.result_kind) {
    case ResultKind::Plain: return choose_plain_routine<invoke_by_name, ArgumentForm::Values>(site);
    case ResultKind::List: return perform<invoke_by_name, ResultKind::List>;
    case ResultKind::Handle: return choose_routine<invoke_by_name, ResultKind::Handle>(site);
    case ResultKind::OwnedEntity: break;
  }
  return perform<invoke_by_name, ResultKind::OwnedEntity>;
}

}  // namespace

SPELLVM_NOINLINE bool convert_arguments(Execution& run, const CallSite& site, std::byte* arguments, Exporter* lists) {
  World& world = run.world();
  const ArgumentForm form = site.binding->form;
  for (const CallSite::Source* source : site.conversions) {
    Slot word = *word_of(run, *source);
    std::byte* place = arguments + source->offset;
    if (source->type == Type::String) {
      write_string(form, place, world.texts.hand_out(word.bits));
    } else if (source->type == Type::Handle) {
      write_handle(form, place, export_handle(world.things, word.bits));
    } else if (is_list(source->type)) {
      SPELLVM_ASSERT(lists != nullptr);
      lists->write(*reinterpret_cast<spell_value*>(place), source->type, &word);
    } else {
      if (source->type == Type::Number && !is_finite(word)) return false;
      if (source->type == Type::Bool) word.bits = word.bits != 0 ? 1 : 0;
      std::memcpy(place, &word, sizeof word);
    }
  }
  return true;
}

void refuse_answer(Execution& run) {
  Call& call = run.call;
  call.result[0] = call.result[1] = call.result[2] = {};
  fail_call(run.world(), call, kNotFinite);
}

SPELLVM_NOINLINE Thing* begin_thing(Execution& run, const Slot* words) {
  World& world = run.world();
  const CallSite& site = *run.call.site;
  const auto flags = static_cast<uint16_t>(site.thing_flags | run.thing_flags);
  if ((flags & kThingIsOutsideGuards) == 0 && !has_room_for_thing(world, run.cast())) {
    run.halt(Stop::Failed);
    return nullptr;
  }
  Strand& strand = (flags & kThingIsKept) != 0 ? run.cast() : *run.strand;
  const bool is_open = site.instruction == nullptr || site.binding->takes_lists;
  Thing* thing = is_open ? world.things.create_open(world, strand, *site.binding, flags, site.position, words)
                         : world.things.create(world, strand, site, flags);
  if (thing != nullptr && run.call.makes_handle() && !world.things.index_handle(world.heap, *thing, run.call.handle)) {
    world.things.free(world, *std::exchange(thing, nullptr));
    world.run_out();
  }
  if (thing == nullptr) {
    run.halt(Stop::Failed);
    return nullptr;
  }
  thing->born = world.scheduler.now();
  thing->ordinal = run.instance().ops_performed;
  for (size_t i = 0; !is_open && i < site.varying.size(); ++i) thing->words()[i] = *run.at(site.varying[i]);
  // It may be one too many, which finish_call() looks into.
  if ((flags & kThingIsOutsideGuards) != 0) run.call.make_eventful();
  return thing;
}

// Nothing has changed since the list was found to fit the cast's account.
SPELLVM_NOINLINE bool take_list_answer(Execution& run) {
  if (const List* list = run.call.result[0].list) run.world().count(*run.account(), list_words(list->capacity));
  return spend(run, store_list_answer(run, *run.call.site));
}

SPELLVM_NOINLINE bool finish_call(Execution& run, Thing* thing) {
  World& world = run.world();
  Call& call = run.call;
  const CallSite& site = *call.site;
  call.restore_site();
  const bool is_list_answer = site.result_kind == ResultKind::List;
  if (is_list_answer) count_answer(world, call);
  const bool can_make = site.result_kind == ResultKind::Handle || site.result_kind == ResultKind::OwnedEntity;
  const bool is_made = can_make && complete_thing(world, call, site, thing);
  if (SPELLVM_RARELY(world.game.wants_notice(SPELL_NOTICE_OP_DONE)) && site.is_op())
    notify_op_done(world, call, is_made);
  if (is_made && call.makes_handle()) keep_within_limits(world, call.handle);
  if (SPELLVM_RARELY(call.has_failed) && !survive_failure(run, site)) return false;

  uint32_t length = 0;
  if (is_list_answer) {
    length = store_list_answer(run, site);
  } else if (site.result_words > 0) {
    copy_plain(run.at(site.result), call.result, site.returns);
  }
  // A call that the game made itself counts toward no budget.
  if (site.instruction == nullptr) return true;
  return go_on_if_interrupted(run) && (!is_list_answer || spend(run, length));
}

SPELLVM_NOINLINE bool perform_with_care(Run& base, HostCall& entry) {
  Execution& run = Execution::of(base);
  const auto& site = static_cast<CallSite&>(entry);
  if (run.only_computes() && site.is_op()) return run.fail("a formula cannot perform an op");
  return check_arguments(run, *site.instruction) && call_with_care(run, site);
}

bool perform_for_game(World& world, Cast& cast, const Binding& binding, Slot* words) {
  Execution run(world, Execution::Mode::Strand);
  run.begin(cast, cast, &cast.instance.root, cast.spell().cells);
  run.spaces[static_cast<size_t>(Space::Frame)] = words;
  run.call.open_position = kNoPosition;
  return call_with_care(run, *binding.open_site);
}

Callee callee_by_name(spell_callback callback, void* user) {
  if (callback == nullptr)
    return {ArgumentForm::Values, [](const CallSite&, spell_call*, const void*, Call&) { return true; }};
  return {ArgumentForm::Values, invoke_by_name, choose_routine_by_name, reinterpret_cast<void (*)()>(callback), user};
}

}  // namespace spellvm
