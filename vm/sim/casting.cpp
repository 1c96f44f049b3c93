#include "vm/sim/casting.h"

#include "vm/sim/blocks.h"
#include "vm/sim/callbacks.h"
#include "vm/sim/delivery.h"
#include "vm/sim/lifetime.h"
#include "vm/sim/notices.h"
#include "vm/sim/owners.h"
#include "vm/sim/running.h"

namespace spellvm {
namespace {

bool is_zero_point(maths::Vec3 point) {
  return (std::bit_cast<uint64_t>(point.x) | std::bit_cast<uint64_t>(point.y) | std::bit_cast<uint64_t>(point.z)) == 0;
}

// A `cast` step pays for what it takes beyond the usual, or a large spell could be started for next to nothing. Returns
// false, with the world's error set, past the hard limit.
SPELLVM_INLINE bool charge_starter(World& world, Cast* starter, uint64_t work) {
  return starter == nullptr || charge_work(world, *starter, work);
}

spell_status no_room(const World& world) {
  return world.error.is_out_of_memory() ? SPELL_NO_MEMORY : SPELL_REFUSED_LIMIT;
}

SPELLVM_COLD spell_status refuse_param(World& world, const LinkedSpell& spell, const Command& request, Cast* starter,
                                       const NamedValue& field) {
  const Code& code = *spell.code;
  charge_starter(world, starter, code.params.size() / 4);
  for (const Variable& param : code.params) {
    if (param.name.hash != field.name) continue;
    return world.refuse(SPELL_REFUSED_ERROR, "the param \"", param.name.view(), "\" of ", code.name.view(), " is a ",
                        type_name(param.type), ", not a ", type_name(field.value.type));
  }
  const auto index = static_cast<uint64_t>(&field - request.fields.data());
  return world.refuse(SPELL_REFUSED_ERROR, code.name.view(), " has no param with the name of the one given at index ",
                      index);
}

SPELLVM_NOINLINE bool write_list_defaults(World& world, const LinkedSpell& spell, Cast& cast) {
  for (const std::span<const Variable> variables : {spell.code->params, spell.code->vars}) {
    for (const Variable& variable : variables) {
      if (!is_list(variable.type)) continue;
      Slot* slot = cast.slots() + spell.slot_of(variable);
      if (!write_stored(world, cast.account(), slot, variable.initial, variable.type)) return false;
    }
  }
  return true;
}

// Sends `recast` to the running cast.
SPELLVM_NOINLINE spell_status signal_running(World& world, const LinkedSpell& spell, const Command& request,
                                             Cast* starter, const Cast& signalled) {
  const std::span<const Variable> params = spell.code->params;
  uint64_t work = params.size();
  for (const Variable& param : params) work += work_of_copying(param.initial.size_bytes());
  if (!charge_starter(world, starter, work)) return SPELL_REFUSED_LIMIT;
  const Fields fields(world, 3 + params.size());
  if (fields.failed()) return no_room(world);
  fields[0] = {world.names.caster, word_value(Type::Entity, request.subject)};
  fields[1] = {world.names.target, word_value(Type::Entity, request.target)};
  fields[2] = {world.names.point, vec3_value(request.point)};
  for (const NamedValue& given : request.fields) {
    Value& value =
        fields[3 + static_cast<size_t>(spell.find_param(given.name, given.value.type) - params.data())].value;
    if (std::exchange(value.type, given.value.type) != Type::Nothing) continue;
    if (!transfer(world, nullptr, value.slots, given.value.slots, value.type)) return no_room(world);
  }
  for (size_t i = 0; i < params.size(); ++i) {
    NamedValue& field = fields[3 + i];
    field.name = params[i].name.hash;
    if (std::exchange(field.value.type, params[i].type) != Type::Nothing) continue;
    if (!write_stored(world, nullptr, field.value.slots, params[i].initial, params[i].type)) return no_room(world);
  }
  Event event{world.names.recast, signalled.owner(), fields.span(), signalled.id()};
  deliver(world, event);
  return SPELL_OK;
}

// Sends `casting` to the caster.
SPELLVM_NOINLINE spell_status announce(World& world, const LinkedSpell& spell, const Command& request, Cast* starter) {
  const Code& code = *spell.code;
  if (!charge_starter(world, starter, code.tags.size() / 2)) return SPELL_REFUSED_LIMIT;
  const Fields fields(world, 5);
  List* tags = fields.failed() ? nullptr : world.create_list(nullptr, code.tags.size() * sizeof(Slot));
  if (tags == nullptr) return no_room(world);
  tags->size = tags->capacity;
  for (size_t i = 0; i < code.tags.size(); ++i) reinterpret_cast<Slot*>(tags->bytes())[i].bits = code.tags[i].hash;
  fields[0] = {world.names.refuse, word_value(Type::Bool, 0)};
  fields[1] = {world.names.spell, word_value(Type::String, code.name.hash)};
  fields[2] = {world.names.target, word_value(Type::Entity, request.target)};
  fields[3] = {world.names.point, vec3_value(request.point)};
  fields[4] = {world.names.tags, {list_of(Type::String)}};
  fields[4].value.slots[0].list = tags;
  Event event{world.names.casting, request.subject, fields.span()};
  deliver(world, event);
  return fields[0].value.slots[0].bits == 0 ? SPELL_OK
                                            : world.refuse(SPELL_REFUSED_BLOCKED, "a casting handler refused it");
}

// One attempt to cast, in the stages that docs/language.md lists. Its methods give SPELL_OK, or the refusal. They are
// all inline, so that its fields stay in registers.
class Attempt {
 public:
  SPELLVM_INLINE Attempt(World& world, const Command& request, Cast* starter)
      : world_(world), request_(request), starter_(starter) {}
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
      if (SPELLVM_RARELY(find_param(field) == nullptr)) return refuse_param(world_, *spell_, request_, starter_, field);
    }

