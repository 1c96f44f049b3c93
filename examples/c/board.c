// A turn-based board. Moves are queued, a turn is one tick, and any turn can be undone.
//
//   spellvm build spells/walk.json spells/venom.json -o board.pack && ./board board.pack
#include <string.h>

#include "support.h"

enum { kKnight = 1, kOgre, kEntities, kSquares = 6 };

typedef struct {
  int square;
  int health;
} Piece;

// What undo needs to put one piece back.
typedef struct {
  spell_entity entity;
  Piece before;
} Change;

static int is_piece(spell_entity entity) { return entity == kKnight || entity == kOgre; }

// Every op gets its piece from here, so none can forget to remember it.
static Piece* change_piece(Piece* pieces, spell_call* call, spell_entity entity) {
  Change change = {entity, pieces[entity]};
  spell_remember(call, &change, sizeof change);
  return &pieces[entity];
}

static void put_back(void* pieces, const void* bytes, size_t size) {
  Change change;
  memcpy(&change, bytes, size);
  ((Piece*)pieces)[change.entity] = change.before;
}

static void move(void* pieces, spell_call* call, const spell_move_args* args) {
  if (is_piece(args->entity) && args->to.x >= 0 && args->to.x < kSquares) {
    change_piece(pieces, call, args->entity)->square = (int)args->to.x;
  } else {
    spell_fail(call, "that move leaves the board");
  }
}

static double deal_damage(void* pieces, spell_call* call, const spell_deal_damage_args* args) {
  if (!is_piece(args->target) || args->amount < 0) return 0;
  Piece* piece = change_piece(pieces, call, args->target);
  int lost = args->amount < piece->health ? (int)args->amount : piece->health;
  piece->health -= lost;
  return lost;
}

static void position(void* pieces, spell_call* call, const spell_entity_args* args, spell_vec3* result) {
  *result = (spell_vec3){is_piece(args->entity) ? ((Piece*)pieces)[args->entity].square : 0, 0, 0};
}

// A queued cast is refused later, in the tick, so the listener is where a game hears of it.
static void on_refusal(void* user, const spell_notice* notice) {
  printf("  %s is refused: %s\n", notice->context->spell.text, spell_status_name(notice->refusal));
}

static void queue_walk(spell_world* world, spell_entity piece, int square) {
  spell_request request = request_for("walk", piece, 0);
  request.point.x = square;
  check(world, spell_queue_cast(world, &request));
}

static void queue_venom(spell_world* world) {
  spell_request request = request_for("venom", kKnight, kOgre);
  check(world, spell_queue_cast(world, &request));
}

static void draw(const char* caption, const Piece* pieces) {
  char row[kSquares + 1] = "......";
  row[pieces[kKnight].square] = 'K';
  row[pieces[kOgre].square] = 'O';
  printf("%s  ogre %3d  %s\n", row, pieces[kOgre].health, caption);
}

int main(int argc, char** argv) {
  Piece pieces[kEntities] = {[kKnight] = {0, 100}, [kOgre] = {5, 100}};
  spell_engine engine;
  spell_engine_init(&engine, sizeof engine);
  engine.move = move;
  engine.deal_damage = deal_damage;
  engine.position = position;
  spell_world* world = create_world(&engine, pieces);
  load_pack(world, argc, argv);
  check(world, spell_listen(world, SPELL_NOTICE_REFUSED, on_refusal, NULL));

  // The mark comes before the moves are queued, so that undo takes them out of the queue too.
  check(world, spell_mark(world));
  queue_walk(world, kKnight, 2);
  queue_walk(world, kOgre, 3);
  queue_venom(world);
  draw("three moves are queued", pieces);
  check(world, spell_tick(world, 1));
  draw("turn 1", pieces);

  check(world, spell_mark(world));
  queue_venom(world);
  queue_walk(world, kOgre, 4);
  check(world, spell_tick(world, 1));
  draw("turn 2", pieces);

  while (spell_undo(world, put_back, pieces) == SPELL_OK) draw("undone", pieces);

  // The venom and its cooldown were undone too: now it is the distance that forbids it.
  queue_venom(world);
  check(world, spell_tick(world, 1));
  draw("turn 1 again", pieces);
  spell_world_destroy(world);
  return 0;
}
