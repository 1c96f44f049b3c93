// The one door through which the game changes a world.
#pragma once

#include "vm/sim/delivery.h"
#include "vm/sim/running.h"
#include "vm/sim/validate.h"

namespace spellvm {

// Callbacks may call the world, which calls back again, this deep. The nesting guard stops most such chains much
// sooner.
constexpr uint32_t kMostNestedCommands = 199;

SPELLVM_INLINE bool takes_commands(const World& world) {
  return !world.in_progress.is_read_only && world.in_progress.commands < kMostNestedCommands;
}

// Runs any command, or queues it. `result` gets the id of a cast, or an op's result with a list on the world's account.
spell_status submit(World& world, const Command& command, Value& result);

// Most of the game's calls come from outside any callback, with no tape and in the default floating-point modes. For
// those, all that submit() comes to is to obey the command and then to call finish_outermost_command().
SPELLVM_INLINE bool is_plain_call(const World& world) {
  return world.callback.current == nullptr && world.game.tape() == nullptr && !world.in_progress.is_read_only &&
         float_modes() == 0;
}

SPELLVM_INLINE void finish_outermost_command(World& world) {
  run_put_off_work(world);
  validate_if_checked(world);
}

// These obey a command of one kind.
spell_status tick(World& world, double seconds);

SPELLVM_COLD spell_status refuse_field(World& world, const Field& mistyped);

SPELLVM_INLINE spell_status send_event(World& world, Name name, Entity from, std::span<NamedValue> fields) {
  Event event{name, from, fields};
  deliver(world, event);
  return SPELLVM_RARELY(event.mistyped != nullptr) ? refuse_field(world, *event.mistyped) : SPELL_OK;
}

}  // namespace spellvm
