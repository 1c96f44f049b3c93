#include "stdlib/arena/engine.h"

#include <string>

namespace spellvm::arena {
namespace {

Arena& arena_of(void* user) { return *static_cast<Arena*>(user); }

spell_entity caster_of(spell_call* call) { return spell_call_context(call)->caster; }

void release(void* user, spell_call* /*call*/, const spell_release_args* args) {
  if (args->entity != kNone) {
    arena_of(user).remove(args->entity);
  } else {
    arena_of(user).state().stats.remove_modifier(args->handle.id);
  }
}

uint64_t play_sfx(void* user, spell_call* call, const spell_sfx_args* /*args*/) {
  const spell_context* context = spell_call_context(call);
  arena_of(user).play_sound(context->handle, context->time);
  return 0;
}

// The arena has no screen or speaker: the timeline is all there is to see of these.
template <class Result, class Args>
Result show_nothing(void* /*user*/, spell_call* /*call*/, const Args* /*args*/) {
  return Result();
}

double deal_damage(void* user, spell_call* call, const spell_deal_damage_args* args) {
  Arena& arena = arena_of(user);
  const double lost =
      arena.deal_damage(args->amount, args->target, caster_of(call), {args->kind.text, args->kind.length});
  arena.note_effect(call, lost, 0);
  return lost;
}

double heal(void* user, spell_call* call, const spell_heal_args* args) {
  Arena& arena = arena_of(user);
  const double gained = arena.heal(args->amount, args->target);
  arena.note_effect(call, 0, gained);
  return gained;
}

spell_entity spawn(void* user, spell_call* call, const spell_spawn_args* args) {
  Arena& arena = arena_of(user);
  // The VM's guards do not count what a spell has kept.
  if (arena.state().live_objects < kMaxObjects) return arena.spawn(caster_of(call), *args);
  spell_fail(call, ("the arena's limit is " + std::to_string(kMaxObjects) + " objects at once").c_str());
  return kNone;
}

void move(void* user, spell_call* /*call*/, const spell_move_args* args) {
  arena_of(user).move(args->entity, args->to);
}

void set_velocity(void* user, spell_call* /*call*/, const spell_set_velocity_args* args) {
  arena_of(user).set_velocity(args->entity, args->velocity);
}

void add_stat(void* user, spell_call* /*call*/, const spell_add_stat_args* args) {
  Arena& arena = arena_of(user);
  if (arena.is_alive(args->target)) arena.state().stats.add_to_base(args->target, args->stat.hash, args->amount);
}

uint64_t modify_stat(void* user, spell_call* call, const spell_modify_stat_args* args) {
  Arena& arena = arena_of(user);
  if (arena.is_alive(args->target)) {
    const spell_handle_id handle = spell_call_context(call)->handle;
    arena.state().stats.add_modifier(handle, args->target, args->stat.hash, {args->add, args->multiply});
  } else {
    spell_decline(call);
  }
  return 0;
}

int32_t alive(void* user, spell_call* /*call*/, const spell_entity_args* args) {
  return arena_of(user).is_alive(args->entity) ? 1 : 0;
}

void position(void* user, spell_call* /*call*/, const spell_entity_args* args, spell_vec3* result) {
  *result = arena_of(user).body(args->entity).position;
}

double health(void* user, spell_call* /*call*/, const spell_entity_args* args) {
  return arena_of(user).health(args->entity).now;
}

double max_health(void* user, spell_call* /*call*/, const spell_entity_args* args) {
  return arena_of(user).health(args->entity).max;
}

double stat(void* user, spell_call* /*call*/, const spell_stat_args* args) {
  return arena_of(user).state().stats.value(args->entity, args->stat.hash);
}

int32_t is_enemy(void* user, spell_call* call, const spell_entity_args* args) {
  return arena_of(user).is_enemy(caster_of(call), args->entity) ? 1 : 0;
}

template <Side kSide>
void units_near(void* user, spell_call* call, const spell_near_args* args) {
  const std::span<const spell_entity> units = arena_of(user).units_near(caster_of(call), kSide, args->at, args->radius);
  spell_return_entities(call, units.data(), static_cast<uint32_t>(units.size()));
}

spell_engine make_engine() {
  spell_engine engine;
  spell_engine_init(&engine, sizeof engine);
  engine.release = release;
  engine.alive = alive;
  engine.play_sfx = play_sfx;
  engine.loop_sfx = show_nothing;
  engine.spawn_fx = show_nothing;
  engine.move_fx = show_nothing;
  engine.attach_fx = show_nothing;
  engine.deal_damage = deal_damage;
  engine.heal = heal;
  engine.spawn = spawn;
  engine.move = move;
  engine.set_velocity = set_velocity;
  engine.add_stat = add_stat;
  engine.modify_stat = modify_stat;
  engine.position = position;
  engine.health = health;
  engine.max_health = max_health;
  engine.stat = stat;
  engine.is_enemy = is_enemy;
  engine.enemies_near = units_near<Side::Enemies>;
  engine.allies_near = units_near<Side::Allies>;
  return engine;
}

}  // namespace

const spell_engine& standard_engine() {
  static const spell_engine kEngine = make_engine();
  return kEngine;
}

}  // namespace spellvm::arena
