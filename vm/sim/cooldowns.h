// The cooldowns of a world's casters.
#pragma once

#include "vm/sim/cast.h"
#include "vm/sim/deadlines.h"

namespace spellvm {

// One caster's cooldown for one spell. It is over when it is due.
struct Cooldown : Deadline {
  Entity caster;
  Name spell;
  Cooldown* chain;
  ListLinks<Cooldown> links;  // It is in the list of those that are running, or of those that are idle.
  Cooldown* caster_chain;
  ListLinks<Cooldown> caster_links;
  bool is_running;

  uint64_t key() const { return caster ^ spell; }
};

// A record that is over lingers for a while, as its caster is likely to cast that spell again.
//
// Invariants: a running record is among the deadlines, and an idle one is not. A record may still be running after it
// is due, until expire() is next called.
class Cooldowns {
 public:
  enum class Result : uint8_t { Done, TooMany, NoMemory };

  // Cooldowns outlast the casts that set them, so they have an allowance of their own: so many may be in force.
  explicit Cooldowns(uint64_t most_running) : most_running_(most_running) {}

  SPELLVM_INLINE Flicks left(Flicks now, Entity caster, Name spell) const {
    const Cooldown* cooldown = running_count_ > 0 ? find(caster, spell) : nullptr;
    return cooldown != nullptr && cooldown->due > now ? cooldown->due - now : 0;
  }

  // A length of zero or less ends the cooldown.
  Result set(Heap& heap, Flicks now, Entity caster, Name spell, Flicks length);
  // A save is loaded with this. It may have been made under a larger allowance, and must still load whole.
  bool add_loaded(Heap& heap, Flicks now, Entity caster, Name spell, Flicks length) {
    const uint64_t most_running = std::exchange(most_running_, UINT64_MAX);
    const Result result = set(heap, now, caster, spell, length);
    most_running_ = most_running;
    return result == Result::Done;
  }
  void drop_all_of(Heap& heap, Entity caster);

  SPELLVM_INLINE void expire(Heap& heap, Flicks now) {
    if (deadlines_.first() != nullptr && deadlines_.first()->due <= now) expire_due(heap, now);
  }

  uint64_t size() const { return running_count_; }
  // Some of these may be due.
  LinkedList<Cooldown> running() const { return running_; }

  void shrink(Heap& heap);

 private:
  struct ByCaster {
    static ListLinks<Cooldown>& links(Cooldown& cooldown) { return cooldown.caster_links; }
    static Cooldown*& chain(Cooldown& cooldown) { return cooldown.caster_chain; }
    static uint64_t key(const Cooldown& cooldown) { return cooldown.caster; }
  };

  SPELLVM_INLINE Cooldown* find(Entity caster, Name spell) const {
    Cooldown* cooldown = table_.find(caster ^ spell);
    while (cooldown != nullptr && cooldown->caster != caster) cooldown = Table<Cooldown>::find_next(cooldown);
    return cooldown;
  }

  Cooldown* create(Heap& heap, Entity caster, Name spell);
  void stop(Cooldown& cooldown);
  void free_idle(Heap& heap, Cooldown& cooldown);
  void trim_idle(Heap& heap);
  void expire_due(Heap& heap, Flicks now);

  uint64_t most_running_;
  uint64_t running_count_ = 0;
  LinkedList<Cooldown> running_;
  LinkedList<Cooldown> idle_;  // The one that has been idle longest comes first.
  Deadlines deadlines_;
  Table<Cooldown> table_;
  ListTable<Cooldown, ByCaster> by_caster_;
};

}  // namespace spellvm
