// The instructions that are about more than a strand's own frames. Those about other casts are in
// cast_instructions.cpp.
#include "vm/sim/blocks.h"
#include "vm/sim/callbacks.h"
#include "vm/sim/casting.h"
#include "vm/sim/delivery.h"
#include "vm/sim/lifetime.h"
#include "vm/sim/notices.h"
#include "vm/sim/operands.h"
#include "vm/sim/owning.h"
#include "vm/sim/running.h"
#include "vm/sim/timing.h"

namespace spellvm {
namespace {

// A `cast` step counts as much as an op of the game.
constexpr int64_t kCastCost = 20;

bool check_not_deferred(Execution& run) {
  return run.mode != Execution::Mode::Defer || run.fail("a defer cannot fork or finish");
}

// ---- The clock ----

bool elapsed(Execution& run, const Decoded& instruction) {
  operand(run, instruction, 0)->number = to_seconds(elapsed_of(run.world(), run.cast()));
  return true;
}

bool tick_length(Execution& run, const Decoded& instruction) {
  World& world = run.world();
  double& seconds = operand(run, instruction, 0)->number = to_seconds(world.scheduler.tick_length());
  if (!SPELLVM_RARELY(!world.rates.empty())) return true;
  uint64_t work = 0;
  seconds *= factor_of(rate_of(world, run.cast(), work));
  return spend_past_allowance(run, work);
}

// ---- Things and logs ----

bool stop(Execution& run, const Decoded& instruction) {
  const uint64_t id = operand(run, instruction, 0)->bits;
  const auto release = [&] { stop_thing(run.world(), run.cast(), instruction.type, id); };
  if (is_inner(instruction.type, id)) return let_others_run(run, release);
  release();
  return go_on_if_interrupted(run);
}

bool keep(Execution& run, const Decoded& instruction) {
  return let_others_run(
      run, [&] { keep_thing(run.world(), run.cast(), instruction.type, operand(run, instruction, 0)->bits); });
}

bool log_value(Execution& run, const Decoded& instruction) {
  const Slot* value = operand(run, instruction, 1);
  if (is_list(instruction.type) && !spend(run, length_of(value->list, item_of(instruction.type)))) return false;
  if (!is_finite(value, instruction.type)) return run.fail("the value to log is infinite or not a number");
  notify_log(run, instruction);
  return go_on_if_interrupted(run);
}

// ---- `every`. Its schedule is two slots: the instant of the next pass, and the period. ----

bool schedule(Execution& run, const Decoded& instruction) {
  const double first_seconds = operand(run, instruction, 1)->number;
  const double period_seconds = operand(run, instruction, 2)->number;
  if (!check_time(run, first_seconds) || !check_time(run, period_seconds)) return false;
  const Flicks first = to_flicks(first_seconds);
  const Flicks period = to_flicks(period_seconds);
  if (period <= 0) return run.fail("every needs a period of more than zero seconds");
  Slot* slots = operand(run, instruction, 0);
  slots[0].bits = own_instant(run.world(), run.cast()) + static_cast<uint64_t>(first);
  slots[1].bits = static_cast<uint64_t>(period);
  // A schedule that begins in the past has fallen behind by its own choice, so making that up earns it nothing.
  if (SPELLVM_RARELY(first < 0)) run.caught_up = std::max(run.caught_up + first, -kEndOfTime);
  return true;
}

// After a long tick, an `every` may be over its budget for many ticks. It is no runaway while it gains on the clock.
void note_catching_up(Execution& run, uint64_t lag, uint64_t period) {
  World& world = run.world();
  const auto gain = static_cast<Flicks>(std::min({lag, period, uint64_t{kLongestWait}}));
  run.caught_up = std::min(run.caught_up + gain, kEndOfTime);
  Family& family = run.cast().family();
  const bool is_gaining = run.caught_up > world.scheduler.tick_length();
  if (world.budget.is_runaway(family) && is_gaining && world.counts_all_work) family.ticks_over = 0;
}

bool wait_scheduled(Execution& run, const Decoded& instruction) {
  if (!check_may_wait(run)) return false;
  Slot* slots = operand(run, instruction, 0);
  const uint64_t now = own_instant(run.world(), run.cast());
  const uint64_t due = std::exchange(slots[0].bits, slots[0].bits + slots[1].bits);
  const auto length = static_cast<Flicks>(due - now);
  if (length <= 0) {
    note_catching_up(run, now - due, slots[1].bits);
    return true;
  }
  run.result.bits = static_cast<uint64_t>(std::min(length, kLongestWait));
  return run.halt(Stop::Sleep);
}

// ---- Strands and exits ----

bool start_strand(Execution& run, const Decoded& instruction) {
  World& world = run.world();
  if (!check_not_deferred(run)) return false;
  ChildStrand* child = may_nest(world) ? create_child(world, run.cast(), *instruction.callee, nullptr) : nullptr;
  if (child == nullptr) return run.halt(Stop::Failed);
  pass_arguments(run, instruction, child->frame());
  return let_others_run(run, [&] {
    const Deeper nested(world.in_progress.nesting);
    start_fork(world, *child);
  });
}

bool branch(Execution& run, const Decoded& /*unused*/) { return check_may_wait(run) && run.halt(Stop::Branching); }

bool finish(Execution& run, const Decoded& instruction) {
  if (!check_not_deferred(run)) return false;
  end_cast(run.world(), run.cast(), instruction.operands[0] != 0 ? Stage::Cancelled : Stage::Finished);
  return run.halt(Stop::Ended);
}

void push_exit(Strand& strand, Exit& exit) { exit.below = std::exchange(strand.details->exits, &exit); }

SPELLVM_INLINE bool defer(Execution& run, const Decoded& instruction) {
  void* block = run.world().allocate(run.account(), sizeof(Exit), kExitWords);
  if (block == nullptr) return run.halt(Stop::Failed);
  push_exit(*run.strand, *new (block) Exit{nullptr, run.frame(), &instruction});
  return true;
}

bool on(Execution& run, const Decoded& instruction) {
  World& world = run.world();
  const Entity subject = operand(run, instruction, 2)->bits;
  EventHandler* handler =
      create_handler(world, *run.strand, run.frame(), instruction, subject, world.scheduler.next_order());
  if (handler == nullptr) return run.halt(Stop::Failed);
  push_exit(*run.strand, *handler);
  return spend_past_allowance(run, 2 * world.events.add(world.heap, *handler));
}

bool leave(Execution& run, const Decoded& instruction) {
  return let_others_run(
      run, [&] { undo_exits(run.world(), *run.strand, run.frame(), instruction.operands[0], false, run.clean_up); });
}

// ---- Events and other casts ----

bool wait_for(Execution& run, const Decoded& instruction) {
  World& world = run.world();
  const Signature& signature = *instruction.signature;
  const bool is_timed = signature.has(Signature::kTimed);
  Slot* state = operand(run, instruction, 0);
  const Entity subject = state[0].bits;
  const double seconds = is_timed ? state[1].number : 0;
  if (!check_may_wait(run) || !check_time(run, seconds)) return false;
  state[2].bits = 0;
  const Flicks timeout = is_timed ? to_flicks(seconds) : 0;
  if (is_timed && timeout <= 0) return true;
  const bool has_subject = !signature.has(Signature::kAnySubject) && signature.name.hash != world.names.recast;
  const bool can_come = !has_subject || is_alive(world, subject, &run.cast(), nullptr);
  if (!go_on_if_interrupted(run)) return false;
  if (!can_come) return true;

  Strand& strand = *run.strand;
  Waiter* waiter = create_waiter(world, strand, run.frame(), instruction, subject, world.scheduler.next_order());
  if (waiter == nullptr) return run.halt(Stop::Failed);
  world.events.add(world.heap, *waiter);
  strand.timer = nullptr;
  if (is_timed && !wait_by_clock(world, strand, timeout)) {
    remove_waiter(world, strand);
    return run.run_out();
  }
  strand.waiting = Waiting::Event;
  return run.halt(Stop::Listening);
}

// Copies an instruction's last arguments out of the cast, under the names of its signature.
bool collect(Execution& run, const Decoded& instruction, const Fields& fields) {
  if (fields.failed()) return run.halt(Stop::Failed);
  const std::span<const Argument> arguments = instruction.arguments.last(fields.span().size());
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Type type = arguments[i].type;
    const Slot* source = run.at(arguments[i].operand);
    fields[i] = {instruction.signature->fields[i].name.hash, {type}};
    if (is_list(type) && !spend(run, length_of(source->list, item_of(type)))) return false;
    if (!transfer(run.world(), nullptr, fields[i].value.slots, source, type)) return run.halt(Stop::Failed);
  }
  return true;
}

using UseFields = bool (*)(Execution& run, const Decoded& instruction, std::span<NamedValue> fields);

template <UseFields kUse>
SPELLVM_NOINLINE bool with_any_fields(Execution& run, const Decoded& instruction) {
  const Fields fields(run.world(), instruction.signature->fields.size());
  return collect(run, instruction, fields) && kUse(run, instruction, fields.span());
}

// Gives `kUse` the fields that an instruction sends.
template <UseFields kUse>
bool with_fields(Execution& run, const Decoded& instruction) {
  if (SPELLVM_RARELY(!instruction.has_simple_fields)) return with_any_fields<kUse>(run, instruction);
  const std::span<const Field> names = instruction.signature->fields;
  const std::span<const Argument> arguments = instruction.arguments.last(names.size());
  FewFields fields;
  for (size_t i = 0; i < names.size(); ++i)
    fields.set(i, names[i].name.hash, names[i].type, *run.at(arguments[i].operand));
  return kUse(run, instruction, fields.first(names.size()));
}

SPELLVM_INLINE bool emit(Execution& run, const Decoded& instruction, std::span<NamedValue> fields) {
  Event event{instruction.signature->name.hash, operand(run, instruction, 1)->bits, fields};
  return let_others_run(run, [&] { deliver(run.world(), event); });
}

SPELLVM_INLINE bool emit_and_read(Execution& run, const Decoded& instruction, std::span<NamedValue> fields) {
  if (!emit(run, instruction, fields)) return false;
  for (size_t i = 0; i < fields.size(); ++i) {
    const Value& value = fields[i].value;
    if (!value.is_changed) continue;
    if (!spend_past_allowance(run, work_of_copying(size_of(value.list())))) return false;
    Slot* argument = run.at(instruction.arguments[i].operand);
    if (!transfer(run.world(), run.account(), argument, value.slots, value.type)) return run.halt(Stop::Failed);
  }
  return true;
}

// A Cast gives whether it was allowed, and a StartCast gives the cast.
SPELLVM_INLINE bool cast(Execution& run, const Decoded& instruction, std::span<NamedValue> fields) {
  const std::span<const Argument> arguments = instruction.arguments;
  Command request = Command::cast(operand(run, instruction, 1)->bits, run.at(arguments[0].operand)->bits,
                                  run.at(arguments[1].operand)->bits, load_vec3(run.at(arguments[2].operand)),
                                  run.cast().host_value(), fields, false);
  Origin origin{&run.cast()};
  const bool has_options = instruction.opcode == Opcode::StartCast;
  if (has_options) {
    const Signature& options = *instruction.signature;
    request.ignores_cooldown = options.has(Signature::kIgnoresCooldown);
    origin.holder = options.has(Signature::kTied) ? run.strand : nullptr;
    origin.like = run.at(arguments[3].operand)->bits;
    origin.is_lenient = options.has(Signature::kLenient);
  }
  run.limit -= kCastCost * kCellSize;
  const bool goes_on = let_others_run(run, [&] {
    uint64_t id = 0;
    attempt_cast(run.world(), request, origin, id);
    operand(run, instruction, 0)->bits = has_options || id == 0 ? id : 1;
  });
  return goes_on && (!origin.has_failed || run.halt(Stop::Failed));
}

// Telling other spells of a cast takes more of the stack, so there the fields are kept off it.
bool cast_with_fields(Execution& run, const Decoded& instruction) {
  const bool may_be_heard = SPELLVM_RARELY(run.world().events.hears_cast_events());
  return may_be_heard ? with_any_fields<cast>(run, instruction) : with_fields<cast>(run, instruction);
}

}  // namespace

InstructionFunction world_function_for(Opcode opcode) {
  switch (opcode) {
    case Opcode::Elapsed: return asking<elapsed>;
    case Opcode::TickLength: return asking<tick_length>;
    case Opcode::Stop: return changing<stop>;
    case Opcode::Keep: return changing<keep>;
    case Opcode::Log: return changing<log_value>;
    case Opcode::Schedule: return changing<schedule>;
    case Opcode::WaitScheduled: return changing<wait_scheduled>;
    case Opcode::Fork: return changing<start_strand>;
    case Opcode::Parallel:
    case Opcode::Race: return changing<branch>;
    case Opcode::Finish: return changing<finish>;
    case Opcode::Defer: return changing<defer>;
    case Opcode::On: return changing<on>;
    case Opcode::Leave: return changing<leave>;
    case Opcode::WaitFor: return changing<wait_for>;
    case Opcode::Emit: return changing<with_fields<emit>>;
    case Opcode::Ask: return changing<with_any_fields<emit_and_read>>;
    case Opcode::Cast:
    case Opcode::StartCast: return changing<cast_with_fields>;
    default: return cast_function_for(opcode);
  }
}

}  // namespace spellvm