    owner_ = Cast::owner_of(*spell_, request_.subject, request_.target);
    if (SPELLVM_RARELY(!has_owner())) return world_.refuse(SPELL_REFUSED_OWNER, "the owner is missing or not alive");
    if (spell_->recast == Recast::Ignore || spell_->recast == Recast::Signal) {
      signalled_ = running();
      if (signalled_ != nullptr) return spell_->recast == Recast::Signal ? SPELL_OK : already_running();
    }
    if (world_.cooldowns.left(now(), request_.subject, request_.name) > 0) {
      return world_.refuse(SPELL_REFUSED_COOLDOWN, "the spell is on cooldown");
    }
    if (starter_ != nullptr && has_full_family()) return SPELL_REFUSED_LIMIT;
    if (SPELLVM_RARELY(!propose())) return no_room(world_);
    return spell_->has_start_formulas ? work_out_formulas() : SPELL_OK;
  }

  SPELLVM_INLINE spell_status start(uint64_t& id) {
    if (SPELLVM_RARELY(signalled_ != nullptr)) {
      const uint64_t signalled = signalled_->id();
      const spell_status status = signal_running(world_, *spell_, request_, starter_, *signalled_);
      if (status == SPELL_OK) id = signalled;
      return status;
    }
    spell_status status = SPELL_OK;
    if (world_.events.size() > 0 && world_.events.has_listeners(world_.names.casting, request_.subject)) {
      has_run_code_ = true;
      status = announce(world_, *spell_, request_, starter_);
    }
    if (status == SPELL_OK && spell_->recast == Recast::Restart) restart();
    if (status == SPELL_OK && has_run_code_) status = check_again();
    if (status != SPELL_OK) return status;
    if (SPELLVM_RARELY(!go_live())) return no_room(world_);
    id = proposed_->id();
    run(*std::exchange(proposed_, nullptr));
    return SPELL_OK;
  }

