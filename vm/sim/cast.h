// The data of a running spell. All of it lives in the world's Heap, and none of it is on the C stack between calls.
//
// A game may have a hundred thousand casts, and most have one strand that calls a few ops and waits. So one small block
// holds a Cast, which is also its first strand, and its root frame. What only some casts need is in CastExtras.
#pragma once

#include <cstdint>

#include "vm/interp/random.h"
#include "vm/interp/run.h"
#include "vm/link/loaded_spells.h"
#include "vm/sim/budget.h"
#include "vm/support/linked_list.h"

namespace spellvm {

using Entity = uint64_t;

struct Cast;
struct ChildStrand;
struct Thing;
struct Timer;
struct Waiter;

// What the memory guard counts for each, in words, beside their slots.
constexpr uint64_t kCastWords = 24;
constexpr uint64_t kChildStrandWords = 14;
constexpr uint64_t kExitWords = 10;

// An *exit* is a `defer` or an `on`, which is undone when its list of steps is left. A strand has a stack of them. The
// exit of an `on` is an EventHandler.
struct Exit {
  Exit* below;
  Frame* frame;
  const Decoded* instruction;
};

// Saves hold these numbers.
enum class Waiting : uint8_t {
  No,
  Seconds,
  Frames,  // It waits for more than one.
  NextFrame,
  Forever,
  Event,
  Branches,
  Forks,   // The spell's own steps are done, and its forks are not.
  Held,    // It is due, but a budget held it back.
  Paused,  // A budget stopped it at a loop turn or a call.
  // The rest never outlast a call of the game.
  Woken,
  Starting,  // It is starting its branches.
};

enum class StrandKind : uint8_t { Main, Fork, Branch };

// A queue is a circle of these, so a strand can leave one without knowing which it is.
struct QueueLinks {
  QueueLinks* previous;
  QueueLinks* next;
};

struct AmongSiblings {
  static ListLinks<ChildStrand>& links(ChildStrand& strand);
};

// The part of a strand that the first strand of a simple spell does without.
struct StrandDetails {
  Cast* cast;
  Frame* frame;  // While the strand runs, this and stopped_at are out of date.
  Exit* exits = nullptr;
  Waiter* waiter = nullptr;  // It is set while the strand waits for an event.
  LinkedList<ChildStrand, AmongSiblings> branches = {};
  uint32_t stopped_at = 0;
  uint32_t branches_started : 30 = 0;
  StrandKind kind : 2 = StrandKind::Main;
};

// One line of activity. A waiting strand is in at most one queue, which `waiting` implies: see Scheduler.
struct Strand : QueueLinks {
  uint64_t serial = 0;  // Serials order all of a world's strands by age.
  union {
    Timer* timer;         // It is set while the strand waits for a time, for several frames, or for an event.
    const Strand* ahead;  // While it waits for the next frame, this one was some places behind it. It is only a hint.
  };
  LinkedList<Thing> things;
  StrandDetails* details = nullptr;
  Waiting waiting = Waiting::No;

  Cast& cast();
  StrandKind kind() const { return details != nullptr ? details->kind : StrandKind::Main; }
  Exit* exits() const { return details != nullptr ? details->exits : nullptr; }

  // Where it last stopped.
  Frame* frame();
  const Cell* position();
  const Decoded& instruction();
};

// A fork or a branch.
struct ChildStrand : Strand {
  uint32_t branch = 0;
  const Routine* routine;
  StrandDetails own_details;
  ListLinks<ChildStrand> links;  // It is in its cast's list, the oldest first.
  ListLinks<ChildStrand> sibling_links;
  Strand* parent = nullptr;  // A fork has none.
};

inline ListLinks<ChildStrand>& AmongSiblings::links(ChildStrand& strand) { return strand.sibling_links; }

// A family that has two casts may outlive either, so it moves to a block of its own.
struct SharedFamily : Family {
  uint32_t casts = 1;
  uint64_t oldest_cast = 0;  // Saves name a family by this. It is only brought up to date while one is written.
};

// A cast has these, at the end of its block, if its spell is not simple, or if it has a relative, a host value or a
// point that its root frame has no slots for.
struct CastExtras : StrandDetails {
  // Without a constructor, a compiler would first clear it all with an instruction that is slow to start.
  SPELLVM_INLINE CastExtras(Cast* of, Frame* root, Family* own) : StrandDetails{of, root}, family(own) {}

