// How much each slice does, for the workloads that the peers run too.
#pragma once

#include <cstdint>

namespace spellvm::bench {

struct Computation {
  const char* name;  // of its .json and .lua files in workloads/compute/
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

// Forty fireballs a frame keep about 1,000 of them live.
constexpr uint32_t kCastsPerFrame = 40;

}  // namespace spellvm::bench
