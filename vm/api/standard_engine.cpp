// Binds the ops and queries of standard.host.json to the typed callbacks of spell_engine. The fields of each callback's
// struct are its parameters, in the order given here.
#include <initializer_list>

#include "vm/api/checks.h"

namespace spellvm {
namespace {

constexpr spell_value constant(spell_type type, double number = 0) {
  spell_value value = {};
  value.type = type;
  value.number = number;
  return value;
}

class Binder {
 public:
  using Parameters = std::initializer_list<spell_parameter>;

  explicit Binder(World& world) : world_(world) {}

  // It does nothing if the game has left the callback null.
  template <class Function>
  void add(Function* callback, const char* name, uint32_t flags, spell_type returns, Parameters parameters) {
    if (callback == nullptr) return;
    const auto function = reinterpret_cast<spell_typed_callback>(callback);
    add_callee(typed_callee(returns, function, world_.game.user), name, flags, returns, parameters);
  }

  void add_alive(decltype(spell_engine::alive) callback, Parameters parameters) {
    add_callee(alive_callee(callback, world_.game.user), "alive", SPELL_OP_QUERY, SPELL_BOOL, parameters);
  }

  bool succeeded() const { return succeeded_; }

 private:
  void add_callee(const Callee& callee, const char* name, uint32_t flags, spell_type returns, Parameters parameters) {
    const spell_signature signature{
        sizeof(spell_signature), name, parameters.begin(), static_cast<uint32_t>(parameters.size()), returns, flags};
    succeeded_ = world_.bindings.add(signature, callee) == SPELL_OK && succeeded_;
  }

  World& world_;
  bool succeeded_ = true;
};

constexpr spell_parameter number(const char* name, const spell_value* fallback = nullptr) {
  return {name, SPELL_NUMBER, fallback};
}
constexpr spell_parameter string(const char* name, const spell_value* fallback = nullptr) {
  return {name, SPELL_STRING, fallback};
}
constexpr spell_parameter vector(const char* name, const spell_value* fallback = nullptr) {
  return {name, SPELL_VEC3, fallback};
}
constexpr spell_parameter entity(const char* name) { return {name, SPELL_ENTITY, nullptr}; }
constexpr spell_parameter handle(const char* name) { return {name, SPELL_HANDLE, nullptr}; }

SPELLVM_COLD void bind_ops(Binder& bind, const spell_engine& engine) {
  static constexpr spell_value kNoText = constant(SPELL_STRING);
  static constexpr spell_value kAtRest = constant(SPELL_VEC3);
  static constexpr spell_value kZero = constant(SPELL_NUMBER, 0);
  static constexpr spell_value kHalf = constant(SPELL_NUMBER, 0.5);
  static constexpr spell_value kOne = constant(SPELL_NUMBER, 1);
  constexpr uint8_t kShown = SPELL_OP_OWNED | SPELL_OP_COSMETIC;
  bind.add(engine.play_sfx, "play_sfx", kShown, SPELL_HANDLE, {string("path")});
  bind.add(engine.loop_sfx, "loop_sfx", kShown, SPELL_HANDLE, {string("path")});
  bind.add(engine.spawn_fx, "spawn_fx", kShown, SPELL_HANDLE, {string("model"), vector("at")});
  bind.add(engine.move_fx, "move_fx", SPELL_OP_COSMETIC, SPELL_NOTHING, {handle("fx"), vector("to")});
  bind.add(engine.attach_fx, "attach_fx", SPELL_OP_COSMETIC, SPELL_NOTHING, {handle("fx"), entity("to")});
  bind.add(engine.deal_damage, "deal_damage", 0, SPELL_NUMBER,
           {number("amount"), entity("target"), string("kind", &kNoText)});
  bind.add(engine.heal, "heal", 0, SPELL_NUMBER, {number("amount"), entity("target")});
  bind.add(engine.spawn, "spawn", SPELL_OP_OWNED, SPELL_ENTITY,
           {string("kind"), vector("at"), vector("velocity", &kAtRest), number("radius", &kHalf)});
  bind.add(engine.move, "move", 0, SPELL_NOTHING, {entity("entity"), vector("to")});
  bind.add(engine.set_velocity, "set_velocity", 0, SPELL_NOTHING, {entity("entity"), vector("velocity")});
  bind.add(engine.add_stat, "add_stat", 0, SPELL_NOTHING, {string("stat"), number("amount"), entity("target")});
  bind.add(engine.modify_stat, "modify_stat", SPELL_OP_OWNED, SPELL_HANDLE,
           {string("stat"), number("add", &kZero), number("multiply", &kOne), entity("target")});
}

SPELLVM_COLD void bind_queries(Binder& bind, const spell_engine& engine) {
  constexpr spell_type kEntities = SPELL_LIST | SPELL_ENTITY;
  bind.add_alive(engine.alive, {entity("entity")});
  bind.add(engine.position, "position", SPELL_OP_QUERY, SPELL_VEC3, {entity("entity")});
  bind.add(engine.health, "health", SPELL_OP_QUERY, SPELL_NUMBER, {entity("entity")});
  bind.add(engine.max_health, "max_health", SPELL_OP_QUERY, SPELL_NUMBER, {entity("entity")});
  bind.add(engine.stat, "stat", SPELL_OP_QUERY, SPELL_NUMBER, {entity("entity"), string("stat")});
  bind.add(engine.is_enemy, "is_enemy", SPELL_OP_QUERY, SPELL_BOOL, {entity("entity")});
  bind.add(engine.enemies_near, "enemies_near", SPELL_OP_QUERY, kEntities, {vector("at"), number("radius")});
  bind.add(engine.allies_near, "allies_near", SPELL_OP_QUERY, kEntities, {vector("at"), number("radius")});
}

}  // namespace

bool bind_standard_engine(World& world, const spell_engine& engine) {
  Binder bind(world);
  bind_ops(bind, engine);
  bind_queries(bind, engine);
  return bind.succeeded();
}

}  // namespace spellvm
