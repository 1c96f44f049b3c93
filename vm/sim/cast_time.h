// The arithmetic of a cast's own clock. It is all in whole numbers, so nothing drifts however often the rate changes.
#pragma once

#include "vm/interp/flicks.h"

namespace spellvm {

// A rate is the flicks that a clock counts in one second of the world's.
constexpr int64_t kUsualRate = 705'600'000;
constexpr double kHighestFactor = 1000;

// A clock stops after 10^10 seconds.
constexpr Flicks kLongestElapsed = 10'000'000'000 * kUsualRate;

constexpr Flicks kNever = -1;

// What a clock read at one instant of the world's, and how fast it has run since.
struct CastTime {
  Flicks instant = 0;
  Flicks elapsed = 0;
  int64_t fraction = 0;  // Of the next flick, in parts of which kUsualRate make one.
  int64_t rate = kUsualRate;

  // Gives the same clock, as read at a later instant.
  CastTime at(Flicks now) const;
  // Gives the first instant, from this one on, at which the clock has reached `end`; or kNever.
  Flicks instant_of(Flicks end) const;
};

inline double factor_of(int64_t rate) { return static_cast<double>(rate) / kFlicksPerSecond; }

}  // namespace spellvm