 private:
  SPELLVM_INLINE Flicks now() const { return world_.scheduler.now(); }
  SPELLVM_INLINE const Variable* find_param(const NamedValue& field) const {
    return spell_->find_param(field.name, field.value.type);
  }

  SPELLVM_INLINE Cast* running() {
    uint64_t work = 0;
    Cast* cast = find_running(world_, *spell_, owner_, request_.subject, work);
    charge_starter(world_, starter_, work);
    return cast;
  }

  SPELLVM_INLINE spell_status already_running() {
    return world_.refuse(SPELL_REFUSED_RUNNING, "the spell already runs on that owner");
  }
  SPELLVM_INLINE spell_status formula_failed() const {
    return world_.error.is_out_of_memory() ? SPELL_NO_MEMORY : SPELL_REFUSED_ERROR;
  }

  SPELLVM_INLINE bool has_owner() {
    return owner_ == 0 ? spell_->owner != Owner::Target : is_alive(world_, owner_, nullptr, &request_);
  }

  SPELLVM_INLINE bool has_full_family() const {
    const SharedFamily* family = starter_->shared_family();
    return (family != nullptr ? family->casts : 1) >= world_.config.family_casts;
  }

  SPELLVM_INLINE bool propose() {
    const bool has_extras = !spell_->is_simple || starter_ != nullptr || request_.host_value != 0 ||
                            (!spell_->reads_point && !is_zero_point(request_.point));
    Cast* cast = proposed_ = create_cast(world_, *spell_, has_extras);
    if (SPELLVM_RARELY(cast == nullptr)) return false;
    cast->slots()[kCasterSlot].bits = request_.subject;
    cast->slots()[kTargetSlot].bits = request_.target;
    if (spell_->reads_point) store_vec3(cast->slots() + kPointSlot, request_.point);
    if (has_extras) {
      cast->extras()->host_value = request_.host_value;
      cast->extras()->unread_point = request_.point;
    }
    if (starter_ != nullptr && !join_family(world_, *cast, *starter_)) return false;
    if (SPELLVM_RARELY(spell_->has_list_defaults) && !write_list_defaults(world_, *spell_, *cast)) return false;
    for (const NamedValue& field : request_.fields) {
      Slot* slots = cast->slots() + spell_->slot_of(*find_param(field));
      if (!transfer(world_, cast->account(), slots, field.value.slots, field.value.type)) return false;
    }
    if (starter_ == nullptr) return true;
    const uint32_t work_of_copies = cast->account()->words / 16;
    if (!spell_->has_variables) return charge_starter(world_, starter_, work_of_copies);
    world_.budget.charge(cast->family(), work_of_copies);
    return true;
  }

  SPELLVM_INLINE spell_status work_out_formulas() {
    const Code& code = *spell_->code;
    Cast& cast = *proposed_;
    has_run_code_ = true;
    if (SPELLVM_RARELY(spell_->draws_random_numbers))
      cast.rank = world_.casts.starts(now(), request_.subject, request_.name);
    Slot result{1};
    if (code.requirement != 0 && !run_formula(world_, cast, cast, code.requirement, result)) return formula_failed();
    if (result.bits == 0) return world_.refuse(SPELL_REFUSED_REQUIRES, "what the spell requires is not met");
    if (code.cooldown == 0) return SPELL_OK;
    if (!run_formula(world_, cast, cast, code.cooldown, result)) return formula_failed();
    if (!is_finite(result)) return world_.refuse(SPELL_REFUSED_ERROR, "the cooldown is infinite or not a number");
    cooldown_ = to_flicks(result.number);
    return SPELL_OK;
  }

  SPELLVM_INLINE void restart() {
    Cast* previous = running();
    if (previous == nullptr) return;
    has_run_code_ = true;
    end_cast(world_, *previous, Stage::Cancelled);
  }

