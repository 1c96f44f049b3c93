// What all callbacks have in common: their context, their failures, and what must be done around them.
#pragma once

#include "vm/sim/world.h"

namespace spellvm {

// Makes a callback while the game is watched, so that it has its own floating-point modes and a tape misses nothing.
template <class Callback>
void call_watched(World& world, Call& call, Callback callback) {
  {
    const Game::TheirModes modes(world.game);
    callback();
  }
  if (Tape* tape = world.game.tape()) tape->exchange(call);
}

// Makes a callback that is not an op or a query.
template <class Callback>
SPELLVM_INLINE void call_back(World& world, Call& call, Callback callback) {
  Call* outer = std::exchange(world.callback.current, &call);
  if (SPELLVM_RARELY(world.game.is_watched())) {
    call_watched(world, call, callback);
  } else {
    callback();
  }
  world.callback.current = outer;
}

void fail_call(World& world, Call& call, std::string_view message);
// Moves a failed call's message to the world's error. The call can then be used again.
void take_failure(World& world, Call& call);

uint64_t op_key(const Cast& cast, uint32_t position, uint32_t ordinal);
const spell_context& describe(World& world, const Call& call, spell_context& context);

// `cast` and `request` are only for the callback's context.
bool ask_alive(World& world, Entity entity, Cast* cast, const Command* request);

SPELLVM_INLINE bool is_alive(World& world, Entity entity, Cast* cast, const Command* request) {
  if (entity == 0) return false;
  return (world.game.alive == nullptr && world.game.tape() == nullptr) || ask_alive(world, entity, cast, request);
}

// Keeps the world's error as it is across a callback, which may make calls that set it anew.
class KeepError {
 public:
  explicit KeepError(World& world) : world_(world), copy_(world.scratch, 1) {
    if (!copy_.failed()) new (copy_.data()) Message(world.error);
  }
  KeepError(const KeepError&) = delete;
  KeepError& operator=(const KeepError&) = delete;
  ~KeepError() {
    if (!copy_.failed()) world_.error = copy_[0];
  }

 private:
  World& world_;
  Borrowed<Message> copy_;
};

}  // namespace spellvm
