#include "tests/properties/spy.h"

#include <deque>
#include <iostream>
#include <span>

namespace spellvm::tests {
namespace {

bool is_spying = false;
spell_engine real_engine;

using Out = std::ostream;

Out& operator<<(Out& out, spell_string text) { return out << text.length << ':' << text.hash; }
Out& operator<<(Out& out, spell_vec3 vector) { return out << vector.x << ',' << vector.y << ',' << vector.z; }
Out& operator<<(Out& out, spell_handle handle) { return out << handle.id << '/' << handle.host_value; }

Out& operator<<(Out& out, const spell_value& value) {
  out << value.type << '=';
  if ((value.type & SPELL_LIST) != 0) {
    for (const spell_value& item : std::span(value.items, value.count)) out << item << ';';
    return out;
  }
  if (value.type == SPELL_NUMBER) return out << value.number;
  if (value.type == SPELL_VEC3) return out << value.vector;
  if (value.type == SPELL_HANDLE) return out << spell_handle{value.id, value.host_value};
  return out << value.id;
}

template <typename... Values>
void print(const Values&... values) {
  ((std::cout << ' ' << values), ...);
}

void print_args(const spell_release_args& args) { print(args.op, args.handle, args.entity, args.reason); }
void print_args(const spell_sfx_args& args) { print(args.path); }
void print_args(const spell_spawn_fx_args& args) { print(args.model, args.at); }
void print_args(const spell_move_fx_args& args) { print(args.fx, args.to); }
void print_args(const spell_attach_fx_args& args) { print(args.fx, args.to); }
void print_args(const spell_deal_damage_args& args) { print(args.amount, args.target, args.kind); }
void print_args(const spell_heal_args& args) { print(args.amount, args.target); }
void print_args(const spell_spawn_args& args) { print(args.kind, args.at, args.velocity, args.radius); }
void print_args(const spell_move_args& args) { print(args.entity, args.to); }
void print_args(const spell_set_velocity_args& args) { print(args.entity, args.velocity); }
void print_args(const spell_add_stat_args& args) { print(args.stat, args.amount, args.target); }
void print_args(const spell_modify_stat_args& args) { print(args.stat, args.add, args.multiply, args.target); }
void print_args(const spell_entity_args& args) { print(args.entity); }
void print_args(const spell_stat_args& args) { print(args.entity, args.stat); }
void print_args(const spell_near_args& args) { print(args.at, args.radius); }

void print_context(spell_call* call) {
  const spell_context& context = *spell_call_context(call);
  std::cout << (context.op.length > 0 ? context.op.text : "-");
  print(context.tick, context.time, context.cast, context.spell, context.caster, context.target, context.host_value,
        context.key, context.handle);
}

// Replaces one member of the engine with a function that prints, and then calls the real one.
template <auto kMember>
void spy_on(spell_engine& engine) {
  if (engine.*kMember == nullptr) return;
  engine.*kMember = [](void* user, spell_call* call, const auto* args, auto... result) {
    print_context(call);
    print_args(*args);
    std::cout << '\n';
    return (real_engine.*kMember)(user, call, args, result...);
  };
}

template <auto... kMembers>
void spy_on_each(spell_engine& engine) {
  (spy_on<kMembers>(engine), ...);
}

struct BoundCallback {
  spell_callback callback;
  void* user;
};

void spy_on_bound_callback(void* user, spell_call* call, const spell_value* args, uint32_t count) {
  print_context(call);
  for (const spell_value& argument : std::span(args, count)) print(argument);
  std::cout << '\n';
  const BoundCallback& real = *static_cast<BoundCallback*>(user);
  real.callback(real.user, call, args, count);
}

}  // namespace

void start_spying() {
  is_spying = true;
  std::cout << std::hexfloat;
}

void spy_on_engine(spell_config& config) {
  if (!is_spying) return;
  static spell_engine spies;
  real_engine = spies = *config.engine;
  using E = spell_engine;
  spy_on_each<&E::release, &E::alive, &E::play_sfx, &E::loop_sfx, &E::spawn_fx, &E::move_fx, &E::attach_fx,
              &E::deal_damage, &E::heal, &E::spawn, &E::move, &E::set_velocity, &E::add_stat, &E::modify_stat,
              &E::position, &E::health, &E::max_health, &E::stat, &E::is_enemy, &E::enemies_near, &E::allies_near>(
      spies);
  config.engine = &spies;
}

}  // namespace spellvm::tests

// NOLINTBEGIN(readability-identifier-naming): the linker's --wrap chooses these names.
extern "C" spell_status __real_spell_bind(spell_world* world, const spell_signature* signature, spell_callback callback,
                                          void* user);

extern "C" spell_status __wrap_spell_bind(spell_world* world, const spell_signature* signature, spell_callback callback,
                                          void* user) {
  using namespace spellvm::tests;
  if (!is_spying) return __real_spell_bind(world, signature, callback, user);
  static std::deque<BoundCallback> bound;
  bound.push_back({callback, user});
  return __real_spell_bind(world, signature, spy_on_bound_callback, &bound.back());
}
// NOLINTEND(readability-identifier-naming)
