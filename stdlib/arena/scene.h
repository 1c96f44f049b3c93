// What to play in the arena: who is there, and what happens when.
#pragma once

#include <spellvm/values.h>

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace spellvm::arena {

constexpr spell_entity kNone = 0;

// Units are the entities 1, 2, ... in the scene's order. Spawned objects get the ids after them.
constexpr spell_entity entity_of_unit(size_t index) { return index + 1; }

// A spell_value that owns its text and its items.
struct SceneValue {
  spell_type type = SPELL_NOTHING;
  double number = 0;
  uint64_t id = 0;
  spell_vec3 vector{};
  std::string text;
  std::vector<SceneValue> items;
};

struct SceneField {
  spell_name name = 0;
  SceneValue value;
};

struct Unit {
  struct Stat {
    spell_name name = 0;
    double base = 0;
  };

  std::string name;
  std::string team = "red";
  spell_vec3 position{};
  double health = 1000;
  double max_health = 1000;
  std::vector<Stat> stats;
};

struct CastAction {
  spell_name spell = 0;
  spell_entity caster = kNone;
  spell_entity target = kNone;
  std::optional<spell_vec3> point;  // without one, where the target is at that moment
  std::vector<SceneField> params;
};

struct CancelAction {
  spell_name tag = 0;
  spell_entity owner = kNone;
};

struct SendAction {
  spell_name event = 0;
  spell_entity from = kNone;
  std::vector<SceneField> fields;
};

struct DamageAction {
  double amount = 0;
  spell_entity target = kNone;
  spell_entity source = kNone;
  std::string kind;
};

struct MoveAction {
  spell_entity entity = kNone;
  spell_vec3 to{};
};

struct RemoveAction {
  spell_entity entity = kNone;
};

struct Action {
  double at = 0;  // in seconds
  std::variant<CastAction, CancelAction, SendAction, DamageAction, MoveAction, RemoveAction> what;
};

// Within these, every time is a count of flicks that fits in 64 bits, and no tick is empty.
constexpr double kMinFps = 0.001;
constexpr double kMaxFps = 100'000;
constexpr double kMaxSeconds = 1e9;

struct Scene {
  double fps = 60;
  double seconds = 60;
  uint64_t seed = 0;
  std::optional<uint64_t> max_instructions;  // a family's guard; 0 lifts it, the world's and the memory guards
  std::vector<Unit> units;
  std::vector<Action> actions;
};

}  // namespace spellvm::arena
