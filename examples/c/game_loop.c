// spellvm build fireball.json -o fireball.pack && ./game_loop fireball.pack
#include <spellvm/spellvm.h>
#include <stdio.h>

static int frame;
static uint64_t play_sfx(void* user, spell_call* call, const spell_sfx_args* args) {
  printf("frame %d: play %s\n", frame, args->path.text);
  return 1;  // Your own id for the sound; release() gets it back.
}
static uint64_t spawn_fx(void* user, spell_call* call, const spell_spawn_fx_args* args) {
  printf("frame %d: show %s\n", frame, args->model.text);
  return 2;
}
static double deal_damage(void* user, spell_call* call, const spell_deal_damage_args* args) {
  printf("frame %d: entity %d takes %g damage\n", frame, (int)args->target, args->amount);
  return args->amount;
}
static void release(void* user, spell_call* call, const spell_release_args* args) {
  printf("frame %d: release thing %d\n", frame, (int)args->handle.host_value);
}
static void position(void* user, spell_call* call, const spell_entity_args* args, spell_vec3* at) { at->x = 1; }

int main(int argc, char** argv) {
  static char bytes[1 << 20];
  FILE* file = argc > 1 ? fopen(argv[1], "rb") : NULL;
  size_t size = file ? fread(bytes, 1, sizeof bytes, file) : 0;
  spell_pack* pack;
  if (spell_pack_open(bytes, size, NULL, &pack, NULL) != SPELL_OK) return puts("usage: game_loop PACK"), 1;

  spell_config config;
  spell_config_init(&config, sizeof config);
  config.engine = &(spell_engine){sizeof(spell_engine), .release = release,         .play_sfx = play_sfx,
                                  .spawn_fx = spawn_fx, .deal_damage = deal_damage, .position = position};
  spell_world* world = NULL;
  spell_world_create(&config, &world, NULL);
  spell_request fireball = {sizeof fireball, .spell = spell_name_of("fireball"), .caster = 1, .target = 2};
  if (spell_load_pack(world, pack) || spell_cast(world, &fireball, NULL)) return puts(spell_last_error(world)), 1;
  spell_pack_close(pack);
  for (frame = 1; frame <= 60; ++frame) spell_tick(world, 1.0 / 60);
  return spell_world_destroy(world);
}
