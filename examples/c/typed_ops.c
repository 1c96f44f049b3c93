// An op and an event through generated bindings:
//
//   spellvm bindings --c spells/game.host.json -o game_host.h
//   spellvm build spells/ward.json spells/game.host.json -o ward.pack
#include "game_host.h"
#include "support.h"

enum { kHero = 1, kOgre };

static int32_t knock_back(void* user, spell_call* call, const game_knock_back_args* args) {
  printf("entity %d flies %g m\n", (int)args->target, args->metres);
  return 1;
}

int main(int argc, char** argv) {
  spell_world* world = create_world(NULL, NULL);
  check(world, game_bind(world, &(game_callbacks){.knock_back = knock_back}, NULL));
  load_pack(world, argc, argv);
  spell_request ward = request_for("ward", kHero, 0);
  check(world, spell_cast(world, &ward, NULL));

  game_incoming_damage_event blow = {.amount = 40, .source = kOgre};
  check(world, game_send_incoming_damage(world, kHero, &blow));
  printf("the hero takes %g\n", blow.amount);
  return spell_world_destroy(world);
}
