// The built-in engine's game: units, spawned objects, stats and sounds. docs/cli.md gives its rules.
#pragma once

#include <spellvm/spellvm.h>

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "stdlib/arena/scene.h"
#include "stdlib/arena/stats.h"

namespace spellvm::arena {

constexpr size_t kMaxObjects = 1'000'000;

// What every entity has. It outlives the entity's removal, as spells may still ask where that was.
struct Body {
  spell_vec3 position{};
  spell_vec3 velocity{};
  uint32_t team = 0;  // 0 is the team of `none`, to which every unit is an enemy
  bool alive = false;
};

struct Health {
  double now = 0;
  double max = 0;
};

// A spawned object.
struct SpawnedObject {
  spell_entity entity = kNone;
  spell_entity caster = kNone;
  double radius = 0;
  spell_vec3 path_start{};  // of the latest tick
  spell_vec3 path_step{};
  std::vector<spell_entity> units_hit;  // sorted
};

struct Sound {
  spell_handle_id handle = 0;
  int64_t ends = 0;  // in flicks
};

// All that changes. To roll the arena back, copy this and assign it later.
struct ArenaState {
  std::vector<Body> bodies;    // by entity, with `none` first
  std::vector<Health> health;  // likewise, but only as far as the last unit
  std::set<spell_entity> moving_units;
  std::vector<SpawnedObject> objects;  // the oldest first; a removed one stays until the next tick
  size_t live_objects = 0;
  std::deque<Sound> sounds;  // the soonest to end first
  Stats stats;
  uint64_t things_made = 0;  // This and the next are kept only for a scene that names things.
  std::map<uint64_t, spell_entity> objects_by_number;
  std::map<std::string, size_t> next_results;  // For each op whose results the scene lists, which one is next.
  double damage_by_spells = 0;
  double healing_by_spells = 0;
};

enum class Side : uint8_t { Enemies, Allies };

// Any entity id is safe to pass: one that the arena never gave out counts as `none`.
class Arena {
 public:
  explicit Arena(std::span<const Unit> units);

  // The world that hears of the arena's events and removals.
  void connect(spell_world* world) { world_ = world; }

  // Hears of the health that each `deal_damage` step takes and each `heal` step gives.
  using Tally = std::function<void(const spell_context& step, double damage, double healing)>;
  void tally_with(Tally tally) { tally_ = std::move(tally); }
  void note_effect(spell_call* call, double damage, double healing) {
    state_.damage_by_spells += damage;
    state_.healing_by_spells += healing;
    if (tally_) tally_(*spell_call_context(call), damage, healing);
  }

  ArenaState& state() { return state_; }
  const ArenaState& state() const { return state_; }

  const Body& body(spell_entity entity) const { return state_.bodies[entity < state_.bodies.size() ? entity : kNone]; }
  const Health& health(spell_entity entity) const { return state_.health[is_unit(entity) ? entity : kNone]; }
  bool is_alive(spell_entity entity) const { return body(entity).alive; }
  bool is_unit(spell_entity entity) const { return entity != kNone && entity < state_.health.size(); }
  bool is_enemy(spell_entity caster, spell_entity entity) const;

  // An entity as a scene names it. A "#1" is `none` until that object has been spawned.
  spell_entity resolve(spell_entity named) const;

  // The nearest first. Valid until the next call.
  std::span<const spell_entity> units_near(spell_entity caster, Side side, const spell_vec3& at, double radius);

  // Each returns how much the health changed.
  double deal_damage(double amount, spell_entity target, spell_entity source, std::string_view kind);
  double heal(double amount, spell_entity target);

  // An entity of the caster's team that neither moves nor hits.
  spell_entity add_entity(spell_entity caster);
  spell_entity spawn(spell_entity caster, const spell_spawn_args& args);
  void move(spell_entity entity, const spell_vec3& to);
  void set_velocity(spell_entity entity, const spell_vec3& velocity);
  void remove(spell_entity entity);

  void play_sound(spell_handle_id handle, int64_t now);
  void end_sounds(int64_t until);

  // Moves every entity by its velocity, then sends the hits.
  void advance(double dt);

 private:
  // A unit, and what it is sorted by.
  using Ranked = std::pair<double, spell_entity>;

  void die(spell_entity unit, spell_entity killer);
  std::vector<spell_entity> units_touched_by(const SpawnedObject& object) const;
  void send_hits(size_t object_index);

  spell_world* world_ = nullptr;
  Tally tally_;
  ArenaState state_;
  std::vector<Ranked> ranked_;
  std::vector<spell_entity> nearest_;
};

}  // namespace spellvm::arena
