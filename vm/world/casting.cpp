#include "vm/world/casting.h"

#include <cmath>

#include "vm/world/blocks.h"
#include "vm/world/lifetime.h"
#include "vm/world/notices.h"
#include "vm/world/scheduler.h"

namespace spellvm {
namespace {

// One attempt to cast. Its methods give SPELL_OK, or the refusal.
class Attempt {
 public:
  Attempt(World& world, const Command& request, Cast* starter) : world_(world), request_(request), starter_(starter) {}
  Attempt(const Attempt&) = delete;
  Attempt& operator=(const Attempt&) = delete;
  ~Attempt() {
    if (SPELLVM_RARELY(cast_ != nullptr)) free_cast(world_, *cast_);
  }

  // The checks that change nothing. After them there is either a proposed cast, or a running one to signal.
  SPELLVM_INLINE spell_status check() {
    if (world_.is_closed) return world_.refuse(SPELL_REFUSED_CLOSING, "the world is closed");
    program_ = world_.find_program(request_.name);
    if (program_ == nullptr) return world_.refuse(SPELL_REFUSED_UNKNOWN, "no such spell is loaded");
    if (starter_ != nullptr && is_past_hard_limit(world_, *starter_)) return SPELL_REFUSED_LIMIT;
    if (!request_.fields.empty() && !params_match()) return SPELL_REFUSED_ERROR;

    const Code& code = *program_->code;
    owner_ = Cast::owner_of(code, request_.subject, request_.target);
    if (!has_owner()) return world_.refuse(SPELL_REFUSED_OWNER, "the owner is missing or not alive");
    if (code.recast == Recast::Ignore || code.recast == Recast::Signal) {
      signalled_ = running();
      if (signalled_ != nullptr) return code.recast == Recast::Signal ? SPELL_OK : already_running();
    }
    usage_ = find_usage(world_, request_.subject, request_.name);
    if (usage_ != nullptr && usage_->ready_at > world_.now)
      return world_.refuse(SPELL_REFUSED_COOLDOWN, "the spell is on cooldown");
    if (!propose()) return no_room();
    return code.requirement != 0 || code.cooldown != 0 ? evaluate_formulas() : SPELL_OK;
  }

  SPELLVM_INLINE spell_status start(uint64_t& id) {
    if (signalled_ != nullptr) return signal(id);
    spell_status status = SPELL_OK;
    if (world_.listeners > 0 && has_listeners(world_, world_.names.casting, request_.subject)) status = announce();
    if (status == SPELL_OK && program_->code->recast == Recast::Restart) restart();
    if (status == SPELL_OK && has_run_code_) status = check_again();
    if (status != SPELL_OK) return status;
    if (!go_live()) return no_room();
    id = cast_->id();
    run(*std::exchange(cast_, nullptr));
    return SPELL_OK;
  }

 private:
  Cast* running() const { return find_running(world_, *program_->code, owner_, request_.subject); }
  spell_status already_running() {
    return world_.refuse(SPELL_REFUSED_RUNNING, "the spell already runs on that owner");
  }
  spell_status no_room() const { return world_.ran_out ? SPELL_NO_MEMORY : SPELL_REFUSED_LIMIT; }
  spell_status formula_failed() const { return world_.ran_out ? SPELL_NO_MEMORY : SPELL_REFUSED_ERROR; }

  bool has_owner() {
    return owner_ == 0 ? program_->code->owner != Owner::Target : is_alive(world_, owner_, nullptr, &request_);
  }

  const Variable* find_param(const NamedValue& field) const {
    for (const Variable& param : program_->code->params) {
      if (param.name.hash == field.name && param.type == field.value.type) return &param;
    }
    return nullptr;
  }

  SPELLVM_COLD bool refuse_param(const NamedValue& field) {
    const std::string_view spell = program_->code->name.view();
    for (const Variable& param : program_->code->params) {
      if (param.name.hash != field.name) continue;
      return world_.error.set("the param \"", param.name.view(), "\" of ", spell, " is a ", type_name(param.type),
                              ", not a ", type_name(field.value.type));
    }
    const auto index = static_cast<uint64_t>(&field - request_.fields.data());
    return world_.error.set(spell, " has no param with the name of the one given at index ", index);
  }

