// The instructions that are about more than a strand's own frames.
#include <cmath>

#include "vm/world/blocks.h"
#include "vm/world/casting.h"
#include "vm/world/lifetime.h"
#include "vm/world/notices.h"
#include "vm/world/scheduler.h"
#include "vm/world/things.h"

namespace spellvm {
namespace {

class WorldStep {
 public:
  WorldStep(Activity& run, const Step& step) : run_(run), world_(run.world()), cast_(*run.cast), step_(step) {}

  bool act() {
    if (run_.mode == Activity::Mode::Formula) return run_.fail("a formula cannot change anything");
    switch (step_.opcode) {
      case Opcode::Stop: stop_thing(world_, cast_, step_.type, operand(0)->bits); return true;
      case Opcode::Log: return log();
      case Opcode::Schedule: return schedule();
      case Opcode::WaitScheduled: return wait_scheduled();
      case Opcode::Fork: return fork();
      case Opcode::Parallel:
      case Opcode::Race: return check_may_wait(run_) && run_.halt(Stop::Branching);
      case Opcode::Finish: return finish();
      case Opcode::Defer:
        return push_exit(static_cast<Exit*>(world_.allocate(cast_.account(), sizeof(Exit), kExitWords)));
      case Opcode::On: return push_exit(listen(operand(2)->bits));
      case Opcode::Leave:
        undo_exits(world_, *run_.strand, run_.frame(), step_.operands[0], false, run_.clean_up);
        return true;
      case Opcode::WaitFor: return wait_for();
      case Opcode::Emit: return emit();
      case Opcode::Cast: return cast();
      case Opcode::Cancel: cancel_tagged(world_, operand(1)->bits, operand(0)->bits, &cast_); return true;
      default: return set_cooldown();
    }
  }

 private:
  Slot* operand(size_t which) const { return run_.at(step_.operands[which]); }
  bool failed() { return run_.halt(Stop::Failed); }
  bool check_time(double seconds) { return std::isfinite(seconds) || run_.fail("a time is infinite or not a number"); }
  bool check_not_deferred() { return run_.mode != Activity::Mode::Defer || run_.fail("a defer cannot fork or finish"); }

  bool log() {
    if (is_list(step_.type) && !spend(run_, length_of(operand(1)->list, item_of(step_.type)))) return false;
    if (!is_finite(operand(1), step_.type)) return run_.fail("the value to log is infinite or not a number");
    notify_log(run_, step_);
    return true;
  }

  // A schedule is the instant of the next pass, and the period.
  bool schedule() {
    const double first = operand(1)->number;
    const double period = operand(2)->number;
    if (!check_time(first) || !check_time(period)) return false;
    if (to_flicks(period) <= 0) return run_.fail("every needs a period of more than zero seconds");
    operand(0)[0].bits = static_cast<uint64_t>(world_.now + to_flicks(first));
    operand(0)[1].bits = static_cast<uint64_t>(to_flicks(period));
    return true;
  }

  bool wait_scheduled() {
    if (!check_may_wait(run_)) return false;
    Slot* schedule = operand(0);
    const auto due = static_cast<Flicks>(schedule[0].bits);
    schedule[0].bits += schedule[1].bits;
    if (due <= world_.now) return true;
    run_.result.bits = static_cast<uint64_t>(std::min(due - world_.now, to_flicks(kLongestSeconds)));
    return run_.halt(Stop::Sleep);
  }

  bool fork() {
    if (!check_not_deferred()) return false;
    Offshoot* fork = may_nest(world_) ? create_offshoot(world_, cast_, *step_.callee, nullptr) : nullptr;
    if (fork == nullptr) return failed();
    pass_arguments(run_, step_, fork->frame);
    ++world_.nesting;
    start_strand(world_, *fork, true);
    --world_.nesting;
    return true;
  }

  bool finish() {
    if (!check_not_deferred()) return false;
    end_cast(world_, cast_, step_.operands[0] != 0 ? Outcome::Cancelled : Outcome::Finished);
    return run_.halt(Stop::Ended);
  }

  Listener* listen(Entity subject) {
    Listener* listener = create_listener(world_, *run_.strand, run_.frame(), step_, subject, ++world_.last_order);
    if (listener != nullptr) insert_listener(world_, listener);
    return listener;
  }

