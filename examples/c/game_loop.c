// spellvm build fireball.json -o fireball.pack && ./game_loop fireball.pack
#include <spellvm/spellvm.h>
#include <stdio.h>

static uint64_t play_sfx(void* frame, spell_call* call, const spell_sfx_args* args) {
  printf("frame %d: play %s\n", *(int*)frame, args->path.text);
  return 1;  // Your own id for the sound; release() gets it back.
}
static uint64_t spawn_fx(void* frame, spell_call* call, const spell_spawn_fx_args* args) {
  printf("frame %d: show %s\n", *(int*)frame, args->model.text);
  return 2;
}
static double deal_damage(void* frame, spell_call* call, const spell_deal_damage_args* args) {
  printf("frame %d: entity %d takes %g damage\n", *(int*)frame, (int)args->target, args->amount);
  return args->amount;
}
static void release(void* frame, spell_call* call, const spell_release_args* args) {
  printf("frame %d: release thing %d\n", *(int*)frame, (int)args->handle.host_value);
}
static void position(void* frame, spell_call* call, const spell_entity_args* args, spell_vec3* result) {
  *result = (spell_vec3){0, 0, 0};
}

int main(int argc, char** argv) {
  static char bytes[1 << 20];
  FILE* file = argc > 1 ? fopen(argv[1], "rb") : NULL;
  size_t size = file ? fread(bytes, 1, sizeof bytes, file) : 0;
  if (file) fclose(file);
  spell_pack* pack;
  spell_message error;
  if (spell_pack_open(bytes, size, NULL, &pack, &error) != SPELL_OK) return puts(error.text), 1;

  int frame = 0;
  spell_engine engine = {sizeof engine,        .release = release,         .play_sfx = play_sfx,
                         .spawn_fx = spawn_fx, .deal_damage = deal_damage, .position = position};
  spell_config config;
  spell_config_init(&config, sizeof config);
  config.engine = &engine;
  config.user = &frame;
  spell_world* world = NULL;
  spell_world_create(&config, &world);
  if (spell_load_pack(world, pack) != SPELL_OK) puts(spell_last_error(world));
  spell_pack_close(pack);

  spell_request fireball = {sizeof fireball, .spell = spell_name_of("fireball"), .caster = 1, .target = 2};
  spell_status status = spell_cast(world, &fireball, NULL);
  for (frame = 1; frame <= 60; ++frame) spell_tick(world, 1.0 / 60);
  spell_world_destroy(world);
  return status;
}
