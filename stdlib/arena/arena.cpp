#include "stdlib/arena/arena.h"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "stdlib/arena/geometry.h"
#include "stdlib/arena/values.h"

namespace spellvm::arena {
namespace {

// The standard events, and their fields.
struct Names {
  spell_name hit = spell_name_of("hit");
  spell_name incoming_damage = spell_name_of("incoming_damage");
  spell_name damaged = spell_name_of("damaged");
  spell_name died = spell_name_of("died");
  spell_name other = spell_name_of("other");
  spell_name amount = spell_name_of("amount");
  spell_name source = spell_name_of("source");
  spell_name kind = spell_name_of("kind");
  spell_name killer = spell_name_of("killer");
};

const Names& names() {
  static const Names kNames;
  return kNames;
}

// Returns the amount as the handlers left it.
double send_damage_event(spell_world* world, spell_name event, spell_entity target, double amount, spell_entity source,
                         std::string_view kind) {
  std::array<spell_field, 3> fields = {{{names().amount, number_value(amount)},
                                        {names().source, entity_value(source)},
                                        {names().kind, string_value(kind)}}};
  spell_send(world, event, target, fields.data(), fields.size());
  return fields[0].value.number;
}

// From 0 to `most`.
double limited(double amount, double most) { return amount > 0 && most > 0 ? std::min(amount, most) : 0; }

}  // namespace

Arena::Arena(std::span<const Unit> units) {
  state_.bodies.emplace_back();
  state_.health.emplace_back();
  std::map<std::string_view, uint32_t> teams;
  for (const Unit& unit : units) {
    const spell_entity entity = state_.bodies.size();
    const uint32_t team = teams.try_emplace(unit.team, teams.size() + 1).first->second;
    state_.bodies.push_back({.position = unit.position, .team = team, .alive = true});
    state_.health.push_back({unit.health, unit.max_health});
    for (const Unit::Stat& stat : unit.stats) state_.stats.add_to_base(entity, stat.name, stat.base);
  }
}

bool Arena::is_enemy(spell_entity caster, spell_entity entity) const {
  return entity != kNone && body(entity).team != body(caster).team;
}

spell_entity Arena::resolve(spell_entity named) const {
  if ((named & kThingNumberBit) == 0) return named;
  const auto found = state_.objects_by_number.find(named & ~kThingNumberBit);
  return found == state_.objects_by_number.end() ? kNone : found->second;
}

std::span<const spell_entity> Arena::units_near(spell_entity caster, Side side, const spell_vec3& at, double radius) {
  ranked_.clear();
  for (spell_entity unit = entity_of_unit(0); is_unit(unit); ++unit) {
    if (!is_alive(unit) || is_enemy(caster, unit) != (side == Side::Enemies)) continue;
    const double away = distance(body(unit).position, at);
    if (away <= radius) ranked_.emplace_back(away, unit);
  }
  std::sort(ranked_.begin(), ranked_.end());
  nearest_.clear();
  for (const auto& [away, unit] : ranked_) nearest_.push_back(unit);
  return nearest_;
}

double Arena::deal_damage(double amount, spell_entity target, spell_entity source, std::string_view kind) {
  if (!is_unit(target) || !is_alive(target)) return 0;
  amount = send_damage_event(world_, names().incoming_damage, target, amount, source, kind);

  // The handlers of each event may have hurt, healed or killed the target.
  double& health = state_.health[target].now;
  const double taken = limited(amount, health);
  if (taken == 0) return 0;
  health -= taken;
  const bool emptied = health == 0;
  send_damage_event(world_, names().damaged, target, taken, source, kind);
  if (emptied && health == 0 && is_alive(target)) die(target, source);
  return taken;
}

void Arena::die(spell_entity unit, spell_entity killer) {
  state_.bodies[unit].alive = false;
  state_.moving_units.erase(unit);
  spell_field field{names().killer, entity_value(killer)};
  spell_send(world_, names().died, unit, &field, 1);
  spell_entity_removed(world_, unit);
}

double Arena::heal(double amount, spell_entity target) {
  if (!is_unit(target) || !is_alive(target)) return 0;
  Health& health = state_.health[target];
  const double missing = health.max - health.now;
  const double gained = limited(amount, missing);
  health.now = gained == missing ? health.max : health.now + gained;
  return gained;
}

spell_entity Arena::add_entity(spell_entity caster) {
  state_.bodies.push_back({.team = body(caster).team, .alive = true});
  ++state_.live_objects;
  return state_.bodies.size() - 1;
}

spell_entity Arena::spawn(spell_entity caster, const spell_spawn_args& args) {
  const spell_entity entity = add_entity(caster);
  move(entity, args.at);
  set_velocity(entity, args.velocity);
  SpawnedObject& object = state_.objects.emplace_back();
  object.entity = entity;
  object.caster = caster;
  object.radius = args.radius;
  return entity;
}

void Arena::move(spell_entity entity, const spell_vec3& to) {
  if (is_alive(entity)) state_.bodies[entity].position = to;
}

void Arena::set_velocity(spell_entity entity, const spell_vec3& velocity) {
  if (!is_alive(entity)) return;
  state_.bodies[entity].velocity = velocity;
  if (is_unit(entity)) state_.moving_units.insert(entity);
}

void Arena::remove(spell_entity entity) {
  if (!is_alive(entity)) return;
  state_.bodies[entity].alive = false;
  if (is_unit(entity)) {
    state_.health[entity].now = 0;
    state_.moving_units.erase(entity);
  } else {
    --state_.live_objects;
  }
  spell_entity_removed(world_, entity);
}

void Arena::play_sound(spell_handle_id handle, int64_t now) {
  state_.sounds.push_back({handle, now + SPELL_FLICKS_PER_SECOND});
}

void Arena::end_sounds(int64_t until) {
  while (!state_.sounds.empty() && state_.sounds.front().ends <= until) {
    spell_handle_ended(world_, state_.sounds.front().handle);
    state_.sounds.pop_front();
  }
}

void Arena::advance(double dt) {
  for (const spell_entity unit : state_.moving_units) move(unit, body(unit).position + body(unit).velocity * dt);

  std::erase_if(state_.objects, [&](const SpawnedObject& object) { return !is_alive(object.entity); });
  for (SpawnedObject& object : state_.objects) {
    object.path_start = body(object.entity).position;
    object.path_step = body(object.entity).velocity * dt;
    move(object.entity, object.path_start + object.path_step);
  }

  // What the handlers spawn has not moved yet, and waits for the next tick.
  const size_t moved = state_.objects.size();
  for (size_t index = 0; index < moved; ++index) send_hits(index);
}

std::vector<spell_entity> Arena::units_touched_by(const SpawnedObject& object) const {
  // Most units are far away, and this spares them a division and a root. The margin covers rounding.
  const double reach = 1.001 * (std::sqrt(dot(object.path_step, object.path_step)) + object.radius);

  std::vector<std::tuple<double, double, spell_entity>> touched;
  for (spell_entity unit = entity_of_unit(0); is_unit(unit); ++unit) {
    const Body& other = state_.bodies[unit];
    const spell_vec3 offset = other.position - object.path_start;
    if (dot(offset, offset) > reach * reach || !other.alive || unit == object.caster) continue;
    const double along = nearest_along(object.path_start, object.path_step, other.position);
    const double gap = distance(object.path_start + object.path_step * along, other.position);
    const bool touches = gap <= object.radius;
    if (!touches || std::binary_search(object.units_hit.begin(), object.units_hit.end(), unit)) continue;
    // All the units beyond one end of the path are equally far along it, so among those the nearer goes first.
    const bool is_beyond_an_end = (along == 0 || along == 1) && dot(object.path_step, object.path_step) > 0;
    touched.emplace_back(along, is_beyond_an_end ? gap : 0, unit);
  }
  std::sort(touched.begin(), touched.end());
  std::vector<spell_entity> units;
  units.reserve(touched.size());
  for (const auto& [along, gap, unit] : touched) units.push_back(unit);
  return units;
}

// By index, because a handler that spawns moves the objects in memory.
void Arena::send_hits(size_t object_index) {
  const spell_entity entity = state_.objects[object_index].entity;
  for (const spell_entity unit : units_touched_by(state_.objects[object_index])) {
    if (!is_alive(entity) || !is_alive(unit)) continue;
    std::vector<spell_entity>& hit = state_.objects[object_index].units_hit;
    hit.insert(std::lower_bound(hit.begin(), hit.end(), unit), unit);
    spell_field field{names().other, entity_value(unit)};
    spell_send(world_, names().hit, entity, &field, 1);
  }
}

}  // namespace spellvm::arena
