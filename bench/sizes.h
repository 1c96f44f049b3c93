// How much each slice does, for the workloads that the peers run too.
#pragma once

#include <algorithm>
#include <cstdint>
#include <random>
#include <vector>

namespace spellvm::bench {

struct Computation {
  const char* name;  // of its .json and .lua files in workloads/
  double items;
};

constexpr Computation kComputations[] = {
    {"arith_loop", 100'000},    // turns
    {"mandelbrot", 109'673},    // iterations
    {"fib", 150'049},           // calls
    {"sieve", 100'000},         // elements
    {"homing", 25'000},         // steps
    {"native_call", 100'000},   // calls
    {"targeting", 250},         // volleys
    {"damage_formula", 8'000},  // blows
    {"flock", 40 * 24},         // moves of one missile
    {"overheat", 20'000},       // pulses
    {"boss_ai", 20'000},        // decisions
    {"grid_search", 6},         // searches
    {"poison_stacks", 2'000},   // turns
    {"cone_sweep", 400},        // sweeps
};

constexpr uint64_t kTarget = 7;
constexpr int kFramesPerSecond = 60;

constexpr uint32_t kSwarmCasts = 100'000;

// A fireball lasts 24 frames, so this keeps 1,008 live.
constexpr uint32_t kFireballsPerFrame = 42;
constexpr uint32_t kChurnFrames = 240;

// Ends a random half of the casts and starts as many, several times, as a long battle would. The casts stay in the
// order that they began.
template <typename Cast, typename End, typename Refill>
void scatter(std::vector<Cast>& casts, End end, Refill refill) {
  std::mt19937 random(1);
  for (int pass = 0; pass < 6; ++pass) {
    const auto ending = std::stable_partition(casts.begin(), casts.end(), [&](const Cast&) { return random() % 2; });
    std::shuffle(ending, casts.end(), random);
    std::for_each(ending, casts.end(), end);
    casts.erase(ending, casts.end());
    refill();
  }
}

}  // namespace spellvm::bench
