#include "vm/sim/casting.h"

#include "vm/sim/callbacks.h"
#include "vm/sim/cast_events.h"
#include "vm/sim/notices.h"
#include "vm/sim/owners.h"
#include "vm/sim/proposal.h"
#include "vm/sim/running.h"
#include "vm/sim/ties.h"
#include "vm/sim/timing.h"

namespace spellvm {
namespace {

bool is_done(World& world, Cooldowns::Result result) {
  switch (result) {
    case Cooldowns::Result::Done: return true;
    case Cooldowns::Result::TooMany:
      return world.error.set("the world has more cooldowns than its memory limit allows");
    case Cooldowns::Result::NoMemory: break;
  }
  return world.run_out();
}

// One attempt to cast, in the stages that docs/language.md lists. Its methods give SPELL_OK, or the refusal. They are
// all inline, so that its fields stay in registers, and so that the game's plain attempts lose all that is about an
// origin.
class Attempt {
 public:
  SPELLVM_INLINE Attempt(World& world, const Command& request, Origin* origin)
      : world_(world), request_(request), origin_(origin), starter_(origin != nullptr ? origin->starter : nullptr) {}
  Attempt(const Attempt&) = delete;
  Attempt& operator=(const Attempt&) = delete;
  SPELLVM_INLINE ~Attempt() {
    if (SPELLVM_RARELY(proposed_ != nullptr)) discard_cast(world_, *proposed_);
  }

  // Makes the checks that change nothing. After them there is either a proposed cast, or a running one to signal.
  SPELLVM_INLINE spell_status check() {
    if (SPELLVM_RARELY(world_.is_closed)) return world_.refuse(SPELL_REFUSED_CLOSING, "the world is closed");
    spell_ = world_.spells.find(request_.name);
    if (SPELLVM_RARELY(spell_ == nullptr)) return world_.refuse(SPELL_REFUSED_UNKNOWN, "no such spell is loaded");
    if (starter_ != nullptr && world_.budget.is_past_hard_limit(starter_->family())) return SPELL_REFUSED_LIMIT;
    for (const NamedValue& field : request_.fields) {
      if (SPELLVM_RARELY(spell_->find_param(field.name, field.value.type) == nullptr)) {
        return refuse_param(world_, *spell_, request_, starter_, field);
      }
    }

    owner_ = Cast::owner_of(*spell_, request_.subject, request_.target);
    if (SPELLVM_RARELY(!has_owner())) return world_.refuse(SPELL_REFUSED_OWNER, "the owner is missing or not alive");
    if (spell_->recast == Recast::Ignore || spell_->recast == Recast::Signal) {
      signalled_ = running();
      if (signalled_ != nullptr) return spell_->recast == Recast::Signal ? SPELL_OK : already_running();
    }
    const bool is_cooling = world_.cooldowns.recharge(now(), request_.subject, request_.name).spent > 0;
    if (is_cooling && spell_->code->charges == 0 && !request_.ignores_cooldown) return refuse_cooling(world_);
    if (starter_ != nullptr && has_full_family()) return SPELL_REFUSED_LIMIT;
    if (SPELLVM_RARELY(!propose(world_, *spell_, request_, starter_, proposed_))) return no_room(world_);
    if (!spell_->has_start_formulas) return SPELL_OK;
    if (origin_ != nullptr && origin_->question != nullptr) proposed_->own_family = *origin_->question;
    has_run_code_ = true;
    CooldownTerms terms;
    const spell_status status = check_formulas(world_, *proposed_, request_.ignores_cooldown, terms);
    cooldown_ = terms;
    return status;
  }

  SPELLVM_INLINE spell_status start(uint64_t& id) {
    if (SPELLVM_RARELY(signalled_ != nullptr)) return signal(id);
    spell_status status = SPELL_OK;
    if (SPELLVM_RARELY(world_.events.hears_casting(request_.subject))) {
      has_run_code_ = true;
      status = announce_casting(world_, *spell_, request_, starter_);
    }
    if (status == SPELL_OK && spell_->recast == Recast::Restart) restart();
    if (status == SPELL_OK && has_run_code_) status = check_again();
    if (status != SPELL_OK) return status;
    if (SPELLVM_RARELY(spell_->recast == Recast::Refresh)) {
      signalled_ = running();
      if (signalled_ != nullptr) return refresh() ? signal(id) : no_room(world_);
    }
    if (SPELLVM_RARELY(!go_live())) return no_room(world_);
    id = proposed_->id();
    run(*std::exchange(proposed_, nullptr));
    return SPELL_OK;
  }

