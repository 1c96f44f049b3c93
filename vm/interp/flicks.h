// Exact time.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "vm/maths/no_fusing.h"

namespace spellvm {

using Flicks = int64_t;

constexpr double kFlicksPerSecond = 705600000;
constexpr double kLongestSeconds = 1e9;

constexpr Flicks kLongestWait = static_cast<Flicks>(kLongestSeconds * kFlicksPerSecond);

// About 180 years, which leaves room to add the longest wait without overflow.
constexpr Flicks kEndOfTime = 4'000'000'000'000'000'000;

// The seconds are finite.
inline Flicks to_flicks(double seconds) {
  // For the usual lengths, converting to a whole number already rounds down.
  if (seconds >= 0 && seconds <= kLongestSeconds) {
    const double half_up = seconds * kFlicksPerSecond + 0.5;
    return static_cast<Flicks>(half_up);
  }
  return static_cast<Flicks>(
      std::floor(std::clamp(seconds, -kLongestSeconds, kLongestSeconds) * kFlicksPerSecond + 0.5));
}

inline double to_seconds(Flicks flicks) { return static_cast<double>(flicks) / kFlicksPerSecond; }

// A count of frames to wait, which is finite. More than this many would outlast any game.
inline int64_t to_frames(double count) { return static_cast<int64_t>(std::clamp(count, 0.0, 1e15)); }

}  // namespace spellvm
