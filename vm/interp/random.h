// Random streams: SplitMix64, whose whole state is one word.
#pragma once

#include <cstdint>

namespace spellvm {

constexpr uint64_t kGoldenStep = 0x9E3779B97F4A7C15;

constexpr uint64_t scramble(uint64_t word) {
  word = (word ^ (word >> 30)) * 0xBF58476D1CE4E5B9;
  word = (word ^ (word >> 27)) * 0x94D049BB133111EB;
  return word ^ (word >> 31);
}

// Folds one more word into a hash.
constexpr uint64_t mix(uint64_t hash, uint64_t word) { return scramble((hash ^ word) + kGoldenStep); }

// In [0, 1).
inline double next_random(uint64_t& state) {
  state += kGoldenStep;
  return static_cast<double>(static_cast<int64_t>(scramble(state) >> 11)) * 0x1p-53;
}

}  // namespace spellvm
