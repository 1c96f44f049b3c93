// The game that every engine calls. It does next to nothing, so that the figures are the engines' own.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string_view>

namespace spellvm::bench {

struct Vec3 {
  double x, y, z;
};

// Each op and query counts itself in `calls`, and each op leaves a trace in effects(). Two engines that agree on both
// have done the same work.
class Game {
 public:
  static constexpr uint32_t kUnits = 1024;
  static constexpr uint32_t kNearby = 24;

  Game() { reset(); }

  // Ids are not reset, since a game never uses one again.
  void reset() {
    for (uint32_t unit = 0; unit < kUnits; ++unit) {
      healths_[unit] = 100.0 + unit * 389 % 900;
      positions_[unit] = {unit * 37 % 41 - 20.0, unit * 53 % 43 - 21.0, unit % 5 * 0.5};
    }
    other_effects_ = 0;
    calls = 0;
    releases = 0;
  }

  // ---- Ops ----

  void hurt(uint64_t entity, double amount) {
    ++calls;
    healths_[entity % kUnits] -= amount;
  }

  void add_stat(uint64_t entity, std::string_view stat, double amount) {
    ++calls;
    other_effects_ += amount * static_cast<double>(entity + stat.size());
  }

  void order(uint64_t object, std::string_view task, Vec3 to) {
    ++calls;
    other_effects_ += static_cast<double>(object % kUnits + task.size()) + trace_of(to);
  }

  // Makes a sound, an effect or a modifier.
  uint64_t make_handle(std::string_view name) {
    ++calls;
    return name.empty() ? 0 : ++latest_handle_;
  }

  uint64_t make_object(std::string_view kind, Vec3 place_or_velocity) {
    ++calls;
    other_effects_ += static_cast<double>(kind.size()) + trace_of(place_or_velocity);
    return ++latest_object;
  }

  void release(uint64_t thing) {
    ++calls;
    releases += thing != 0 ? 1 : 0;
  }

  // ---- Queries ----

  double health(uint64_t entity) { return answer(healths_[entity % kUnits]); }
  double max_health() { return answer(1000.0); }
  double weight(uint64_t entity) { return answer(50.0 + static_cast<double>(entity % 8)); }
  double stat(uint64_t entity, std::string_view stat) {
    return answer(static_cast<double>(entity % 128 + stat.size()));
  }
  bool is_enemy(uint64_t entity, uint64_t caster) { return answer(entity % 2 != caster % 2); }
  Vec3 position(uint64_t entity) { return answer(positions_[entity % kUnits]); }
  Vec3 facing(uint64_t entity) { return answer(Vec3{entity % 2 == 0 ? 1.0 : -1.0, 0, 0}); }
  std::string_view terrain(Vec3 at) { return answer<std::string_view>(at.x + at.y < -10 ? "water" : "grass"); }

  // Stands in for a search: the enemies near a place are the kNearby units from this one on.
  uint64_t first_enemy_near(double x) {
    return answer(static_cast<uint64_t>(std::abs(x) * 97) % (kUnits - kNearby) + 1);
  }

  // Differs if another unit was hurt, or by another amount.
  double effects() const {
    double sum = other_effects_;
    for (uint32_t unit = 0; unit < kUnits; ++unit) sum += healths_[unit] * (unit + 1);
    return sum;
  }

  uint64_t calls = 0;
  uint64_t releases = 0;
  uint64_t latest_object = uint64_t{1} << 20;  // Objects are numbered in order, above every unit.

 private:
  static double trace_of(Vec3 vector) { return vector.x + 2 * vector.y + 3 * vector.z; }

  template <typename T>
  T answer(T value) {
    ++calls;
    return value;
  }

  std::array<double, kUnits> healths_;
  std::array<Vec3, kUnits> positions_;
  double other_effects_ = 0;
  uint64_t latest_handle_ = 0;
};

}  // namespace spellvm::bench
