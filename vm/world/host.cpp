#include "vm/world/host.h"

#include <cmath>

#include "vm/world/notices.h"
#include "vm/world/short_op.h"

namespace spellvm {
namespace {

SPELLVM_COLD bool refuse_number(Activity& run, const Step& step, size_t word) {
  const Signature& import = run.cast->code().imports[step.operands[1]];
  const Field* field = import.fields.data();
  while (word >= width_of(field->type)) word -= width_of((field++)->type);
  return run.fail("\"", field->name.view(), "\" of ", import.name.view(), " is infinite or not a number");
}

SPELLVM_INLINE bool gather(Activity& run, const Step& step, Slot* arguments) {
  Slot* next = arguments;
  for (const Argument& word : step.words) {
    *next = *run.at(word.operand);
    if (word.type == Type::Number && SPELLVM_RARELY(is_infinite_or_nan(*next))) {
      return refuse_number(run, step, static_cast<size_t>(next - arguments));
    }
    ++next;
  }
  return true;
}

bool check_lists(Activity& run, const Step& step, const Slot* arguments) {
  for (size_t i = 0; i < step.words.size(); ++i) {
    const Type type = step.words[i].type;
    if (!is_list(type)) continue;
    if (!spend(run, length_of(arguments[i].list, item_of(type)))) return false;
    if (!is_finite(arguments + i, type)) return refuse_number(run, step, i);
  }
  return true;
}

SPELLVM_COLD OpResult failed_op(World& world, Call& call, uint8_t flags) {
  take_failure(world, call);
  if (is_list(call.returns)) world.drop(call.cast->account(), call.result[0].list);
  return (flags & Signature::kCosmetic) != 0 ? OpResult::Report : OpResult::Failed;
}

// False if the run must stop.
SPELLVM_COLD bool handle_failure(Activity& run, OpResult result) {
  if (result == OpResult::Failed) return run.halt(Stop::Failed);
  notify_error(run.world(), run.cast, run.frame(), run.ip);
  return true;
}

bool give_list(Activity& run, const Step& step, Type type, List* list) {
  const uint32_t length = length_of(list, item_of(type));
  if (step.type == Type::Nothing) {
    run.world().drop(run.account(), list);
  } else {
    run.world().replace(run.account(), *run.at(step.operands[0]), list);
  }
  return may_go_on(run) && spend(run, length);
}

bool call_with(Activity& run, const Step& step, const Link& link, const Slot* arguments) {
  const OpUse use{link.binding,
                  link.flags,
                  step.index,
                  step.operands[2] != 0,
                  step.type != Type::Nothing,
                  run.mode == Activity::Mode::Defer};
  Slot result[3];
  const OpResult outcome = perform_op(run.world(), *run.strand, use, arguments, result);
  if (SPELLVM_RARELY(outcome != OpResult::Done) && !handle_failure(run, outcome)) return false;
  if (is_list(link.binding->returns)) return give_list(run, step, link.binding->returns, result[0].list);
  copy_plain(run.at(step.operands[0]), result, step.type);
  return may_go_on(run);
}

// For ops with lists, many arguments, or parameters in another order than the spell's.
SPELLVM_NOINLINE bool call_rearranged(Activity& run, const Step& step, const Link& link) {
  World& world = run.world();
  const Borrowed<Slot> given(world.scratch, step.words.size());
  const Borrowed<Slot> arranged(world.scratch, link.binding->words);
  if (given.failed() || arranged.failed()) return run.fail("out of memory");
  if (!gather(run, step, given.data()) || !check_lists(run, step, given.data())) return false;
  arrange_arguments(link, given.data(), arranged.data());

  // A handler may change the variable that a list came from while the host still looks at it.
  for (size_t i = 0; i < step.words.size(); ++i) {
    if (is_list(step.words[i].type)) share(given[i].list);
  }
  const bool goes_on = call_with(run, step, link, arranged.data());
  for (size_t i = 0; i < step.words.size(); ++i) {
    if (is_list(step.words[i].type)) world.drop(run.account(), given[i].list);
  }
  return goes_on;
}

// For a simple op or query that has no typed callback.
bool call_simply(Run& base, const Step& step, const Link& link) {
  Activity& run = Activity::of(base);
  if (!may_take_short_way(run, link.flags)) return call_in_full(run, step, link);
  Slot arguments[kFewWords];
  if (!gather(run, step, arguments)) return false;
  Call call(run.cast, link.binding, link.binding->returns);
  call.clear_result();
  begin_op(call, link.flags, step.index);
  if (call_untraced(run.world(), call, [&] { link.binding->invoke(run.world(), arguments, call); })) {
    copy_plain(run.at(step.operands[0]), call.result, step.type);
  }
  return !SPELLVM_RARELY(call.has_failed || run.is_disturbed) || finish_eventful_op(run, step, call);
}

Thing* make_room_for_thing(World& world, Strand& strand, const OpUse& use, const Call& call, const Slot* arguments) {
  const bool is_kept = use.keep || (use.flags & Signature::kOwned) == 0;
  const bool is_loose = is_kept || (use.flags & Signature::kCosmetic) != 0;
  const auto flags = static_cast<uint8_t>((call.handle == 0 ? Thing::kEntity : 0) | (is_loose ? Thing::kLoose : 0) |
                                          (is_kept ? Thing::kKept : 0) | (use.is_parting ? Thing::kParting : 0));
  return create_thing(world, is_kept ? strand.cast->main : strand, *use.binding, flags, arguments);
}

}  // namespace

Link::Function choose_link_function(const Link& link) {
  const Binding& binding = *link.binding;
  const bool has_plain_arguments = link.sources == nullptr && binding.words <= kFewWords && !binding.takes_lists;
  if (!has_plain_arguments || binding.invoke == nullptr || is_list(binding.returns)) return call_in_full;
  if (binding.short_way != nullptr && binding.flags == link.flags) return binding.short_way;
  const bool makes_thing = (link.flags & Signature::kOwned) != 0 || binding.returns == Type::Handle;
  return makes_thing ? call_in_full : call_simply;
}

SPELLVM_NOINLINE bool call_in_full(Run& base, const Step& step, const Link& link) {
  Activity& run = Activity::of(base);
  if (run.mode == Activity::Mode::Formula && (link.flags & Signature::kQuery) == 0)
    return run.fail("a formula cannot perform an op");
  if (link.sources != nullptr || link.binding->takes_lists || link.binding->words > kFewWords) {
    return call_rearranged(run, step, link);
  }
  Slot arguments[kFewWords];
  return gather(run, step, arguments) && call_with(run, step, link, arguments);
}

bool call_host(Run& run, const Step& step) {
  const Link& link = run.links[step.operands[1]];
  run.limit -= link.cost;
  return call_in_full(run, step, link);
}

SPELLVM_NOINLINE bool finish_eventful_op(Activity& run, const Step& step, Call& call) {
  const uint8_t flags = run.links[step.operands[1]].flags;
  return (!call.has_failed || handle_failure(run, failed_op(run.world(), call, flags))) && may_go_on(run);
}

SPELLVM_NOINLINE void make_late_call(World& world, Activity& activity) {
  const Step& step = activity.step();
  const Link& link = activity.links[step.operands[1]];
  Call& call = *new (&activity.late_call) Call(activity.cast, link.binding, link.binding->returns);
  if ((link.flags & Signature::kQuery) == 0) {
    call.step = step.index;
    call.ordinal = activity.instance->ops_performed;
  }
  activity.has_late_call = true;
  world.call = &call;
}

SPELLVM_NOINLINE bool finish_late_call(Activity& run, const Step& step, const Slot* result) {
  run.has_late_call = false;
  run.world().call = run.outer_call;
  if (!run.late_call.has_failed) copy_plain(run.at(step.operands[0]), result, step.type);
  return finish_eventful_op(run, step, run.late_call);
}

OpResult perform_op(World& world, Strand& strand, const OpUse& use, const Slot* arguments, Slot* result) {
  const Binding& binding = *use.binding;
  const bool is_op = (use.flags & Signature::kQuery) == 0;
  const bool is_owned = is_op && (use.flags & Signature::kOwned) != 0;
  const bool makes_handle = is_op && binding.returns == Type::Handle;
  Call call(strand.cast, &binding, binding.returns);
  call.clear_result();
  begin_op(call, use.flags, use.step);
  if (makes_handle) call.handle = ++world.last_handle;

  // The thing's place is made first, so that nothing can fail between the host's making it and the cast's owning it.
  Thing* thing = nullptr;
  if ((is_owned && !use.keep) || (makes_handle && use.wants_result)) {
    thing = make_room_for_thing(world, strand, use, call, arguments);
    if (thing == nullptr) return OpResult::Failed;
    begin_thing(world, *thing, call);
  }

  if (SPELLVM_RARELY(is_op && wants_notice(world, SPELL_NOTICE_OP))) notify_op(world, call, arguments);
  const uint64_t removals = world.removals;
  call_back(world, call, [&] {
    if (binding.invoke != nullptr) binding.invoke(world, arguments, call);
  });

  const bool is_refused = call.has_failed || call.is_declined;
  const bool made = !is_refused && (makes_handle || (is_owned && call.result[0].bits != 0));
  for (size_t i = 0; i < 3; ++i) result[i] = call.result[i];
  if (makes_handle) result[0].bits = made || (use.flags & Signature::kCosmetic) != 0 ? call.handle : 0;
  if (thing != nullptr) complete_thing(world, *thing, made, call.result[0].bits);
  // A removal that was reported before the op returned could not be matched with its entity, so the host is asked.
  if (SPELLVM_RARELY(world.removals != removals) && made && !makes_handle &&
      !is_alive(world, result[0].bits, strand.cast, nullptr)) {
    forget_thing(world, Type::Entity, result[0].bits);
  }
  if (SPELLVM_RARELY(is_op && wants_notice(world, SPELL_NOTICE_OP_DONE))) notify_op_done(world, call, result, made);
  if (SPELLVM_RARELY(strand.cast->loose_things > kMostLooseThings) && made)
    release_oldest_loose(world, *strand.cast, use.step, call.handle);
  return SPELLVM_RARELY(call.has_failed) ? failed_op(world, call, use.flags) : OpResult::Done;
}

void invoke_by_name(World& world, const Slot* arguments, Call& call) {
  const Binding& binding = *call.binding;
  Exporter exporter(world);
  const std::span<spell_value> values = exporter.array<spell_value>(binding.parameters.size());
  for (size_t i = 0; i < values.size(); ++i) {
    exporter.write(values[i], binding.parameters[i].type, arguments);
    arguments += width_of(binding.parameters[i].type);
  }
  if (exporter.failed()) return fail_call(world, call, "out of memory");
  binding.callback(binding.user, &world.call_handle, values.data(), static_cast<uint32_t>(values.size()));
}

bool ask_alive(World& world, Entity entity, Cast* cast, const Command* request) {
  Call call(cast, nullptr, Type::Bool);
  call.request = request;
  call_back(world, call, [&] {
    const spell_entity_args args{entity};
    const bool alive = world.engine.alive == nullptr || world.engine.alive(world.user, &world.call_handle, &args) != 0;
    call.result[0].bits = alive ? 1 : 0;
  });
  if (SPELLVM_RARELY(call.has_failed)) {
    take_failure(world, call);
    notify_error(world, cast, nullptr, nullptr);
  }
  return call.result[0].bits != 0;
}

void fail_call(World& world, Call& call, std::string_view message) {
  if (!std::exchange(call.has_failed, true)) call.failure = world.scratch.create<Message>();
  if (call.failure != nullptr) call.failure->set(message);
}

void take_failure(World& world, Call& call) {
  world.error.set(call.binding != nullptr ? call.binding->name.view() : "alive",
                  " failed: ", call.failure != nullptr ? call.failure->view() : "out of memory");
  if (call.failure != nullptr) world.scratch.destroy(std::exchange(call.failure, nullptr));
}

uint64_t op_key(Cast& cast, uint32_t step, uint32_t ordinal) {
  return mix(cast.identity(), uint64_t{step} << 32 | ordinal);
}

const spell_context& describe(World& world, const Call& call, spell_context& context) {
  context = {&world, 0, to_string({}), 0, 0, 0, world.now, world.tick, to_string({}), 0, call.handle};
  if (call.binding != nullptr) context.op = to_string(call.binding->name);
  if (Cast* cast = call.cast) {
    context.cast = cast->id();
    context.spell = to_string(world.text_of(cast->code().name.hash));
    context.caster = cast->caster();
    context.target = cast->target();
    context.host_value = cast->family->host_value;
    if (call.ordinal != 0) context.key = op_key(*cast, call.step, call.ordinal);
  } else if (const Command* request = call.request) {
    context.spell = to_string(world.text_of(request->name));
    context.caster = request->subject;
    context.target = request->target;
    context.host_value = request->host_value;
  }
  return context;
}

}  // namespace spellvm
