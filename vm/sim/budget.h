// The guards on time. They count instructions, so they trip at the same step on every machine.
#pragma once

#include <algorithm>
#include <cstdint>

#include "vm/support/assert.h"
#include "vm/support/hints.h"

namespace spellvm {

// More instructions than a tick can ever count, and few enough to turn into fuel without overflow.
constexpr uint64_t kMostSpent = uint64_t{1} << 56;

// A cast that the game started and all that descend from it share these counts. They are brought up to date only when
// the family next runs, so that a waiting cast costs a tick nothing.
struct Family {
  int64_t spent = 0;  // Instructions in the tick below.
  uint32_t tick = 0;
  uint16_t ticks_over = 0;  // How many ticks in a row before that one it was over its budget.
};

// What the world has spent in this tick, and how much more it and each family may.
class Budget {
 public:
  // Work that cannot pause, such as a formula or a handler, fails at the *hard limit*: this many times the usual one.
  static constexpr int64_t kHardFactor = 10;

  // A limit of 0 means none.
  Budget(uint64_t family_limit, uint64_t world_limit, uint32_t runaway_ticks)
      : family_limit_(limit_or_none(family_limit)),
        world_limit_(limit_or_none(world_limit)),
        family_hard_limit_(family_limit_ * kHardFactor),
        world_hard_limit_(world_limit_ * kHardFactor),
        runaway_ticks_(runaway_ticks) {}

  int64_t family_limit() const { return family_limit_; }
  int64_t family_hard_limit() const { return family_hard_limit_; }
  int64_t world_hard_limit() const { return world_hard_limit_; }
  uint32_t runaway_ticks() const { return runaway_ticks_; }
  int64_t spent() const { return spent_; }

  void set_tick(uint64_t tick, int64_t spent) {
    tick_ = static_cast<uint32_t>(tick);
    spent_ = spent;
  }

  // Takes back what has been spent since the world's count was this.
  void refund_to(int64_t spent) { spent_ = spent; }

  Family new_family() const { return {0, tick_, 0}; }

  // Brings the family's counts to the present tick. The functions below take only a family that is up to date.
  SPELLVM_INLINE Family& update(Family& family) const {
    if (family.tick != tick_) {
      const bool was_over = SPELLVM_RARELY(family.spent >= family_limit_) && family.tick + 1 == tick_;
      family = {0, tick_, was_over ? static_cast<uint16_t>(std::min(family.ticks_over + 1, UINT16_MAX)) : uint16_t{0}};
    }
    return family;
  }

  SPELLVM_INLINE void charge(Family& family, int64_t instructions) {
    SPELLVM_ASSERT(family.tick == tick_);
    family.spent += instructions;
    spent_ += instructions;
  }

  void charge_world(int64_t instructions) { spent_ += instructions; }

  bool is_runaway(const Family& family) const { return family.ticks_over >= runaway_ticks_; }

  // A runaway may always use up its budget just before a wait. It is let through, to fail at its next loop turn.
  SPELLVM_INLINE bool may_resume(const Family& family) const {
    if (SPELLVM_RARELY(family.spent >= family_limit_) && !is_runaway(family)) return false;
    return spent_ < world_limit_;
  }

  bool is_world_past_hard_limit() const { return spent_ >= world_hard_limit_; }
  bool is_past_hard_limit(const Family& family) const {
    return family.spent >= family_hard_limit_ || is_world_past_hard_limit();
  }

  // These say how many instructions may run before a strand must pause, or before work that cannot pause must fail.
  SPELLVM_INLINE int64_t left_for_strand(const Family& family) const { return capped(family_limit_ - family.spent); }
  SPELLVM_INLINE int64_t left_for_block(const Family& family) const {
    return capped(family_hard_limit_ - family.spent);
  }

  // All of a family's clean-ups in a tick share what lies between its hard limit and this, so that even a family that
  // has been stopped can clean up, and none can use up the world's limit.
  int64_t left_for_clean_ups(const Family& family) const {
    return family_hard_limit_ + std::max(family_limit_, kLeastCleanUpReserve) - family.spent;
  }

  SPELLVM_INLINE int64_t capped(int64_t instructions) const {
    return std::min(instructions, world_hard_limit_ - spent_);
  }

 private:
  // So large that nothing reaches it, and so small that sums of a few, as fuel, do not overflow.
  static constexpr uint64_t kNoLimit = uint64_t{1} << 52;
  static constexpr int64_t kLeastCleanUpReserve = 10'000;

  static int64_t limit_or_none(uint64_t limit) {
    return static_cast<int64_t>(limit == 0 ? kNoLimit : std::min(limit, kNoLimit));
  }

  int64_t spent_ = 0;
  int64_t family_limit_;
  int64_t world_limit_;
  int64_t family_hard_limit_;
  int64_t world_hard_limit_;
  uint32_t tick_ = 0;
  uint32_t runaway_ticks_;
};

}  // namespace spellvm
