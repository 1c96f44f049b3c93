// Binds the ops and queries of standard.host.json to the typed callbacks of spell_engine. The fields of each callback's
// struct are its parameters, in the order given here.
#include <initializer_list>

#include "vm/api/checks.h"
#include "vm/sim/ops.h"

namespace spellvm {
namespace {

template <class Result, class Args>
using Typed = Result (*)(void* user, spell_call* call, const Args* args);

template <class Result, class Args>
SPELLVM_INLINE void invoke_typed(const CallSite& site, spell_call* handle, const void* arguments, Call& call) {
  const auto callback = reinterpret_cast<Typed<Result, Args>>(site.function);
  const auto* args = static_cast<const Args*>(arguments);
  if constexpr (std::is_void_v<Result>) {
    call.result[0].list = nullptr;  // A query for a list may leave it at that.
    callback(site.user, handle, args);
  } else if constexpr (std::is_same_v<Result, double>) {
    call.result[0].number = callback(site.user, handle, args);
    check_answer(handle, is_finite(call.result[0]));
  } else if constexpr (std::is_same_v<Result, int32_t>) {
    call.result[0].bits = callback(site.user, handle, args) != 0 ? 1 : 0;
  } else {
    call.result[0].bits = callback(site.user, handle, args);
  }
}

SPELLVM_INLINE void invoke_position(const CallSite& site, spell_call* handle, const void* arguments, Call& call) {
  const auto callback = reinterpret_cast<decltype(spell_engine::position)>(site.function);
  spell_vec3 given = {};
  callback(site.user, handle, static_cast<const spell_entity_args*>(arguments), &given);
  store_vec3(call.result, import_vec3(given));
  check_answer(handle, is_finite(given));
}

SPELLVM_INLINE void invoke_alive(const CallSite& site, spell_call* handle, const void* arguments, Call& call) {
  const bool is_some = static_cast<const spell_entity_args*>(arguments)->entity != 0;
  call.result[0].bits = is_some ? 1 : 0;
  if (is_some && site.function != nullptr) invoke_typed<int32_t, spell_entity_args>(site, handle, arguments, call);
}

constexpr spell_value constant(spell_type type, double number = 0) {
  spell_value value = {};
  value.type = type;
  value.number = number;
  return value;
}

// A struct has at most this many words that a site can simply copy. Knowing that spares code that could never run.
template <class Args>
constexpr size_t kPlainWords = std::min(sizeof(Args) / sizeof(Slot), CallSite::kFewWords);
template <>
constexpr size_t kPlainWords<spell_sfx_args> = 0;
template <>
constexpr size_t kPlainWords<spell_stat_args> = 1;
template <>
constexpr size_t kPlainWords<spell_deal_damage_args> = 2;
template <>
constexpr size_t kPlainWords<spell_add_stat_args> = 2;
template <>
constexpr size_t kPlainWords<spell_spawn_fx_args> = 3;
template <>
constexpr size_t kPlainWords<spell_modify_stat_args> = 3;
template <>
constexpr size_t kPlainWords<spell_move_fx_args> = 0;
template <>
constexpr size_t kPlainWords<spell_attach_fx_args> = 0;

class Binder {
 public:
  using Parameters = std::initializer_list<spell_parameter>;

  explicit Binder(World& world) : world_(world) {}

  // It does nothing if the game has left the callback null.
  template <ResultKind kKind = ResultKind::Plain, class Result, class Args>
  void add(Typed<Result, Args> callback, const char* name, uint32_t flags, spell_type returns, Parameters parameters) {
    if (callback != nullptr)
      add_as<invoke_typed<Result, Args>, kKind, kPlainWords<Args>>(callback, name, flags, returns, parameters);
  }

