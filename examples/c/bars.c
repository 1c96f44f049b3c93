// Prints an ability's button, its tooltip and a buff bar, from the API alone: bars PACK
#include <string.h>

#include "support.h"

enum { kHero = 1, kOgre };

static double stat(void* user, spell_call* call, const spell_stat_args* args) { return 15; }
static double deal_damage(void* user, spell_call* call, const spell_deal_damage_args* args) { return args->amount; }

static const char* meta_text(const spell_spell_info* spell, const char* name) {
  for (uint32_t i = 0; i < spell->meta_count; ++i) {
    const spell_argument* entry = &spell->meta[i];
    if (strcmp(entry->name, name) == 0 && entry->value.type == SPELL_STRING) return entry->value.text;
  }
  return "";
}

static void draw_button(spell_world* world, const spell_request* request) {
  const spell_spell_info* spell = spell_loaded_spell(world, request->spell);
  uint32_t charges;
  spell_recharge recharge;
  check(world, spell_preview_cooldown(world, request, NULL, &charges));
  check(world, spell_get_recharge(world, request->caster, request->spell, &recharge));
  double sweep = recharge.charges_spent ? recharge.left / recharge.length : 0;
  printf("[%s] %u of %u spent, sweep %g", meta_text(spell, "icon"), recharge.charges_spent, charges, sweep);

  const spell_refusal* refusal;
  spell_explain(world, request, &refusal);
  if (refusal) printf(", grey: %s", refusal->why.length ? refusal->why.text : spell_status_name(refusal->status));
  puts("");
}

static void draw_tooltip(spell_world* world, const spell_request* request) {
  spell_value hit;
  check(world, spell_preview_value(world, request, spell_name_of("hit"), &hit));
  printf("tooltip: %g damage\n", hit.number);
}

static void draw_buff(void* world, const spell_cast_info* cast) {
  spell_value remaining;
  if (spell_get_value(world, cast->cast, spell_name_of("remaining"), &remaining) != SPELL_OK) return;
  printf("on the ogre: %s, %g s left, at rate %g\n", cast->spell.text, remaining.number, cast->rate);
}

static void cast(spell_world* world, const char* spell, spell_entity caster, spell_entity target) {
  spell_request request = request_for(spell, caster, target);
  check(world, spell_cast(world, &request, NULL));
}

int main(int argc, char** argv) {
  spell_world* world =
      create_world(&(spell_engine){sizeof(spell_engine), .stat = stat, .deal_damage = deal_damage}, NULL);
  load_pack(world, argc, argv);
  spell_request bomb = request_for("bomb", kHero, kHero);
  draw_button(world, &bomb);
  draw_tooltip(world, &bomb);

  bomb.target = kOgre;
  cast(world, "focus", kHero, 0);
  draw_tooltip(world, &bomb);
  cast(world, "bomb", kHero, kOgre);
  spell_tick(world, 1);
  draw_button(world, &bomb);

  cast(world, "hush", kOgre, kHero);
  spell_set_time_rate(world, kOgre, 0.5);
  spell_tick(world, 1);
  draw_button(world, &bomb);
  spell_visit_owned(world, kOgre, spell_name_of("debuff"), draw_buff, world);
  return spell_world_destroy(world);
}
