/* What an ability bar, a buff bar or an AI asks of a world. None of it changes the world or its checksum, but working
 * out a formula calls your queries. See spellvm.h for the rules that hold everywhere. */
#ifndef SPELLVM_QUESTIONS_H
#define SPELLVM_QUESTIONS_H

#include <spellvm/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Loaded spells. What these give is valid until that spell is replaced or unloaded. ---- */

/* Null if no spell of that name is loaded. */
SPELL_API const spell_spell_info* spell_loaded_spell(const spell_world* world, spell_name spell);

typedef void (*spell_spell_visitor)(void* user, const spell_spell_info* spell);

/* Visits them all, in the order of loading. */
SPELL_API spell_status spell_visit_spells(spell_world* world, spell_spell_visitor visit, void* user);

/* ---- Attempts. The handlers of `cast_planned` and `cast_incoming` have their say first. ---- */

/* As spell_can_cast(). It also gives the reasons, or null unless the status is a refusal. They are valid until the next
 * call. */
SPELL_API spell_status spell_explain(spell_world* world, const spell_request* request, const spell_refusal** refusal);

/* These two answer whether or not the cast would be allowed. An error in a formula or a handler gives SPELL_FAILED, and
 * an unknown spell or name SPELL_NOT_FOUND. */

/* One of the `values` or `params` that the cast would have. A list's items are valid as for spell_send(). */
SPELL_API spell_status spell_preview_value(spell_world* world, const spell_request* request, spell_name name,
                                           spell_value* value);

/* The cooldown that it would start, or 0, and how many charges it has. Each is optional. */
SPELL_API spell_status spell_preview_cooldown(spell_world* world, const spell_request* request, double* seconds,
                                              uint32_t* charges);

/* ---- Cooldowns ---- */

/* All of it is 0 if no charge is spent. Its layout is fixed for good. */
typedef struct spell_recharge {
  double left;   /* The seconds until the next charge is back. */
  double length; /* The seconds that this wait began with, and never less than `left`. */
  uint32_t charges_spent;
} spell_recharge;

SPELL_API spell_status spell_get_recharge(spell_world* world, spell_entity caster, spell_name spell,
                                          spell_recharge* recharge);

/* ---- Live casts ---- */

/* One of a live cast's `values`, `vars` or `params`, as it is now. An error in the formula gives SPELL_FAILED, and
 * leaves the cast alone. A list's items are valid as for spell_send(). */
SPELL_API spell_status spell_get_value(spell_world* world, spell_cast_id cast, spell_name name, spell_value* value);

/* Visits the live casts that an entity owns, the oldest first: those with the tag, or all if it is 0. The time that it
 * takes does not depend on other entities' casts. */
SPELL_API spell_status spell_visit_owned(spell_world* world, spell_entity owner, spell_name tag,
                                         spell_cast_visitor visit, void* user);

#ifdef __cplusplus
}
#endif

#endif
