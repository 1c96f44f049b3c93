// A client shows its own player's casts at once, and knows nothing of the other player's. The server's state reaches it
// a few frames late. It loads that, and plays its own input since then again.
//
//   spellvm build spells/bolt.json -o bolt.pack && ./prediction bolt.pack
#include <string.h>

#include "support.h"

enum { kMe = 1, kOther = 2, kFrames = 40, kDelay = 4, kFramesBetweenCorrections = 10 };

typedef struct {
  spell_world* world;
  double damage_taken[3];  // The game's own state, by entity.
} Side;

// What the server sends: both states, as they were at the start of a frame.
typedef struct {
  int frame;
  double damage_taken[3];
  char save[4096];
  size_t size;
} Correction;

static int presses_key(spell_entity player, int frame) { return player == kMe ? frame == 11 : frame == 8; }

static uint64_t play_sfx(void* user, spell_call* call, const spell_sfx_args* args) { return 0; }

static double deal_damage(void* user, spell_call* call, const spell_deal_damage_args* args) {
  if (args->target == kMe || args->target == kOther) ((Side*)user)->damage_taken[args->target] += args->amount;
  return args->amount;
}

static void simulate(Side* side, int frame, int knows_other) {
  spell_request mine = request_for("bolt", kMe, kOther);
  spell_request theirs = request_for("bolt", kOther, kMe);
  if (presses_key(kMe, frame)) check(side->world, spell_queue_cast(side->world, &mine));
  if (knows_other && presses_key(kOther, frame)) check(side->world, spell_queue_cast(side->world, &theirs));
  check(side->world, spell_tick(side->world, 1.0 / 60));
}

static int32_t write_save(void* user, const void* bytes, size_t size) {
  Correction* correction = user;
  if (size > sizeof correction->save) return 0;
  memcpy(correction->save, bytes, size);
  correction->size = size;
  return 1;
}

static void send_correction(Side* server, int frame, Correction* correction) {
  correction->frame = frame;
  memcpy(correction->damage_taken, server->damage_taken, sizeof server->damage_taken);
  check(server->world, spell_save_lean(server->world, write_save, correction));
}

static void apply_correction(Side* client, const Correction* correction, int present) {
  check(client->world, spell_load(client->world, correction->save, correction->size));
  memcpy(client->damage_taken, correction->damage_taken, sizeof client->damage_taken);
  for (int frame = correction->frame; frame < present; ++frame) simulate(client, frame, 0);
}

static const char* agreement(Side* client, Side* server) {
  uint64_t ours = 0;
  uint64_t theirs = 0;
  check(client->world, spell_checksum(client->world, &ours));
  check(server->world, spell_checksum(server->world, &theirs));
  const int same_damage = client->damage_taken[kMe] == server->damage_taken[kMe] &&
                          client->damage_taken[kOther] == server->damage_taken[kOther];
  return ours == theirs && same_damage ? "right" : "wrong";
}

int main(int argc, char** argv) {
  const spell_engine engine = {sizeof engine, .play_sfx = play_sfx, .deal_damage = deal_damage};
  static Side server;
  static Side client;
  server.world = create_world(&engine, &server);
  client.world = create_world(&engine, &client);
  load_pack(server.world, argc, argv);
  load_pack(client.world, argc, argv);

  static Correction in_flight;
  for (int frame = 0; frame < kFrames; ++frame) {
    if (frame % kFramesBetweenCorrections == 0) send_correction(&server, frame, &in_flight);
    if (frame == in_flight.frame + kDelay) {
      printf("frame %d: the prediction was %s", frame, agreement(&client, &server));
      apply_correction(&client, &in_flight, frame);
      printf(", and is now %s\n", agreement(&client, &server));
    }
    simulate(&server, frame, 1);
    simulate(&client, frame, 0);
  }
  spell_world_destroy(client.world);
  return spell_world_destroy(server.world);
}
