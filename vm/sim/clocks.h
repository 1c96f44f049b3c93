// Reading a cast's clock, and waiting by it. Most casts have none of their own, and go by the world's.
#pragma once

#include "vm/sim/world.h"

namespace spellvm {

// Gives the cast a clock that reads `time`, and moves its waits to it. Gives null if memory ran out.
RatedCast* create_clock(World& world, Cast& cast, CastTime time);
RatedCast* obtain_clock(World& world, Cast& cast);

Flicks elapsed_by_own_clock(const World& world, const Cast& cast);

SPELLVM_INLINE Flicks elapsed_of(const World& world, const Cast& cast) {
  return SPELLVM_RARELY(cast.has_clock()) ? elapsed_by_own_clock(world, cast) : world.scheduler.now() - cast.started;
}

// An `every` keeps its schedule in these instants. They are the world's until the cast has a clock, and may wrap round.
SPELLVM_INLINE uint64_t own_instant(const World& world, const Cast& cast) {
  return static_cast<uint64_t>(cast.started) + static_cast<uint64_t>(elapsed_of(world, cast));
}

// These two begin a wait, and return false if memory ran out.
bool wait_by_clock(World& world, Strand& strand, Flicks length);
bool wait_for_frames(World& world, Strand& strand, int64_t frames);

inline bool has_timed_wait(const Strand& strand) {
  return strand.waiting == Waiting::Seconds || (strand.waiting == Waiting::Event && strand.timer != nullptr);
}

// How far its cast's clock must go on until the strand's wait in seconds, or its timeout, ends. It is 0 if it has none.
Flicks time_left(const World& world, Strand& strand);

// Takes the cast's waits for several frames off the count of ticks, or puts them back. If `is_in_tick`, that begins
// with the present tick, and otherwise with the next.
void set_skipping(World& world, RatedCast& rated, bool skips_frames, bool is_in_tick);

// Frame waits are about to be resumed. This takes out those of frozen casts, and puts back those of thawed ones.
void skip_frozen_frames(World& world);

}  // namespace spellvm
