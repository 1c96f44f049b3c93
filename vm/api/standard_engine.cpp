// Binds the ops and queries of standard.host.json to the typed callbacks of spell_engine. Each reads its struct of
// arguments straight from the slots, which is what makes these cheaper than ops that are bound by name.
#include <initializer_list>

#include "vm/api/checks.h"
#include "vm/world/short_op.h"

namespace spellvm {
namespace {

// The arguments of a call, once they have been gathered and checked.
struct GatheredWords {
  const Slot* next;

  Slot word() { return *next++; }
  double number() { return word().number; }
};

// The arguments of a Host instruction, where they lie.
template <bool kCopies>
struct OperandWords {
  const Run& run;
  const Argument* words;
  Slot* copies;  // For the thing that the op makes.
  size_t count = 0;
  bool are_finite = true;

  SPELLVM_INLINE Slot word() {
    const Slot slot = *run.within_reach(words[count].operand);
    if constexpr (kCopies) copies[count] = slot;
    ++count;
    return slot;
  }

  SPELLVM_INLINE double number() {
    const Slot slot = word();
    if (SPELLVM_RARELY(is_infinite_or_nan(slot))) are_finite = false;
    return slot.number;
  }
};

template <class Words>
struct Arguments : Words {
  const World& world;

  SPELLVM_INLINE spell_entity entity() { return this->word().bits; }
  SPELLVM_INLINE spell_string string() { return to_string(world.text_of(this->word().bits)); }
  SPELLVM_INLINE spell_handle handle() { return export_handle(world, this->word().bits); }
  SPELLVM_INLINE spell_vec3 vector() { return {this->number(), this->number(), this->number()}; }
};

// A braced list is evaluated from left to right.
SPELLVM_INLINE void read(auto& in, spell_sfx_args& out) { out = {in.string()}; }
SPELLVM_INLINE void read(auto& in, spell_spawn_fx_args& out) { out = {in.string(), in.vector()}; }
SPELLVM_INLINE void read(auto& in, spell_move_fx_args& out) { out = {in.handle(), in.vector()}; }
SPELLVM_INLINE void read(auto& in, spell_attach_fx_args& out) { out = {in.handle(), in.entity()}; }
SPELLVM_INLINE void read(auto& in, spell_deal_damage_args& out) { out = {in.number(), in.entity(), in.string()}; }
SPELLVM_INLINE void read(auto& in, spell_heal_args& out) { out = {in.number(), in.entity()}; }
SPELLVM_INLINE void read(auto& in, spell_spawn_args& out) {
  out = {in.string(), in.vector(), in.vector(), in.number()};
}
SPELLVM_INLINE void read(auto& in, spell_move_args& out) { out = {in.entity(), in.vector()}; }
SPELLVM_INLINE void read(auto& in, spell_set_velocity_args& out) { out = {in.entity(), in.vector()}; }
SPELLVM_INLINE void read(auto& in, spell_add_stat_args& out) { out = {in.string(), in.number(), in.entity()}; }
SPELLVM_INLINE void read(auto& in, spell_modify_stat_args& out) {
  out = {in.string(), in.number(), in.number(), in.entity()};
}
SPELLVM_INLINE void read(auto& in, spell_entity_args& out) { out = {in.entity()}; }
SPELLVM_INLINE void read(auto& in, spell_stat_args& out) { out = {in.entity(), in.string()}; }
SPELLVM_INLINE void read(auto& in, spell_near_args& out) { out = {in.vector(), in.number()}; }

void answer(Slot* result, double given) { result->number = given; }
void answer(Slot* result, uint64_t given) { result->bits = given; }
void answer(Slot* result, int32_t given) { result->bits = given != 0 ? 1 : 0; }

template <class Result, class Args>
SPELLVM_INLINE void call_typed(Result (*callback)(void*, spell_call*, const Args*), World& world, const Args& args,
                               Slot* result) {
  if constexpr (std::is_void_v<Result>) {
    callback(world.user, &world.call_handle, &args);
  } else {
    answer(result, callback(world.user, &world.call_handle, &args));
  }
}

SPELLVM_INLINE void call_typed(decltype(spell_engine::position) callback, World& world, const spell_entity_args& args,
                               Slot* result) {
  spell_vec3 given = {};
  callback(world.user, &world.call_handle, &args, &given);
  store_vec3(result, import_vec3(given));
}

// Only declared, to name the struct of arguments that a callback takes.
template <class Result, class Args, class... Rest>
Args args_of(Result (*spell_engine::*callback)(void*, spell_call*, const Args*, Rest...));

template <auto kCallback>
void invoke(World& world, const Slot* slots, Call& call) {
  Arguments<GatheredWords> in{{slots}, world};
  decltype(args_of(kCallback)) args;
  read(in, args);
  call_typed(world.engine.*kCallback, world, args, call.result);
}

template <auto kCallback, uint8_t kFlags, Type kReturns>
bool short_way(Run& base, const Step& step, const Link& link) {
  Activity& run = Activity::of(base);
  World& world = run.world();
  const bool is_kept = kReturns == Type::Handle && step.operands[2] != 0;
  if (!may_take_short_way(run, kFlags) || SPELLVM_RARELY(is_kept)) return call_in_full(run, step, link);

  Slot copies[kFewWords];
  Arguments<OperandWords<kReturns == Type::Handle>> in{{run, step.words.data(), copies}, world};
  decltype(args_of(kCallback)) args;
  read(in, args);
  if (SPELLVM_RARELY(!in.are_finite)) return call_in_full(run, step, link);

  const auto invoke = [&](Slot* result) { call_typed(world.engine.*kCallback, world, args, result); };
  if constexpr (kReturns == Type::Handle) return call_handle_op(run, step, link, kFlags, {copies, in.count}, invoke);
  return call_simple_op(run, step, kFlags, kReturns, invoke);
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
    if (world_.engine.*kCallback != nullptr) add(invoke<kCallback>, nullptr, name, flags, returns, parameters);
  }