 private:
  SPELLVM_INLINE Flicks now() const { return world_.scheduler.now(); }

  SPELLVM_INLINE Cast* running() {
    uint64_t work = 0;
    Cast* cast = find_running(world_, *spell_, owner_, request_.subject, work);
    charge_starter(world_, starter_, work);
    return cast;
  }

  SPELLVM_INLINE spell_status already_running() {
    return world_.refuse(SPELL_REFUSED_RUNNING, "the spell already runs on that owner");
  }

  SPELLVM_INLINE bool has_owner() {
    return owner_ == 0 ? spell_->owner != Owner::Target : is_alive(world_, owner_, nullptr, &request_);
  }

  SPELLVM_INLINE bool has_full_family() const {
    const SharedFamily* family = starter_->shared_family();
    return (family != nullptr ? family->casts : 1) >= world_.config.family_casts;
  }

  SPELLVM_INLINE spell_status signal(uint64_t& id) {
    const uint64_t signalled = signalled_->id();
    const spell_status status = signal_running(world_, *spell_, request_, starter_, *signalled_);
    if (status == SPELL_OK) id = signalled;
    return status;
  }

  SPELLVM_INLINE void restart() {
    Cast* previous = running();
    if (previous == nullptr) return;
    has_run_code_ = true;
    end_cast(world_, *previous, Stage::Cancelled);
  }

  SPELLVM_INLINE spell_status check_again() {
    if (!has_owner()) return world_.refuse(SPELL_REFUSED_OWNER, "the owner is gone");
    const bool must_be_alone = spell_->recast != Recast::Stack && spell_->recast != Recast::Refresh;
    return must_be_alone && running() != nullptr ? already_running() : SPELL_OK;
  }

  // The methods below return false, with the world's error set, if there is no room.

  SPELLVM_INLINE bool spend_charge() {
    return cooldown_.length <= 0 ||
           is_done(world_, world_.cooldowns.spend(world_.heap, now(), request_.subject, request_.name, cooldown_.length,
                                                  cooldown_.charges));
  }

  SPELLVM_INLINE bool refresh() { return refresh_params(world_, *signalled_, *proposed_, starter_) && spend_charge(); }

  // The tie is made first, so that nothing can fail between the cast's starting and the strand's owning it.
  SPELLVM_INLINE bool go_live() {
    Thing* tie = nullptr;
    if (origin_ != nullptr && origin_->holder != nullptr) {
      tie = create_tie(world_, *origin_->holder, world_.casts.last_serial() + 1);
      origin_->has_failed = tie == nullptr;
      if (tie == nullptr) return false;
    }
    const bool is_live = spend_charge() && join_casts();
    if (tie != nullptr && is_live) proposed_->is_tied = true;
    if (tie != nullptr && !is_live) world_.things.free_inner(world_, *tie, sizeof(Thing), kTieWords);
    return is_live;
  }

  SPELLVM_INLINE bool join_casts() {
    Cast& cast = *proposed_;
    const uint32_t proposed_rank = cast.rank;
    uint64_t work = 0;
    if (SPELLVM_RARELY(!world_.casts.start(world_.heap, cast, owner_, work))) {
      if (cooldown_.length > 0) set_cooldown(world_, request_.subject, request_.name, 0);
      return world_.run_out();
    }
    charge_starter(world_, starter_, work);
    // If another cast has taken the proposed rank meanwhile, `requires` drew from the stream that is now that cast's.
    if (SPELLVM_RARELY(spell_->draws_random_numbers) && cast.rank != proposed_rank)
      cast.slots()[spell_->random_slot()] = {};
    if (SPELLVM_RARELY(!world_.rates.empty())) start_timing(world_, cast);
    return true;
  }

