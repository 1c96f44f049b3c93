// A game that compiles its spells as it runs, binds an op of its own, passes a param and sends an event.
//
//   ./own_ops spells/game.host.json spells/ward.json
#include <spellvm/compiler.h>

#include "support.h"

enum { kHero = 1, kOgre, kDragon };

static void knock_back(void* user, spell_call* call, const spell_value* args, uint32_t count) {
  spell_entity target = args[0].id;
  double metres = args[1].number;
  if (target == kDragon) {
    spell_fail(call, "a dragon cannot be moved");
    return;
  }
  printf("entity %d flies %g m\n", (int)target, metres);
  spell_return(call, &(spell_value){.type = SPELL_BOOL, .id = 1});
}

static spell_status bind_knock_back(spell_world* world) {
  static const spell_parameter parameters[] = {{"target", SPELL_ENTITY, NULL}, {"metres", SPELL_NUMBER, NULL}};
  spell_signature signature;
  spell_signature_init(&signature, sizeof signature);
  signature.name = "knock_back";
  signature.parameters = parameters;
  signature.parameter_count = 2;
  signature.returns = SPELL_BOOL;
  return spell_bind(world, &signature, knock_back, NULL);
}

// Call it again whenever a file is saved. If it fails, the world keeps the spells that it had.
static spell_status compile_and_load(spell_world* world, char** paths, int count) {
  spell_compiler* compiler = NULL;
  spell_compiler_create(&compiler);
  for (int i = 0; i < count; ++i) spell_compiler_add_file(compiler, paths[i]);
  const void* bytes;
  size_t size;
  spell_status status = spell_compile(compiler, &bytes, &size);
  fputs(spell_compiler_report(compiler), stderr);

  spell_pack* pack = NULL;
  if (status == SPELL_OK) status = spell_pack_open(bytes, size, NULL, &pack, NULL);
  if (status == SPELL_OK) status = spell_load_pack(world, pack);
  spell_pack_close(pack);
  spell_compiler_destroy(compiler);
  return status;
}

static void on_error(void* user, const spell_notice* notice) {
  int line = notice->stack_count ? (int)notice->stack[0].line : 0;
  printf("%s, line %d: %s\n", notice->context->spell.text, line, notice->text);
}

static spell_status cast_ward(spell_world* world, double share) {
  spell_field param = {spell_name_of("share"), {.type = SPELL_NUMBER, .number = share}};
  spell_request request;
  spell_request_init(&request, sizeof request);
  request.spell = spell_name_of("ward");
  request.caster = kHero;
  request.params = &param;
  request.param_count = 1;
  return spell_cast(world, &request, NULL);
}

static double damage_after_spells(spell_world* world, spell_entity victim, spell_entity source, double amount) {
  spell_field fields[] = {
      {spell_name_of("amount"), {.type = SPELL_NUMBER, .number = amount}},
      {spell_name_of("source"), {.type = SPELL_ENTITY, .id = source}},
  };
  spell_send(world, spell_name_of("incoming_damage"), victim, fields, 2);
  return fields[0].value.number;
}

int main(int argc, char** argv) {
  spell_world* world = create_world(NULL, NULL);
  check(world, bind_knock_back(world));
  check(world, spell_listen(world, SPELL_NOTICE_ERROR, on_error, NULL));
  check(world, compile_and_load(world, argv + 1, argc - 1));

  check(world, cast_ward(world, 0.75));
  printf("the hero takes %g\n", damage_after_spells(world, kHero, kOgre, 40));
  check(world, compile_and_load(world, argv + 1, argc - 1));  // The ward goes on.
  printf("the hero takes %g\n", damage_after_spells(world, kHero, kDragon, 40));
  printf("the hero takes %g\n", damage_after_spells(world, kHero, kOgre, 40));
  spell_world_destroy(world);
  return 0;
}