  bool params_match() {
    for (const NamedValue& field : request_.fields) {
      if (find_param(field) == nullptr) return refuse_param(field);
    }
    return true;
  }

  SPELLVM_INLINE bool propose() {
    if (starter_ != nullptr && starter_->family->casts >= world_.limits.family_casts) return world_.ran_out = false;
    cast_ = create_cast(world_, *program_);
    if (cast_ == nullptr || (starter_ != nullptr && !join_family(world_, *cast_, *starter_))) return false;
    cast_->own_family.host_value = request_.host_value;
    cast_->rank = usage_ != nullptr ? usage_->starts_at(world_.now) : 0;
    cast_->slots()[kCasterSlot].bits = request_.subject;
    cast_->slots()[kTargetSlot].bits = request_.target;
    store_vec3(cast_->slots() + kPointSlot, request_.point);
    return (program_->code->params.empty() && program_->code->vars.empty()) || fill_variables();
  }

  bool fill_variables() {
    for (const std::span<const Variable> variables : {program_->code->params, program_->code->vars}) {
      for (const Variable& variable : variables) {
        if (!write_stored(world_, cast_->account(), slots_of(*cast_, variable), variable.initial, variable.type))
          return false;
      }
    }
    for (const NamedValue& field : request_.fields) {
      if (!transfer(world_, cast_->account(), slots_of(*cast_, *find_param(field)), field.value.slots,
                    field.value.type))
        return false;
    }
    // A cast step pays for the copies, or a large spell could be started any number of times for next to nothing.
    if (starter_ != nullptr) {
      current_family(world_, *cast_).spent += cast_->account()->words / 16;
      world_.spent += cast_->account()->words / 16;
    }
    return true;
  }

  spell_status evaluate_formulas() {
    const Code& code = *program_->code;
    has_run_code_ = true;
    world_.ran_out = false;
    Slot result{1};
    if (code.requirement != 0 && !run_formula(world_, cast_->main, code.requirement, cast_->main.frame, result))
      return formula_failed();
    if (result.bits == 0) return world_.refuse(SPELL_REFUSED_REQUIRES, "what the spell requires is not met");
    if (code.cooldown == 0) return SPELL_OK;
    if (!run_formula(world_, cast_->main, code.cooldown, cast_->main.frame, result)) return formula_failed();
    if (!std::isfinite(result.number))
      return world_.refuse(SPELL_REFUSED_ERROR, "the cooldown is infinite or not a number");
    cooldown_ = to_flicks(result.number);
    return SPELL_OK;
  }

  SPELLVM_COLD spell_status signal(uint64_t& id) {
    const std::span<const Variable> params = program_->code->params;
    const Fields fields(world_, 3 + params.size());
    if (fields.failed()) return no_room();
    fields[0] = {world_.names.caster, word_value(Type::Entity, request_.subject)};
    fields[1] = {world_.names.target, word_value(Type::Entity, request_.target)};
    fields[2] = {world_.names.point, vec3_value(request_.point)};
    for (size_t i = 0; i < params.size(); ++i) {
      NamedValue& field = fields[3 + i] = {params[i].name.hash, {params[i].type}};
      const Value* given = find_field(request_.fields, field.name, params[i].type);
      const bool written = given != nullptr
                               ? transfer(world_, nullptr, field.value.slots, given->slots, given->type)
                               : write_stored(world_, nullptr, field.value.slots, params[i].initial, params[i].type);
      if (!written) return no_room();
    }
    id = signalled_->id();
    Event event{world_.names.recast, owner_, fields.span(), id};
    deliver(world_, event);
    return SPELL_OK;
  }

  SPELLVM_NOINLINE spell_status announce() {
    const Code& code = *program_->code;
    const Fields fields(world_, 5);
    List* tags = fields.failed() ? nullptr : world_.create_list(nullptr, code.tags.size() * sizeof(Slot));
    if (tags == nullptr) return no_room();
    for (const Text& tag : code.tags) {
      reinterpret_cast<Slot*>(tags->bytes() + tags->size)->bits = tag.hash;
      tags->size += sizeof(Slot);
    }
    fields[0] = {world_.names.refuse, word_value(Type::Bool, 0)};
    fields[1] = {world_.names.spell, word_value(Type::String, code.name.hash)};
    fields[2] = {world_.names.target, word_value(Type::Entity, request_.target)};
    fields[3] = {world_.names.point, vec3_value(request_.point)};
    fields[4] = {world_.names.tags, {list_of(Type::String)}};
    fields[4].value.slots[0].list = tags;
    Event event{world_.names.casting, request_.subject, fields.span()};
    has_run_code_ = true;
    deliver(world_, event);
    return fields[0].value.slots[0].bits == 0 ? SPELL_OK
                                              : world_.refuse(SPELL_REFUSED_BLOCKED, "a casting handler refused it");
  }

