// Counts how often each caster has started each spell at the present instant. That gives a new cast its rank.
#pragma once

#include "vm/sim/cast.h"

namespace spellvm {

// The counts only matter for one instant, so a new stamp forgets them all at once, when the next instant first needs
// one.
class StartCounts {
 public:
  struct Count {
    Entity caster;
    Name spell;
    uint32_t starts;
    uint32_t stamp;  // A place is empty unless this is the table's stamp.
  };

  SPELLVM_INLINE uint32_t find(Flicks now, Entity caster, Name spell) const {
    if (is_empty_at(now)) return 0;
    const Count& count = place_for(caster, spell);
    return count.stamp == stamp_ ? count.starts : 0;
  }

  // Makes the count at least `starts`. Returns false if memory ran out.
  SPELLVM_INLINE bool raise(Heap& heap, Flicks now, Entity caster, Name spell, uint32_t starts) {
    if (SPELLVM_RARELY(instant_ != now || size_ >= capacity_ / 2) && !make_room(heap, now)) return false;
    Count& count = place_for(caster, spell);
    if (count.stamp == stamp_) {
      count.starts = std::max(count.starts, starts);
    } else {
      count = {caster, spell, starts, stamp_};
      ++size_;
    }
    return true;
  }

  template <class Visit>
  void for_each(Flicks now, Visit visit) const {
    for (const Count& count : std::span(counts_, is_empty_at(now) ? 0 : capacity_)) {
      if (count.stamp == stamp_) visit(count);
    }
  }

  void shrink(Heap& heap, Flicks now);

 private:
  bool is_empty_at(Flicks now) const { return instant_ != now || size_ == 0; }

  SPELLVM_INLINE Count& place_for(Entity caster, Name spell) const {
    size_t index = static_cast<size_t>(spread(caster ^ spell) >> shift_);
    while (counts_[index].stamp == stamp_ && (counts_[index].caster != caster || counts_[index].spell != spell)) {
      index = (index + 1) & (capacity_ - 1);
    }
    return counts_[index];
  }

  bool make_room(Heap& heap, Flicks now);
  bool resize(Heap& heap, size_t capacity);

  Flicks instant_ = 0;
  Count* counts_ = nullptr;
  size_t size_ = 0;
  size_t capacity_ = 0;
  uint32_t shift_ = 0;
  uint32_t stamp_ = 1;
};

}  // namespace spellvm
