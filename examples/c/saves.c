// Saves in the middle of a cast, goes on in a new world, records that, and replays the recording without the game.
//
//   spellvm build spells/bolt.json -o bolt.pack && ./saves bolt.pack
#include <string.h>

#include "support.h"

typedef struct {
  char bytes[1 << 16];
  size_t size;
} Buffer;

static int32_t append(void* user, const void* bytes, size_t size) {
  Buffer* buffer = user;
  if (size > sizeof buffer->bytes - buffer->size) return 0;
  memcpy(buffer->bytes + buffer->size, bytes, size);
  buffer->size += size;
  return 1;
}

static uint64_t play_sfx(void* user, spell_call* call, const spell_sfx_args* args) { return 0; }

static double deal_damage(void* user, spell_call* call, const spell_deal_damage_args* args) {
  printf("the bolt lands in tick %d\n", (int)spell_call_context(call)->tick);
  return args->amount;
}

static void start_again(void* user, spell_thing_info* thing) {
  double age = (double)thing->age / SPELL_FLICKS_PER_SECOND;
  printf("%s %s began %g s ago\n", thing->op.text, thing->arguments[0].value.text, age);
  thing->handle.host_value = 1;  // The game's id for the new sound.
}

static void print_op(void* user, const spell_notice* notice) { printf("replay: %s\n", notice->context->op.text); }

static spell_status replay(const Buffer* recording) {
  spell_replay_config config;
  spell_replay_config_init(&config, sizeof config);
  config.listener = print_op;
  config.kinds = SPELL_NOTICE_OP;
  uint64_t tick = 0;
  spell_status status = spell_replay(recording->bytes, recording->size, &config, &tick, NULL);
  printf("replay: %s at tick %d\n", spell_status_name(status), (int)tick);
  return status;
}

int main(int argc, char** argv) {
  static Buffer save, recording;
  spell_engine engine;
  spell_engine_init(&engine, sizeof engine);
  engine.play_sfx = play_sfx;
  engine.deal_damage = deal_damage;

  spell_world* world = create_world(&engine, NULL);
  load_pack(world, argc, argv);
  spell_request bolt = request_for("bolt", 1, 2);
  check(world, spell_cast(world, &bolt, NULL));
  check(world, spell_tick(world, 0.05));
  check(world, spell_save(world, append, &save));
  spell_world_destroy(world);

  world = create_world(&engine, NULL);  // It has no pack: the save holds the bolt's bytecode.
  check(world, spell_load(world, save.bytes, save.size));
  check(world, spell_visit_things(world, start_again, NULL));

  check(world, spell_record_start(world, 1, append, &recording));
  for (int tick = 0; tick < 3; ++tick) check(world, spell_tick(world, 0.05));
  check(world, spell_record_stop(world));
  spell_world_destroy(world);
  return replay(&recording);
}