  Family* family;  // It is the cast's own, or a SharedFamily.
  LinkedList<ChildStrand> children = {};
  uint64_t host_value = 0;
  maths::Vec3 unread_point = {};
  uint32_t strands = 1;
  uint32_t kept_handles = 0;
};

// A cast is proposed while its attempt is checked, and then live until it has one of the three outcomes. It is freed
// once it has been cleaned up and nothing can read it any more.
enum class Stage : uint8_t { Finished, Cancelled, Failed, Proposed, Live };

// One use of a spell, which is also its first strand. In memory, its root frame's slots follow it.
struct Cast : Strand {
  Stage stage = Stage::Proposed;
  bool is_busy = false;  // One of its steps is in progress, so its clean-up must wait: see KeepBusy.
  bool has_thing_queues : 1 = false;
  bool is_tied : 1 = false;
  bool has_final_rate : 1 = false;  // Its clean-up has begun, and it keeps the rate that it had.
  bool is_in_end_notice : 1 = false;
  uint16_t guarded_things = 0;
  uint16_t cosmetic_things = 0;
  // A live cast is in a group with its owner's other casts of the spell: see Casts. An ended cast whose clean-up must
  // wait is in the Scheduler's list instead, and one that has been cleaned up is among the retired.
  ListLinks<Cast> links;
  Cast* chain;          // It links the first casts of groups in a hash table: see Table.
  uint32_t group_size;  // Only the first cast of a group keeps this.
  uint32_t rank = 0;    // It tells apart the casts with the same caster, spell and start.
  Flicks started;
  Family own_family;  // It is used until the cast has a relative.
  Instance instance;

  uint64_t id() const { return serial; }
  bool has_ended() const { return stage <= Stage::Failed; }
  bool was_cut_short() const { return stage == Stage::Cancelled || stage == Stage::Failed; }

  bool has_clock() const { return instance.root.has(Frame::kOwnClock); }

  LinkedSpell& spell() const { return *static_cast<LinkedSpell*>(const_cast<Threaded*>(instance.root.threaded)); }
  const Code& code() const { return *spell().code; }
  Account* account() { return &instance.account; }
  CastExtras* extras() const { return static_cast<CastExtras*>(details); }
  Family& family() { return details != nullptr ? *extras()->family : own_family; }
  SharedFamily* shared_family() { return &family() != &own_family ? static_cast<SharedFamily*>(&family()) : nullptr; }
  uint64_t host_value() const { return details != nullptr ? extras()->host_value : 0; }
  uint32_t strands() const { return details != nullptr ? extras()->strands : 1; }
  LinkedList<ChildStrand> children() const {
    return details != nullptr ? extras()->children : LinkedList<ChildStrand>();
  }

  template <class Visit>
  void for_each_strand(Visit visit) {
    visit(*this);
    for (ChildStrand* child : children()) visit(*child);
  }

  Slot* slots() const { return reinterpret_cast<Slot*>(const_cast<Cast*>(this) + 1); }
  Entity caster() const { return slots()[kCasterSlot].bits; }
  Entity target() const { return slots()[kTargetSlot].bits; }
  Entity owner() const { return slots()[spell().owner_slot].bits & spell().owner_mask; }
  uint64_t key() const { return owner(); }

  maths::Vec3 point() const {
    if (spell().reads_point) return load_vec3(slots() + kPointSlot);
    return details != nullptr ? extras()->unread_point : maths::Vec3{};
  }

  // Unlike its id, this does not depend on what other casters did meanwhile.
  uint64_t identity() const {
    return mix(mix(mix(mix(0, caster()), spell().name), static_cast<uint64_t>(started)), rank);
  }

  static Entity owner_of(const PreparedSpell& spell, Entity caster, Entity target) {
    return (spell.owner_slot == kCasterSlot ? caster : target) & spell.owner_mask;
  }
};

inline Cast& Strand::cast() { return details != nullptr ? *details->cast : static_cast<Cast&>(*this); }

inline Frame* Strand::frame() { return details != nullptr ? details->frame : &cast().instance.root; }

inline const Cell* Strand::position() {
  return cast().spell().cell_at(details != nullptr ? details->stopped_at : cast().instance.root.stopped_at);
}

inline const Decoded& Strand::instruction() { return cast().spell().decoded_at(position()); }

}  // namespace spellvm
