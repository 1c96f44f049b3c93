// What the larger examples share.
#pragma once

#include <spellvm/spellvm.h>
#include <stdio.h>
#include <stdlib.h>

// Ends the program if a call failed.
static inline void check(spell_world* world, spell_status status) {
  if (status == SPELL_OK) return;
  fprintf(stderr, "%s: %s\n", spell_status_name(status), spell_last_error(world));
  exit(1);
}

static inline spell_world* create_world(const spell_engine* engine, void* user) {
  spell_config config;
  spell_config_init(&config, sizeof config);
  config.engine = engine;
  config.user = user;
  spell_world* world = NULL;
  check(NULL, spell_world_create(&config, &world, NULL));
  return world;
}

// Loads the pack that the program's first argument names.
static inline void load_pack(spell_world* world, int argc, char** argv) {
  static char bytes[1 << 20];
  FILE* file = argc > 1 ? fopen(argv[1], "rb") : NULL;
  if (!file) {
    fprintf(stderr, "usage: %s PACK\n", argv[0]);
    exit(2);
  }
  size_t size = fread(bytes, 1, sizeof bytes, file);
  fclose(file);

  spell_pack* pack;
  spell_message error;
  if (spell_pack_open(bytes, size, NULL, &pack, &error) != SPELL_OK) {
    fprintf(stderr, "%s: %s\n", argv[1], error.text);
    exit(1);
  }
  check(world, spell_load_pack(world, pack));
  spell_pack_close(pack);
}

static inline spell_request request_for(const char* spell, spell_entity caster, spell_entity target) {
  spell_request request;
  spell_request_init(&request, sizeof request);
  request.spell = spell_name_of(spell);
  request.caster = caster;
  request.target = target;
  return request;
}
