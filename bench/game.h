// The game that every engine calls. It does next to nothing, so that the figures are the engines' own.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

namespace spellvm::bench {

struct Game {
  static constexpr uint32_t kUnits = 1024;
  static constexpr uint32_t kNearby = 24;
  static constexpr double kMaxHealth = 1000;

  Game() { reset(); }

  void reset() {
    for (uint32_t unit = 0; unit < kUnits; ++unit) {
      healths[unit] = 100.0 + unit * 389 % 900;
      positions[unit] = {unit * 37 % 41 - 20.0, unit * 53 % 43 - 21.0, unit % 5 * 0.5};
    }
    things_made = 0;
    things_released = 0;
  }

  double& health(uint64_t entity) { return healths[entity % kUnits]; }
  const std::array<double, 3>& position(uint64_t entity) const { return positions[entity % kUnits]; }

  // Stands in for a search: the enemies near a place are the kNearby units from this one on.
  static uint64_t first_enemy_near(double x) {
    return static_cast<uint64_t>(std::abs(x) * 97) % (kUnits - kNearby) + 1;
  }

  // Differs if another unit was hurt, or by another amount.
  double effects() const {
    double sum = static_cast<double>(things_made);
    for (uint32_t unit = 0; unit < kUnits; ++unit) sum += healths[unit] * (unit + 1);
    return sum;
  }

  std::array<double, kUnits> healths;
  std::array<std::array<double, 3>, kUnits> positions;
  uint64_t things_made;
  uint64_t things_released;
};

}  // namespace spellvm::bench
