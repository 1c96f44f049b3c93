// Two peers play one match. Each hears the other's input late, so it guesses "no key", and when the guess was wrong it
// rolls back and simulates those frames again. They stay in step, and each sound is heard once.
//
//   spellvm build spells/bolt.json -o bolt.pack && ./peers bolt.pack
#include "support.h"

enum { kPlayers = 2, kFrames = 60, kDelay = 4, kHistory = kDelay + 1, kMostSounds = 64 };

// The game's own part of the simulation. It is rolled back together with the VM.
typedef struct {
  double health[kPlayers];
} State;

typedef struct {
  spell_snapshot* vm;
  State game;
} Moment;

typedef struct {
  spell_world* world;
  State state;
  Moment history[kHistory];        // The start of each recent frame.
  int pressed[kFrames][kPlayers];  // The input, as far as this peer knows it.
  uint64_t checksums[kFrames];
  uint64_t heard[kMostSounds];  // Not rolled back. A real game would forget the keys of confirmed frames.
  int heard_count;
  int repeats;
  int rollbacks;
} Peer;

static int presses_key(int player, int frame) {
  return player == 0 ? frame == 3 || frame == 20 || frame == 40 : frame == 1 || frame == 20 || frame == 24;
}

static uint64_t play_sfx(void* user, spell_call* call, const spell_sfx_args* args) {
  Peer* peer = user;
  uint64_t key = spell_call_context(call)->key;
  for (int i = 0; i < peer->heard_count; ++i) {
    if (peer->heard[i] == key) {
      ++peer->repeats;  // This frame has been simulated before, and the sound is already playing.
      return key;
    }
  }
  if (peer->heard_count < kMostSounds) peer->heard[peer->heard_count++] = key;  // Start the sound here.
  return key;
}

// Player 0 is entity 1, as entity 0 is `none`.
static double deal_damage(void* user, spell_call* call, const spell_deal_damage_args* args) {
  Peer* peer = user;
  if (args->target < 1 || args->target > kPlayers) return 0;
  peer->state.health[args->target - 1] -= args->amount;
  return args->amount;
}

static void simulate(Peer* peer, int frame) {
  Moment* moment = &peer->history[frame % kHistory];
  check(peer->world, spell_snapshot_take(peer->world, moment->vm));
  moment->game = peer->state;

  for (int player = 0; player < kPlayers; ++player) {  // In the same order on every peer.
    if (!peer->pressed[frame][player]) continue;
    spell_request bolt = request_for("bolt", 1 + player, 2 - player);
    check(peer->world, spell_queue_cast(peer->world, &bolt));
  }
  check(peer->world, spell_tick(peer->world, 1.0 / 60));
  check(peer->world, spell_checksum(peer->world, &peer->checksums[frame]));
}

static void roll_back(Peer* peer, int wrong_frame, int present) {
  const Moment* moment = &peer->history[wrong_frame % kHistory];
  check(peer->world, spell_snapshot_restore(peer->world, moment->vm));
  peer->state = moment->game;
  for (int frame = wrong_frame; frame < present; ++frame) simulate(peer, frame);
}

static void play_frame(Peer* peer, int me, int frame) {
  int other = 1 - me;
  int sent = frame - kDelay;
  if (sent >= 0 && presses_key(other, sent)) {
    peer->pressed[sent][other] = 1;
    roll_back(peer, sent, frame);
    ++peer->rollbacks;
  }
  peer->pressed[frame][me] = presses_key(me, frame);
  simulate(peer, frame);
}

int main(int argc, char** argv) {
  spell_engine engine;
  spell_engine_init(&engine, sizeof engine);
  engine.play_sfx = play_sfx;
  engine.deal_damage = deal_damage;

  static Peer peers[kPlayers];
  for (Peer* peer = peers; peer < peers + kPlayers; ++peer) {
    peer->state = (State){{100, 100}};
    peer->world = create_world(&engine, peer);
    load_pack(peer->world, argc, argv);
    for (int i = 0; i < kHistory; ++i) check(peer->world, spell_snapshot_create(peer->world, &peer->history[i].vm));
  }

  int in_step = 0;
  for (int frame = 0; frame < kFrames; ++frame) {
    for (int me = 0; me < kPlayers; ++me) play_frame(&peers[me], me, frame);
    int confirmed = frame - kDelay;  // The latest frame for which both peers have all the input.
    if (confirmed >= 0) in_step += peers[0].checksums[confirmed] == peers[1].checksums[confirmed];
  }
  printf("in step on %d of %d confirmed frames\n", in_step, kFrames - kDelay);

  for (Peer* peer = peers; peer < peers + kPlayers; ++peer) {
    printf("health %g and %g, %d rollbacks, %d sounds played, %d repeats skipped\n", peer->state.health[0],
           peer->state.health[1], peer->rollbacks, peer->heard_count, peer->repeats);
    for (int i = 0; i < kHistory; ++i) spell_snapshot_destroy(peer->history[i].vm);
    spell_world_destroy(peer->world);
  }
  return 0;
}
