// The one door through which the game changes a world.
#pragma once

#include "vm/sim/delivery.h"
#include "vm/sim/running.h"
#include "vm/sim/validate.h"

namespace spellvm {

// Callbacks may call the world, which calls back again, this deep. The nesting guard stops most such chains much
// sooner.
constexpr uint32_t kMostNestedCommands = 200;

SPELLVM_INLINE bool takes_commands(const World& world) {
  return !world.in_progress.is_read_only && world.in_progress.commands < kMostNestedCommands;
}

SPELLVM_COLD spell_status refuse_command(World& world);

// `obey` does what the command says. A caller that knows the command's kind passes that part alone, to save the search.
template <class Obey>
SPELLVM_INLINE spell_status submit_with(World& world, const Command& command, Obey obey) {
  if (SPELLVM_RARELY(!takes_commands(world))) return refuse_command(world);
  const Game::OurModes modes(world.game);
  if (SPELLVM_RARELY(world.game.tape() != nullptr)) world.game.tape()->commanded(command);
  if (world.in_progress.execution != nullptr) interrupt(*world.in_progress.execution);
  const Deeper nested(world.in_progress.commands);
  const spell_status status = obey();
  if (world.callback.current == nullptr) {
    run_put_off_work(world);
    validate_if_checked(world);
  }
  return status;
}

// Runs any command, or queues it. `result` gets the id of a cast, or an op's result with a list on the world's account.
spell_status submit(World& world, const Command& command, Value& result);

// These obey a command of one kind.
spell_status tick(World& world, const Command& command);

SPELLVM_COLD spell_status refuse_field(World& world, const Field& mistyped);

SPELLVM_INLINE spell_status send_event(World& world, const Command& command) {
  Event event{command.name, command.subject, command.fields};
  deliver(world, event);
  return SPELLVM_RARELY(event.mistyped != nullptr) ? refuse_field(world, *event.mistyped) : SPELL_OK;
}

}  // namespace spellvm
