// An attempt to cast, as other spells hear of it and change it: `cast_planned`, `cast_incoming`, `casting` and
// `recast`. Each function gives SPELL_OK, or the refusal.
#pragma once

#include "vm/sim/blocks.h"
#include "vm/sim/delivery.h"

namespace spellvm {

// Who makes an attempt, and how. The game's plain ones need none of this.
struct Origin {
  Cast* starter = nullptr;     // The attempt is a `cast` step of this cast.
  Strand* holder = nullptr;    // The new cast is to be tied to this strand.
  uint64_t like = 0;           // The id of the cast to copy, or 0.
  bool is_lenient = false;     // Params that the spell does not have are left out, not refused.
  Family* question = nullptr;  // The game only asks, and this is the question's budget.

  bool has_failed = false;  // The starter has no room for the tie, and the world's error says why.
};

// A `cast` step pays for what it takes beyond the usual, or a large spell could be started for next to nothing. Returns
// false, with the world's error set, past the hard limit.
SPELLVM_INLINE bool charge_starter(World& world, Cast* starter, uint64_t work) {
  return starter == nullptr || charge_work(world, *starter, work);
}

inline spell_status no_room(const World& world) {
  return world.error.is_out_of_memory() ? SPELL_NO_MEMORY : SPELL_REFUSED_LIMIT;
}

SPELLVM_COLD spell_status refuse_param(World& world, const LinkedSpell& spell, const Command& request, Cast* starter,
                                       const NamedValue& field);

SPELLVM_INLINE bool needs_plan(const World& world, const Command& request) {
  return world.events.hears_cast_events() && (world.events.has_listeners(CastEvent::Planned, request.subject) ||
                                              world.events.has_listeners(CastEvent::Incoming, request.target));
}

// Changes a request as the handlers of the first two events say. The request then has every param of its spell, in
// their order, and those last only as long as the plan.
class Plan {
 public:
  Plan(World& world, const LinkedSpell& spell, Command& request);

  spell_status make(const Origin& origin);

 private:
  spell_status gather_params(const Origin& origin);
  spell_status announce(CastEvent kind, Entity subject, const Origin& origin);

  World& world_;
  const LinkedSpell& spell_;
  Command& request_;
  Fields params_;
  Borrowed<bool> is_copied_;
};

// Sends `casting` to the caster.
spell_status announce_casting(World& world, const LinkedSpell& spell, const Command& request, Cast* starter);

// Sends `recast` to the running cast.
spell_status signal_running(World& world, const LinkedSpell& spell, const Command& request, Cast* starter,
                            const Cast& signalled);

// Gives the running cast the params of the proposed one. Returns false, with the world's error set, if they do not fit.
bool refresh_params(World& world, Cast& running, const Cast& proposed, Cast* starter);

}  // namespace spellvm
