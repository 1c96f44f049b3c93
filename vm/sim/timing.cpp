#include "vm/sim/timing.h"

#include "vm/sim/execution.h"
#include "vm/sim/observer.h"
#include "vm/sim/ties.h"

namespace spellvm {
namespace {

// A change of rate costs an instruction for a cast, and one for its first strand.
constexpr uint64_t kWorkOfCast = 2;

// Settling an entity also passes the casts that the rate does not reach, which is quicker.
constexpr uint64_t kCastsPassedForOne = 8;

bool reaches(const World& world, const Rate& rate, const LinkedSpell& spell) {
  return !rate.is_on_entity || rate.tag == world.names.any || spell.has_tag(rate.tag);
}

// Whether a cast is above a rate's maker. Tied casts may form a long chain, so one search passes each only once.
bool is_above(const RatedCast& searcher, RatedCast* maker, uint64_t search, uint64_t& work) {
  RatedCast* top = maker;
  for (; top != nullptr && top != &searcher && top->searched_in != search; top = top->holder) ++work;
  const bool is_below = top != nullptr && (top == &searcher || top->is_below_searcher);
  for (RatedCast* passed = maker; passed != top; passed = passed->holder) {
    passed->searched_in = search;
    passed->is_below_searcher = is_below;
  }
  return is_below;
}

// Takes the older of two lists' first rates.
const Rate* take_older(const Rate*& one, const Rate*& other) {
  const Rate*& older = other == nullptr || (one != nullptr && one->id < other->id) ? one : other;
  return older != nullptr ? std::exchange(older, older->subject_links.next) : nullptr;
}

// `own` is the cast's clock, or null for any cast of the spell that has nothing to do with rates itself.
int64_t product_of_rates(World& world, const RatedEntity* owner, const LinkedSpell& spell, const RatedCast* own,
                         uint64_t& work) {
  const Rate* on_owner = owner != nullptr ? owner->rates.first() : nullptr;
  const Rate* on_cast = own != nullptr ? own->rates.first() : nullptr;
  const bool is_above_any = own != nullptr && own->rates_below > 0;
  const uint64_t search = is_above_any ? world.rates.next_search() : 0;
  double product = 1;
  while (const Rate* rate = take_older(on_owner, on_cast)) {
    ++work;
    if (!reaches(world, *rate, spell)) continue;
    if (is_above_any) {
      const Cast& maker = rate->strand->cast();
      if (rate->is_on_entity && is_above(*own, world.rates.find(maker), search, work)) continue;
      if (own->slowing_rates_below > 0 && rate->factor < 1 && &maker != own->cast) continue;
    }
    if (rate->factor == 0) return 0;
    product *= rate->factor;
  }
  const double game_factor = owner != nullptr ? owner->game_factor : 1;
  return game_factor == 0 ? 0 : to_flicks(std::min(product * game_factor, kHighestFactor));
}

// A cast that finds no memory for a clock stays on the world's.
void set_rate(World& world, Cast& cast, int64_t rate) {
  if (rate == kUsualRate && !cast.has_clock()) return;
  RatedCast* rated = obtain_clock(world, cast);
  if (rated == nullptr) return;
  if (world.observer != nullptr && rate != rated->time.rate) world.observer->rate_changes(cast, rate);
  world.rates.set_rate(world.scheduler, *rated, rate);
}

int64_t present_rate(World& world, Cast& cast, uint64_t& work) {
  return product_of_rates(world, world.rates.find(cast.owner()), cast.spell(), world.rates.find(cast), work);
}

// A trial only counts the work.
enum class Settling : uint8_t { Trial, Real };

void settle_entity(World& world, RatedEntity& owner, Settling settling, uint64_t& work) {
  world.casts.for_each_group(owner.entity, [&](Cast& first) {
    const int64_t shared_rate = product_of_rates(world, &owner, first.spell(), nullptr, work);
    for (Cast* cast : LinkedList<Cast>(&first)) {
      const RatedCast* own = world.rates.find(*cast);
      const bool is_apart = own != nullptr && (own->rate_count > 0 || own->rates_below > 0);
      const int64_t rate = is_apart ? present_rate(world, *cast, work) : shared_rate;
      if (settling == Settling::Real) set_rate(world, *cast, rate);
    }
  });
  if (settling == Settling::Real && owner.rate_count == 0 && owner.game_factor == 1)
    world.rates.free(world.heap, owner);
}

SPELLVM_NOINLINE void settle(World& world, RateSubject& subject, Settling settling, uint64_t& work) {
  if (subject.is_entity) return settle_entity(world, static_cast<RatedEntity&>(subject), settling, work);
  Cast& cast = *static_cast<RatedCast&>(subject).cast;
  if (cast.has_ended()) return;
  const int64_t rate = present_rate(world, cast, work);
  if (settling == Settling::Real) set_rate(world, cast, rate);
}

void unsettle(World& world, RateSubject& subject) {
  world.rates.unsettle(subject);
  world.scheduler.note_put_off_work();
}

// By the time that the subject is settled, the cast that changed it may be gone. So this adds to `work` what a trial
// costs.
SPELLVM_NOINLINE void unsettle_for_cast(World& world, RateSubject& subject, uint64_t& work) {
  if (!subject.is_unsettled) settle(world, subject, Settling::Trial, work);
  unsettle(world, subject);
}

// Work that other families may have caused can pause a family, but must not take it to the hard limit.
uint64_t at_most_a_budget(const World& world, uint64_t work) {
  return std::min(work, static_cast<uint64_t>(world.budget.family_limit()));
}

// Changes the counts of a cast and of all that are above it, and says what that costs.
uint64_t count_rates_below(World& world, RatedCast* lowest, int64_t rates, int64_t slowing_rates) {
  uint64_t casts = 0;
  uint64_t settling = 0;
  for (RatedCast* above = lowest; above != nullptr; above = above->holder) {
    above->rates_below = static_cast<uint32_t>(above->rates_below + rates);
    above->slowing_rates_below = static_cast<uint32_t>(above->slowing_rates_below + slowing_rates);
    unsettle_for_cast(world, *above, settling);
    ++casts;
  }
  return casts + at_most_a_budget(world, work_past_allowance(settling));
}

// The rate is being added to its subject (+1) or taken from it (-1). This says what settling that will cost.
uint64_t note_change(World& world, const Rate& rate, int64_t change) {
  uint64_t settling = 0;
  unsettle_for_cast(world, *rate.subject, settling);
  const uint64_t work = at_most_a_budget(world, work_past_allowance(settling));
  if (!rate.is_on_entity) return work;
  return work + count_rates_below(world, world.rates.find(rate.strand->cast()), change, rate.factor < 1 ? change : 0);
}

// Gives a clock to the cast and to all that are above it. Returns false if memory ran out.
bool link_holders(World& world, Cast& maker) {
  RatedCast* below = nullptr;
  for (Cast* cast = &maker; cast != nullptr; cast = holder_of(world, *cast)) {
    RatedCast* rated = obtain_clock(world, *cast);
    if (rated == nullptr) return false;
    if (below != nullptr) below->holder = rated;
    below = rated;
  }
  return true;
}

}  // namespace

Rate* create_rate(World& world, Strand& strand, uint64_t id, double factor) {
  Rate* rate = create_inner_thing<Rate>(world, strand, kThingIsRate, id, kRateWords);
  if (rate != nullptr) rate->factor = factor;
  return rate;
}

bool apply_rate(World& world, Rate& rate, const RateTarget& target, uint64_t& work) {
  Cast& maker = rate.strand->cast();
  RateSubject* subject = nullptr;
  if (target.is_entity) {
    world.scheduler.note_put_off_work();
    if (link_holders(world, maker)) subject = world.rates.obtain(world.heap, target.subject);
  } else if (Cast* cast = world.casts.find_live(target.subject)) {
    subject = obtain_clock(world, *cast);
  } else {
    return true;
  }
  if (subject == nullptr) return world.run_out();
  if (subject->rate_count >= kMostRatesOnSubject) {
    return world.error.set("one entity or cast may have at most ", kMostRatesOnSubject, " time rates on it");
  }
  rate.subject = subject;
  rate.is_on_entity = target.is_entity;
  rate.tag = target.tag;
  subject->rates.push(&rate);
  ++subject->rate_count;
  work += note_change(world, rate, 1);
  return true;
}

SPELLVM_NOINLINE uint64_t work_of_change(const World& world, const Rate& rate) {
  if (rate.subject == nullptr) return 0;
  if (!rate.is_on_entity) return 1 + static_cast<RatedCast*>(rate.subject)->cast->strands();
  uint64_t work = 0;
  uint64_t other_strands = 0;
  world.casts.for_each_group(static_cast<RatedEntity*>(rate.subject)->entity, [&](Cast& first) {
    if (!reaches(world, rate, first.spell())) {
      work += 1 + first.group_size / kCastsPassedForOne;
      return;
    }
    work += kWorkOfCast * first.group_size;
    for (const Cast* cast : LinkedList<Cast>(&first)) other_strands += cast->strands() - 1;
  });
  return work + at_most_a_budget(world, other_strands);
}

RateTarget target_of(const Rate& rate) {
  if (rate.is_on_entity) return {true, static_cast<RatedEntity*>(rate.subject)->entity, rate.tag};
  return {false, rate.subject != nullptr ? static_cast<RatedCast*>(rate.subject)->cast->id() : 0, 0};
}

void release_rate(World& world, Rate& rate) {
  Cast& maker = rate.strand->cast();
  if (RateSubject* subject = rate.subject) {
    subject->rates.remove(&rate);
    --subject->rate_count;
    charge_work(world, maker, kWorkAllowance + work_of_change(world, rate) + note_change(world, rate, -1));
  }
  world.things.free_inner(world, rate, sizeof(Rate), kRateWords);
}

bool set_game_rate(World& world, Entity entity, double factor) {
  if (factor == 1 && world.rates.find(entity) == nullptr) return true;
  RatedEntity* rated = world.rates.obtain(world.heap, entity);
  if (rated == nullptr) return world.run_out();
  rated->game_factor = factor;
  unsettle(world, *rated);
  return true;
}

int64_t rate_of(World& world, Cast& cast, uint64_t& work) {
  if (world.rates.empty() || cast.stage == Stage::Proposed) return kUsualRate;
  const RatedEntity* owner = world.rates.find(cast.owner());
  const RatedCast* own = world.rates.find(cast);
  const bool is_unsettled = (owner != nullptr && owner->is_unsettled) || (own != nullptr && own->is_unsettled);
  if (is_unsettled && !cast.has_final_rate) return present_rate(world, cast, work);
  return own != nullptr ? own->time.rate : kUsualRate;
}

SPELLVM_NOINLINE void start_timing(World& world, Cast& cast) {
  uint64_t work = 0;
  set_rate(world, cast, present_rate(world, cast, work));
  charge_work(world, cast, work);
}

void end_timing(World& world, Cast& cast) {
  uint64_t work = 0;
  set_rate(world, cast, rate_of(world, cast, work));
  cast.has_final_rate = true;
  charge_work(world, cast, work);
}

void leave_holder(World& world, Cast& cast) {
  RatedCast* rated = world.rates.find(cast);
  RatedCast* holder = rated != nullptr ? std::exchange(rated->holder, nullptr) : nullptr;
  if (holder == nullptr || rated->rates_below == 0) return;
  const uint64_t work =
      count_rates_below(world, holder, -int64_t{rated->rates_below}, -int64_t{rated->slowing_rates_below});
  charge_work(world, *holder->cast, work);
}

SPELLVM_NOINLINE uint64_t settle_rates(World& world) {
  uint64_t work = 0;
  while (RateSubject* subject = world.rates.take_unsettled()) settle(world, *subject, Settling::Real, work);
  return work_past_allowance(work);
}

}  // namespace spellvm
