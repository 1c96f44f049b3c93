// Binds the ops and queries of standard.host.json to the typed callbacks of spell_engine. Each reads its struct of
// arguments straight from the slots, which is what makes these cheaper than ops that are bound by name.
#include <initializer_list>

#include "vm/api/checks.h"
#include "vm/world/host.h"

namespace spellvm {
namespace {

// Reads arguments in order.
class Arguments {
 public:
  Arguments(const World& world, const Slot* slots) : world_(world), next_(slots) {}

  double number() { return (next_++)->number; }
  spell_entity entity() { return (next_++)->bits; }
  spell_string string() { return to_string(world_.text_of((next_++)->bits)); }
  spell_handle handle() { return export_handle(world_, (next_++)->bits); }
  spell_vec3 vector() { return {number(), number(), number()}; }

 private:
  const World& world_;
  const Slot* next_;
};

// A braced list is evaluated from left to right.
void read(Arguments in, spell_sfx_args& out) { out = {in.string()}; }
void read(Arguments in, spell_spawn_fx_args& out) { out = {in.string(), in.vector()}; }
void read(Arguments in, spell_move_fx_args& out) { out = {in.handle(), in.vector()}; }
void read(Arguments in, spell_attach_fx_args& out) { out = {in.handle(), in.entity()}; }
void read(Arguments in, spell_deal_damage_args& out) { out = {in.number(), in.entity(), in.string()}; }
void read(Arguments in, spell_heal_args& out) { out = {in.number(), in.entity()}; }
void read(Arguments in, spell_spawn_args& out) { out = {in.string(), in.vector(), in.vector(), in.number()}; }
void read(Arguments in, spell_move_args& out) { out = {in.entity(), in.vector()}; }
void read(Arguments in, spell_set_velocity_args& out) { out = {in.entity(), in.vector()}; }
void read(Arguments in, spell_add_stat_args& out) { out = {in.string(), in.number(), in.entity()}; }
void read(Arguments in, spell_modify_stat_args& out) { out = {in.string(), in.number(), in.number(), in.entity()}; }
void read(Arguments in, spell_entity_args& out) { out = {in.entity()}; }
void read(Arguments in, spell_stat_args& out) { out = {in.entity(), in.string()}; }
void read(Arguments in, spell_near_args& out) { out = {in.vector(), in.number()}; }

void answer(Call& call, double result) { call.result[0].number = result; }
void answer(Call& call, uint64_t result) { call.result[0].bits = result; }
void answer(Call& call, int32_t result) { call.result[0].bits = result != 0 ? 1 : 0; }

template <class Result, class Args>
SPELLVM_INLINE void call_typed(Result (*callback)(void*, spell_call*, const Args*), World& world, const Slot* slots,
                               Call& call) {
  Args args;
  read({world, slots}, args);
  if constexpr (std::is_void_v<Result>) {
    callback(world.user, &world.call_handle, &args);
  } else {
    answer(call, callback(world.user, &world.call_handle, &args));
  }
}

template <auto kCallback>
void invoke(World& world, const Slot* slots, Call& call) {
  call_typed(world.engine.*kCallback, world, slots, call);
}

void invoke_position(World& world, const Slot* slots, Call& call) {
  const spell_entity_args args{slots->bits};
  spell_vec3 result = {};
  world.engine.position(world.user, &world.call_handle, &args, &result);
  store_vec3(call.result, import_vec3(result));
}

void invoke_alive(World& world, const Slot* slots, Call& call) {
  call.result[0].bits = slots->bits != 0 ? 1 : 0;
  if (slots->bits != 0 && world.engine.alive != nullptr) invoke<&spell_engine::alive>(world, slots, call);
}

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

  template <auto kCallback>
  void add(const char* name, uint32_t flags, spell_type returns, Parameters parameters) {
    if (world_.engine.*kCallback != nullptr) add(invoke<kCallback>, name, flags, returns, parameters);
  }

  SPELLVM_NOINLINE void add(Binding::Invoke function, const char* name, uint32_t flags, spell_type returns,
                            Parameters parameters) {
    const spell_signature signature{
        sizeof(spell_signature), name, parameters.begin(), static_cast<uint32_t>(parameters.size()), returns, flags};
    spell_status status = SPELL_OK;
    Binding* binding = add_binding(world_, signature, status);
    if (binding != nullptr) binding->invoke = function;
    succeeded_ = succeeded_ && binding != nullptr;
  }

