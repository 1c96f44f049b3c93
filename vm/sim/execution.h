// One stretch of interpreting, as the world sees it, and how it draws on the budgets.
//
// An execution takes its share of the budgets as *fuel*, and pays for what it has used when it stops. Other code can
// start in the middle of one of its steps in only two ways: the game calls the world from a callback (see submit()), or
// the step itself runs it (see let_others_run()). Both make the execution pay first, and take new fuel afterwards.
// Where a comment says that "any execution in progress has paid", the caller must have seen to that.
#pragma once

#include <algorithm>

#include "vm/sim/world.h"

namespace spellvm {

// The clean-up of a cast has a budget of its own, so that a runaway's `defer`s still run.
struct CleanUpBudget {
  int64_t left;
  bool is_exhausted = false;
};

struct Execution : Run {
  // A Question is a value, or a handler that the game has only asked. It runs to its end, whatever becomes of its cast.
  enum class Mode : uint8_t { Strand, Handler, Defer, Formula, Question };

  SPELLVM_INLINE Execution(World& world, Mode how)
      : outer_call(std::exchange(world.callback.current, &call)), mode(how) {
    environment = &world;
    care = (world.game.is_watched() ? kCareWhenWatched : 0) | (only_computes() ? kCareInFormula : 0);
    thing_flags = how == Mode::Defer ? kThingIsFromDefer : 0;
  }
  Execution(const Execution&) = delete;
  Execution& operator=(const Execution&) = delete;
  SPELLVM_INLINE ~Execution() { world().callback.current = outer_call; }

  // An execution that has stopped can begin again, with any strand.
  SPELLVM_INLINE void begin(Cast& cast, Strand& by, Frame* in, const Cell* from) {
    const LinkedSpell& spell = cast.spell();
    strand = &by;
    call.cast = &cast;
    call.is_eventful = call.is_declined = call.has_failed = call.has_diverted_site = false;
    ip = from;
    cells = spell.cells;
    sites = spell.sites;
    set_frame(in);
    spaces[static_cast<size_t>(Space::Constant)] = spell.constants;
    spaces[static_cast<size_t>(Space::Root)] = cast.slots();
  }

  static Execution& of(Run& run) { return static_cast<Execution&>(run); }
  World& world() const { return *static_cast<World*>(environment); }
  Cast& cast() const { return *call.cast; }
  bool only_computes() const { return mode == Mode::Formula || mode == Mode::Question; }

  Call call;         // All of its ops and queries use this one record.
  Call* outer_call;  // It began inside this callback.
  Strand* strand;    // For an `on` or a `defer`, this is the strand that declared it.
  Family* family;    // It is the cast's, as of the latest refuelling.
  CleanUpBudget* clean_up = nullptr;
  int64_t fuel_paid_to;  // This much fuel was left when it last paid.
  Flicks caught_up = 0;  // By this much it has brought overdue `every` steps nearer to the present.
  Mode mode;
  uint8_t care;          // Those of the Care flags that apply to it.
  uint16_t thing_flags;  // It gives these to the things that it makes.
};

// Gives the first slot of an operand of the instruction at which a strand waits.
inline Slot* operand_of(Strand& strand, Operand operand) {
  Frame* frame = space_of(operand) == Space::Root ? &strand.cast().instance.root : strand.frame();
  return frame->outer(hops_of(operand))->slots() + index_of(operand);
}

// ---- Paying ----

// One instruction may ask for any amount, as range(1e15) does. So much beyond its fuel is counted without question.
constexpr int64_t kUsualOverdraft = 1000;

int64_t limit_overdraft(const Execution& run, const Family& family, int64_t spent);

SPELLVM_INLINE void pay(World& world, Execution& run, bool may_be_clean_up = true) {
  const int64_t fuel = run.fuel();
  auto spent = static_cast<int64_t>(static_cast<uint64_t>(run.fuel_paid_to - fuel) / kCellSize);
  if (SPELLVM_RARELY(fuel < -kUsualOverdraft * kCellSize)) spent = limit_overdraft(run, *run.family, spent);
  run.fuel_paid_to = fuel;
  world.budget.charge(*run.family, spent);
  run.cast().spell().entry->instructions += static_cast<uint64_t>(spent);
  if (may_be_clean_up && run.clean_up != nullptr) run.clean_up->left -= spent;
}

SPELLVM_INLINE void give_fuel(Execution& run, Family& family, int64_t instructions) {
  run.family = &family;
  run.fuel_paid_to = instructions * kCellSize;
  run.set_fuel(run.fuel_paid_to);
}

SPELLVM_INLINE int64_t left_for_clean_up(const World& world, const CleanUpBudget& clean_up, const Family& family) {
  return world.counts_all_work ? std::min(clean_up.left, world.budget.left_for_clean_ups(family)) : clean_up.left;
}

SPELLVM_INLINE void refuel(World& world, Execution& run, Execution::Mode mode) {
  Family& family = world.budget.update(run.cast().family());
  if (mode == Execution::Mode::Strand) return give_fuel(run, family, world.budget.left_for_strand(family));
  const bool is_clean_up = mode == Execution::Mode::Defer && run.clean_up != nullptr;
  if (!is_clean_up) return give_fuel(run, family, world.budget.left_for_block(family));
  give_fuel(run, family, world.budget.capped(left_for_clean_up(world, *run.clean_up, family)));
}

// Counts work that the world did for a cast, where it is past the allowance. Any execution in progress has paid.
// Returns false, with the world's error set, if that takes the cast's family past the hard limit.
bool charge_past_allowance(World& world, Cast& cast, uint64_t work);

SPELLVM_INLINE bool charge_work(World& world, Cast& cast, uint64_t work) {
  return !SPELLVM_RARELY(work > kWorkAllowance) || charge_past_allowance(world, cast, work);
}

// ---- Running ----

// Interprets it on the fuel that it has. If `must_check`, it fails at the start when it is already past the hard limit.
SPELLVM_INLINE void interpret_and_pay(World& world, Execution& run, Execution::Mode mode, Execution* outer,
                                      const Routine* must_check) {
  SPELLVM_ASSERT(mode == run.mode);
  SPELLVM_ASSERT(outer == nullptr || outer->fuel() == outer->fuel_paid_to);
  SPELLVM_ASSERT(run.cast().is_busy || run.cast().stage == Stage::Proposed);
  world.in_progress.execution = &run;
  if (must_check == nullptr || spend(run, 1 + must_check->work)) world.interpreter(run);
  pay(world, run, mode == Execution::Mode::Defer);
  world.in_progress.execution = outer;
}

// The mode is the execution's own. Callers give it as a constant, so that what it decides costs nothing.
SPELLVM_INLINE void execute(World& world, Execution& run, Execution::Mode mode, const Routine* must_check) {
  refuel(world, run, mode);
  interpret_and_pay(world, run, mode, world.in_progress.execution, must_check);
}

// Other code is about to run in the middle of this execution's step.
SPELLVM_INLINE void interrupt(Execution& run) {
  pay(run.world(), run);
  run.call.make_eventful();
}

// That code is done. Returns false if the execution must stop because its cast has ended.
bool go_on(Execution& run);

template <class Others>
SPELLVM_INLINE bool let_others_run(Execution& run, Others others) {
  pay(run.world(), run);
  others();
  return go_on(run);
}

// Call this after a callback, which may or may not have called the world.
SPELLVM_INLINE bool go_on_if_interrupted(Execution& run) { return !run.call.is_eventful || go_on(run); }

}  // namespace spellvm
