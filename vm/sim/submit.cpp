#include "vm/sim/submit.h"

#include "vm/sim/casting.h"
#include "vm/sim/lifetime.h"
#include "vm/sim/notices.h"
#include "vm/sim/ops.h"
#include "vm/sim/owners.h"
#include "vm/sim/questions.h"
#include "vm/sim/timing.h"

namespace spellvm {
namespace {

spell_status arrange_fields(World& world, const Binding& binding, std::span<NamedValue> fields, Slot* words) {
  size_t used = 0;
  for (const Parameter& parameter : binding.parameters) {
    const Value* given = find_field(fields, parameter.name.hash, parameter.type);
    if (given == nullptr && !parameter.has_default) {
      return world.refuse(SPELL_INVALID, binding.name.view(), " needs the ", type_name(parameter.type), " \"",
                          parameter.name.view(), "\"");
    }
    used += given != nullptr ? 1 : 0;
    words = std::copy_n(given != nullptr ? given->slots : parameter.default_value, width_of(parameter.type), words);
  }
  if (used == fields.size()) return SPELL_OK;
  return world.refuse(SPELL_INVALID, binding.name.view(), " was given an argument that it does not take");
}

SPELLVM_NOINLINE spell_status perform_op(World& world, Cast& cast, const Command& command, Value& result) {
  const Binding* binding = world.bindings.find(command.name);
  if (binding == nullptr) return world.refuse(SPELL_UNBOUND, "no such op or query is bound");
  const Borrowed<Slot> words(world.scratch, binding->words + width_of(Type::Vec3));
  if (words.failed()) return world.no_memory();
  const spell_status status = arrange_fields(world, *binding, command.fields, words.data());
  if (status != SPELL_OK) return status;

  Slot* answer = words.data() + binding->words;
  answer[0] = answer[1] = answer[2] = {};
  if (!perform_for_game(world, cast, *binding, words.data())) {
    const KeepError reason(world);
    fail_cast(world, cast, nullptr, nullptr);
    return SPELL_FAILED;
  }
  result = {binding->returns};
  const bool is_passed = transfer(world, nullptr, result.slots, answer, result.type);
  if (is_list(result.type)) world.drop(cast.account(), answer[0].list);
  return is_passed ? SPELL_OK : SPELL_NO_MEMORY;
}

// `act` gives a status.
template <class Act>
spell_status act_on_cast(World& world, uint64_t id, Act act) {
  Cast* cast = world.casts.find_live(id);
  if (cast == nullptr) return world.refuse(SPELL_NOT_FOUND, "no live cast has that id");
  const KeepBusy busy(world, *cast);
  return act(*cast);
}

spell_status end_by_id(World& world, uint64_t id, Stage outcome) {
  return act_on_cast(world, id, [&](Cast& cast) {
    end_cast(world, cast, outcome);
    return SPELL_OK;
  });
}

spell_status stop_by_id(World& world, const Command& command, Type type) {
  return act_on_cast(world, command.subject, [&](Cast& cast) {
    stop_thing(world, cast, type, command.target);
    return SPELL_OK;
  });
}

spell_status obey(World& world, const Command& command, Value& result) {
  uint64_t uncounted = 0;
  switch (command.kind) {
    case Command::Kind::Cast: return cast_by_game(world, command, result.slots[0].bits);
    case Command::Kind::CanCast:
    case Command::Kind::PreviewValue:
    case Command::Kind::PreviewCooldown:
    case Command::Kind::GetValue: return answer_question(world, command, result);
    case Command::Kind::SetRate:
      return set_game_rate(world, command.subject, command.amount) ? SPELL_OK : SPELL_NO_MEMORY;
    case Command::Kind::Send: return send_event(world, command.name, command.subject, command.fields);
    case Command::Kind::Tick: return tick(world, command.amount);
    case Command::Kind::Cancel: return end_by_id(world, command.subject, Stage::Cancelled);
    case Command::Kind::Finish: return end_by_id(world, command.subject, Stage::Finished);
    case Command::Kind::StopHandle: return stop_by_id(world, command, Type::Handle);
    case Command::Kind::StopEntity: return stop_by_id(world, command, Type::Entity);
    case Command::Kind::Perform:
      return act_on_cast(world, command.subject, [&](Cast& cast) { return perform_op(world, cast, command, result); });
    case Command::Kind::SetCooldown:
      return set_cooldown(world, command.subject, command.name, to_flicks(command.amount)) ? SPELL_OK : SPELL_NO_MEMORY;
    case Command::Kind::Unload:
    case Command::Kind::UnloadAndCancel:
      if (unload_spell(world, command.name, command.kind == Command::Kind::UnloadAndCancel)) break;
      return world.refuse(SPELL_NOT_FOUND, "no such spell is loaded");
    case Command::Kind::CancelTagged: cancel_tagged(world, command.subject, command.name, nullptr, uncounted); break;
    case Command::Kind::RemoveEntity: remove_entity(world, command.subject); break;
    case Command::Kind::EndHandle: forget_thing(world, Type::Handle, command.subject); break;
    case Command::Kind::NameEntity: notify_name(world, command.subject, command.name); break;
    case Command::Kind::Close: close_world(world); break;
  }
  return SPELL_OK;
}

// One that is queued meanwhile waits for the next tick.
SPELLVM_NOINLINE void run_queued_commands(World& world) {
  for (uint64_t left = world.commands.size(); left > 0; --left) {
    QueuedCommand* queued = world.commands.pop();
    Value ignored;
    obey(world, queued->command, ignored);
    CommandQueue::free(world, queued);
    run_put_off_work(world);
  }
}

}  // namespace

spell_status refuse_field(World& world, const Field& mistyped) {
  return world.refuse(SPELL_INVALID, "the event's field \"", mistyped.name.view(), "\" must be a ",
                      type_name(mistyped.type));
}

spell_status submit(World& world, const Command& command, Value& result) {
  if (!takes_commands(world)) {
    return world.refuse(SPELL_BUSY, world.in_progress.is_read_only ? "the world cannot be changed from here"
                                                                   : "callbacks are nested too deeply");
  }
  const Game::OurModes modes(world.game);
  if (Tape* tape = world.game.tape()) tape->commanded(command);
  if (command.is_queued) return world.commands.push(world, command) ? SPELL_OK : SPELL_NO_MEMORY;
  if (world.callback.current == nullptr) {
    const spell_status status = obey(world, command, result);
    finish_outermost_command(world);
    return status;
  }
  if (world.in_progress.execution != nullptr) interrupt(*world.in_progress.execution);
  if (world.callback.current->is_op_or_query()) world.callback.current->divert_site();
  const Deeper nested(world.in_progress.commands);
  return obey(world, command, result);
}

// It is not inlined, so that no compiler can round the seconds before the default modes are in force.
SPELLVM_NOINLINE spell_status tick(World& world, double seconds) {
  const bool is_in_range = seconds >= 0 && seconds <= kLongestSeconds;
  const Flicks length = is_in_range ? to_flicks(seconds) : 0;
  if (SPELLVM_RARELY(!is_in_range || world.scheduler.now() + length > kEndOfTime)) {
    return world.refuse(SPELL_INVALID,
                        "a tick must be from 0 to 10^9 seconds long, and the world at most 179 years old");
  }
  if (world.commands.size() > 0) run_queued_commands(world);
  run_due_strands(world, length);
  world.cooldowns.expire(world.heap, world.scheduler.now());
  world.spells.free_unused();
  world.tidy_now_and_then();
  if (SPELLVM_RARELY(world.game.tape() != nullptr)) world.game.tape()->ticked();
  return SPELL_OK;
}

}  // namespace spellvm
