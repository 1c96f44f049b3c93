// Finds a world's casts: by id, and by the entity that owns them.
#pragma once

#include "vm/sim/cast.h"
#include "vm/sim/starts.h"
#include "vm/support/serial_index.h"

namespace spellvm {

// The live casts that have one owner and run the same code form a *group*, the oldest first, and the first cast stands
// for it. So finding an entity's casts with a tag takes a look at each of its spells, not at each of its casts. Code is
// told apart by its digest, since a world that was loaded from a save may have two copies where its peer has one.
//
// Invariants: a cast has its id here from when it goes live until it is freed, and is in a group while it is live.
// Between the game's calls, none is retired.
class Casts {
 public:
  size_t size() const { return by_id_.size() - retired_count_; }
  uint64_t strands() const { return size() + child_strands_; }

  // A cast's id is the serial of its first strand.
  uint64_t last_serial() const { return last_serial_; }
  void set_last_serial(uint64_t serial) { last_serial_ = serial; }

  uint64_t add_child_strand() {
    ++child_strands_;
    return ++last_serial_;
  }
  void remove_child_strand() { --child_strands_; }

  Cast* find(uint64_t id) const { return by_id_.find(id); }
  Cast* find_live(uint64_t id) const {
    Cast* cast = find(id);
    return cast != nullptr && !cast->has_ended() ? cast : nullptr;
  }

  // These two go from the oldest cast to the newest, ended ones included.
  Cast* first_from(uint64_t id) const { return by_id_.first_from(id); }
  template <class Visit>
  void for_each(Visit visit) const {
    by_id_.for_each(visit);
  }

  // Visits the first cast of each of an entity's groups, in no set order, and says how many there were.
  template <class Visit>
  SPELLVM_INLINE uint64_t for_each_group(Entity owner, Visit visit) const {
    uint64_t groups = 0;
    for (Cast* first = groups_.find(owner); first != nullptr; first = ListTable<Cast>::find_next(first)) {
      visit(*first);
      ++groups;
    }
    return groups;
  }

  // Says how many casts of a spell this caster has started at this instant. That is the next one's *rank*, which gives
  // casts that are otherwise alike different random numbers.
  uint32_t starts(Flicks now, Entity caster, Name spell) const {
    uint32_t count = starts_.find(now, caster, spell);
    for_each_group(caster, [&](Cast& first) { count = std::max(count, starts_shown_by(first, now, spell)); });
    return count;
  }

  // A live cast that its caster owns shows that count by its own rank, which spares most casts a record of it. This
  // visits the records, and the caller must look at the casts.
  template <class Visit>
  void for_each_start_record(Flicks now, Visit visit) const {
    starts_.for_each(now, visit);
  }
  static bool shows_start(const Cast& cast, Flicks now) {
    return cast.started == now && cast.spell().owner == Owner::Caster;
  }

  // Gives a proposed cast its id and its rank, and makes it live. It adds to `work` the groups that it looked through,
  // and returns false if memory ran out.
  SPELLVM_INLINE bool start(Heap& heap, Cast& cast, Entity owner, uint64_t& work) {
    const LinkedSpell& spell = cast.spell();
    const Flicks now = cast.started;
    const Entity caster = cast.caster();
    Cast* group = nullptr;
    uint32_t rank =
        spell.owner == Owner::Caster ? starts_.find(now, caster, spell.name) : starts(now, caster, spell.name);
    work += for_each_group(owner, [&](Cast& first) {
      if (first.spell().digest == spell.digest) group = &first;
      if (spell.owner == Owner::Caster) rank = std::max(rank, starts_shown_by(first, now, spell.name));
    });
    if (spell.owner != Owner::Caster && !starts_.raise(heap, now, caster, spell.name, rank + 1)) return false;
    if (SPELLVM_RARELY(!by_id_.add(heap, last_serial_ + 1, &cast))) return false;
    cast.serial = ++last_serial_;
    cast.rank = rank;
    join_group(heap, group, cast);
    return true;
  }

  // A save is loaded with these two. They return false if memory ran out.
  bool add_loaded(Heap& heap, Cast& cast) {
    if (!by_id_.add(heap, cast.id(), &cast)) return false;
    join_group(heap, group_of(cast), cast);
    return true;
  }
  bool set_starts(Heap& heap, Flicks now, Entity caster, Name spell, uint32_t count) {
    return starts_.raise(heap, now, caster, spell, count);
  }

  // Gives a live cast its outcome.
  SPELLVM_INLINE void end(Heap& heap, Flicks now, Cast& cast, Stage outcome) {
    SPELLVM_ASSERT(cast.stage == Stage::Live);
    cast.stage = outcome;
    const bool is_first = cast.links.previous->links.next == nullptr;
    Cast* first = is_first ? &cast : group_of(cast);
    Cast* successor = is_first ? cast.links.next : first;
    if (successor != nullptr) successor->group_size = first->group_size - 1;
    groups_.remove(first, &cast);
    // Without memory for the record, a like cast that starts in this instant merely draws the same random numbers.
    if (shows_start(cast, now)) starts_.raise(heap, now, cast.caster(), cast.spell().name, cast.rank + 1);
  }

  SPELLVM_INLINE void remove(const Cast& cast) {
    SPELLVM_ASSERT(cast.has_ended());
    by_id_.remove(cast.id());
    reaching_count_ -= cast.spell().reaches_casts ? 1 : 0;
  }

  // Whether any cast could read another, or hear of it.
  bool does_any_reach() const { return reaching_count_ > 0; }

  // A cast that has been cleaned up is *retired*: it can still be found and read, until woken strands have had their
  // turn.
  void retire(Cast& cast) {
    retired_.push(&cast);
    ++retired_count_;
  }
  // The caller removes it. Gives null when none is left.
  Cast* take_retired() {
    Cast* cast = retired_.first();
    if (cast == nullptr) return nullptr;
    retired_.remove(cast);
    --retired_count_;
    return cast;
  }

  void shrink(Heap& heap, Flicks now) {
    by_id_.shrink(heap);
    groups_.shrink(heap);
    starts_.shrink(heap, now);
  }

 private:
  SPELLVM_INLINE static uint32_t starts_shown_by(Cast& first, Flicks now, Name spell) {
    const Cast& newest = *first.links.previous;
    return first.spell().name == spell && shows_start(newest, now) ? newest.rank + 1 : 0;
  }

  SPELLVM_INLINE Cast* group_of(const Cast& cast) const {
    Cast* first = groups_.find(cast.owner());
    while (first != nullptr && first->spell().digest != cast.spell().digest) first = ListTable<Cast>::find_next(first);
    return first;
  }

  SPELLVM_INLINE void join_group(Heap& heap, Cast* first, Cast& cast) {
    cast.stage = Stage::Live;
    cast.group_size = 1;
    reaching_count_ += cast.spell().reaches_casts ? 1 : 0;
    if (first != nullptr) ++first->group_size;
    groups_.push(heap, first, &cast);
  }

  uint64_t last_serial_ = 0;
  uint64_t child_strands_ = 0;
  uint64_t reaching_count_ = 0;
  size_t retired_count_ = 0;
  LinkedList<Cast> retired_;
  SerialIndex<Cast> by_id_{8};  // Forks and branches take serials too, so casts' ids lie far apart.
  ListTable<Cast> groups_;
  StartCounts starts_;
};

}  // namespace spellvm