  template <Callee::Invoke kInvoke, ResultKind kKind = ResultKind::Plain, size_t kWords = 1, class Function>
  void add_as(Function* callback, const char* name, uint32_t flags, spell_type returns, Parameters parameters) {
    const Callee callee{ArgumentForm::Struct, kInvoke, choose_routine<kInvoke, kKind, kWords>,
                        reinterpret_cast<void (*)()>(callback), world_.game.user};
    const spell_signature signature{
        sizeof(spell_signature), name, parameters.begin(), static_cast<uint32_t>(parameters.size()), returns, flags};
    succeeded_ = world_.bindings.add(signature, callee) == SPELL_OK && succeeded_;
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

SPELLVM_COLD void bind_ops(Binder& bind, const spell_engine& engine) {
  static constexpr spell_value kNoText = constant(SPELL_STRING);
  static constexpr spell_value kAtRest = constant(SPELL_VEC3);
  static constexpr spell_value kZero = constant(SPELL_NUMBER, 0);
  static constexpr spell_value kHalf = constant(SPELL_NUMBER, 0.5);
  static constexpr spell_value kOne = constant(SPELL_NUMBER, 1);
  constexpr uint8_t kShown = SPELL_OP_OWNED | SPELL_OP_COSMETIC;
  bind.add<ResultKind::Handle>(engine.play_sfx, "play_sfx", kShown, SPELL_HANDLE, {string("path")});
  bind.add<ResultKind::Handle>(engine.loop_sfx, "loop_sfx", kShown, SPELL_HANDLE, {string("path")});
  bind.add<ResultKind::Handle>(engine.spawn_fx, "spawn_fx", kShown, SPELL_HANDLE, {string("model"), vector("at")});
  bind.add(engine.move_fx, "move_fx", SPELL_OP_COSMETIC, SPELL_NOTHING, {handle("fx"), vector("to")});
  bind.add(engine.attach_fx, "attach_fx", SPELL_OP_COSMETIC, SPELL_NOTHING, {handle("fx"), entity("to")});
  bind.add(engine.deal_damage, "deal_damage", 0, SPELL_NUMBER,
           {number("amount"), entity("target"), string("kind", &kNoText)});
  bind.add(engine.heal, "heal", 0, SPELL_NUMBER, {number("amount"), entity("target")});
  bind.add<ResultKind::OwnedEntity>(
      engine.spawn, "spawn", SPELL_OP_OWNED, SPELL_ENTITY,
      {string("kind"), vector("at"), vector("velocity", &kAtRest), number("radius", &kHalf)});
  bind.add(engine.move, "move", 0, SPELL_NOTHING, {entity("entity"), vector("to")});
  bind.add(engine.set_velocity, "set_velocity", 0, SPELL_NOTHING, {entity("entity"), vector("velocity")});
  bind.add(engine.add_stat, "add_stat", 0, SPELL_NOTHING, {string("stat"), number("amount"), entity("target")});
  bind.add<ResultKind::Handle>(engine.modify_stat, "modify_stat", SPELL_OP_OWNED, SPELL_HANDLE,
                               {string("stat"), number("add", &kZero), number("multiply", &kOne), entity("target")});
}

SPELLVM_COLD void bind_queries(Binder& bind, const spell_engine& engine) {
  constexpr spell_type kEntities = SPELL_LIST | SPELL_ENTITY;
  bind.add_as<invoke_alive>(engine.alive, "alive", SPELL_OP_QUERY, SPELL_BOOL, {entity("entity")});
  if (engine.position != nullptr) {
    bind.add_as<invoke_position>(engine.position, "position", SPELL_OP_QUERY, SPELL_VEC3, {entity("entity")});
  }
  bind.add(engine.health, "health", SPELL_OP_QUERY, SPELL_NUMBER, {entity("entity")});
  bind.add(engine.max_health, "max_health", SPELL_OP_QUERY, SPELL_NUMBER, {entity("entity")});
  bind.add(engine.stat, "stat", SPELL_OP_QUERY, SPELL_NUMBER, {entity("entity"), string("stat")});
  bind.add(engine.is_enemy, "is_enemy", SPELL_OP_QUERY, SPELL_BOOL, {entity("entity")});
  bind.add<ResultKind::List>(engine.enemies_near, "enemies_near", SPELL_OP_QUERY, kEntities,
                             {vector("at"), number("radius")});
  bind.add<ResultKind::List>(engine.allies_near, "allies_near", SPELL_OP_QUERY, kEntities,
                             {vector("at"), number("radius")});
}

}  // namespace

bool bind_standard_engine(World& world, const spell_engine& engine) {
  Binder bind(world);
  bind_ops(bind, engine);
  bind_queries(bind, engine);
  return bind.succeeded();
}

}  // namespace spellvm
