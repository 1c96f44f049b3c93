// Loads a game's spells from a folder, and then a mod that extends one of them. The mod's text stands for a file in an
// archive.
//
//   ./mods spells/library
#include <spellvm/compiler.h>
#include <string.h>

#include "support.h"

static const char kModFile[] = "greater_jolt.json";
static const char kModText[] = "{\"extends\": \"jolt\", \"params\": {\"power\": 30}}";

static double deal_damage(void* user, spell_call* call, const spell_deal_damage_args* args) {
  printf("%s deals %g\n", spell_call_context(call)->spell.text, args->amount);
  return args->amount;
}

static void compile_and_load(spell_world* world, spell_compiler* compiler) {
  const void* bytes;
  size_t size;
  spell_status status = spell_compile(compiler, &bytes, &size);
  fputs(spell_compiler_report(compiler), stderr);
  spell_pack* pack = NULL;
  if (status == SPELL_OK) status = spell_pack_open(bytes, size, NULL, &pack, NULL);
  if (status == SPELL_OK) status = spell_load_pack(world, pack);
  for (uint32_t i = 0; spell_pack_spell(pack, i); ++i) printf("loaded %s\n", spell_pack_spell(pack, i)->name.text);
  spell_pack_close(pack);
  spell_compiler_destroy(compiler);
  check(world, status);
}

static void load_game(spell_world* world, const char* library) {
  spell_compiler* compiler = NULL;
  spell_compiler_create(&compiler);
  spell_compiler_add_folder(compiler, library);
  compile_and_load(world, compiler);
}

static void load_mod(spell_world* world, const char* library) {
  spell_compiler* compiler = NULL;
  spell_compiler_create(&compiler);
  spell_compiler_add_reference(compiler, library);
  spell_compiler_add_contents(compiler, kModFile, kModText, strlen(kModText));
  compile_and_load(world, compiler);
}

static void compare_with(spell_world* world, uint64_t theirs) {
  uint64_t ours = 0;
  check(world, spell_content_hash(world, &ours));
  puts(ours == theirs ? "the lobby has the same spells" : "the lobby has other spells");
}

int main(int argc, char** argv) {
  if (argc != 2) return puts("usage: mods FOLDER"), 2;
  spell_world* world = create_world(&(spell_engine){sizeof(spell_engine), .deal_damage = deal_damage}, NULL);
  load_game(world, argv[1]);
  uint64_t unmodded = 0;
  check(world, spell_content_hash(world, &unmodded));

  load_mod(world, argv[1]);
  compare_with(world, unmodded);
  spell_request request = request_for("greater_jolt", 1, 2);
  check(world, spell_cast(world, &request, NULL));

  check(world, spell_unload(world, spell_name_of("greater_jolt"), 0));  // With 1, running casts are cancelled.
  printf("a new cast is refused: %s\n", spell_status_name(spell_cast(world, &request, NULL)));
  check(world, spell_tick(world, 1));
  compare_with(world, unmodded);
  return spell_world_destroy(world);
}
