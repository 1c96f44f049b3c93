// A world. Its work is done by the functions of the other headers in this folder, each on one topic.
#pragma once

#include <spellvm/spellvm.h>

#include "vm/support/table.h"
#include "vm/world/cast.h"
#include "vm/world/commands.h"
#include "vm/world/convert.h"
#include "vm/world/events.h"
#include "vm/world/frame_queue.h"
#include "vm/world/owners.h"
#include "vm/world/program.h"
#include "vm/world/thing.h"
#include "vm/world/timers.h"

// There is one for each world, so a pointer that the host keeps too long is still safe to look at.
struct spell_call {
  spell_world* world;
};

namespace spellvm {

struct Activity;
struct History;

// Rises with any change that can alter a checksum: an instruction's meaning, what it counts, or the state's encoding.
constexpr uint32_t kSimulationVersion = 1;

// The most that a guard on a count may be, as the counts are 16 bits wide.
constexpr uint32_t kLargestGuard = 60'000;

// More instructions than a tick can ever count, and few enough to turn into fuel without overflow.
constexpr uint64_t kMostSpent = uint64_t{1} << 56;

// False, with the reason, if one is out of range.
bool check_guards(const spell_config& config, Message& error);

// With the heap, this is all of a world's state. It is plain data, which a snapshot copies and later copies back.
struct State {
  Flicks now = 0;
  Flicks tick_length = 0;
  uint64_t tick = 0;
  int64_t spent = 0;  // Instructions, since that tick began.
  uint64_t seed = 0;
  uint64_t last_strand = 0;
  uint64_t last_order = 0;  // Of listeners, and of waits for several frames.
  uint64_t last_handle = 0;
  bool is_closed = false;

  uint64_t strands = 0;
  uint64_t listeners = 0;
  uint64_t command_count = 0;

  Table<Cast> casts{Keys::Serial};
  Table<Usage> usages;
  Table<Channel> channels;
  Table<Thing> handles{Keys::Serial};
  Table<Thing> entities;

  TimerQueue timers;
  TimerQueue frame_timers;
  FrameQueue next_frame;
  Ring<Strand> held;
  Ring<Strand> paused;
  Ring<Strand> resuming;
  Ring<Strand> woken;
  Ring<Cast> postponed;
  Ring<QueuedCommand> commands;
};

struct Limits {
  // What cannot pause may go this many times over a budget.
  static constexpr int64_t kHardFactor = 10;

  int64_t family_instructions;
  int64_t world_instructions;
  uint32_t runaway_ticks;
  uint32_t nesting;
  uint32_t strands;
  uint32_t things;
  uint32_t family_casts;
};

// The names that the VM itself uses in events.
struct BuiltInNames {
  Name casting = hash_name("casting");
  Name recast = hash_name("recast");
  Name caster = hash_name("caster");
  Name target = hash_name("target");
  Name point = hash_name("point");
  Name spell = hash_name("spell");
  Name tags = hash_name("tags");
  Name refuse = hash_name("refuse");
};

// Sees all that passes between a world and its host: a recording being written, or one being replayed.
class Tape {
 public:
  virtual void commanded(const Command& command) = 0;
  virtual void ticked() = 0;
  virtual void bound(const Binding& binding) = 0;
  virtual void loaded(std::span<const Code> spells) = 0;
  // The callback has returned or, in a replay, is to be played.
  virtual void exchange(Call& call) = 0;

 protected:
  ~Tape() = default;
};

}  // namespace spellvm

struct spell_world : spellvm::Environment, spellvm::State {
  spell_world(const spell_config& given, spellvm::Allocator source);
  spell_world(const spell_world&) = delete;
  spell_world& operator=(const spell_world&) = delete;
  ~spell_world();

  // Empty if the world has never seen the text.
  spellvm::Text text_of(spellvm::Name hash) const {
    const spellvm::KnownText* known = hash != 0 ? texts.find(hash) : nullptr;
    return known != nullptr ? known->text : spellvm::Text{};
  }

  spellvm::Program* find_program(spellvm::Name name) const {
    const spellvm::SpellEntry* entry = spells.find(name);
    return entry != nullptr ? entry->current : nullptr;
  }

  spellvm::Cast* find_live_cast(uint64_t id) const {
    spellvm::Cast* cast = casts.find(id);
    return cast != nullptr && !cast->has_ended() ? cast : nullptr;
  }

  // These set the error, and give the status to return.
  template <class... Parts>
  SPELLVM_COLD spell_status refuse(spell_status status, Parts... parts) {
    error.set(parts...);
    return status;
  }
  spell_status no_memory() { return refuse(SPELL_NO_MEMORY, "out of memory"); }

  // What is going on right now.
  spellvm::Activity* activity = nullptr;  // The innermost.
  spellvm::Call* call = nullptr;          // The innermost callback that has a Call: see current_call().
  spellvm::Delivery* delivery = nullptr;  // The innermost event.
  uint32_t nesting = 0;
  uint32_t nested_defers = 0;
  uint32_t nested_commands = 0;
  uint32_t visitors = 0;
  uint64_t removals = 0;  // Counts them, so that an op can tell whether its callback reported one.
  bool is_read_only = false;

  // What the host has set.
  spellvm::Limits limits;
  spell_engine engine = {};
  void* user;
  spellvm::Tape* tape = nullptr;
  uint32_t notice_kinds = 0;  // Those that the listener or the tape needs.
  uint32_t listener_kinds = 0;
  spell_listener listener = nullptr;
  void* listener_user = nullptr;
  bool allow_unbound_cosmetics;
  spell_config config;
  spellvm::Allocator allocator;

  spellvm::BuiltInNames names;
  spellvm::Table<spellvm::KnownText> texts;
  spellvm::Table<spellvm::Binding> bindings;
  spellvm::Table<spellvm::SpellEntry> spells;
  spellvm::Vector<spellvm::Program*> programs;
  bool has_old_programs = false;
  spellvm::History* history = nullptr;

  // What the C API hands out.
  spell_call call_handle{this};
  spell_context context = {};
  spell_world_info info = {};
  spellvm::Exporter loan{*this};
};