  // For those that return no list and no entity.
  template <auto kCallback, uint8_t kFlags, spell_type kReturns>
  void add_short(const char* name, Parameters parameters) {
    if (world_.engine.*kCallback == nullptr) return;
    add(invoke<kCallback>, short_way<kCallback, kFlags, static_cast<Type>(kReturns)>, name, kFlags, kReturns,
        parameters);
  }

  SPELLVM_NOINLINE void add(Binding::Invoke function, Link::Function shorter, const char* name, uint32_t flags,
                            spell_type returns, Parameters parameters) {
    const spell_signature signature{
        sizeof(spell_signature), name, parameters.begin(), static_cast<uint32_t>(parameters.size()), returns, flags};
    spell_status status = SPELL_OK;
    Binding* binding = add_binding(world_, signature, status);
    if (binding != nullptr) {
      binding->invoke = function;
      binding->short_way = shorter;
    }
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

SPELLVM_COLD void bind_ops(Binder& bind) {
  static constexpr spell_value kNoText = constant(SPELL_STRING);
  static constexpr spell_value kAtRest = constant(SPELL_VEC3);
  static constexpr spell_value kZero = constant(SPELL_NUMBER, 0);
  static constexpr spell_value kHalf = constant(SPELL_NUMBER, 0.5);
  static constexpr spell_value kOne = constant(SPELL_NUMBER, 1);
  constexpr uint8_t kShown = SPELL_OP_OWNED | SPELL_OP_COSMETIC;
  using Engine = spell_engine;
  bind.add_short<&Engine::play_sfx, kShown, SPELL_HANDLE>("play_sfx", {string("path")});
  bind.add_short<&Engine::loop_sfx, kShown, SPELL_HANDLE>("loop_sfx", {string("path")});
  bind.add_short<&Engine::spawn_fx, kShown, SPELL_HANDLE>("spawn_fx", {string("model"), vector("at")});
  bind.add_short<&Engine::move_fx, SPELL_OP_COSMETIC, SPELL_NOTHING>("move_fx", {handle("fx"), vector("to")});
  bind.add_short<&Engine::attach_fx, SPELL_OP_COSMETIC, SPELL_NOTHING>("attach_fx", {handle("fx"), entity("to")});
  bind.add_short<&Engine::deal_damage, 0, SPELL_NUMBER>("deal_damage",
                                                        {number("amount"), entity("target"), string("kind", &kNoText)});
  bind.add_short<&Engine::heal, 0, SPELL_NUMBER>("heal", {number("amount"), entity("target")});
  bind.add<&Engine::spawn>("spawn", SPELL_OP_OWNED, SPELL_ENTITY,
                           {string("kind"), vector("at"), vector("velocity", &kAtRest), number("radius", &kHalf)});
  bind.add_short<&Engine::move, 0, SPELL_NOTHING>("move", {entity("entity"), vector("to")});
  bind.add_short<&Engine::set_velocity, 0, SPELL_NOTHING>("set_velocity", {entity("entity"), vector("velocity")});
  bind.add_short<&Engine::add_stat, 0, SPELL_NOTHING>("add_stat", {string("stat"), number("amount"), entity("target")});
  bind.add_short<&Engine::modify_stat, SPELL_OP_OWNED, SPELL_HANDLE>(
      "modify_stat", {string("stat"), number("add", &kZero), number("multiply", &kOne), entity("target")});
}

SPELLVM_COLD void bind_queries(Binder& bind) {
  constexpr spell_type kEntities = SPELL_LIST | SPELL_ENTITY;
  using Engine = spell_engine;
  bind.add(invoke_alive, nullptr, "alive", SPELL_OP_QUERY, SPELL_BOOL, {entity("entity")});
  bind.add_short<&Engine::position, SPELL_OP_QUERY, SPELL_VEC3>("position", {entity("entity")});
  bind.add_short<&Engine::health, SPELL_OP_QUERY, SPELL_NUMBER>("health", {entity("entity")});
  bind.add_short<&Engine::max_health, SPELL_OP_QUERY, SPELL_NUMBER>("max_health", {entity("entity")});
  bind.add_short<&Engine::stat, SPELL_OP_QUERY, SPELL_NUMBER>("stat", {entity("entity"), string("stat")});
  bind.add_short<&Engine::is_enemy, SPELL_OP_QUERY, SPELL_BOOL>("is_enemy", {entity("entity")});
  bind.add<&Engine::enemies_near>("enemies_near", SPELL_OP_QUERY, kEntities, {vector("at"), number("radius")});
  bind.add<&Engine::allies_near>("allies_near", SPELL_OP_QUERY, kEntities, {vector("at"), number("radius")});
}

}  // namespace

bool bind_standard_engine(World& world) {
  Binder bind(world);
  bind_ops(bind);
  bind_queries(bind);
  return bind.succeeded();
}

}  // namespace spellvm
