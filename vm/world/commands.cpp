#include "vm/world/commands.h"

#include "vm/world/all_casts.h"
#include "vm/world/casting.h"
#include "vm/world/lifetime.h"
#include "vm/world/notices.h"
#include "vm/world/scheduler.h"
#include "vm/world/things.h"

namespace spellvm {
namespace {

// Callbacks that call the world, which calls back again. The nesting guard stops most such chains much sooner.
constexpr uint32_t kMostNestedCommands = 200;

size_t queued_size(const Command& command) {
  return sizeof(QueuedCommand) + command.fields.size() * sizeof(NamedValue);
}
uint64_t queued_words(const Command& command) { return 12 + command.fields.size() * 5; }

void free_queued(World& world, QueuedCommand* queued) {
  const Command& command = queued->command;
  for (const NamedValue& field : command.fields) world.drop(nullptr, field.value.list());
  world.free(nullptr, queued, queued_size(command), queued_words(command));
}

spell_status arrange_fields(World& world, const Binding& binding, std::span<NamedValue> fields, Slot* arguments) {
  size_t used = 0;
  for (const Parameter& parameter : binding.parameters) {
    const Value* given = find_field(fields, parameter.name.hash, parameter.type);
    if (given == nullptr && !parameter.has_default) {
      return world.refuse(SPELL_INVALID, binding.name.view(), " needs the ", type_name(parameter.type), " \"",
                          parameter.name.view(), "\"");
    }
    used += given != nullptr ? 1 : 0;
    arguments =
        std::copy_n(given != nullptr ? given->slots : parameter.default_value, width_of(parameter.type), arguments);
  }
  return used == fields.size()
             ? SPELL_OK
             : world.refuse(SPELL_INVALID, binding.name.view(), " was given an argument that it does not take");
}

spell_status perform(World& world, Cast& cast, const Command& command, Value& result) {
  const Binding* binding = world.bindings.find(command.name);
  if (binding == nullptr) return world.refuse(SPELL_UNBOUND, "no such op or query is bound");
  const Borrowed<Slot> arguments(world.scratch, binding->words);
  if (arguments.failed()) return world.no_memory();
  const spell_status status = arrange_fields(world, *binding, command.fields, arguments.data());
  if (status != SPELL_OK) return status;

  Slot answer[3] = {};
  const OpResult outcome = perform_op(world, cast.main, {binding, binding->flags, kNativeStep, false, true, false},
                                      arguments.data(), answer);
  if (outcome != OpResult::Done) {
    const Message reason = world.error;
    if (outcome == OpResult::Report) {
      notify_error(world, &cast, nullptr, nullptr);
    } else {
      fail_cast(world, cast, nullptr, nullptr);
      return world.refuse(SPELL_FAILED, reason.view());
    }
  }
  result = {binding->returns};
  if (outcome != OpResult::Done && is_list(result.type)) return SPELL_OK;
  const bool passed = transfer(world, nullptr, result.slots, answer, result.type);
  if (is_list(result.type)) world.drop(cast.account(), answer[0].list);
  return passed ? SPELL_OK : SPELL_NO_MEMORY;
}

spell_status run_for_cast(World& world, const Command& command, Value& result) {
  Cast* cast = world.find_live_cast(command.subject);
  if (cast == nullptr) return world.refuse(SPELL_NOT_FOUND, "no live cast has that id");
  spell_status status = SPELL_OK;
  ++cast->busy;
  switch (command.kind) {
    case Command::Kind::Cancel: end_cast(world, *cast, Outcome::Cancelled); break;
    case Command::Kind::Finish: end_cast(world, *cast, Outcome::Finished); break;
    case Command::Kind::StopHandle: stop_thing(world, *cast, Type::Handle, command.target); break;
    case Command::Kind::StopEntity: stop_thing(world, *cast, Type::Entity, command.target); break;
    default: status = perform(world, *cast, command, result); break;
  }
  leave_step(world, *cast);
  return status;
}

spell_status send(World& world, const Command& command) {
  Event event{command.name, command.subject, command.fields};
  deliver(world, event);
  if (event.mistyped == nullptr) return SPELL_OK;
  return world.refuse(SPELL_INVALID, "the event's field \"", event.mistyped->name.view(), "\" must be a ",
                      type_name(event.mistyped->type));
}

spell_status tick(World& world, double seconds) {
  if (!(seconds >= 0 && seconds <= kLongestSeconds) || world.now + to_flicks(seconds) > kEndOfTime) {
    return world.refuse(SPELL_INVALID,
                        "a tick must be from 0 to 10^9 seconds long, and the world at most 179 years old");
  }
  run_tick(world, to_flicks(seconds));
  if (world.has_old_programs) collect_programs(world);
  if (world.tape != nullptr) world.tape->ticked();
  return SPELL_OK;
}

SPELLVM_INLINE spell_status run(World& world, const Command& command, Value& result) {
  switch (command.kind) {
    case Command::Kind::Cast: return start_cast(world, command, nullptr, result.slots[0].bits);
    case Command::Kind::CanCast: return can_cast(world, command);
    case Command::Kind::CancelTagged: cancel_tagged(world, command.subject, command.name, nullptr); return SPELL_OK;
    case Command::Kind::Send: return send(world, command);
    case Command::Kind::RemoveEntity: remove_entity(world, command.subject); return SPELL_OK;
    case Command::Kind::EndHandle: forget_thing(world, Type::Handle, command.subject); return SPELL_OK;
    case Command::Kind::SetCooldown:
      return set_cooldown(world, command.subject, command.name, command.seconds) ? SPELL_OK : SPELL_NO_MEMORY;
    case Command::Kind::NameEntity: notify_name(world, command.subject, command.name); return SPELL_OK;
    case Command::Kind::Tick: return tick(world, command.seconds);
    case Command::Kind::Close: close_world(world); return SPELL_OK;
    default: return run_for_cast(world, command, result);
  }
}

}  // namespace

spell_status submit(World& world, const Command& command, Value& result) {
  if (SPELLVM_RARELY(world.is_read_only || world.nested_commands >= kMostNestedCommands)) {
    return world.refuse(
        SPELL_BUSY, world.is_read_only ? "the world cannot be changed from here" : "callbacks are nested too deeply");
  }
  const bool is_in_callback = current_call(world) != nullptr;
  if (SPELLVM_RARELY(world.tape != nullptr)) world.tape->commanded(command);
  if (SPELLVM_RARELY(command.is_queued)) return enqueue_command(world, command);
  ++world.nested_commands;
  const spell_status status = run(world, command, result);
  if (!is_in_callback) drain(world);
  --world.nested_commands;
  return status;
}

spell_status enqueue_command(World& world, const Command& command) {
  void* block = world.allocate(nullptr, queued_size(command), queued_words(command));
  if (block == nullptr) return SPELL_NO_MEMORY;
  auto* queued = new (block) QueuedCommand{{}, command};
  queued->command.fields = {reinterpret_cast<NamedValue*>(queued + 1), command.fields.size()};
  std::uninitialized_copy(command.fields.begin(), command.fields.end(), queued->command.fields.begin());
  for (const NamedValue& field : command.fields) share(field.value.list());
  world.commands.push(queued);
  ++world.command_count;
  return SPELL_OK;
}

void run_queued_commands(World& world) {
  for (uint64_t left = world.command_count; left > 0; --left) {
    QueuedCommand* queued = world.commands.first();
    world.commands.remove(queued);
    --world.command_count;
    Value ignored;
    run(world, queued->command, ignored);
    free_queued(world, queued);
    drain(world);
  }
}

}  // namespace spellvm
