// The cooldowns of a world's casters.
#pragma once

#include "vm/sim/cast.h"
#include "vm/sim/deadlines.h"

namespace spellvm {

// How a caster's charges of a spell stand at one instant. All of it is 0 if none is spent.
struct Recharge {
  Flicks left = 0;    // The next charge is back after this.
  Flicks length = 0;  // Its wait began with this.
  Flicks period = 0;  // Each later one takes this: the cooldown of the latest cast that spent one.
  uint32_t spent = 0;
};

// One caster's cooldown for one spell. A charge is back when it is due.
struct Cooldown : Deadline {
  Entity caster;
  Name spell;
  Flicks length;
  Flicks period;
  Cooldown* chain;
  ListLinks<Cooldown> links;  // It is in the list of those that are running, or of those that are idle.
  Cooldown* caster_chain;
  ListLinks<Cooldown> caster_links;
  uint32_t spent;  // The record is running if this is more than 0.

  uint64_t key() const { return caster ^ spell; }

  SPELLVM_INLINE Recharge at(Flicks now) const {
    if (due > now) return {due - now, length, period, spent};
    return SPELLVM_RARELY(spent > 1) ? after_returns(now) : Recharge{};
  }

 private:
  Recharge after_returns(Flicks now) const;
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

  SPELLVM_INLINE Recharge recharge(Flicks now, Entity caster, Name spell) const {
    const Cooldown* cooldown = running_count_ > 0 ? find(caster, spell) : nullptr;
    return cooldown != nullptr ? cooldown->at(now) : Recharge{};
  }

  // Spends one of so many charges. The period is more than 0.
  Result spend(Heap& heap, Flicks now, Entity caster, Name spell, Flicks period, uint32_t charges);
  // Sets the time until the next charge is back. With zero or less, it is back now.
  Result set(Heap& heap, Flicks now, Entity caster, Name spell, Flicks left);
  // A save is loaded with this. It may have been made under a larger allowance, and must still load whole.
  bool add_loaded(Heap& heap, Flicks now, Entity caster, Name spell, const Recharge& recharge);
  void drop_all_of(Heap& heap, Entity caster);

  SPELLVM_INLINE void expire(Heap& heap, Flicks now) {
    if (deadlines_.first() != nullptr && deadlines_.first()->due <= now) expire_due(heap, now);
  }

  uint64_t size() const { return running_count_; }
  // Some of these may be due.
  LinkedList<Cooldown> running() const { return running_; }

  struct ByCaster {
    static ListLinks<Cooldown>& links(Cooldown& cooldown) { return cooldown.caster_links; }
    static Cooldown*& chain(Cooldown& cooldown) { return cooldown.caster_chain; }
    static uint64_t key(const Cooldown& cooldown) { return cooldown.caster; }
  };

  // Frees the caster's idle records, since a world that was loaded from a save has none, and counts the rest.
  size_t count_running(Heap& heap, Entity caster);
  LinkedList<Cooldown, ByCaster> of_caster(Entity caster) const {
    return LinkedList<Cooldown, ByCaster>(by_caster_.find(caster));
  }

  void shrink(Heap& heap);

 private:
  SPELLVM_INLINE Cooldown* find(Entity caster, Name spell) const {
    Cooldown* cooldown = table_.find(caster ^ spell);
    while (cooldown != nullptr && cooldown->caster != caster) cooldown = Table<Cooldown>::find_next(cooldown);
    return cooldown;
  }

  Cooldown* create(Heap& heap, Entity caster, Name spell);
  template <class Change>
  Result change(Heap& heap, Flicks now, Entity caster, Name spell, Change changed);
  void start(Cooldown& cooldown, Flicks now, const Recharge& recharge);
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