  bool push_exit(Exit* exit) {
    if (exit == nullptr) return failed();
    *exit = {run_.strand->exits, run_.frame(), &step_};
    run_.strand->exits = exit;
    return true;
  }

  bool wait_for() {
    const Signature& signature = signature_of(cast_, step_);
    const bool is_timed = signature.has(Signature::kTimed);
    Slot* state = operand(0);
    const Entity subject = state[0].bits;
    const double timeout = is_timed ? state[1].number : 0;
    if (!check_may_wait(run_) || !check_time(timeout)) return false;
    state[2].bits = 0;
    if (is_timed && to_flicks(timeout) <= 0) return true;
    const bool has_subject = !signature.has(Signature::kAnySubject) && signature.name.hash != world_.names.recast;
    if (has_subject && !is_alive(world_, subject, &cast_, nullptr)) return true;
    if (!may_go_on(run_)) return false;

    Strand& strand = *run_.strand;
    Listener* listener = listen(subject);
    if (listener == nullptr) return failed();
    strand.alarm = {};
    if (is_timed && !wait_for_time(world_, strand, to_flicks(timeout))) {
      remove_listener(world_, listener);
      return failed();
    }
    strand.alarm.listener = listener;
    strand.waiting = Waiting::Event;
    return run_.halt(Stop::Listening);
  }

  // Copies arguments out of the cast, under the signature's names.
  bool collect(const Signature& signature, std::span<const Argument> arguments, const Fields& fields) {
    if (fields.failed()) return failed();
    for (size_t i = 0; i < arguments.size(); ++i) {
      const Type type = arguments[i].type;
      const Slot* source = run_.at(arguments[i].operand);
      fields[i] = {signature.fields[i].name.hash, {type}};
      if (is_list(type) && !spend(run_, length_of(source->list, item_of(type)))) return false;
      if (!transfer(world_, nullptr, fields[i].value.slots, source, type)) return failed();
    }
    return true;
  }

  bool emit() {
    const Signature& signature = cast_.code().signatures[step_.operands[0]];
    const Fields fields(world_, step_.arguments.size());
    if (!collect(signature, step_.arguments, fields)) return false;
    Event event{signature.name.hash, operand(1)->bits, fields.span()};
    deliver(world_, event);
    return true;
  }

  bool cast() {
    const std::span<const Argument> arguments = step_.arguments;
    const Fields fields(world_, arguments.size() - 3);
    if (!collect(cast_.code().signatures[step_.operands[2]], arguments.subspan(3), fields)) return false;
    Command request{Command::Kind::Cast};
    request.name = operand(1)->bits;
    request.subject = run_.at(arguments[0].operand)->bits;
    request.target = run_.at(arguments[1].operand)->bits;
    request.point = load_vec3(run_.at(arguments[2].operand));
    request.host_value = cast_.family->host_value;
    request.fields = fields.span();
    run_.limit -= kCastCost * kOpSize;
    uint64_t id = 0;
    const bool started = start_cast(world_, request, &cast_, id) == SPELL_OK;
    operand(0)->bits = started ? 1 : 0;
    return true;
  }

  bool set_cooldown() {
    const double seconds = operand(1)->number;
    return check_time(seconds) &&
           (spellvm::set_cooldown(world_, cast_.caster(), operand(0)->bits, seconds) || failed());
  }

  // As much as a host op.
  static constexpr int64_t kCastCost = 20;

  Activity& run_;
  World& world_;
  Cast& cast_;
  const Step& step_;
};

}  // namespace

bool ask_world(Run& base, const Step& step) {
  Activity& run = Activity::of(base);
  const World& world = run.world();
  const auto& [a, b, c, d] = step.operands;
  double& result = run.at(a)->number;
  switch (step.opcode) {
    case Opcode::Elapsed: result = to_seconds(world.now - run.cast->started); break;
    case Opcode::TickLength: result = to_seconds(world.tick_length); break;
    case Opcode::Running: result = count_tagged(world, run.at(b)->bits, run.at(c)->bits); break;
    default: result = cooldown_left(world, run.cast->caster(), run.at(b)->bits); break;
  }
  return true;
}

bool run_world_step(Run& base, const Step& step) {
  Activity& run = Activity::of(base);
  return WorldStep(run, step).act() && may_go_on(run);
}

void seed_random(Run& base) {
  Activity& run = Activity::of(base);
  run.instance->random = mix(run.cast->identity(), run.world().seed);
}

}  // namespace spellvm
