#include "vm/state/snapshot.h"

using namespace spellvm;

bool spell_snapshot::take() {
  if (!spells_.reserve(world->spells.all().size()) || !world->heap.copy_to(heap_)) return false;
  let_go_of_spells();
  for (LinkedSpell* spell : world->spells.all()) {
    if (spell->casts > 0 && spells_.push({spell, spell->casts})) ++spell->snapshots;
  }
  state_ = *world;
  memory_used_ = world->used;
  is_taken_ = true;
  return true;
}

void spell_snapshot::restore() const {
  SPELLVM_ASSERT(is_taken_);
  world->spells.reset_cast_counts();
  for (const SpellInUse& use : spells_) use.spell->casts = use.casts;
  world->heap.restore(heap_);
  static_cast<State&>(*world) = state_;
  world->used = memory_used_;
}

void spell_snapshot::forget() {
  let_go_of_spells();
  heap_.clear();
  is_taken_ = false;
}

void spell_snapshot::let_go_of_spells() {
  for (const SpellInUse& use : spells_) {
    --use.spell->snapshots;
    world->spells.note_less_use(*use.spell);
  }
  spells_.clear();
}
