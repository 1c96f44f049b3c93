#include "vm/sim/cooldowns.h"

namespace spellvm {
namespace {

constexpr uint64_t kMostIdleCooldowns = 2048;

}  // namespace

Cooldowns::Result Cooldowns::set(Heap& heap, Flicks now, Entity caster, Name spell, Flicks length) {
  if (SPELLVM_RARELY(running_count_ >= most_running_)) expire(heap, now);
  Cooldown* cooldown = find(caster, spell);
  if (cooldown != nullptr && cooldown->is_running) stop(*cooldown);
  if (length <= 0) {
    trim_idle(heap);
    return Result::Done;
  }
  if (running_count_ >= most_running_) return Result::TooMany;
  if (cooldown == nullptr) cooldown = create(heap, caster, spell);
  if (cooldown == nullptr) return Result::NoMemory;

  idle_.remove(cooldown);
  running_.push(cooldown);
  ++running_count_;
  cooldown->is_running = true;
  cooldown->due = now + length;
  deadlines_.add(cooldown, Deadlines::lane_for(length));
  return Result::Done;
}

// The new record is idle.
Cooldown* Cooldowns::create(Heap& heap, Entity caster, Name spell) {
  auto* cooldown = heap.create<Cooldown>();
  if (cooldown == nullptr) return nullptr;
  cooldown->order = 0;
  cooldown->caster = caster;
  cooldown->spell = spell;
  table_.add(heap, cooldown);
  by_caster_.push(heap, by_caster_.find(caster), cooldown);
  idle_.push(cooldown);
  return cooldown;
}

void Cooldowns::stop(Cooldown& cooldown) {
  SPELLVM_ASSERT(cooldown.is_running);
  deadlines_.remove(&cooldown);
  running_.remove(&cooldown);
  --running_count_;
  idle_.push(&cooldown);
  cooldown.is_running = false;
  cooldown.due = 0;
}

void Cooldowns::free_idle(Heap& heap, Cooldown& cooldown) {
  idle_.remove(&cooldown);
  table_.remove(&cooldown);
  by_caster_.remove(by_caster_.find(cooldown.caster), &cooldown);
  heap.destroy(&cooldown);
}

void Cooldowns::trim_idle(Heap& heap) {
  while (table_.size() - running_count_ > kMostIdleCooldowns) free_idle(heap, *idle_.first());
}

void Cooldowns::drop_all_of(Heap& heap, Entity caster) {
  while (Cooldown* cooldown = by_caster_.find(caster)) {
    if (cooldown->is_running) stop(*cooldown);
    free_idle(heap, *cooldown);
  }
}

SPELLVM_NOINLINE void Cooldowns::expire_due(Heap& heap, Flicks now) {
  while (deadlines_.first() != nullptr && deadlines_.first()->due <= now)
    stop(*static_cast<Cooldown*>(deadlines_.first()));
  trim_idle(heap);
}

void Cooldowns::shrink(Heap& heap) {
  while (!idle_.empty()) free_idle(heap, *idle_.first());
  table_.shrink(heap);
  by_caster_.shrink(heap);
}

}  // namespace spellvm
