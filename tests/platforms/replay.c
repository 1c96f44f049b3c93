/* Replays the recordings that it is given, with the runtime alone, and fails unless each stays in step to its end. */
#include <spellvm/state.h>
#include <stdio.h>

/* A larger recording would be reported as cut off. */
static char bytes[8 << 20];

static int replays_in_step(const char* path) {
  FILE* file = fopen(path, "rb");
  if (file == NULL) {
    perror(path);
    return 0;
  }
  const size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);

  spell_replay_config config;
  spell_replay_config_init(&config, sizeof config);
  uint64_t ticks = 0;
  spell_message error;
  if (spell_replay(bytes, size, &config, &ticks, &error) != SPELL_OK) {
    fprintf(stderr, "%s: %s\n", path, error.text);
    return 0;
  }
  return 1;
}

int main(int argc, char** argv) {
  int in_step = 0;
  for (int i = 1; i < argc; ++i) in_step += replays_in_step(argv[i]);
  printf("%d of %d recordings are in step\n", in_step, argc - 1);
  return in_step > 0 && in_step == argc - 1 ? 0 : 1;
}