  SPELLVM_INLINE void run(Cast& cast) {
    SPELLVM_ASSUME(!cast.is_busy);
    const KeepBusy busy(world_, cast);
    if (SPELLVM_RARELY(world_.game.wants_notice(SPELL_NOTICE_START))) notify(world_, SPELL_NOTICE_START, &cast);
    if (!may_nest(world_)) return fail_cast(world_, cast, cast.frame(), cast.position());
    if (SPELLVM_RARELY(world_.events.hears_cast_events())) {
      announce_start(world_, cast, starter_ != nullptr ? starter_->id() : 0);
    }
    if (SPELLVM_RARELY(cast.has_ended())) return;
    const Deeper nested(world_.in_progress.nesting);
    start_main_strand(world_, cast);
  }

  World& world_;
  const Command& request_;
  Origin* origin_;
  Cast* starter_;
  LinkedSpell* spell_ = nullptr;
  Entity owner_ = 0;
  Cast* proposed_ = nullptr;
  Cast* signalled_ = nullptr;
  CooldownTerms cooldown_;
  bool has_run_code_ = false;  // Formulas, handlers or a clean-up have run, and any of them may have changed the world.
};

SPELLVM_COLD void report_refusal(World& world, const Command& request, spell_status status) {
  const KeepError reason(world);
  notify_refusal(world, request, status == SPELL_NO_MEMORY ? SPELL_REFUSED_LIMIT : status);
}

SPELLVM_INLINE spell_status reported(World& world, const Command& request, spell_status status) {
  if (SPELLVM_RARELY(status != SPELL_OK) && world.game.wants_notice(SPELL_NOTICE_REFUSED))
    report_refusal(world, request, status);
  return status;
}

SPELLVM_INLINE spell_status go_through_stages(World& world, const Command& request, Origin* origin, uint64_t& id) {
  Attempt attempt(world, request, origin);
  const spell_status status = attempt.check();
  const bool only_asks = origin != nullptr && origin->question != nullptr;
  return SPELLVM_RARELY(status != SPELL_OK) || only_asks ? status : attempt.start(id);
}

SPELLVM_NOINLINE spell_status go_through_stages_for(Origin& origin, World& world, const Command& request,
                                                    uint64_t& id) {
  return go_through_stages(world, request, &origin, id);
}

SPELLVM_NOINLINE spell_status plan_first(Origin& origin, World& world, Command& request, uint64_t& id) {
  const LinkedSpell* spell = world.is_closed ? nullptr : world.spells.find(request.name);
  const bool is_spent = origin.starter != nullptr && world.budget.is_past_hard_limit(origin.starter->family());
  if (spell == nullptr || is_spent) return go_through_stages_for(origin, world, request, id);
  Plan plan(world, *spell, request);
  const spell_status status = plan.make(origin);
  return status == SPELL_OK ? go_through_stages_for(origin, world, request, id) : status;
}

SPELLVM_NOINLINE spell_status plan_for_game(World& world, const Command& request, uint64_t& id) {
  Command changeable = request;
  Origin game;
  return attempt_cast(world, changeable, game, id);
}

}  // namespace

SPELLVM_NOINLINE spell_status attempt_cast(World& world, Command& request, Origin& origin, uint64_t& id) {
  const bool is_planned = origin.like != 0 || origin.is_lenient || needs_plan(world, request);
  const spell_status status =
      is_planned ? plan_first(origin, world, request, id) : go_through_stages_for(origin, world, request, id);
  return origin.question != nullptr || origin.has_failed ? status : reported(world, request, status);
}

SPELLVM_NOINLINE spell_status cast_by_game(World& world, const Command& request, uint64_t& id) {
  if (SPELLVM_RARELY(needs_plan(world, request))) return plan_for_game(world, request, id);
  return reported(world, request, go_through_stages(world, request, nullptr, id));
}

bool set_cooldown(World& world, Entity caster, Name spell, Flicks length) {
  return is_done(world, world.cooldowns.set(world.heap, world.scheduler.now(), caster, spell, length));
}

}  // namespace spellvm
