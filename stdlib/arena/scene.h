// What to play in the arena: who is there, and what happens when.
#pragma once

#include <spellvm/world.h>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace spellvm::arena {

constexpr spell_entity kNone = 0;

// Units are the entities 1, 2, ... in the scene's order. Spawned objects get the ids after them.
constexpr spell_entity entity_of_unit(size_t index) { return index + 1; }

// A scene may name a spawned object by its number in the timeline, as "#1". Arena::resolve() finds its entity.
constexpr spell_entity kThingNumberBit = spell_entity{1} << 63U;
constexpr spell_entity entity_of_thing(uint64_t number) { return kThingNumberBit | number; }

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

struct TimeRateAction {
  double rate = 1;
  spell_entity owner = kNone;
};

// The runner leaves these to whoever follows it.
struct ExpectAction {
  size_t index = 0;  // Among the scene's expectations.
};

struct Action {
  double at = 0;  // in seconds
  std::variant<CastAction, CancelAction, SendAction, DamageAction, MoveAction, RemoveAction, TimeRateAction,
               ExpectAction>
      what;

  // These are for traces. The line is 0 unless the scene's file has the action.
  std::string words = {};
  uint32_t line = 0;
  uint32_t column = 0;
};

// A formula is a spell in Scene::formulas that is never cast. When the runner asks whether it could be, its `requires`
// works the formula out, and hands the value to a query whose name starts with kFormulaResultPrefix.
struct Formula {
  spell_name spell = 0;
  std::map<spell_name, std::optional<spell_entity>> units;  // By param. One without an entity stands for the caster.
};

constexpr std::string_view kFormulaResultPrefix = "_formula_result_";

// What a game's own op or query gives: a formula's value, or else these results in turn, of which the last repeats.
struct Answer {
  std::optional<Formula> formula;
  std::map<std::string, spell_name, std::less<>> params;  // For each parameter of the query, the formula's param.
  std::vector<SceneValue> results;
};

// Within these, every time is a count of flicks that fits in 64 bits, and no tick is empty.
constexpr double kMinFps = 0.001;
constexpr double kMaxFps = 100'000;
constexpr double kMaxSeconds = 1e9;

struct Scene {
  std::string file;  // It is empty for a scene that was not read from one.
  double fps = 60;
  double seconds = 60;
  uint64_t seed = 0;
  std::map<std::string_view, uint64_t> guards;  // By their names in kGuards. The others keep their defaults.
  std::vector<Unit> units;
  std::vector<Action> actions;
  bool names_things = false;                           // Whether any entity in the scene is a "#1".
  std::map<std::string, Answer, std::less<>> answers;  // By the name of the op or query.
  std::shared_ptr<spell_pack> formulas;
};

inline spell_entity unit_or_none(const Scene& scene, size_t index) {
  return index < scene.units.size() ? entity_of_unit(index) : kNone;
}

}  // namespace spellvm::arena
