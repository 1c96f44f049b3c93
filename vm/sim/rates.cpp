#include "vm/sim/rates.h"

namespace spellvm {

RatedEntity* Rates::obtain(Heap& heap, Entity entity) {
  RatedEntity* rated = find(entity);
  if (rated != nullptr) return rated;
  rated = heap.create<RatedEntity>();
  if (rated == nullptr) return nullptr;
  rated->is_entity = true;
  rated->entity = entity;
  entities_.add(heap, rated);
  ++records_;
  return rated;
}

// Another cast's rate must not make this one fail, so its clock is counted even past the memory guard.
RatedCast* Rates::create(Memory& memory, Cast& cast, CastTime time) {
  SPELLVM_ASSERT(!cast.has_clock() && time.rate == kUsualRate);
  auto* rated = memory.heap.create<RatedCast>();
  if (rated == nullptr) return nullptr;
  memory.count(*cast.account(), kClockWords);
  rated->clock = rated;
  rated->time = time;
  rated->cast = &cast;
  cast.instance.root.flags |= Frame::kOwnClock;
  casts_.add(memory.heap, rated);
  ++records_;
  return rated;
}

void Rates::free(Heap& heap, RatedEntity& rated) {
  SPELLVM_ASSERT(rated.rates.empty() && !rated.is_unsettled);
  entities_.remove(&rated);
  --records_;
  heap.destroy(&rated);
}

void Rates::free(Memory& memory, RatedCast& rated) {
  SPELLVM_ASSERT(rated.rates_below == 0 && !rated.is_set && rated.waits.first() == nullptr);
  for (Rate* rate : rated.rates) rate->subject = nullptr;
  if (rated.is_unsettled) unsettled_.remove(&rated);
  if (rated.is_toggling()) toggling_.remove(&rated);
  if (rated.skips_frames) --skipping_;
  casts_.remove(&rated);
  --records_;
  memory.free(rated.cast->account(), &rated, sizeof(RatedCast), kClockWords);
}

void Rates::unsettle(RateSubject& subject) {
  if (!std::exchange(subject.is_unsettled, true)) unsettled_.push(&subject);
}

RateSubject* Rates::take_unsettled() {
  RateSubject* subject = unsettled_.first();
  if (subject == nullptr) return nullptr;
  unsettled_.remove(subject);
  subject->is_unsettled = false;
  return subject;
}

void Rates::update_toggling(RatedCast& rated, bool was_toggling) {
  if (rated.is_toggling() == was_toggling) return;
  was_toggling ? toggling_.remove(&rated) : toggling_.push(&rated);
}

void Rates::set_rate(Scheduler& scheduler, RatedCast& rated, int64_t rate) {
  if (rate == rated.time.rate) return;
  const bool was_toggling = rated.is_toggling();
  scheduler.set_rate(rated, rate);
  update_toggling(rated, was_toggling);
}

void Rates::set_skipping(RatedCast& rated, bool skips_frames) {
  if (skips_frames == rated.skips_frames) return;
  const bool was_toggling = rated.is_toggling();
  rated.skips_frames = skips_frames;
  skips_frames ? ++skipping_ : --skipping_;
  update_toggling(rated, was_toggling);
}

void Rates::shrink(Heap& heap) {
  entities_.shrink(heap);
  casts_.shrink(heap);
}

}  // namespace spellvm
