// One stretch of interpreting, as the world sees it, and the budgets that it draws on.
#pragma once

#include <algorithm>

#include "vm/world/host.h"

namespace spellvm {

// The clean-up of a cast has a budget of its own, so that a runaway's `defer`s still run.
struct CleanUpBudget {
  int64_t left;
  bool is_exhausted = false;
};

struct Activity : Run {
  enum class Mode : uint8_t { Strand, Handler, Defer, Formula };

  Activity(World& world, Mode how) : outer_call(world.call), mode(how) { environment = &world; }
  Activity(World& world, Strand& by, Mode how, Frame* in, const Op* from) : Activity(world, how) {
    begin(by, in, from);
  }

  SPELLVM_INLINE void begin(Strand& by, Frame* in, const Op* from) {
    strand = &by;
    cast = by.cast;
    instance = &cast->instance;
    ip = from;
    ops = threaded().ops.data();
    links = threaded().links;
    set_frame(in);
    spaces[static_cast<size_t>(Space::Constant)] = threaded().constants;
    spaces[static_cast<size_t>(Space::Root)] = cast->slots();
  }

  static Activity& of(Run& run) { return static_cast<Activity&>(run); }
  World& world() const { return *static_cast<World*>(environment); }

  Cast* cast;
  Strand* strand;  // For an `on` or a `defer`, the one that declared it.
  CleanUpBudget* clean_up = nullptr;
  Call* outer_call;  // The callback inside which it began.
  int64_t counted;   // The fuel when its spending was last added to the budgets.
  Mode mode;
  // Something happened during a callback that the run must look at: it costs nothing to check when nothing did.
  bool is_disturbed = false;
  bool has_late_call = false;
  union {
    Call late_call;  // Unset until current_call() makes it.
  };
};

void make_late_call(World& world, Activity& activity);

// The innermost callback, or null. For the host's own calls: a simple typed callback starts with no Call, since most
// never ask for it, and gets one here.
SPELLVM_INLINE Call* current_call(World& world) {
  if (world.activity != nullptr && world.call == world.activity->outer_call) make_late_call(world, *world.activity);
  return world.call;
}

// The family, with its counts brought to the present tick.
SPELLVM_INLINE Family& current_family(const World& world, const Cast& cast) {
  Family& family = *cast.family;
  const auto tick = static_cast<uint32_t>(world.tick);
  if (family.tick != tick) {
    const bool was_over = family.spent >= world.limits.family_instructions && family.tick + 1 == tick;
    family.ticks_over = was_over ? static_cast<uint16_t>(std::min(family.ticks_over + 1, UINT16_MAX)) : 0;
    family.tick = tick;
    family.spent = 0;
  }
  return family;
}

// Adds fuel that a cast has spent to the budgets, and gives it in instructions.
SPELLVM_INLINE int64_t charge(World& world, const Cast& cast, int64_t fuel) {
  const auto spent = static_cast<int64_t>(static_cast<uint64_t>(fuel) / kOpSize);
  cast.family->spent += spent;
  cast.program().entry->instructions += static_cast<uint64_t>(spent);
  world.spent += spent;
  return spent;
}

// The same for what the activity has spent so far.
SPELLVM_INLINE void settle(World& world, Activity& activity) {
  const int64_t fuel = activity.fuel();
  const int64_t spent = charge(world, *activity.cast, std::exchange(activity.counted, fuel) - fuel);
  if (activity.clean_up != nullptr) activity.clean_up->left -= spent;
}

// Gives it so many instructions, or as many as the world has left.
SPELLVM_INLINE void refuel(World& world, Activity& activity, int64_t own) {
  const int64_t shared = world.limits.world_instructions * Limits::kHardFactor - world.spent;
  activity.counted = std::min(own, shared) * kOpSize;
  activity.set_fuel(activity.counted);
}

SPELLVM_INLINE void refuel(World& world, Activity& activity) {
  const int64_t factor = activity.mode == Activity::Mode::Strand ? 1 : Limits::kHardFactor;
  const int64_t own = world.limits.family_instructions * factor - current_family(world, *activity.cast).spent;
  refuel(world, activity, activity.clean_up != nullptr ? activity.clean_up->left : own);
}

// Whatever changes a budget or ends a cast in the middle of a step calls this first.
SPELLVM_INLINE void disturb(World& world) {
  if (world.activity == nullptr) return;
  settle(world, *world.activity);
  world.activity->is_disturbed = true;
}

// Runs the interpreter. What cannot pause is refused at the start if it is already past the hard limit.
SPELLVM_INLINE void run_activity(World& world, Activity& activity, bool check_first) {
  disturb(world);
  Activity* outer = std::exchange(world.activity, &activity);
  refuel(world, activity);
  if (!check_first || spend(activity, 1 + activity.step().routine->work)) interpret(activity);
  settle(world, activity);
  world.activity = outer;
}

// Brings the budget up to date, and sees whether the cast has ended.
SPELLVM_NOINLINE inline bool recover(Activity& activity) {
  activity.is_disturbed = false;
  settle(activity.world(), activity);
  refuel(activity.world(), activity);
  return !activity.cast->has_ended() || activity.mode == Activity::Mode::Defer || activity.halt(Stop::Ended);
}

// After a step that may have run other code. False if the run must stop because its cast has ended.
SPELLVM_INLINE bool may_go_on(Activity& activity) { return !activity.is_disturbed || recover(activity); }

inline bool is_past_hard_limit(const World& world, const Cast& cast) {
  return current_family(world, cast).spent >= world.limits.family_instructions * Limits::kHardFactor ||
         world.spent >= world.limits.world_instructions * Limits::kHardFactor;
}

}  // namespace spellvm
