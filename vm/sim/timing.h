// Time rates: making and releasing them, and working out how fast each cast's clock then runs.
#pragma once

#include "vm/sim/clocks.h"

namespace spellvm {

// What a rate is on.
struct RateTarget {
  bool is_entity;
  uint64_t subject;  // An entity, or a cast's id.
  Name tag;
};

// Gives the strand a rate that is on nothing yet. Past a guard, it gives null and sets the world's error.
Rate* create_rate(World& world, Strand& strand, uint64_t id, double factor);
// Rates must be applied in the order of their ids. It adds to `work` what settling it will cost, and returns false,
// with the world's error set, if there is no room.
bool apply_rate(World& world, Rate& rate, const RateTarget& target, uint64_t& work);
// What making or releasing the rate costs beside that: an instruction for each cast and strand that it affects.
uint64_t work_of_change(const World& world, const Rate& rate);
RateTarget target_of(const Rate& rate);
void release_rate(World& world, Rate& rate);

// Returns false if memory ran out.
bool set_game_rate(World& world, Entity entity, double factor);

// A cast's rate as of now, settled or not. It adds to `work` the rates that it looked through.
int64_t rate_of(World& world, Cast& cast, uint64_t& work);

// Brings one cast's clock up to date: when it starts, and for the last time when its clean-up begins.
void start_timing(World& world, Cast& cast);
void end_timing(World& world, Cast& cast);
// Its tie is about to be cut, so the casts above it are no longer above its rates.
void leave_holder(World& world, Cast& cast);

// Brings all clocks up to date, and says how much work that was beyond what the changes have paid for.
uint64_t settle_rates(World& world);

}  // namespace spellvm