  void restart() {
    Cast* previous = running();
    if (previous == nullptr) return;
    has_run_code_ = true;
    end_cast(world_, *previous, Outcome::Cancelled);
  }

  spell_status check_again() {
    if (!has_owner()) return world_.refuse(SPELL_REFUSED_OWNER, "the owner is gone");
    if (running() != nullptr) return already_running();
    usage_ = nullptr;
    return SPELL_OK;
  }

  SPELLVM_INLINE bool go_live() {
    Usage* caster = usage_ != nullptr ? usage_ : obtain_usage(world_, request_.subject, request_.name);
    if (caster == nullptr) return false;
    const uint32_t rank = caster->starts_at(world_.now);
    caster->last_start = world_.now;
    caster->starts = rank + 1;
    Usage* owner = owner_ == request_.subject ? caster : obtain_usage(world_, owner_, request_.name);
    if (owner == nullptr) {
      caster->starts = rank;
      return false;
    }
    if (cooldown_ > 0) caster->ready_at = world_.now + cooldown_;
    // If a twin started meanwhile, `requires` drew from the stream that is now the twin's.
    if (std::exchange(cast_->rank, rank) != rank) cast_->instance.random = 0;
    cast_->main.serial = ++world_.last_strand;
    register_cast(world_, *cast_, *owner);
    return true;
  }

  SPELLVM_INLINE void run(Cast& cast) {
    ++cast.busy;
    if (wants_notice(world_, SPELL_NOTICE_START)) notify(world_, SPELL_NOTICE_START, &cast);
    if (SPELLVM_RARELY(world_.nesting >= world_.limits.nesting) && !may_nest(world_)) {
      fail_cast(world_, cast, cast.main.frame, cast.main.op());
    } else if (!cast.has_ended()) {
      ++world_.nesting;
      start_strand(world_, cast.main, false);
      --world_.nesting;
    }
    leave_step(world_, cast);
  }

  World& world_;
  const Command& request_;
  Cast* starter_;
  Program* program_ = nullptr;
  Entity owner_ = 0;
  Usage* usage_ = nullptr;  // The caster's, while no other code has run.
  Cast* cast_ = nullptr;
  Cast* signalled_ = nullptr;
  Flicks cooldown_ = 0;
  bool has_run_code_ = false;  // Formulas, handlers or a clean-up, any of which may have changed the world.
};

SPELLVM_INLINE spell_status attempt_cast(World& world, const Command& request, Cast* starter, uint64_t& id) {
  Attempt attempt(world, request, starter);
  const spell_status status = attempt.check();
  return status == SPELL_OK ? attempt.start(id) : status;
}

SPELLVM_COLD void report_refusal(World& world, const Command& request, spell_status status) {
  const Message reason = world.error;
  notify_refusal(world, request, status == SPELL_NO_MEMORY ? SPELL_REFUSED_LIMIT : status);
  world.error = reason;
}

}  // namespace

spell_status start_cast(World& world, const Command& request, Cast* starter, uint64_t& id) {
  disturb(world);
  const spell_status status = attempt_cast(world, request, starter, id);
  if (status != SPELL_OK && wants_notice(world, SPELL_NOTICE_REFUSED)) report_refusal(world, request, status);
  return status;
}

spell_status can_cast(World& world, const Command& request) {
  disturb(world);
  const int64_t spent = world.spent;
  const spell_status status = Attempt(world, request, nullptr).check();
  world.spent = spent;
  return status;
}

Slot* slots_of(Cast& cast, const Variable& variable) {
  return cast.slots() + variable.index + (is_list(variable.type) ? cast.code().functions[0].slots : 0);
}

}  // namespace spellvm
