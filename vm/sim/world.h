// A world is a few parts that each own their data and keep their own invariants. None of them knows the world. What
// takes several of them, such as starting a cast or delivering an event, is a function in a header of its own.
#pragma once

#include <spellvm/spellvm.h>

#include "vm/sim/casts.h"
#include "vm/sim/command.h"
#include "vm/sim/cooldowns.h"
#include "vm/sim/event_bus.h"
#include "vm/sim/exporter.h"
#include "vm/sim/game.h"
#include "vm/sim/rates.h"
#include "vm/sim/scheduler.h"
#include "vm/sim/things.h"

// There is one for each world, so a pointer that the game keeps too long is still safe to look at.
struct spell_call {
  spellvm::Call* current;  // The innermost callback, or null.
  spell_world* world;
};

namespace spellvm {

using World = spell_world;
struct Execution;
struct HeardAttempt;
struct History;
class Observer;

// This rises with any change that can alter a checksum: an instruction's meaning, what it counts, or the state's
// encoding. Version 2 counts work that version 1 let pass: see Memory::counts_all_work.
constexpr uint32_t kSimulationVersion = 2;

// A guard on a count may be at most this, as the counts are 16 bits wide.
constexpr uint32_t kLargestGuard = 60'000;

// Returns false, with the reason, if a guard is out of range.
bool check_guards(const spell_config& config, Message& error);

// The entities that the game has removed of late. Only a strict world keeps them, and a save does not.
struct RemovedEntities {
  static constexpr size_t kMost = 4096;

  Entity* ids = nullptr;  // Once there are kMost, each takes the place of the oldest.
  uint64_t count = 0;
};

// With the heap, this is all of a world's state. It is plain data, which a snapshot copies and later copies back.
struct State {
  State(const spell_config& config, uint32_t simulation_version);

  uint64_t seed;
  bool is_closed = false;
  Budget budget;
  Scheduler scheduler;
  Casts casts;
  Things things;
  EventBus events;
  Cooldowns cooldowns;
  Rates rates;
  CommandQueue commands;
  RemovedEntities removed;
};

// Why an attempt was refused as `requires`, `blocked` or `error`. Any other refusal leaves this as it was.
struct Refusal {
  Name why = 0;
  Name blocked_by = 0;
  spell_location place = {};
};

// A live cast's strand is releasing its things, inside this execution or none.
struct EndingStrand {
  uint64_t cast = 0;
  const Execution* within = nullptr;
};

// What is going on right now. Between the game's calls, all of it is zero but for the count of removals.
struct InProgress {
  Execution* execution = nullptr;  // The innermost that is being interpreted.
  uint32_t nesting = 0;            // Casts, forks, handlers and clean-ups inside one another.
  uint32_t defers = 0;             // Like the next three, it counts those that are in progress inside one another.
  uint32_t commands = 0;           // The game's calls from inside callbacks.
  uint32_t visitors = 0;
  uint32_t questions = 0;
  HeardAttempt* attempt = nullptr;  // The innermost whose handlers are running.
  EndingStrand ending_strand;
  bool is_read_only = false;
  uint64_t removals = 0;  // By this count, an op can tell whether its callback reported one.
};

// Adds one to a count for the length of a scope.
class Deeper {
 public:
  SPELLVM_INLINE explicit Deeper(uint32_t& depth) : depth_(depth) { ++depth_; }
  Deeper(const Deeper&) = delete;
  Deeper& operator=(const Deeper&) = delete;
  SPELLVM_INLINE ~Deeper() { --depth_; }

 private:
  uint32_t& depth_;
};

// The names that the VM itself uses.
struct BuiltInNames {
  Name casting = hash_name("casting");
  Name recast = hash_name("recast");
  Name caster = hash_name("caster");
  Name target = hash_name("target");
  Name point = hash_name("point");
  Name spell = hash_name("spell");
  Name tags = hash_name("tags");
  Name refuse = hash_name("refuse");
  Name reason = hash_name("reason");
  Name parent = hash_name("parent");
  Name cast = hash_name("cast");
  Name outcome = hash_name("outcome");
  Name cause = hash_name(kCauseField);
  Name any = hash_name("any");
  Name outcomes[3] = {hash_name(kOutcomeNames[0]), hash_name(kOutcomeNames[1]), hash_name(kOutcomeNames[2])};
};

}  // namespace spellvm

struct spell_world : spellvm::Environment, spellvm::State {
  spell_world(const spell_config& given, spellvm::Allocator source, uint32_t version = spellvm::kSimulationVersion);
  spell_world(const spell_world&) = delete;
  spell_world& operator=(const spell_world&) = delete;

  // These two set the error, and give the status to return.
  template <class... Parts>
  SPELLVM_COLD spell_status refuse(spell_status status, Parts... parts) {
    error.set(parts...);
    return status;
  }
  spell_status no_memory() {
    run_out();
    return SPELL_NO_MEMORY;
  }

  spellvm::Exporter exporter() { return {scratch, texts, things}; }

  // Empties the state, and cleans nothing up.
  void clear_state();
  // Makes the memory that a burst has left behind fit to serve again, or gives it back. It does so seldom enough to
  // cost little, and changes nothing that a game can see but sizes.
  SPELLVM_INLINE void tidy_now_and_then() {
    if (ticks_until_tidy_ > 0) {
      --ticks_until_tidy_;
    } else {
      tidy_if_needed();
    }
  }

  spell_call callback{nullptr, this};
  spellvm::InProgress in_progress;
  spellvm::Game game;
  spellvm::Refusal refusal;
  // Only a tracer changes these two. A call through the pointer takes no more instructions than a direct one.
  void (*interpreter)(spellvm::Run& run) = spellvm::interpret;
  spellvm::Observer* observer = nullptr;
  const spell_config config;  // Its engine is not kept.
  const spellvm::Allocator allocator;
  const spellvm::BuiltInNames names;

  // Rollback leaves these alone.
  spellvm::Texts texts{scratch};
  spellvm::Bindings bindings;
  spellvm::LoadedSpells spells;
  spellvm::History* history = nullptr;

  // The C API hands these out.
  spell_context context = {};
  spell_world_info info = {};
  spell_refusal explanation = {};
  spellvm::Exporter loan = exporter();  // It holds the latest lists that the game was given, until the next ones.

 private:
  void tidy_if_needed();

  uint32_t ticks_until_tidy_ = 0;
};