  bool succeeded() const { return succeeded_; }

 private:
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

void bind_ops(Binder& bind) {
  static constexpr spell_value kNoText = constant(SPELL_STRING);
  static constexpr spell_value kAtRest = constant(SPELL_VEC3);
  static constexpr spell_value kZero = constant(SPELL_NUMBER, 0);
  static constexpr spell_value kHalf = constant(SPELL_NUMBER, 0.5);
  static constexpr spell_value kOne = constant(SPELL_NUMBER, 1);
  constexpr uint32_t kShown = SPELL_OP_OWNED | SPELL_OP_COSMETIC;
  using Engine = spell_engine;
  bind.add<&Engine::play_sfx>("play_sfx", kShown, SPELL_HANDLE, {string("path")});
  bind.add<&Engine::loop_sfx>("loop_sfx", kShown, SPELL_HANDLE, {string("path")});
  bind.add<&Engine::spawn_fx>("spawn_fx", kShown, SPELL_HANDLE, {string("model"), vector("at")});
  bind.add<&Engine::move_fx>("move_fx", SPELL_OP_COSMETIC, SPELL_NOTHING, {handle("fx"), vector("to")});
  bind.add<&Engine::attach_fx>("attach_fx", SPELL_OP_COSMETIC, SPELL_NOTHING, {handle("fx"), entity("to")});
  bind.add<&Engine::deal_damage>("deal_damage", 0, SPELL_NUMBER,
                                 {number("amount"), entity("target"), string("kind", &kNoText)});
  bind.add<&Engine::heal>("heal", 0, SPELL_NUMBER, {number("amount"), entity("target")});
  bind.add<&Engine::spawn>("spawn", SPELL_OP_OWNED, SPELL_ENTITY,
                           {string("kind"), vector("at"), vector("velocity", &kAtRest), number("radius", &kHalf)});
  bind.add<&Engine::move>("move", 0, SPELL_NOTHING, {entity("entity"), vector("to")});
  bind.add<&Engine::set_velocity>("set_velocity", 0, SPELL_NOTHING, {entity("entity"), vector("velocity")});
  bind.add<&Engine::add_stat>("add_stat", 0, SPELL_NOTHING, {string("stat"), number("amount"), entity("target")});
  bind.add<&Engine::modify_stat>("modify_stat", SPELL_OP_OWNED, SPELL_HANDLE,
                                 {string("stat"), number("add", &kZero), number("multiply", &kOne), entity("target")});
}

void bind_queries(Binder& bind, const spell_engine& engine) {
  constexpr spell_type kEntities = SPELL_LIST | SPELL_ENTITY;
  using Engine = spell_engine;
  bind.add(invoke_alive, "alive", SPELL_OP_QUERY, SPELL_BOOL, {entity("entity")});
  if (engine.position != nullptr) bind.add(invoke_position, "position", SPELL_OP_QUERY, SPELL_VEC3, {entity("entity")});
  bind.add<&Engine::health>("health", SPELL_OP_QUERY, SPELL_NUMBER, {entity("entity")});
  bind.add<&Engine::max_health>("max_health", SPELL_OP_QUERY, SPELL_NUMBER, {entity("entity")});
  bind.add<&Engine::stat>("stat", SPELL_OP_QUERY, SPELL_NUMBER, {entity("entity"), string("stat")});
  bind.add<&Engine::is_enemy>("is_enemy", SPELL_OP_QUERY, SPELL_BOOL, {entity("entity")});
  bind.add<&Engine::enemies_near>("enemies_near", SPELL_OP_QUERY, kEntities, {vector("at"), number("radius")});
  bind.add<&Engine::allies_near>("allies_near", SPELL_OP_QUERY, kEntities, {vector("at"), number("radius")});
}

}  // namespace

bool bind_standard_engine(World& world) {
  Binder bind(world);
  bind_ops(bind);
  bind_queries(bind, world.engine);
  return bind.succeeded();
}

}  // namespace spellvm
