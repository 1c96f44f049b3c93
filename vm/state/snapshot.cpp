#include "vm/state/snapshot.h"

using namespace spellvm;

bool spell_snapshot::take() {
  const size_t size = world->heap.bytes_in_use();
  if (!programs.reserve(world->programs.size()) || !bytes.resize(size)) return false;
  forget();
  for (Program* program : world->programs) {
    if (program->casts > 0 && programs.push({program, program->casts})) ++program->snapshots;
  }
  heap = world->heap.copy_to(bytes.data());
  state = *world;
  memory_used = world->used;
  is_taken = true;
  return true;
}

void spell_snapshot::restore() const {
  for (Program* program : world->programs) program->casts = 0;
  for (const Use& use : programs) use.program->casts = use.casts;
  world->heap.restore(heap, bytes.data());
  static_cast<State&>(*world) = state;
  world->used = memory_used;
}

void spell_snapshot::forget() {
  for (const Use& use : programs) --use.program->snapshots;
  programs.clear();
  is_taken = false;
}

void spellvm::clear_state(World& world) {
  for (Program* program : world.programs) program->casts = 0;
  world.heap.clear();
  new (static_cast<State*>(&world)) State;  // In place, as its empty tables point into it.
  world.used = 0;
}
