// Two freeze rays at once. One runs its course; the other is forgotten half way, and leaves nothing behind.
#include "freeze_ray.h"

#include <cstdio>
#include <map>

namespace {

enum : spell_entity { kHero = 1, kWitch, kOgre, kTroll };

struct Game {
  std::map<spell_entity, double> damage;
  int things = 0;  // The sounds and effects that are playing.
};

template <typename Args>
uint64_t start_thing(void* game, spell_call*, const Args*) {
  ++static_cast<Game*>(game)->things;
  return 0;
}

spell_engine make_engine() {
  spell_engine engine;
  spell_engine_init(&engine, sizeof engine);
  engine.loop_sfx = start_thing<spell_sfx_args>;
  engine.spawn_fx = start_thing<spell_spawn_fx_args>;
  engine.release = [](void* game, spell_call*, const spell_release_args*) { --static_cast<Game*>(game)->things; };
  engine.position = [](void*, spell_call*, const spell_entity_args*, spell_vec3* result) { *result = {}; };
  engine.deal_damage = [](void* game, spell_call*, const spell_deal_damage_args* args) {
    static_cast<Game*>(game)->damage[args->target] += args->amount;
    return args->amount;
  };
  return engine;
}

void report(const char* when, Game& game) {
  std::printf("%s: ogre %g, troll %g, %d things\n", when, game.damage[kOgre], game.damage[kTroll], game.things);
}

}  // namespace

int main() {
  Game game;
  spellvm::World world(make_engine(), &game);

  FreezeRay ray(world);
  ray.cast(kHero, kOgre);
  {
    FreezeRay forgotten(world);
    forgotten.cast(kWitch, kTroll);
    for (int frame = 0; frame < 60; ++frame) world.tick(1.0 / 60);
    report("after 1 s", game);
  }
  while (ray.active()) world.tick(1.0 / 60);
  report("at the end", game);
}
