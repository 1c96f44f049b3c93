// The records of time rates, and of the clocks that they drive. timing.h has what is done with them.
#pragma once

#include "vm/sim/scheduler.h"
#include "vm/sim/things.h"

namespace spellvm {

struct RateSubject;

// What the memory guard counts for each, in words.
constexpr uint64_t kRateWords = 20;
constexpr uint64_t kClockWords = 28;

// Working out a cast's rate looks at each rate on it and on its owner, so each subject may have only this many.
constexpr uint32_t kMostRatesOnSubject = 1024;

// The thing that a `time_rate` step makes.
struct Rate : Thing {
  double factor = 1;
  Name tag = 0;
  bool is_on_entity = false;
  RateSubject* subject = nullptr;  // It is null if that is a cast which has ended.
  ListLinks<Rate> subject_links = {};
};

// An entity or a cast that rates are on.
struct RateSubject {
  struct OnSubject {
    static ListLinks<Rate>& links(Rate& rate) { return rate.subject_links; }
  };

  LinkedList<Rate, OnSubject> rates;  // The oldest comes first.
  ListLinks<RateSubject> links = {};  // While it is unsettled, it is in the list of those.
  uint32_t rate_count = 0;
  bool is_entity = false;
  bool is_unsettled = false;
};

struct RatedEntity : RateSubject {
  RatedEntity* chain = nullptr;
  Entity entity = 0;
  double game_factor = 1;

  uint64_t key() const { return entity; }
};

// A cast gets this when it first has to do with a rate, and keeps it to its end. Until then it goes by the world's
// clock.
struct RatedCast : CastClock, RateSubject {
  RatedCast* chain = nullptr;
  Cast* cast = nullptr;
  ListLinks<RatedCast> toggling_links = {};

  // Nothing may freeze itself, so a rate on an entity spares the casts that are *above* it: the one that made it, the
  // one to which that is tied, and so on. These count the rates that this cast is above, and those of them below 1.
  uint32_t rates_below = 0;
  uint32_t slowing_rates_below = 0;
  RatedCast* holder = nullptr;  // If it is above any rate, this is the cast that it is tied to.
  // A search for the rates that one cast is above leaves its answer in each cast that it passes.
  uint64_t searched_in = 0;
  bool is_below_searcher = false;

  bool skips_frames = false;  // Its rate was 0 when frame waits were last resumed.

  uint64_t key() const { return cast->id(); }
  // A cast is *toggling* if it has just been frozen or thawed, and so must begin or cease to skip frames.
  bool is_toggling() const { return skips_frames != (time.rate == 0); }
};

// A change of rate makes its subject *unsettled*. No time passes within an instant, so the clocks need only follow once
// no strand is running, however many changes there were.
//
// Invariants: a cast is among the toggling ones exactly if is_toggling(). Between the game's calls nothing is
// unsettled, and each entity here has a rate on it.
class Rates {
 public:
  struct Toggling {
    static ListLinks<RatedCast>& links(RatedCast& rated) { return rated.toggling_links; }
  };

  // Most worlds have no rates, and then this is all that they look at.
  bool empty() const { return records_ == 0; }

  RatedEntity* find(Entity entity) const { return entities_.find(entity); }
  RatedCast* find(const Cast& cast) const { return cast.has_clock() ? casts_.find(cast.id()) : nullptr; }

  // These two give null if memory ran out. The caller must unsettle the entity; settling frees one with no rate.
  RatedEntity* obtain(Heap& heap, Entity entity);
  RatedCast* create(Memory& memory, Cast& cast, CastTime time);
  void free(Heap& heap, RatedEntity& rated);
  void free(Memory& memory, RatedCast& rated);

  void unsettle(RateSubject& subject);
  RateSubject* take_unsettled();

  void set_rate(Scheduler& scheduler, RatedCast& rated, int64_t rate);
  void set_skipping(RatedCast& rated, bool skips_frames);
  RatedCast* first_toggling() const { return toggling_.first(); }
  bool does_any_skip() const { return skipping_ > 0; }

  uint64_t next_search() { return ++searches_; }

  template <class Visit>
  void for_each_entity(Visit visit) const {
    entities_.for_each(visit);
  }

  void shrink(Heap& heap);

 private:
  void update_toggling(RatedCast& rated, bool was_toggling);

  uint64_t records_ = 0;
  uint64_t skipping_ = 0;
  uint64_t searches_ = 0;
  LinkedList<RateSubject> unsettled_;
  LinkedList<RatedCast, Toggling> toggling_;
  Table<RatedEntity> entities_;
  Table<RatedCast> casts_;
};

}  // namespace spellvm
