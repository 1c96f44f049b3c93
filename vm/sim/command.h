// Every call by which the game changes a world, as plain data: to run at once, to queue, or to record and replay.
#pragma once

#include "vm/sim/cast.h"

namespace spellvm {

struct Command {
  // Saves and recordings hold these numbers.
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
    SetRate,
    PreviewValue,
    PreviewCooldown,
    GetValue,
    Unload,
    UnloadAndCancel,
  };

  static constexpr Kind kLastKind = Kind::UnloadAndCancel;

  Kind kind = Kind::Cast;
  bool is_queued = false;
  Name name = 0;         // The spell, tag, event, op or value.
  uint64_t subject = 0;  // The caster, owner, entity, handle or cast.
  uint64_t target = 0;   // The cast's target, or the thing to stop.
  maths::Vec3 point = {};
  double amount = 0;  // The seconds, or the rate.
  uint64_t host_value = 0;
  std::span<NamedValue> fields = {};
  Name asked = 0;  // Only a PreviewValue has this.
  bool ignores_cooldown = false;
  bool is_unmodified = false;  // Only a question has this: no handler hears of the attempt.

  // It sets every field, since a compiler would first clear the struct with an instruction that is slow to start.
  SPELLVM_INLINE static Command cast(Name spell, Entity caster, Entity target, maths::Vec3 point, uint64_t host_value,
                                     std::span<NamedValue> params, bool ignores_cooldown) {
    return {Kind::Cast, false, spell, caster, target, point, 0, host_value, params, 0, ignores_cooldown, false};
  }

  bool is_question() const {
    return kind == Kind::CanCast || kind == Kind::PreviewValue || kind == Kind::PreviewCooldown ||
           kind == Kind::GetValue;
  }
  bool has_point() const { return kind == Kind::Cast || (is_question() && kind != Kind::GetValue); }
  bool has_amount() const { return kind == Kind::SetCooldown || kind == Kind::Tick || kind == Kind::SetRate; }
  bool is_for_whole_world() const {
    return kind == Kind::Tick || kind == Kind::Close || kind == Kind::Unload || kind == Kind::UnloadAndCancel;
  }
  bool can_be_queued() const {
    return kind == Kind::Cast || kind == Kind::Cancel || kind == Kind::CancelTagged || kind == Kind::Send ||
           kind == Kind::RemoveEntity || kind == Kind::SetRate;
  }
};

// In memory, the command's fields follow it.
struct alignas(8) QueuedCommand {
  ListLinks<QueuedCommand> links;
  Command command;
};

// The commands that wait for the next tick. They are on the world's account.
class CommandQueue {
 public:
  uint64_t size() const { return size_; }
  LinkedList<QueuedCommand> all() const { return commands_; }

  // Copies the command. Past the memory guard, it returns false and sets the memory's error.
  bool push(Memory& memory, const Command& command);
  // The caller runs it, and then frees it.
  QueuedCommand* pop();
  static void free(Memory& memory, QueuedCommand* queued);

  static uint64_t words_of(const Command& command) { return 12 + command.fields.size() * 5; }

 private:
  uint64_t size_ = 0;
  LinkedList<QueuedCommand> commands_;
};

}  // namespace spellvm