  SPELLVM_INLINE spell_status check_again() {
    if (!has_owner()) return world_.refuse(SPELL_REFUSED_OWNER, "the owner is gone");
    return spell_->recast != Recast::Stack && running() != nullptr ? already_running() : SPELL_OK;
  }

  SPELLVM_INLINE bool go_live() {
    Cast& cast = *proposed_;
    if (cooldown_ > 0 && !set_cooldown(world_, request_.subject, request_.name, cooldown_)) return false;
    const uint32_t proposed_rank = cast.rank;
    uint64_t work = 0;
    if (SPELLVM_RARELY(!world_.casts.start(world_.heap, cast, owner_, work))) {
      if (cooldown_ > 0) set_cooldown(world_, request_.subject, request_.name, 0);
      return world_.run_out();
    }
    charge_starter(world_, starter_, work);
    // If a twin started meanwhile, `requires` drew from the stream that is now the twin's.
    if (SPELLVM_RARELY(spell_->draws_random_numbers) && cast.rank != proposed_rank)
      cast.slots()[spell_->random_slot()] = {};
    return true;
  }

  SPELLVM_INLINE void run(Cast& cast) {
    SPELLVM_ASSUME(!cast.is_busy);
    const KeepBusy busy(world_, cast);
    if (SPELLVM_RARELY(world_.game.wants_notice(SPELL_NOTICE_START))) notify(world_, SPELL_NOTICE_START, &cast);
    if (!may_nest(world_)) return fail_cast(world_, cast, cast.frame(), cast.position());
    if (SPELLVM_RARELY(cast.has_ended())) return;
    const Deeper nested(world_.in_progress.nesting);
    start_main_strand(world_, cast);
  }

  World& world_;
  const Command& request_;
  Cast* starter_;
  LinkedSpell* spell_ = nullptr;
  Entity owner_ = 0;
  Cast* proposed_ = nullptr;
  Cast* signalled_ = nullptr;
  Flicks cooldown_ = 0;
  bool has_run_code_ = false;  // Formulas, handlers or a clean-up have run, and any of them may have changed the world.
};

SPELLVM_COLD void report_refusal(World& world, const Command& request, spell_status status) {
  const KeepError reason(world);
  notify_refusal(world, request, status == SPELL_NO_MEMORY ? SPELL_REFUSED_LIMIT : status);
}

SPELLVM_INLINE spell_status attempt_cast(World& world, const Command& request, Cast* starter, uint64_t& id) {
  spell_status status = SPELL_OK;
  {
    Attempt attempt(world, request, starter);
    status = attempt.check();
    if (!SPELLVM_RARELY(status != SPELL_OK)) status = attempt.start(id);
  }
  if (SPELLVM_RARELY(status != SPELL_OK) && world.game.wants_notice(SPELL_NOTICE_REFUSED))
    report_refusal(world, request, status);
  return status;
}

}  // namespace

SPELLVM_NOINLINE spell_status cast_by_game(World& world, const Command& request, uint64_t& id) {
  return attempt_cast(world, request, nullptr, id);
}

SPELLVM_NOINLINE spell_status cast_by_step(World& world, const Command& request, Cast& starter) {
  uint64_t id = 0;
  return attempt_cast(world, request, &starter, id);
}

spell_status can_cast(World& world, const Command& request) {
  const int64_t spent = world.budget.spent();
  const spell_status status = Attempt(world, request, nullptr).check();
  world.budget.refund_to(spent);
  return status;
}

bool set_cooldown(World& world, Entity caster, Name spell, Flicks length) {
  switch (world.cooldowns.set(world.heap, world.scheduler.now(), caster, spell, length)) {
    case Cooldowns::Result::Done: return true;
    case Cooldowns::Result::TooMany:
      return world.error.set("the world has more cooldowns than its memory limit allows");
    case Cooldowns::Result::NoMemory: break;
  }
  return world.run_out();
}

}  // namespace spellvm
