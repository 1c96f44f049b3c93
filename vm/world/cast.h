// The data of a running spell. All of it lives in the world's Heap, and none of it is on the C stack between calls.
#pragma once

#include <cstdint>

#include "vm/interp/flicks.h"
#include "vm/interp/random.h"
#include "vm/interp/run.h"
#include "vm/support/ring.h"
#include "vm/world/program.h"

namespace spellvm {

using Entity = uint64_t;

struct Cast;
struct Listener;
struct Offshoot;
struct Thing;
struct Timer;

// What the memory guard counts for each, in words, beside their slots.
constexpr uint64_t kCastWords = 24;
constexpr uint64_t kOffshootWords = 14;
constexpr uint64_t kExitWords = 10;
constexpr uint64_t kThingWords = 10;

// A `defer` or an `on`, to be undone when its list is left. That of an `on` is a Listener.
struct Exit {
  Exit* below;
  Frame* frame;
  const Step* step;
};

// Saves hold these numbers.
enum class Waiting : uint8_t {
  No,
  Seconds,
  Frames,  // For more than one.
  NextFrame,
  Forever,
  Event,
  Branches,
  Forks,   // The spell's own steps are done.
  Held,    // Due, but a budget held it back.
  Paused,  // At a loop turn or a call.
  // The rest never outlast a call of the host.
  Woken,
  Resuming,  // Held or paused in the tick before.
  Starting,  // Its branches.
};

struct ByAge {};
struct BySibling {};

struct Strand {
  enum class Kind : uint8_t { Main, Fork, Branch };

  struct Alarm {
    Timer* timer;
    Listener* listener;
  };

  struct Join {
    Ring<Offshoot, BySibling> branches;
    uint32_t started;
  };

  Strand() : queue{} {}

  uint64_t serial = 0;  // Orders all of a world's strands by age.
  Exit* exits = nullptr;
  Ring<Thing> things;
  union {
    Alarm alarm;              // Seconds, Frames, Event
    uint32_t ticket;          // NextFrame
    Join join;                // Starting, Branches
    RingLinks<Strand> queue;  // Held, Paused, Woken, Resuming
  };
  Cast* cast = nullptr;
  // Where it last stopped.
  Frame* frame = nullptr;
  uint32_t offset = 0;
  Waiting waiting = Waiting::No;
  Kind kind = Kind::Main;

  RingLinks<Strand>& links(OnlyList /*unused*/) { return queue; }
  const Op* op() const;
  const Step& step() const;
};

// A fork or a branch.
struct Offshoot : Strand {
  RingLinks<Offshoot> in_cast;
  RingLinks<Offshoot> in_parent;
  Strand* parent = nullptr;
  uint32_t branch = 0;

  RingLinks<Offshoot>& links(ByAge /*unused*/) { return in_cast; }
  RingLinks<Offshoot>& links(BySibling /*unused*/) { return in_parent; }
};

// A cast that the host started, with all its descendants. They share one budget.
struct Family {
  uint64_t host_value = 0;
  int64_t spent = 0;  // In the tick below.
  uint32_t tick = 0;
  uint16_t ticks_over = 0;  // In a row, before that one.
  uint16_t casts = 1;
};

enum class Stage : uint8_t { Proposed, Live, Ended };
enum class Outcome : uint8_t { Finished, Cancelled, Failed };

// One block holds a cast, its first strand and its root frame, with the fields that a resume touches last and together.
struct Cast {
  Cast* chain;
  RingLinks<Cast> in_list;  // Of its owner's while it is live; then, of the clean-ups that must wait.
  Flicks started = 0;
  Ring<Offshoot, ByAge> offshoots;
  uint32_t rank = 0;  // Among the casts with the same caster, spell and start.
  uint16_t strands = 1;
  uint16_t things = 0;
  Family own_family;  // Used until it has a relative.
  Family* family = &own_family;
  uint32_t loose_things = 0;
  uint16_t busy = 0;  // How many of its steps are in progress; its clean-up waits for 0.
  Stage stage = Stage::Proposed;
  Outcome outcome = Outcome::Finished;
  Strand main;
  Instance instance;

  uint64_t id() const { return main.serial; }
  uint64_t key() const { return id(); }
  RingLinks<Cast>& links(OnlyList /*unused*/) { return in_list; }

  Program& program() const { return *static_cast<Program*>(const_cast<Threaded*>(instance.threaded)); }
  const Code& code() const { return *instance.threaded->code; }
  Account* account() { return &instance.account; }
  Slot* slots() { return instance.root()->slots(); }
  Entity caster() { return slots()[kCasterSlot].bits; }
  Entity target() { return slots()[kTargetSlot].bits; }
  Entity owner() { return owner_of(code(), caster(), target()); }
  bool has_ended() const { return stage == Stage::Ended; }
  bool was_cut_short() const { return has_ended() && outcome != Outcome::Finished; }

  // Unlike its id, this does not depend on what other casters did meanwhile.
  uint64_t identity() {
    return mix(mix(mix(mix(0, caster()), code().name.hash), static_cast<uint64_t>(started)), rank);
  }

  static Entity owner_of(const Code& code, Entity caster, Entity target) {
    if (code.owner == Owner::None) return 0;
    return code.owner == Owner::Caster ? caster : target;
  }
};

inline const Op* Strand::op() const { return cast->instance.threaded->op_at(offset); }
inline const Step& Strand::step() const { return cast->instance.threaded->step_of(op()); }

}  // namespace spellvm
