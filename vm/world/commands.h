// Every call by which the host changes a world, as plain data: to run at once, to queue, or to record and replay.
#pragma once

#include "vm/world/cast.h"
#include "vm/world/value.h"

namespace spellvm {

struct Command {
  // Saves and recordings hold these numbers. The first five can be queued.
  enum class Kind : uint8_t {
    Cast,
    Cancel,
    CancelTagged,
    Send,
    RemoveEntity,
    EndHandle,
    CanCast,
    SetCooldown,
    Perform,
    StopHandle,
    StopEntity,
    Finish,
    NameEntity,
    Tick,
    Close,
  };

  Kind kind = Kind::Cast;
  bool is_queued = false;
  Name name = 0;         // The spell, tag, event or op.
  uint64_t subject = 0;  // The caster, owner, entity, handle or cast.
  uint64_t target = 0;   // The cast's target, or the thing to stop.
  maths::Vec3 point = {};
  double seconds = 0;
  uint64_t host_value = 0;
  std::span<NamedValue> fields = {};

  bool has_point() const { return kind == Kind::Cast || kind == Kind::CanCast; }
  bool has_seconds() const { return kind == Kind::SetCooldown || kind == Kind::Tick; }
  bool can_be_queued() const { return kind <= Kind::RemoveEntity; }
  bool is_for_whole_world() const { return kind >= Kind::Tick; }
};

// Its fields follow it.
struct alignas(8) QueuedCommand {
  RingLinks<QueuedCommand> in_queue;
  Command command;

  RingLinks<QueuedCommand>& links(OnlyList /*unused*/) { return in_queue; }
};

// Runs a command of the host's, or queues it. `result` gets the id of a cast, or an op's result with a list on the
// world's account.
spell_status submit(World& world, const Command& command, Value& result);

spell_status enqueue_command(World& world, const Command& command);
void run_queued_commands(World& world);

}  // namespace spellvm
