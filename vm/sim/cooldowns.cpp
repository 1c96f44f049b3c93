#include "vm/sim/cooldowns.h"

namespace spellvm {
namespace {

constexpr uint64_t kMostIdleCooldowns = 2048;

}  // namespace

Recharge Cooldown::after_returns(Flicks now) const {
  const int64_t returned = 1 + (now - due) / period;
  if (returned >= spent) return {};
  return {due + returned * period - now, period, period, spent - static_cast<uint32_t>(returned)};
}

// `changed` gives the new Recharge for the present one.
template <class Change>
Cooldowns::Result Cooldowns::change(Heap& heap, Flicks now, Entity caster, Name spell, Change changed) {
  if (SPELLVM_RARELY(running_count_ >= most_running_)) expire(heap, now);
  Cooldown* cooldown = find(caster, spell);
  const Recharge recharge = changed(cooldown != nullptr ? cooldown->at(now) : Recharge{});
  if (cooldown != nullptr && cooldown->spent > 0) stop(*cooldown);
  if (recharge.spent == 0) {
    trim_idle(heap);
    return Result::Done;
  }
  if (running_count_ >= most_running_) return Result::TooMany;
  if (cooldown == nullptr) cooldown = create(heap, caster, spell);
  if (cooldown == nullptr) return Result::NoMemory;
  start(*cooldown, now, recharge);
  return Result::Done;
}

Cooldowns::Result Cooldowns::spend(Heap& heap, Flicks now, Entity caster, Name spell, Flicks period, uint32_t charges) {
  SPELLVM_ASSERT(period > 0 && charges > 0);
  return change(heap, now, caster, spell, [&](const Recharge& old) -> Recharge {
    if (old.spent > 0 && old.spent < charges) return {old.left, old.length, period, old.spent + 1};
    return {period, period, period, std::max(old.spent, 1U)};
  });
}

Cooldowns::Result Cooldowns::set(Heap& heap, Flicks now, Entity caster, Name spell, Flicks left) {
  return change(heap, now, caster, spell, [&](const Recharge& old) -> Recharge {
    if (left > 0) return {left, std::max(left, old.length), old.period, std::max(old.spent, 1U)};
    return old.spent > 1 ? Recharge{old.period, old.period, old.period, old.spent - 1} : Recharge{};
  });
}

SPELLVM_COLD bool Cooldowns::add_loaded(Heap& heap, Flicks now, Entity caster, Name spell, const Recharge& recharge) {
  const uint64_t most_running = std::exchange(most_running_, UINT64_MAX);
  const Result result = change(heap, now, caster, spell, [&](const Recharge&) { return recharge; });
  most_running_ = most_running;
  return result == Result::Done;
}

void Cooldowns::start(Cooldown& cooldown, Flicks now, const Recharge& recharge) {
  SPELLVM_ASSERT(cooldown.spent == 0 && recharge.left > 0 && (recharge.spent == 1 || recharge.period > 0));
  idle_.remove(&cooldown);
  running_.push(&cooldown);
  ++running_count_;
  cooldown.due = now + recharge.left;
  cooldown.length = recharge.length;
  cooldown.period = recharge.period;
  cooldown.spent = recharge.spent;
  deadlines_.add(&cooldown, Deadlines::lane_for(recharge.left));
}

// The new record is idle.
Cooldown* Cooldowns::create(Heap& heap, Entity caster, Name spell) {
  auto* cooldown = heap.create<Cooldown>();
  if (cooldown == nullptr) return nullptr;
  cooldown->order = 0;
  cooldown->spent = 0;
  cooldown->caster = caster;
  cooldown->spell = spell;
  table_.add(heap, cooldown);
  by_caster_.push(heap, by_caster_.find(caster), cooldown);
  idle_.push(cooldown);
  return cooldown;
}

void Cooldowns::stop(Cooldown& cooldown) {
  SPELLVM_ASSERT(cooldown.spent > 0);
  deadlines_.remove(&cooldown);
  running_.remove(&cooldown);
  --running_count_;
  idle_.push(&cooldown);
  cooldown.spent = 0;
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
    if (cooldown->spent > 0) stop(*cooldown);
    free_idle(heap, *cooldown);
  }
}

size_t Cooldowns::count_running(Heap& heap, Entity caster) {
  size_t count = 0;
  for (Cooldown* next = by_caster_.find(caster); next != nullptr;) {
    Cooldown& cooldown = *std::exchange(next, next->caster_links.next);
    if (cooldown.spent > 0) {
      ++count;
    } else {
      free_idle(heap, cooldown);
    }
  }
  return count;
}

SPELLVM_NOINLINE void Cooldowns::expire_due(Heap& heap, Flicks now) {
  while (deadlines_.first() != nullptr && deadlines_.first()->due <= now) {
    Cooldown& cooldown = *static_cast<Cooldown*>(deadlines_.first());
    const Recharge rest = cooldown.at(now);
    stop(cooldown);
    if (rest.spent > 0) start(cooldown, now, rest);
  }
  trim_idle(heap);
}

void Cooldowns::shrink(Heap& heap) {
  while (!idle_.empty()) free_idle(heap, *idle_.first());
  table_.shrink(heap);
  by_caster_.shrink(heap);
}

}  // namespace spellvm
